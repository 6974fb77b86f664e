#include "tickets/store.hpp"

#include <map>
#include <unordered_set>

#include "base/environment.hpp"
#include "base/pattern.hpp"
#include "base/time.hpp"
#include "tickets/ids.hpp"
#include "tickets/record.hpp"
#include "tickets/selection.hpp"

namespace korun {
namespace {

struct Located {
  Sprint sprint;
  std::size_t position = 0;
};

std::unexpected<Error> no_such_ticket(const std::string& id) {
  return fail(Fault::missing, "Ticket {} not found.", id);
}

Result<Located> locate(const StoreFolder& folder, const std::string& id) {
  for (const auto& name : folder.sprint_names()) {
    Sprint sprint = TRY(folder.load(name));
    const auto found = std::ranges::find(sprint.entries, id, &SprintEntry::id);
    const auto position = static_cast<std::size_t>(found - sprint.entries.begin());
    if (found != sprint.entries.end()) return Located{std::move(sprint), position};
  }
  return no_such_ticket(id);
}

// Appends the tickets that pass the filter, and returns their positions.
std::vector<std::size_t> collect(const Sprint& sprint, const TicketFilter& filter, std::vector<Ticket>& tickets) {
  const Globs globs = filter.files.empty() ? Globs() : Globs(filter.files);
  const auto labelled = [&](const std::string& label) { return has(filter.labels, label); };
  const auto touched = [&](const std::string& file) { return globs.match(file); };
  std::vector<std::size_t> positions;
  if (!filter.status) tickets.reserve(tickets.size() + sprint.entries.size());
  for (std::size_t position = 0; position < sprint.entries.size(); ++position) {
    if (filter.status && sprint.entries[position].status != *filter.status) continue;
    Ticket ticket = ticket_of(sprint.entries[position]);
    if (!filter.source.empty() && ticket.source.tool != filter.source) continue;
    if (!filter.labels.empty() && std::ranges::none_of(ticket.labels, labelled)) continue;
    if (!filter.files.empty() && std::ranges::none_of(ticket.files, touched)) continue;
    positions.push_back(position);
    tickets.push_back(std::move(ticket));
  }
  return positions;
}

Result<> check_context(const Ticket& ticket) {
  if (ticket.source.context.is_object() || ticket.source.context.is_null()) return {};
  return fail(Fault::bad_input, "source.context of {} must be a map, or planfile skips the ticket", ticket.id);
}

// The lock is held, and `sprints` is every sprint.
Result<std::vector<Ticket>> add_tickets(const StoreFolder& folder, std::vector<Sprint>& sprints,
                                        std::vector<Ticket> tickets) {
  if (tickets.empty()) return tickets;
  const std::string config = TRY(assign_ids(tickets, sprints, folder));
  for (const auto& ticket : tickets) TRY(check_context(ticket));
  const std::string time = iso_time(now());
  std::map<std::string, std::vector<std::size_t>> by_sprint;
  for (std::size_t at = 0; at < tickets.size(); ++at) by_sprint[tickets[at].sprint].push_back(at);
  std::vector<Sprint> changed;
  for (const auto& [name, members] : by_sprint) {
    const auto loaded = std::ranges::find(sprints, name, &Sprint::name);
    Sprint sprint = loaded == sprints.end() ? TRY(folder.load(name)) : std::move(*loaded);
    std::vector<Json> records;
    records.reserve(members.size());
    for (const std::size_t at : members) records.push_back(new_record(tickets[at], time));
    TRY(append_records(sprint, records));
    std::size_t position = sprint.entries.size() - members.size();
    for (const std::size_t at : members) tickets[at] = ticket_of(sprint.entries[position++]);
    changed.push_back(std::move(sprint));
  }
  // The counter goes first, so that a crash skips an id and never leaves one for planfile to give out again.
  TRY(folder.save_config(config));
  for (auto& sprint : changed) TRY(folder.save(sprint));
  return tickets;
}

}  // namespace

std::optional<Path> find_project(const Path& start) {
  for (Path folder = real_path(start);; folder = folder.parent_path()) {
    if (is_folder(folder / ".planfile")) return folder;
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

Store::Store(Path project, Scope scope) : project_(std::move(project)), scope_(std::move(scope)) {}

StoreFolder Store::folder() const { return {project_ / ".planfile", scope_, dry_}; }

Store Store::dry() const {
  Store copy = *this;
  copy.dry_ = true;
  return copy;
}

bool Store::initialised() const { return path_exists(folder().config_path()); }

Result<> Store::initialise(const std::string& sprint) const {
  TRY(folder().load(sprint));
  const auto lock = TRY(folder().lock());
  Sprint first = TRY(folder().load(sprint));
  if (!path_exists(first.path)) {
    first.text = empty_sprint_text(sprint);
    TRY(folder().save(first));
  }
  return initialised() ? Result<>() : folder().save_config(default_config_text(folder()));
}

Result<std::vector<Ticket>> Store::list(const TicketFilter& filter) const {
  std::vector<Ticket> tickets;
  for (const auto& sprint : TRY(folder().load_each(filter.sprint))) collect(sprint, filter, tickets);
  return tickets;
}

Result<Ticket> Store::get(const std::string& id) const {
  const Located found = TRY(locate(folder(), id));
  return ticket_of(found.sprint.entries[found.position]);
}

Result<std::vector<Ticket>> Store::ready(const std::string& sprint, const std::string& queue) const {
  const std::vector<Sprint> sprints = TRY(folder().load_each("all"));
  if (sprint != "all" && !has(folder().sprint_names(), sprint)) TRY(folder().load(sprint));
  std::vector<Ticket> unfinished;
  Strings finished_ids;
  std::unordered_set<std::string_view> seen;
  for (const auto& each : sprints) {
    unfinished.reserve(unfinished.size() + each.entries.size());
    for (const auto& entry : each.entries) {
      // An update reaches only the first ticket with an id, so a later one could never be finished.
      if (!seen.insert(entry.id).second) continue;
      if (is_finished(entry.status)) {
        finished_ids.push_back(entry.id);
      } else {
        unfinished.push_back(ticket_of(entry));
      }
    }
  }
  const ReadyRules rules{sprint, queue, variable("CURRENT_GOAL"), variable("PLANFILE_NO_AUTONOMY_FILTER") != "1"};
  return select_ready(std::move(unfinished), finished_ids, rules);
}

Result<Json> Store::list_records(const TicketFilter& filter) const {
  Json shown = Json::array();
  for (const auto& sprint : TRY(folder().load_each(filter.sprint))) {
    std::vector<Ticket> tickets;
    const std::vector<Json> records = TRY(read_records(sprint, collect(sprint, filter, tickets)));
    for (std::size_t at = 0; at < records.size(); ++at)
      shown.push_back(shown_record(records[at], std::move(tickets[at])));
  }
  return shown;
}

Result<Json> Store::get_record(const std::string& id) const {
  const Located found = TRY(locate(folder(), id));
  const Ticket ticket = ticket_of(found.sprint.entries[found.position]);
  Json shown = shown_record(TRY(read_records(found.sprint, {found.position}))[0], ticket);
  if (ticket.blocked_by.empty()) return shown;
  std::map<std::string, Status> statuses;
  for (const auto& sprint : TRY(folder().load_each("all"))) {
    for (const auto& entry : sprint.entries) {
      if (has(ticket.blocked_by, entry.id)) statuses.emplace(entry.id, entry.status);
    }
  }
  for (const auto& blocker : ticket.blocked_by) {
    const bool known = statuses.contains(blocker);
    shown["blocker_states"][blocker] = known ? name_of(statuses[blocker]) : "missing";
    if (known && is_finished(statuses[blocker])) shown["resolved_blockers"].push_back(blocker);
  }
  return shown;
}

Result<Ticket> Store::create(Ticket ticket) const {
  const auto lock = TRY(folder().lock());
  std::vector<Sprint> sprints = TRY(folder().load_each("all"));
  return std::move(TRY(add_tickets(folder(), sprints, {std::move(ticket)}))[0]);
}

Result<std::vector<Ticket>> Store::create(const Choose& choose) const {
  const auto lock = TRY(folder().lock());
  std::vector<Sprint> sprints = TRY(folder().load_each("all"));
  std::vector<Ticket> existing;
  for (const auto& sprint : sprints) collect(sprint, {}, existing);
  return add_tickets(folder(), sprints, choose(existing));
}

Result<Ticket> Store::update(const std::string& id, const Edit& edit) const {
  // Taking the lock would make a store where there is none.
  if (!is_folder(folder().root)) return no_such_ticket(id);
  const auto lock = TRY(folder().lock());
  Located found = TRY(locate(folder(), id));
  const Ticket before = ticket_of(found.sprint.entries[found.position]);
  Ticket after = before;
  TRY(edit(after));
  TRY(check_context(after));
  if (after.id != before.id || after.sprint != before.sprint) {
    return fail(Fault::bad_input, "an update cannot change the id or the sprint of {}", id);
  }
  Json record = std::move(TRY(read_records(found.sprint, {found.position}))[0]);
  record = updated_record(std::move(record), before, std::move(after), iso_time(now()));
  TRY(replace_record(found.sprint, found.position, record));
  TRY(folder().save(found.sprint));
  return ticket_of(found.sprint.entries[found.position]);
}

}  // namespace korun
