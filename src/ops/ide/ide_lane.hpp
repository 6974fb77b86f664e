#pragma once

#include "ide/drive.hpp"
#include "ide/routing.hpp"
#include "ops/ide/ide_assignment.hpp"
#include "ops/ide/ide_chat.hpp"
#include "ops/ide/ide_daemon.hpp"
#include "ops/ide/ide_options.hpp"

namespace korun::ops {

// What a cycle did about the IDE.
struct IdeDecision {
  std::string decision = "skipped";  // ok, failed or skipped(WHY)
  std::string ide;
  std::string backend;
  std::string kind;
  std::string ticket;
  std::string message;
  Json telemetry = Json::object();
};

// Has an IDE's agent work tickets in the checkout itself, one at a time, across the cycles of a loop.
class IdeLane {
 public:
  // Null unless a flag or the environment asks for an IDE. `owner` must outlive it.
  static Result<std::unique_ptr<IdeLane>> open(const project::Project& owner, const IdeLaneOptions& options);
  IdeLane(const project::Project& owner, IdeLaneOptions options, ide::IdeRoute route);

  // At the start of a cycle. See IdeAssignment::settle.
  Result<> settle(project::Project& project);
  // Whatever else changes the checkout meanwhile would be taken for the IDE's work.
  bool has_ticket() const { return !assignment_.ticket.empty(); }
  bool takes_all_tickets() const { return options_.is_asked_for && !route_.headless; }

  // At the end of a cycle. `waiting` are the ids of the tickets that the queue passed over.
  Result<IdeDecision> drive(project::Project& project, const Strings& waiting, bool queue_worked);
  // The agent's edits show that it is at work, even where its chat cannot be read.
  void note_file_change() { files_changed_at_ = now(); }
  // When a cycle is due for the IDE's sake.
  std::optional<Time> wake_at() const { return wake_at_; }

 private:
  Result<Path> reach_daemon(const Context& context);
  Result<bool> has_plugin(const Path& socket, const project::Project& project);
  Result<bool> is_chat_busy(project::Project& project, IdeDecision& decision);
  Result<> apply_reflection(project::Project& project, const ChatActivity& activity, IdeDecision& decision);
  Result<> give_up(project::Project& project);
  Result<> prompt_for_ticket(project::Project& project, const Path& socket, IdeAssignment assignment,
                             IdeDecision& decision);
  Result<Json> send(const project::Project& project, const Path& socket, const std::string& text,
                    IdeDecision& decision);

  const project::Project& owner_;
  IdeLaneOptions options_;
  ide::IdeRoute route_;
  Duration cooldown_;
  bool may_type_;
  IdeAssignment assignment_;
  std::optional<OwnDaemon> daemon_;
  bool has_waited_ = false;
  int idle_prompts_ = 0;
  Time idle_prompted_at_;
  Time files_changed_at_;
  Time reflected_on_;
  Time retry_at_;
  std::optional<Time> wake_at_;
};

}  // namespace korun::ops
