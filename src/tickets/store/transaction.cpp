#include "tickets/store/transaction.hpp"

#include "tickets/fields.hpp"
#include "tickets/record.hpp"
#include "tickets/selection.hpp"
#include "tickets/store/ids.hpp"
#include "util/formats/yaml.hpp"

namespace korun::tickets {
namespace {

Result<> check_context(const Ticket& ticket) {
  if (ticket.source.context.is_object() || ticket.source.context.is_null()) return {};
  return fail(Fault::bad_input, "source.context of {} must be a map, or planfile skips the ticket", ticket.id);
}

}  // namespace

std::unexpected<Error> no_such_ticket(const std::string& id) {
  return fail(Fault::missing, "Ticket {} not found.", id);
}

Strings Transaction::sprint_names() {
  if (!names_) names_ = folder_.sprint_names();
  Strings names = *names_;
  for (const auto& [name, loaded] : pages_) {
    if (loaded.sprint.version.empty() && !has(names, name)) names.push_back(name);
  }
  return names;
}

Result<Transaction::Page*> Transaction::page(const std::string& sprint) {
  if (const auto found = pages_.find(sprint); found != pages_.end()) return &found->second;
  Page loaded;
  loaded.sprint = TRY(folder_.load(sprint));
  loaded.written = loaded.sprint.entries.size();
  loaded.positions.reserve(loaded.written);
  for (std::size_t at = 0; at < loaded.written; ++at) loaded.positions.emplace(loaded.sprint.entries[at].id, at);
  return &(pages_[sprint] = std::move(loaded));
}

Result<Transaction::Place> Transaction::find(const std::string& id) {
  for (const auto& name : sprint_names()) {
    Page* each = TRY(page(name));
    if (const auto found = each->positions.find(id); found != each->positions.end()) return Place{each, found->second};
  }
  return no_such_ticket(id);
}

Result<Json> Transaction::record_at(Place place) {
  Page& holder = *place.page;
  if (holder.changes.contains(place.position)) return holder.changes[place.position].record;
  if (holder.sprint.entries[place.position].end > 0)
    return std::move(TRY(read_records(holder.sprint, {place.position}))[0]);
  if (holder.unlined.empty()) {
    std::vector<std::size_t> positions;
    for (std::size_t at = 0; at < holder.written; ++at) {
      if (holder.sprint.entries[at].end == 0) positions.push_back(at);
    }
    std::vector<Json> records = TRY(read_records(holder.sprint, positions));
    for (std::size_t at = 0; at < records.size(); ++at) holder.unlined[positions[at]] = std::move(records[at]);
  }
  return holder.unlined[place.position];
}

// The place may be just past the last entry.
Result<> Transaction::put(Place place, const std::string& id, const Json& record) {
  Json stored = TRY(as_stored(record));
  Sprint& sprint = place.page->sprint;
  if (place.position == sprint.entries.size()) sprint.entries.emplace_back();
  SprintEntry& entry = sprint.entries[place.position];
  entry = make_entry(ticket_from(stored, id, sprint.name), entry.begin, entry.end);
  place.page->positions[entry.id] = place.position;
  place.page->changes[place.position].record = std::move(stored);
  return {};
}

void Transaction::drop(Place place) {
  const std::string& id = place.page->sprint.entries[place.position].id;
  place.page->positions.erase(id);
  place.page->changes[place.position] = {};
  if (is_archive(place.page->sprint.name)) locations_[id] = "";
}

Result<bool> Transaction::contains(const std::string& id) {
  const auto place = find(id);
  if (!place && place.error().fault != Fault::missing) return std::unexpected(place.error());
  return place.has_value();
}

Result<Ticket> Transaction::get(const std::string& id) {
  const Place place = TRY(find(id));
  return ticket_of(place.page->sprint.entries[place.position]);
}

Result<std::vector<Ticket>> Transaction::list(const TicketFilter& filter) {
  std::vector<Ticket> tickets;
  for (const auto& name : filter.sprint == "all" ? sprint_names() : Strings{filter.sprint}) {
    const Page& each = *TRY(page(name));
    for (const std::size_t position : matching_positions(each.sprint, filter)) {
      const auto change = each.changes.find(position);
      if (change == each.changes.end() || !change->second.record.is_null())
        tickets.push_back(ticket_of(each.sprint.entries[position]));
    }
  }
  return tickets;
}

Result<std::pair<std::size_t, std::size_t>> Transaction::size_of(const std::string& sprint) {
  const Page& loaded = *TRY(page(sprint));
  return std::pair(loaded.positions.size(), loaded.sprint.text.size());
}

Result<std::string> Transaction::config_text() {
  if (const auto changed = files_.find(folder_.config_path()); changed != files_.end()) return changed->second;
  auto text = TRY(read_file_if_present(folder_.config_path(), max_yaml_bytes));
  return text ? *std::move(text) : default_config_text(planfile_, prefix_);
}

Result<Json> Transaction::config() { return parse_yaml(TRY(config_text()), folder_.config_path().string()); }

Result<std::vector<Ticket>> Transaction::create(std::vector<Ticket> tickets) {
  if (tickets.empty()) return tickets;
  std::vector<std::string_view> in_use;
  for (const auto& name : sprint_names()) {
    const Page& each = *TRY(page(name));
    in_use.reserve(in_use.size() + each.positions.size());
    for (const auto& position : each.positions) in_use.emplace_back(position.first);
  }
  const std::string old_config = TRY(config_text());
  std::string new_config = TRY(assign_ids(tickets, in_use, old_config, folder_.config_path()));
  files_[folder_.config_path()] = std::move(new_config);
  for (auto& ticket : tickets) {
    TRY(check_context(ticket));
    Page* target = TRY(page(ticket.sprint));
    TRY(put({target, target->sprint.entries.size()}, ticket.id, new_record(ticket, time_)));
    ticket = ticket_of(target->sprint.entries.back());
  }
  return tickets;
}

Result<Ticket> Transaction::update(const std::string& id, const Store::Edit& edit) {
  const Place place = TRY(find(id));
  const Ticket before = ticket_of(place.page->sprint.entries[place.position]);
  Ticket after = before;
  TRY(edit(after));
  TRY(check_context(after));
  if (after.id != before.id || after.sprint != before.sprint) {
    return fail(Fault::bad_input, "an update cannot change the id or the sprint of {}", id);
  }
  const bool reopened = after.status != before.status && !is_finished(after.status) && after.status != Status::blocked;
  finished_any_ = finished_any_ || (is_finished(after.status) && !is_finished(before.status));
  Json record = TRY(record_at(place));
  TRY(put(place, id, updated_record(std::move(record), before, std::move(after), time_)));
  if (reopened && is_archive(before.sprint)) TRY(move(id, "current"));
  return get(id);
}

Result<> Transaction::move(const std::string& id, const std::string& sprint) {
  const Place from = TRY(find(id));
  Page* target = TRY(page(sprint));
  if (target == from.page) return {};
  const SprintEntry& entry = from.page->sprint.entries[from.position];
  const Ticket before = ticket_of(entry);
  Place to{target, target->sprint.entries.size()};
  if (const auto twin = target->positions.find(id); twin != target->positions.end()) {
    // A move that was cut short leaves the same ticket in both.
    const Ticket other = ticket_of(target->sprint.entries[twin->second]);
    if (other.name != before.name || other.created_at != before.created_at)
      return fail(Fault::conflict, "the sprint {} holds another ticket {}; rename one of them", sprint, id);
    to.position = twin->second;
  }
  Json record = TRY(record_at(from));
  Ticket after = before;
  after.sprint = sprint;
  if (!is_archive(sprint)) record = updated_record(std::move(record), before, std::move(after), time_);
  record["sprint"] = sprint;
  TRY(put(to, id, record));
  target->changes[to.position].lines =
      entry.end > 0 ? std::string(lines_of(from.page->sprint, entry)) : from.page->changes[from.position].lines;
  drop(from);
  if (is_archive(sprint)) locations_[id] = sprint;
  return {};
}

Result<Json> Transaction::remove(const std::string& id) {
  const Place place = TRY(find(id));
  Json record = TRY(record_at(place));
  record["id"] = id;
  drop(place);
  return record;
}

Result<> Transaction::restart_sprint(const std::string& sprint, const std::string& title) {
  Page& target = *TRY(page(sprint));
  if (!target.positions.empty())
    return fail(Fault::conflict, "{} is in two sprints; rename one of them", target.positions.begin()->first);
  target = {.sprint = {sprint, target.sprint.path, target.sprint.version, empty_sprint_text(sprint, title), {}}};
  return {};
}

Path Transaction::keep_copies(const std::vector<Json>& records) {
  const std::string stamp = replace_all(replace_all(replace_all(time_.substr(0, 19), "-", ""), ":", ""), "T", "-");
  Path file = planfile_.root / fmt::format(".koru/gc/gc-{}.jsonl", stamp);
  for (int number = 2; path_exists(file); ++number) file.replace_filename(fmt::format("gc-{}-{}.jsonl", stamp, number));
  std::string& text = files_[file];
  for (const auto& record : records) text.append(dump_json(with_sorted_keys(record))) += '\n';
  return file;
}

// planfile counts an archived blocker as missing unless this file names its sprint.
Result<> Transaction::save_locations() const {
  if (locations_.empty()) return {};
  const Path file = folder_.root / "index/history-locations.yaml";
  const std::string text = TRY(read_file_if_present(file, max_yaml_bytes)).value_or("");
  const Json old = TRY(parse_yaml(text, file.string()));
  std::map<std::string, std::string> merged = locations_;
  for (const auto& [id, sprint] : field(old, "tickets").items()) merged.emplace(id, scalar_as_text(sprint));
  Json tickets = Json::object();
  for (const auto& [id, sprint] : merged) {
    if (!sprint.empty()) tickets.get_ref<Json::object_t&>().emplace_back(id, sprint);
  }
  return folder_.save_file(file, emit_yaml({{"schema", "planfile.history-locations/v1"}, {"tickets", tickets}}));
}

Result<> Transaction::commit() {
  std::multimap<std::pair<bool, bool>, Sprint*> changed;
  for (auto& [name, each] : pages_) {
    if (each.changes.empty()) continue;
    const auto removes = [](const auto& change) { return change.second.record.is_null(); };
    const bool gains = each.sprint.entries.size() > each.written;
    TRY(write_changes(each.sprint, each.written, each.changes));
    changed.emplace(std::pair(std::ranges::any_of(each.changes, removes), !gains), &each.sprint);
  }
  // The counter goes first, so that a crash skips an id and never leaves one for planfile to give out again.
  for (const auto& [file, text] : files_)
    TRY((is_inside(file, planfile_.root) ? planfile_ : folder_).save_file(file, text));
  for (const auto& [order, sprint] : changed) {
    if (!order.first) TRY(folder_.save(*sprint));
  }
  TRY(save_locations());
  for (const auto& [order, sprint] : changed) {
    if (order.first) TRY(folder_.save(*sprint));
  }
  return {};
}

}  // namespace korun::tickets
