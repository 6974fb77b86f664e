#pragma once

#include "verify/accounting/split_change.hpp"
#include "verify/gate_results.hpp"
#include "verify/job.hpp"

// The last two stages of the verdict: whether every piece is accounted for, and how strong the proof is.
namespace korun::verify {

struct AuditInputs {
  const InspectionRules& rules;
  const workspace::ProjectFiles& changed;
  const Job& job;
  const Evidence& evidence;
  bool runs_alone = true;  // the proof gives the same results without the other tests
};

struct Audit {
  Pieces pieces;
  std::optional<Verdict> doubt;
  std::string cost;  // such as "3 runs, 1.2 s"; empty if nothing was run
};

// With no proof, nothing is run, and all that is not neutral is unaccounted. `earlier` are the pieces of a verdict that
// was `proved`, if this is the same change on a checkout that has moved; if they still fit, they stand.
Result<Audit> audit(const AuditInputs& inputs, const Patch& patch, GateResults& results, const Pieces& earlier);

}  // namespace korun::verify
