#pragma once

#include "config/agent_settings.hpp"
#include "config/knowledge_settings.hpp"
#include "domain/event.hpp"
#include "run/lanes/fixers.hpp"

namespace korun::lanes {

// A failure in as few words as a model needs to rewrite the code at fault.
struct FaultOutline {
  std::string task;
  std::string text;     // that code and the failure
  Strings files;        // those that it shows, other than tests
  std::string leads;    // the code around each place that the failure names
  std::string earlier;  // the last refused change, and how it failed
};

// One piece of work, in a slot that holds the snapshot.
struct Assignment {
  std::string prompt;
  const Target& target;
  const project::Checks& checks;
  const config::Policy& policy;
  const workspace::Slot& slot;
  const project::CommandEnv& command_env;
  const Secrets& secrets;
  std::function<void(const Spend&)> on_spend;
  FaultOutline outline;    // in place of the prompt, for a lane of drafts
  std::size_t number = 0;  // of the attempts that this lane has had at it
  Strings only_files;      // if any, no other may change
};

// Nothing here counts towards the verdict: only the slot's files do.
struct LaneEnd {
  std::string output;
  std::string question;      // set if it gave up or asked
  std::string failure;       // such as "exited with 1: not logged in"
  bool is_unsuited = false;  // another attempt of this lane would be of no use
  // A rate limit or a lost login that broke off the work. Unless what was done is good, no attempt is spent.
  std::optional<Error> trouble;
};

// Someone who works tickets.
struct Lane {
  std::string name;
  std::string model;
  // A second try would give the same result, and failing says nothing about how hard the ticket is.
  bool mechanical = false;
  int drafts = 0;                        // if any, it has this many attempts, each from an outline
  bool holds_login = false;              // so the project's files, which can steer it, must be trusted
  bool tells_cost = true;                // false if it is known to spend money without saying how much
  bool is_capable = false;               // of a second opinion, unasked
  std::shared_ptr<const Lane> reviewer;  // who gives one on its changes
  Globs litter;                          // new files that are the lane's own, and no part of its change
  std::function<bool(const Target&)> suits = [](const Target&) { return true; };
  // Fault::unavailable for a rate limit or an outage, and Fault::bad_input if the lane is set up wrongly.
  std::function<Result<LaneEnd>(const Assignment&, const Context&)> work;
};

// The toolchains' own --fix options and formatters. `checks` must outlive it.
Lane fixers_lane(const project::Checks& checks);
// In the slot. Gives what they printed.
Result<std::string> run_fixers(const Assignment& assignment, const std::vector<Fixing>& fixings,
                               const Context& context);
Lane command_lane(const config::LaneSettings& settings, const config::ToolSettings& tools);
// `provider` must be resolved.
Lane builtin_lane(const config::ProviderSettings& provider, const config::AgentSettings& settings,
                  const config::ToolSettings& tools, const config::KnowledgeSettings& knowledge);

}  // namespace korun::lanes
