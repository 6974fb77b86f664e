#pragma once

#include "verify/baseline.hpp"

namespace korun::verify {

// Gives every verdict. What one then allows is for Verdict::permit to say.
class Verifier {
 public:
  // The references must outlive it.
  Verifier(const ProjectEnv& env, const Context& context) : env_(env), context_(context) {}

  // Runs what the verdict needs on `candidate.patch`, and fills in the verdict and its evidence. With `batch`, which
  // holds that patch and others, the run of all gates is on that tree, and is shared with the others.
  Result<> judge(const Job& job, const Baseline& baseline, Candidate& candidate,
                 const workspace::Tree* batch = nullptr) const;
  // For work that was done in the checkout: the change from `before` to the job's snapshot. Work with no ticket and no
  // target has what it turned green as its target. If the gates cannot run, that is an error, except in the chat, where
  // fixing them may be the very task.
  Result<Candidate> judge_in_place(Job job, const workspace::Tree& before, Requester requester) const;

 private:
  const ProjectEnv& env_;
  const Context& context_;
};

}  // namespace korun::verify
