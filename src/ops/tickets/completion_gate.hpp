#pragma once

#include "domain/receipt.hpp"
#include "project/project.hpp"

// llm.require_ci_pass_before_complete, for the tickets that an agent works in the checkout and closes itself.
namespace korun::ops {

// Snapshots the checkout, if the ticket will be judged when it is closed.
Result<> prepare_completion_check(project::Project& project, const tickets::Ticket& ticket);

// The receipt to close the ticket with. An error if the policy wants the gates run, and they show a regression or its
// target is still red.
Result<Receipt> check_completion(project::Project& project, const tickets::Ticket& ticket);

}  // namespace korun::ops
