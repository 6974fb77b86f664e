#pragma once

#include "agent/tools/tool_context.hpp"
#include "chat/checkout_guard.hpp"
#include "land/own_changes.hpp"
#include "run/lanes/fixers.hpp"
#include "run/queue/session.hpp"

namespace korun::chat {

// The user's checkout as a place for the built-in agent to work. Each turn is snapshotted before, so that it can be
// undone, and can be judged after. Nothing is ever rolled back here.
class InPlaceWork {
 public:
  // `project` must outlive it. `asked` is as for detect_checks.
  static Result<std::unique_ptr<InPlaceWork>> open(project::Project& project, std::string_view asked);
  InPlaceWork(const project::Project& project, std::unique_ptr<queue::Session> session, config::ToolSettings settings);

  const land::RunEnv& run_env() const { return session_->run_env(); }
  // It lasts as long as this does, across turns.
  tools::ToolContext tool_context() const;

  Result<> begin_turn(const std::string& title, const Context& context);
  const workspace::Snapshot& turn_start() const { return start_; }
  Result<> run_fixers(const std::vector<lanes::Fixing>& fixings, const Context& context) const;
  // The agent's change in this turn so far. A job without a target gets the tests that have turned green as its own.
  Result<Candidate> judge(verify::Job job, const Context& context) const;
  // Keeps the change for undo, with its verdict if it has one.
  Result<land::StoredCandidate> end_turn(std::optional<Candidate> judged, const Context& context);

 private:
  struct Turn {
    CheckoutGuard guard;
    std::unique_ptr<land::EditLog> edit_log;
  };

  workspace::Stage stage() const;
  std::shared_ptr<const Turn> turn() const;
  Result<workspace::Inventory> back_up(const Scope& scope) const;
  Result<> write(const Strings& paths, const std::function<Result<>()>& work) const;
  Result<Exit> run(const std::function<workspace::SlotCommand(const project::CommandEnv&)>& make,
                   const Scope& scope) const;

  const project::Project& project_;
  std::unique_ptr<queue::Session> session_;
  config::ToolSettings settings_;
  Strings read_only_;  // as at the start: what the agent itself makes later is its own to change
  workspace::Snapshot start_;
  mutable std::mutex mutex_;  // guards `turn_`, which background jobs hold on to
  std::shared_ptr<const Turn> turn_;
  mutable std::mutex backing_up_;  // guards the one below
  mutable workspace::Inventory last_inventory_;
};

}  // namespace korun::chat
