#pragma once

#include "config/settings.hpp"
#include "verify/inspection.hpp"

namespace korun::verify {

// What the user has allowed for one ticket.
struct TicketRules {
  config::Accept accept = config::Accept::proved;
  bool edits_tests = false;
  Strings test_files;  // when a scan gave that label: the files that it gave it for
  Strings waived_gates;
  bool needs_person = false;
};

// Everything that a verdict rests on.
struct Evidence {
  const project::Checks* checks = nullptr;
  TicketRules rules;
  Target target;                                 // what was red on the snapshot
  std::set<std::pair<std::string, int>> blamed;  // the files and lines that its failures point at
  Flaky flaky;
  Inspection diff;
  std::string uncovered;  // if set, why the gates say nothing of a part of it
  Reports baseline;
  Reports target_run;                // the target alone, on the candidate
  Reports run_a;                     // the candidate as it is
  std::optional<Reports> run_b;      // with the snapshot's judge files
  std::optional<Reports> run_tests;  // the candidate's tests on the snapshot's code
  Reports repeat;                    // the candidate again, for its own tests' second pass
  std::optional<Verdict> audit;      // why its proof does not reach all of it, or is hollow
};

// The verdict is a pure function of the evidence. These three give its refusals one stage at a time, so that a judge
// need not run what could no longer matter.
std::optional<Verdict> refuse_by_diff(const Evidence& evidence);
std::optional<Verdict> refuse_by_target(const Evidence& evidence, const Reports& run);
std::optional<Verdict> refuse_by_regression(const Evidence& evidence);
Verdict decide(const Evidence& evidence);

// The tests that the candidate adds, which are red on the snapshot's code.
Target own_tests(const Evidence& evidence);
// The target, or else those of its own tests that were green twice.
Target proof_of(const Evidence& evidence);
bool is_hidden_item(const lang::Gate& gate, const Item& item);
// The items' names and messages, as a lane may see them.
std::string failure_text(const lang::Gate& gate, const std::vector<const Item*>& items);

}  // namespace korun::verify
