#pragma once

#include "run/fleet/payloads.hpp"
#include "verify/job.hpp"

// A job's result on its way back. Its label has `candidates` or an `error`; each candidate's change is a bundle.
namespace korun::fleet {

Payload report_of_error(const Error& error);
Result<Payload> report_of_candidates(const workspace::Site& site, const workspace::Snapshot& given,
                                     const std::vector<Candidate>& candidates, const Scope& scope);
// The worker's error, or its candidates. Nothing in a report is trusted: a change that no slot could have given is
// refused, and text is made printable. `snapshot` is the job's, or a later one.
Result<std::vector<Candidate>> read_report(const workspace::Site& site, const Payload& report,
                                           const workspace::Snapshot& snapshot, const Scope& scope);

}  // namespace korun::fleet
