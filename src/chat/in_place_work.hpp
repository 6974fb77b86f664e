#pragma once

#include "agent/tools/tool_context.hpp"
#include "chat/checkout_guard.hpp"
#include "land/own_changes.hpp"
#include "run/lanes/fixers.hpp"
#include "run/queue/session.hpp"

namespace korun {

// The user's checkout as a place for the built-in agent to work. Each turn is snapshotted before, so that it can be
// undone, and can be judged after. Nothing is ever rolled back here.
class InPlaceWork {
 public:
  // `project` must outlive it. `asked` is as for detect_checks.
  static Result<std::unique_ptr<InPlaceWork>> open(Project& project, std::string_view asked);
  InPlaceWork(const Project& project, std::unique_ptr<Session> session, ToolSettings settings);

  const RunEnv& run_env() const { return session_->run_env(); }
  // It lasts as long as this does, across turns.
  ToolContext tool_context() const;

  Result<> begin_turn(const std::string& title, const Context& context);
  const Snapshot& turn_start() const { return start_; }
  Result<> run_fixers(const std::vector<Fixing>& fixings, const Context& context) const;
  // The agent's change in this turn so far. A job without a target gets the tests that have turned green as its own.
  Result<Candidate> judge(Job job, const Context& context) const;
  // Keeps the change for undo, with its verdict if it has one.
  Result<StoredCandidate> end_turn(std::optional<Candidate> judged, const Context& context);

 private:
  struct Turn {
    CheckoutGuard guard;
    std::unique_ptr<EditLog> edit_log;
  };

  Stage stage() const;
  std::shared_ptr<const Turn> turn() const;
  Result<Inventory> back_up(const Scope& scope) const;
  Result<> write(const Strings& paths, const std::function<Result<>()>& work) const;
  Result<Exit> run(const std::function<SlotCommand(const CommandEnv&)>& make, const Scope& scope) const;

  const Project& project_;
  std::unique_ptr<Session> session_;
  ToolSettings settings_;
  Strings read_only_;  // as at the start: what the agent itself makes later is its own to change
  Snapshot start_;
  mutable std::mutex mutex_;  // guards `turn_`, which background jobs hold on to
  std::shared_ptr<const Turn> turn_;
  mutable std::mutex backing_up_;  // guards the one below
  mutable Inventory last_inventory_;
};

}  // namespace korun
