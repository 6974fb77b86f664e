#pragma once

#include "domain/candidate.hpp"
#include "project/project.hpp"

namespace korun::ops {

struct VerifiedChange {
  std::string subject;  // such as "main..HEAD"
  std::string prefix;   // of the project in its repository
  Strings files;
  Candidate candidate;
};

// The verdict on anyone's change. `range` is BASE..HEAD, which starts where the two parted; BASE, for all since then,
// committed or not; or empty, for what is uncommitted. `ticket` says what the change was meant to do. It writes nothing
// in the repository.
Result<VerifiedChange> verify_change(const project::Caller& caller, const std::string& range,
                                     const std::string& ticket);

// For another agent's stop hook: what that agent is to hear before it may stop, or nothing. It is told only once of the
// same change, so that it cannot be kept going for ever.
Result<std::string> objection_to_stopping(const project::Caller& caller, const VerifiedChange& change);

}  // namespace korun::ops
