#pragma once

#include "ops/tickets/ticket_edits.hpp"
#include "run/queue/queue.hpp"

// What an agent outside korun may do with tickets. It can neither give one a command nor loosen how one is judged.
namespace korun::ops {

// `ticket` gives the name, description, priority, queue, labels, files, criteria and blockers of a ticket for lanes.
Result<tickets::Ticket> file_for_agent(const project::Caller& caller, const tickets::Ticket& ticket);

// `in_progress` starts the ticket, and `done` runs its gates, as on the command line. With a `question` it then waits
// for a person. A finished ticket keeps its status.
Result<tickets::Ticket> change_for_agent(const project::Caller& caller, const std::string& id, TicketChanges changes,
                                         const std::string& holder, const std::string& question);

// Works options.ticket, or with `dry` says how it would. An error says why the ticket is not ready.
Result<queue::Settled> work_one_ticket(const project::Caller& caller, queue::QueueOptions options, bool dry);

// An error says why `options.ticket` cannot be worked now.
Result<> require_ready(const project::Caller& caller, const queue::QueueOptions& options);

struct FileInScope {
  std::string path;
  bool exists = false;
  std::optional<std::size_t> lines;  // empty if an agent may not read it, or cannot
};

// The ticket's files; only those among `wanted`, if that names any.
Result<std::vector<FileInScope>> files_in_scope(const project::Project& project, const tickets::Ticket& ticket,
                                                const Strings& wanted);

}  // namespace korun::ops
