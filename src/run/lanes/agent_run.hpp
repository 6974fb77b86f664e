#pragma once

#include <mutex>

#include "run/lanes/lane.hpp"

// One attempt by an agent that is another program.
namespace korun::lanes {

struct AgentLaunch {
  config::LaneSettings settings;  // with the whole command
  config::ToolSettings tools;
  Json row;  // null for an ACP agent that korun does not know
  bool speaks_acp = false;
};

Result<LaneEnd> run_outside_agent(const AgentLaunch& launch, const Assignment& assignment, const Context& context);

// What the agent has told of its work so far. Threads may share it.
class AgentAccount {
 public:
  // Both must outlive it.
  AgentAccount(const Assignment& assignment, const Context& context)
      : assignment_(assignment), context_(context), secrets_(assignment.secrets) {}

  void note_sign_of_life();
  Duration silent_for() const;
  // Shown live, and kept as the attempt's output.
  void show(std::string_view text);
  void spend(double tokens, double cost) const;
  // The latest counts; an empty one says that the agent has got over it.
  void note_error(std::string text);
  void change_secrets(const std::function<void(Secrets&)>& change);

  // Both have their secrets masked.
  std::string output() const;
  std::string error() const;

 private:
  const Assignment& assignment_;
  const Context& context_;
  mutable std::mutex mutex_;  // guards all below
  Secrets secrets_;
  Stopwatch since_sign_;
  std::string output_;
  std::string error_;
};

// Each runs the command to the end of the agent's turn. What goes wrong in the agent is noted in `account`.
Result<> run_headless(workspace::SlotCommand command, const Json& row, const workspace::Slot& slot,
                      AgentAccount& account, const Scope& scope);
Result<> run_over_acp(workspace::SlotCommand command, const config::ToolSettings& tools, const Assignment& assignment,
                      AgentAccount& account, const Scope& scope);

}  // namespace korun::lanes
