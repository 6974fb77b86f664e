#include "compat/backlog_upkeep.hpp"

#include <cmath>
#include <set>

#include "ops/tickets/ticket_edits.hpp"
#include "tickets/dependencies.hpp"
#include "tickets/store/transaction.hpp"
#include "tickets/timestamp.hpp"
#include "util/core/pattern.hpp"

namespace korun::compat {
namespace {

struct OldTicket {
  tickets::Ticket ticket;
  std::string status;
  double days;
};

// The oldest first. One with no date at all is older than any; one whose date cannot be read is left alone.
std::vector<OldTicket> old_tickets(std::vector<tickets::Ticket> tickets, const Strings& statuses, int days) {
  std::vector<OldTicket> old;
  for (auto& ticket : tickets) {
    std::string status(tickets::has_failed(ticket) ? "failed" : tickets::name_of(ticket.status));
    if (!has(statuses, status) || (!ticket.unknown_status.empty() && !tickets::has_failed(ticket))) continue;
    const std::string& time = ticket.execution.finished_at.empty() ? ticket.updated_at : ticket.execution.finished_at;
    const double age = time.empty() ? HUGE_VAL : tickets::days_since(time).value_or(-1);
    if (age >= days) old.push_back({std::move(ticket), std::move(status), age});
  }
  std::ranges::stable_sort(old, std::greater(), &OldTicket::days);
  return old;
}

Result<Strings> garbage_statuses(const std::string& list) {
  Strings statuses;
  for (const auto word : split(list, ',')) {
    tickets::TicketFilter filter;
    TRY(ops::filter_by_status(filter, std::string(trim(word))));
    if (filter.status) statuses.emplace_back(filter.only_failed ? "failed" : tickets::name_of(*filter.status));
  }
  if (statuses.empty())
    return fail(Fault::bad_input, "--status takes statuses with commas between, as in done,blocked");
  return statuses;
}

Result<std::set<std::string>> awaited_ids(tickets::Transaction& all) {
  std::set<std::string> ids;
  for (const auto& ticket : TRY(all.list({.sprint = "all"}))) {
    if (!tickets::is_finished(ticket.status)) ids.insert(ticket.blocked_by.begin(), ticket.blocked_by.end());
  }
  return ids;
}

Strings fixture_rules(const tickets::Ticket& ticket, const CleanupRequest& request) {
  static const Pattern fixture_name(R"((?i)^\s*test\b)");
  Strings labels;
  for (const auto& label : ticket.labels) {
    if (tickets::is_fixture_label(label)) add_missing(labels, {lower(trim(label))});
  }
  std::ranges::sort(labels);
  Strings rules;
  if (!labels.empty()) rules.push_back(fmt::format("fixture-label({})", join(labels, ",")));
  if (request.include_names && fixture_name.found_in(ticket.name)) rules.emplace_back("fixture-name");
  if (rules.empty() || request.min_age_days == 0) return rules;
  if (tickets::days_since(ticket.created_at).value_or(0) < request.min_age_days) return {};
  rules.push_back(fmt::format("age>={:g}d", request.min_age_days));
  return rules;
}

std::string cleanup_note(const Json& rules, const std::string& reason) {
  return "KORU-QUEUE-CLEAN " + dump_json({{"cleaned_at", iso_time(now()).substr(0, 19) + "Z"},
                                          {"kind", "queue_cleanup"},
                                          {"reason", reason},
                                          {"rules", rules}});
}

}  // namespace

Result<tickets::StoredPipeline> bootstrap_project(const project::Caller& caller, const Path& file,
                                                  const std::string& sprint, bool replace) {
  tickets::Pipeline pipeline = TRY(tickets::read_pipeline(file));
  const auto project = TRY(project::Project::open_exactly(caller, caller.folder));
  // A bad sprint name must be refused before the lock makes a store.
  TRY(project->store.dry().initialise(sprint));
  project->start_journal();
  return tickets::store_pipeline(project->store, std::move(pipeline), sprint, replace);
}

Result<Json> collect_garbage(const project::Caller& caller, const GarbageRequest& request) {
  const Strings statuses = TRY(garbage_statuses(request.statuses));
  Json candidates = Json::array();
  Strings removed;
  Strings kept;
  Json copies;
  const auto work = [&](tickets::Transaction& all) -> Result<> {
    const auto old = old_tickets(TRY(all.list({.sprint = request.sprint})), statuses, request.max_age_days);
    const auto awaited = TRY(awaited_ids(all));
    std::map<std::string, int> left;
    for (const auto& each : old) ++left[each.status];
    for (const auto& [ticket, status, days] : old) {
      const Json age = std::isinf(days) ? Json() : Json(std::round(days * 10) / 10);
      candidates.push_back({{"ticket_id", ticket.id}, {"name", ticket.name}, {"status", status}, {"age_days", age}});
      // An id reaches only the first ticket that has it.
      const bool reachable = TRY(all.get(ticket.id)).sprint == ticket.sprint;
      // Without it, others would start although its work was never done.
      const bool holds_others = !tickets::is_finished(ticket.status) && awaited.contains(ticket.id);
      (left[status]-- > request.keep_last && reachable && !holds_others ? removed : kept).push_back(ticket.id);
    }
    if (!request.apply || removed.empty()) return {};
    std::vector<Json> records;
    records.reserve(removed.size());
    for (const auto& id : removed) records.push_back(TRY(all.remove(id)));
    TRY(tickets::unlink_removed(all, removed));
    if (!request.keep_no_copies) copies = all.keep_copies(records).string();
    return {};
  };
  TRY(request.apply ? ops::edit_backlog(caller, work) : ops::store_near(caller).dry().transact(work));
  return Json{{"dry_run", !request.apply}, {"candidates", candidates}, {"removed", removed}, {"kept", kept},
              {"archived_to", copies},     {"errors", Json::array()}};
}

Result<Json> close_fixtures(const project::Caller& caller, const CleanupRequest& request) {
  Json candidates = Json::array();
  Strings ids;
  Strings active;
  for (const auto& ticket : TRY(ops::store_near(caller).dry().list({}))) {
    if (ticket.status != tickets::Status::open && ticket.status != tickets::Status::in_progress) continue;
    const Strings rules = fixture_rules(ticket, request);
    if (rules.empty()) continue;
    const bool busy = ticket.status == tickets::Status::in_progress || ticket.execution.state == "waiting_input";
    (busy && !request.include_active ? active : ids).push_back(ticket.id);
    if (busy && !request.include_active) continue;
    const auto age = tickets::days_since(ticket.created_at);
    candidates.push_back({{"ticket_id", ticket.id},
                          {"name", ticket.name},
                          {"status", tickets::name_of(ticket.status)},
                          {"labels", ticket.labels},
                          {"age_days", age ? Json(std::max(0.0, *age)) : Json()},
                          {"matched_rules", rules}});
  }
  Strings applied;
  Json failed = Json::array();
  for (std::size_t at = 0; request.apply && at < ids.size(); ++at) {
    const tickets::TicketResult outcome{.note = cleanup_note(candidates[at]["matched_rules"], request.reason)};
    const auto closed = ops::edit_ticket(
        caller, ids[at], [&](tickets::Ticket& ticket) { return tickets::mark_completed(ticket, outcome); });
    if (!closed && closed.error().fault == Fault::cancelled) return std::unexpected(closed.error());
    if (closed) applied.push_back(ids[at]);
    if (!closed) failed.push_back({{"ticket_id", ids[at]}, {"error", closed.error().message}});
  }
  return Json{{"dry_run", !request.apply},
              {"candidate_count", ids.size()},
              {"applied_count", applied.size()},
              {"failed_count", failed.size()},
              {"skipped_active_count", active.size()},
              {"candidates", candidates},
              {"applied", applied},
              {"failed", failed},
              {"skipped_active", active}};
}

}  // namespace korun::compat
