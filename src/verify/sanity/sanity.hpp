#pragma once

#include "verify/gate_runner.hpp"
#include "verify/job.hpp"

// What is wrong with a change whatever its tests say, and shows in its diff.
namespace korun::verify {

struct Flaw {
  VerdictCode code;
  std::string file;
  std::size_t line = 0;  // from 1; 0 for the file as a whole
  std::string problem;   // such as "has a conflict marker"
  std::string excuse;    // if set, a script that succeeds if the language's own tools see no such flaw
};

struct SanityInputs {
  const project::Checks& checks;
  const JudgeFiles& judge_files;
  const workspace::ProjectFiles& before;
  const workspace::ProjectFiles& after;
  const Patch& patch;
  std::string request;  // the ticket's words, files and verify command
};

std::vector<Flaw> find_flaws(const SanityInputs& inputs);

// It runs the excuses on the changed tree, and names the flaws that are left.
Result<std::optional<Verdict>> refuse_by_flaws(const SanityInputs& inputs, GateRunner& runner);

}  // namespace korun::verify
