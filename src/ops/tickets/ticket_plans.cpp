#include "ops/tickets/ticket_plans.hpp"

#include "ops/tickets/ticket_edits.hpp"
#include "tickets/dependencies.hpp"
#include "tickets/store/transaction.hpp"
#include "tickets/wording.hpp"

namespace korun::ops {
namespace {

constexpr std::size_t deepest_ticket_tree = 90;

Result<tickets::Ticket> edit_in_transaction(tickets::Transaction& all, const std::string& id,
                                            const std::function<void(tickets::Ticket&)>& edit) {
  return all.update(id, [&](tickets::Ticket& ticket) -> Result<> {
    edit(ticket);
    return {};
  });
}

Result<> refuse_cycle(tickets::Transaction& all, const std::string& id) {
  const std::vector<tickets::Ticket> tickets = TRY(all.list({.sprint = "all"}));
  const Strings ring = tickets::find_cycle(tickets, {id});
  if (ring.empty()) return {};
  return fail(Fault::conflict, "That would be a cycle, in which each waits for the next: {}", join(ring, " → "));
}

// The work of `from` is now part of `to`, so what waited for the one waits for the other, unless `to` waits for it.
Result<> redirect_waiting(tickets::Transaction& all, const tickets::Ticket& from, const std::string& to) {
  std::vector<tickets::Ticket> tickets = TRY(all.list({.sprint = "all"}));
  for (auto& other : tickets) {
    if (tickets::is_finished(other.status) || other.id == from.parent || !has(other.blocked_by, from.id)) continue;
    add_missing(other.blocked_by, {to});
    if (!tickets::find_cycle(tickets, {other.id}).empty()) std::erase(other.blocked_by, to);
    TRY(edit_in_transaction(all, other.id, [&](tickets::Ticket& ticket) { ticket.blocked_by = other.blocked_by; }));
  }
  return {};
}

tickets::Ticket child_of(const tickets::Ticket& parent, const SplitRequest& request, std::size_t index) {
  const Subtask& subtask = request.subtasks[index];
  tickets::Ticket child{.name = subtask.name,
                        .priority = request.priority.empty() ? parent.priority : lower(request.priority),
                        .sprint = request.sprint.empty() ? parent.sprint : request.sprint,
                        .description = subtask.description,
                        .labels = parent.labels,
                        .files = subtask.files,
                        .parent = parent.id,
                        .source = {"decompose", {{"parent", parent.id}, {"index", index + 1}}}};
  if (request.sprint.empty() && tickets::is_archive(child.sprint)) child.sprint = "current";
  std::erase_if(child.labels, [](const std::string& label) { return label.starts_with("dedupe:"); });
  add_missing(child.labels, {"parent:" + parent.id});
  if (request.agent.empty()) return child;
  add_missing(child.labels, {"agent:" + request.agent});
  child.executor = {"llm", "automatic", request.agent};
  return child;
}

struct TicketTreeWalk {
  std::map<std::string, tickets::Ticket> unvisited;
  std::size_t subtasks = 0;
  std::size_t done = 0;

  Result<Json> visit(const std::string& id, std::size_t depth) {
    if (depth > deepest_ticket_tree) return fail("Subtasks nest deeper than {} levels at {}.", deepest_ticket_tree, id);
    const tickets::Ticket ticket = std::move(unvisited.extract(id).mapped());
    if (depth > 0) ++subtasks;
    if (depth > 0 && tickets::is_finished(ticket.status)) ++done;
    Json children = Json::array();
    for (const auto& child : ticket.children) {
      if (unvisited.contains(child)) children.push_back(TRY(visit(child, depth + 1)));
    }
    return Json{{"id", id}, {"name", ticket.name}, {"status", tickets::name_of(ticket.status)}, {"children", children}};
  }
};

}  // namespace

Result<std::vector<tickets::Ticket>> split_ticket(const project::Caller& caller, const SplitRequest& request) {
  if (has(request.agent, '/')) return fail(Fault::bad_input, "--agent takes a name, not an address or a path");
  std::vector<tickets::Ticket> children;
  TRY(edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    const tickets::Ticket parent = TRY(all.get(request.parent));
    Strings ids;
    for (std::size_t index = 0; index < request.subtasks.size(); ++index) {
      tickets::Ticket child = child_of(parent, request, index);
      if (child.name.empty()) return fail("Subtask {} has no name.", index + 1);
      if (request.sequential && !ids.empty()) child.blocked_by = {ids.back()};
      children.push_back(std::move(TRY(all.create({std::move(child)}))[0]));
      ids.push_back(children.back().id);
    }
    TRY(edit_in_transaction(all, parent.id, [&](tickets::Ticket& ticket) {
      add_missing(ticket.children, ids);
      if (!request.leave_parent_free) add_missing(ticket.blocked_by, ids);
    }));
    return {};
  }));
  return children;
}

Result<Json> ticket_tree(const project::Caller& caller, const std::string& id) {
  TicketTreeWalk walk;
  for (const auto& ticket : TRY(store_near(caller).list({.sprint = "all"}))) walk.unvisited.emplace(ticket.id, ticket);
  if (!walk.unvisited.contains(id)) return tickets::no_such_ticket(id);
  const Json tree = TRY(walk.visit(id, 0));
  return Json{{"root", id},
              {"subtasks", walk.subtasks},
              {"done", walk.done},
              {"complete", walk.subtasks > 0 && walk.done == walk.subtasks},
              {"tree", tree}};
}

Result<Strings> group_tickets(const project::Caller& caller, const std::string& name, const Strings& ids) {
  const std::string group(trim(name));
  if (group.empty()) return fail("The group needs a name.");
  Strings grouped;
  TRY(edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    for (const auto& id : ids) {
      if (!TRY(all.contains(id))) continue;
      TRY(edit_in_transaction(all, id, [&](tickets::Ticket& ticket) {
        ticket.group = group;
        add_missing(ticket.labels, {"group:" + group});
      }));
      grouped.push_back(id);
    }
    return {};
  }));
  return grouped;
}

Result<tickets::Ticket> merge_tickets(const project::Caller& caller, const std::string& child,
                                      const std::string& into) {
  if (child == into) return fail("A ticket cannot be merged into itself.");
  tickets::Ticket target;
  TRY(edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    const tickets::Ticket merged = TRY(all.update(
        child, [](tickets::Ticket& ticket) { return tickets::mark_status(ticket, tickets::Status::canceled); }));
    target = TRY(edit_in_transaction(all, into, [&](tickets::Ticket& ticket) {
      append(ticket.outputs.notes, merged.outputs.notes);
      const std::string request = tickets::request_of(merged);
      const std::string more = request.empty() || request == merged.name ? "" : "\n\n" + request;
      ticket.outputs.notes.push_back(fmt::format("merged from {}: {}{}", child, merged.name, more));
      add_missing(ticket.files, merged.files);
    }));
    TRY(redirect_waiting(all, merged, into));
    if (!TRY(all.contains(merged.parent))) return {};
    TRY(edit_in_transaction(all, merged.parent, [&](tickets::Ticket& ticket) {
      std::erase(ticket.children, child);
      std::erase(ticket.blocked_by, child);
    }));
    return {};
  }));
  return target;
}

Result<> order_tickets(const project::Caller& caller, const std::string& id, const Strings& after,
                       const Strings& before) {
  if (after.empty() && before.empty()) return fail("Give --after, --before or both.");
  return edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    TRY(all.get(id));
    for (const auto& other : after) TRY(all.get(other));
    if (!after.empty())
      TRY(edit_in_transaction(all, id, [&](tickets::Ticket& ticket) { add_missing(ticket.blocked_by, after); }));
    for (const auto& other : before)
      TRY(edit_in_transaction(all, other, [&](tickets::Ticket& ticket) { add_missing(ticket.blocked_by, {id}); }));
    return refuse_cycle(all, id);
  });
}

Result<Json> prune_blockers(const project::Caller& caller, const std::string& sprint) {
  Json report = {{"sprint", sprint}, {"scanned", 0}, {"cleaned", Json::array()}, {"unblocked", Json::array()}};
  TRY(edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    const std::vector<tickets::Ticket> tickets = TRY(all.list({.sprint = sprint}));
    report["scanned"] = tickets.size();
    for (const auto& each : tickets) {
      Strings kept;
      Strings ghosts;
      for (const auto& id : each.blocked_by) (TRY(all.contains(id)) ? kept : ghosts).push_back(id);
      if (ghosts.empty()) continue;
      TRY(edit_in_transaction(all, each.id, [&](tickets::Ticket& ticket) { ticket.blocked_by = kept; }));
      report["cleaned"].push_back(
          {{"ticket", each.id}, {"removed", ghosts}, {"remaining", kept}, {"unblocked", kept.empty()}});
      if (kept.empty()) report["unblocked"].push_back(each.id);
    }
    return {};
  }));
  return report;
}

}  // namespace korun::ops
