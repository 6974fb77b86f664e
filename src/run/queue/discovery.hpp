#pragma once

#include "run/lanes/proposals.hpp"
#include "run/queue/intake.hpp"

// Looking for more work once the queue is empty.
namespace korun {

bool is_discovery(const Ticket& ticket);

// Whatever was proposed once is not filed again, even if its ticket has been closed.
Result<Intake> file_proposals(const Store& store, const std::vector<Proposal>& proposals, const Context& context);

struct Code2llmRun {
  bool ran = false;
  std::string skipped_because;
  Intake intake;
};

// Runs code2llm if it is installed and its report is over an hour old, and files what that report proposes.
Result<Code2llmRun> discover_with_code2llm(const Path& project, const Store& store, const Context& context);

// Files the ticket that asks an agent what is left to do, at most once a day. False if it did not.
Result<bool> file_discovery_ticket(const Store& store, const std::string& queue, const Context& context);

}  // namespace korun
