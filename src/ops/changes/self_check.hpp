#pragma once

#include "project/project.hpp"

// How an agent that works in the checkout checks itself. Neither operation changes a file of the project.
namespace korun::ops {

// The verdict on the checkout, as a receipt with the verdict's `code` and `detail`. With a ticket, that is the change
// since it was started, against its target. Without, it is all that is uncommitted, and what has turned green proves
// it.
Result<Json> judge_working_tree(const project::Caller& caller, const std::string& ticket_id);

struct CheckedGate {
  std::string gate;
  std::string status;  // passed, failed, timeout or not_installed
  std::string summary;
  std::string issues;  // nothing of hidden tests

  bool passed() const { return status == "passed"; }
};

enum class AfterFailure { stop, go_on };

// The project's gates run on a snapshot, in the sandbox; with no names, all of them. koru's own, such as regix, run
// only if named, and in the checkout, so the project must be trusted.
Result<std::vector<CheckedGate>> run_named_gates(const project::Caller& caller, Strings names,
                                                 AfterFailure after_failure);

}  // namespace korun::ops
