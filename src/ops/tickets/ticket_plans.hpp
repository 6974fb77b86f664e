#pragma once

#include "project/project.hpp"

// planfile's verbs that relate tickets to each other. None lets tickets wait for each other in a ring.
namespace korun::ops {

struct Subtask {
  std::string name;
  std::string description;
  Strings files;
};

struct SplitRequest {
  std::string parent;
  std::vector<Subtask> subtasks;
  std::string agent;
  std::string priority;  // these two are the parent's if empty
  std::string sprint;
  bool leave_parent_free = false;  // else it waits for its children
  bool sequential = false;         // each child waits for the one before
};

// Gives the children.
Result<std::vector<tickets::Ticket>> split_ticket(const project::Caller& caller, const SplitRequest& request);
// {root, subtasks, done, complete, tree: {id, name, status, children}}
Result<Json> ticket_tree(const project::Caller& caller, const std::string& id);
// Gives the ids that there were.
Result<Strings> group_tickets(const project::Caller& caller, const std::string& name, const Strings& ids);
// Cancels `child` and takes it from its parent. Its notes and files go to `into`, which is returned.
Result<tickets::Ticket> merge_tickets(const project::Caller& caller, const std::string& child, const std::string& into);
Result<> order_tickets(const project::Caller& caller, const std::string& id, const Strings& after,
                       const Strings& before);
// Drops blockers that exist in no sprint. {sprint, scanned, cleaned: [{ticket, removed, remaining, unblocked}],
// unblocked}
Result<Json> prune_blockers(const project::Caller& caller, const std::string& sprint);

}  // namespace korun::ops
