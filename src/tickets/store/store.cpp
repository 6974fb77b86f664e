#include "tickets/store/store.hpp"

#include "tickets/record.hpp"
#include "tickets/rendering.hpp"
#include "tickets/selection.hpp"
#include "tickets/store/archive.hpp"
#include "tickets/store/ids.hpp"
#include "tickets/store/store_access.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/environment.hpp"

namespace korun::tickets {
namespace {

struct Located {
  Sprint sprint;
  std::size_t position = 0;
};

Result<Located> locate(const StoreFolder& folder, const std::string& id) {
  TRY(folder.check_layout());
  // Readers take no lock, so a ticket that is being moved can slip past the first look.
  for (int look = 0; look < 2; ++look) {
    for (const auto& name : folder.sprint_names()) {
      Sprint sprint = TRY(folder.load(name));
      const auto found = std::ranges::find(sprint.entries, id, &SprintEntry::id);
      const auto position = static_cast<std::size_t>(found - sprint.entries.begin());
      if (found != sprint.entries.end()) return Located{std::move(sprint), position};
    }
  }
  return no_such_ticket(id);
}

Result<ReadyRules> ready_rules(const StoreFolder& folder, const std::string& sprint, const std::string& queue) {
  if (sprint != "all" && !has(folder.sprint_names(), sprint)) TRY(folder.load(sprint));
  return ReadyRules{sprint, queue, variable("CURRENT_GOAL"), variable("PLANFILE_NO_AUTONOMY_FILTER") != "1"};
}

}  // namespace

std::optional<Path> find_project(const Path& start) {
  for (Path folder = real_path(start);; folder = folder.parent_path()) {
    if (is_folder(folder / ".planfile")) return folder;
    if (!folder.has_relative_path()) break;
  }
  for (Path folder = real_path(start);; folder = folder.parent_path()) {
    if (StoreAccess::knows(folder) && make_folders(folder / ".planfile")) return folder;
    if (!folder.has_relative_path() || path_exists(folder / ".git")) return std::nullopt;
  }
}

Store::Store(Path project, Scope scope) : project_(std::move(project)), scope_(std::move(scope)) {}

StoreFolder Store::planfile() const { return {project_ / ".planfile", scope_, dry_}; }

Result<StoreFolder> Store::folder() const {
  const StoreFolder own = planfile();
  TRY(own.check_layout());
  Path root = TRY(StoreAccess(own).open_to_read());
  return StoreFolder{std::move(root), scope_, dry_};
}

Strings Store::take_notices() const {
  const StoreFolder own = planfile();
  StoreAccess access(own);
  return access.open_to_read() ? access.take_notices() : Strings();
}

Store Store::dry() const {
  Store copy = *this;
  copy.dry_ = true;
  return copy;
}

bool Store::initialised() const {
  return path_exists(planfile().config_path()) || path_exists(folder().value_or(planfile()).config_path());
}

Result<> Store::initialise(const std::string& sprint, bool is_shared) const {
  TRY(TRY(folder()).load(sprint));
  const StoreFolder own = planfile();
  StoreAccess access(own);
  Path root =
      TRY(access.open_to_write(is_shared ? StoreAccess::NewStore::shared : StoreAccess::NewStore::ignored_by_git));
  const StoreFolder whole{std::move(root), scope_, dry_};
  Sprint first = TRY(whole.load(sprint));
  if (!path_exists(first.path)) {
    first.text = empty_sprint_text(sprint);
    TRY(whole.save(first));
  }
  if (!path_exists(whole.config_path())) TRY(whole.save_file(whole.config_path(), default_config_text(own)));
  return access.finish();
}

Result<std::vector<Ticket>> Store::list(const TicketFilter& filter) const {
  for (const auto& glob : filter.files) TRY(Globs::check(glob));
  std::vector<Ticket> tickets;
  for (const auto& sprint : TRY(TRY(folder()).load_each(filter.sprint))) {
    const auto positions = matching_positions(sprint, filter);
    tickets.reserve(tickets.size() + positions.size());
    for (const std::size_t position : positions) tickets.push_back(ticket_of(sprint.entries[position]));
  }
  return tickets;
}

Result<Ticket> Store::get(const std::string& id) const {
  const Located found = TRY(locate(TRY(folder()), id));
  return ticket_of(found.sprint.entries[found.position]);
}

Result<std::vector<Ticket>> Store::ready(const std::string& sprint, const std::string& queue, std::size_t limit) const {
  const StoreFolder whole = TRY(folder());
  const ReadyRules rules = TRY(ready_rules(whole, sprint, queue));
  return select_ready(TRY(whole.load_each("all")), rules, limit).ready;
}

Result<std::vector<std::pair<std::string, std::string>>> Store::held_back(const std::string& sprint,
                                                                          const std::string& queue) const {
  const StoreFolder whole = TRY(folder());
  const ReadyRules rules = TRY(ready_rules(whole, sprint, queue));
  return select_ready(TRY(whole.load_each("all")), rules, 0).held_back;
}

Result<Json> Store::list_records(const TicketFilter& filter) const {
  for (const auto& glob : filter.files) TRY(Globs::check(glob));
  Json shown = Json::array();
  for (const auto& sprint : TRY(TRY(folder()).load_each(filter.sprint))) {
    const auto positions = matching_positions(sprint, filter);
    const std::vector<Json> records = TRY(read_records(sprint, positions));
    for (std::size_t at = 0; at < records.size(); ++at)
      shown.push_back(shown_record(records[at], ticket_of(sprint.entries[positions[at]])));
  }
  return shown;
}

Result<bool> Store::is_awaited(const std::string& id) const {
  TicketStanding standing;
  for (const auto& sprint : TRY(TRY(folder()).load_each("all"))) {
    for (const auto& entry : sprint.entries) {
      if (is_finished(entry.status)) continue;
      read_standing(entry, standing);
      if (has(standing.blocked_by, id)) return true;
    }
  }
  return false;
}

Result<std::string> Store::list_json(const TicketFilter& filter, std::size_t depth) const {
  for (const auto& glob : filter.files) TRY(Globs::check(glob));
  std::string text = "[";
  const StoreFolder whole = TRY(folder());
  for (const auto& sprint : TRY(whole.load_each(filter.sprint)))
    TRY(append_renderings(whole, sprint, matching_positions(sprint, filter), text));
  if (text.size() > 1) text.back() = '\n';
  text += ']';
  if (depth > 0) text = replace_all(text, "\n", '\n' + std::string(2 * depth, ' '));
  return text;
}

Result<Json> Store::inputs_of(const std::string& id) const {
  const Located found = TRY(locate(TRY(folder()), id));
  const std::vector<Json> records = TRY(read_records(found.sprint, {found.position}));
  const Json& inputs = field(records[0], "inputs");
  return inputs.is_object() ? inputs : Json::object();
}

Result<Json> Store::sprint_header(const std::string& sprint) const {
  const Sprint loaded = TRY(TRY(folder()).load(sprint));
  Json root = TRY(parse_yaml(loaded.text, loaded.path.string()));
  Json header = std::move(field(root, "sprint").is_object() ? root["sprint"] : root);
  if (header.is_object()) header.erase("tickets");
  return header;
}

Result<Json> Store::get_record(const std::string& id) const {
  const Located found = TRY(locate(TRY(folder()), id));
  const Ticket ticket = ticket_of(found.sprint.entries[found.position]);
  Json shown = shown_record(TRY(read_records(found.sprint, {found.position}))[0], ticket);
  if (ticket.blocked_by.empty()) return shown;
  std::map<std::string, Status> statuses;
  for (const auto& sprint : TRY(TRY(folder()).load_each("all"))) {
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

Result<> Store::transact(const std::function<Result<>(Transaction&)>& work) const {
  const StoreFolder own = planfile();
  TRY(own.check_layout());
  StoreAccess access(own);
  Path root = TRY(access.open_to_write());
  Transaction transaction({std::move(root), scope_, dry_}, own);
  TRY(work(transaction));
  TRY(transaction.commit());
  return access.finish();
}

Result<Ticket> Store::create(Ticket ticket) const {
  TRY(transact([&](Transaction& all) -> Result<> {
    ticket = std::move(TRY(all.create({std::move(ticket)}))[0]);
    return {};
  }));
  return ticket;
}

Result<std::vector<Ticket>> Store::create(const Choose& choose) const {
  std::vector<Ticket> made;
  TRY(transact([&](Transaction& all) -> Result<> {
    made = TRY(all.create(choose(TRY(all.list({.sprint = "all"})))));
    return {};
  }));
  return made;
}

Result<Ticket> Store::update(const std::string& id, const Edit& edit) const {
  // Taking the lock would make a store where there is none.
  if (!is_folder(TRY(folder()).root)) return no_such_ticket(id);
  Ticket updated;
  TRY(transact([&](Transaction& all) -> Result<> {
    updated = TRY(all.update(id, edit));
    return {};
  }));
  return updated;
}

Result<> Store::archive() const { return is_folder(TRY(folder()).root) ? transact(archive_finished) : Result<>(); }

}  // namespace korun::tickets
