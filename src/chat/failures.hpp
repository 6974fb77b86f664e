#pragma once

#include "verify/baseline.hpp"

// From a command or a task's words to what must turn green.
namespace korun::chat {

struct Concern {
  std::string command;  // build, test, lint or fix; empty for a task
  Strings paths;        // from the project's folder; none for all of it
  std::string task;
};

// Whether a task is about checks that fail, so that running them first saves the model turns.
bool speaks_of_failures(const std::string& task);

struct Failures {
  Target target;
  std::string text;
};

// Runs the gates that the concern is about on the snapshot, and reports them as run.gates.
Result<Failures> find_failures(const verify::ProjectEnv& env, const workspace::Snapshot& snapshot,
                               const Concern& concern, const Context& context);

// What the model is told when its change is refused.
std::string after_refusal(const Candidate& candidate, bool has_target);

}  // namespace korun::chat
