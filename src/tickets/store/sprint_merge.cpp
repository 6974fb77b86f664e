#include "tickets/store/sprint_merge.hpp"

#include <numeric>
#include <set>

#include "tickets/fields.hpp"
#include "tickets/record.hpp"
#include "tickets/store/value_merge.hpp"
#include "tickets/timestamp.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::tickets {
namespace {

using Record = SprintRecords::Record;
using NewIds = std::map<std::string, std::string>;

std::string first_id_in(const Record& record) {
  return first_id_of(record.id, field(field(record.value, "source"), "context"));
}

std::string creation_of(const Record& record) {
  return uniform_time(scalar_as_text(field(record.value, "created_at")));
}

std::int64_t number_in(std::string_view id) {
  return std::clamp<std::int64_t>(parse_integer(id.substr(id.rfind('-') + 1)).value_or(0), 0, 1'000'000'000'000'000);
}

std::string with_number(const std::string& id, std::int64_t number) {
  return fmt::format("{}{:03}", id.substr(0, id.rfind('-') + 1), number);
}

// The id that each of our tickets has after the merge, where that is another.
NewIds new_ids(const SprintRecords& base, const SprintRecords& ours, const SprintRecords& theirs, std::int64_t next) {
  std::set<std::string> taken;
  for (const auto& each : theirs.all()) taken.insert(each.id);
  for (const auto* side : {&ours, &theirs}) {
    for (const auto& each : side->all()) next = std::max(next, number_in(each.id) + 1);
  }
  NewIds ids;
  for (const auto& each : ours.all()) {
    const Record *their = theirs.find(each), *old = base.find(each);
    const bool they_renumbered = their != nullptr && (old == nullptr || their->id != old->id);
    if (they_renumbered && their->id != each.id) ids[each.id] = their->id;
    if (their == nullptr && taken.contains(each.id)) ids[each.id] = with_number(each.id, next++);
  }
  return ids;
}

Record renumbered(Record record, const NewIds& ids) {
  for (const char* key : {"blocked_by", "blocks", "children", "parent"}) {
    if (!record.value.contains(key)) continue;
    for (auto& link : record.value[key]) {
      if (const auto found = ids.find(scalar_as_text(link)); found != ids.end()) link = found->second;
    }
  }
  const auto found = ids.find(record.id);
  if (found == ids.end()) return record;
  const std::string first = first_id_in(record);
  Json& source = record.value["source"];
  if (!source.is_object()) source = {{"tool", source.is_string() ? source : Json("human")}};
  if (!source["context"].is_object()) source["context"] = Json::object();
  source["context"]["first_id"] = first;
  record.lines = replace_all(record.lines, record.id, found->second);
  record.value["id"] = record.id = found->second;
  return record;
}

}  // namespace

std::string first_id_of(const std::string& id, const Json& context) {
  const std::string first = text_at(context, "first_id");
  return first.empty() ? id : first;
}

Result<SprintRecords> SprintRecords::of(const Sprint& sprint) {
  std::vector<std::size_t> positions(sprint.entries.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::vector<Json> values = TRY(read_records(sprint, positions));
  SprintRecords records;
  for (const std::size_t at : positions)
    records.add({sprint.entries[at].id, std::move(values[at]), std::string(lines_of(sprint, sprint.entries[at]))});
  return records;
}

const Record* SprintRecords::find(const Record& same) const {
  const auto [first, last] = by_first_id_.equal_range(first_id_in(same));
  for (auto each = first; each != last; ++each) {
    const std::string one = creation_of(same);
    const std::string other = creation_of(records_[each->second]);
    if (one == other || one.empty() || other.empty()) return &records_[each->second];
  }
  return nullptr;
}

void SprintRecords::add(Record record) {
  by_first_id_.emplace(first_id_in(record), records_.size());
  records_.push_back(std::move(record));
}

std::string identity_of(const Record& record) {
  const std::string created = creation_of(record);
  return first_id_in(record) + ' ' + (created.empty() ? ticket_from(record.value, "", "").name : created);
}

Result<bool> merge_sprint(const SprintRecords& base, const SprintRecords& ours, Sprint& theirs,
                          std::int64_t next_number) {
  const SprintRecords their = TRY(SprintRecords::of(theirs));
  const NewIds ids = new_ids(base, ours, their, next_number);
  const std::size_t written = theirs.entries.size();
  bool clashes = false;
  RecordChanges changes;
  const auto append_ours = [&](const Record& record) {
    changes[theirs.entries.size()] = {record.value, record.lines};
    theirs.entries.push_back({.id = record.id});
  };
  for (std::size_t at = 0; at < written; ++at) {
    const Record& each = their.all()[at];
    const Record *old = base.find(each), *our = ours.find(each);
    // What one side has removed and the other has changed stays.
    if (our == nullptr && old != nullptr && same_yaml_value(old->value, each.value)) changes[at] = {};
    if (our == nullptr) continue;
    Record merged = renumbered(*our, ids);
    merged.value =
        merge_values(old == nullptr ? Json() : renumbered(*old, ids).value, merged.value, each.value, clashes);
    if (merged.id != each.id) {
      changes[at] = {};
      append_ours(merged);
    } else if (!same_yaml_value(merged.value, each.value)) {
      changes[at] = {merged.value};
    }
  }
  for (const auto& each : ours.all()) {
    const Record* old = base.find(each);
    if (their.find(each) == nullptr && (old == nullptr || !same_yaml_value(old->value, each.value)))
      append_ours(renumbered(each, ids));
  }
  if (!changes.empty()) TRY(write_changes(theirs, written, changes));
  TRY(parse_sprint(theirs));
  return !clashes;
}

Result<std::vector<Sprint>> renumber_repeated_ids(const std::vector<Sprint>& sprints, std::int64_t next_number) {
  std::map<std::string, std::multimap<std::string, std::size_t>> places;  // by id, then by the time of creation
  for (std::size_t at = 0; at < sprints.size(); ++at) {
    for (const auto& entry : sprints[at].entries) {
      next_number = std::max(next_number, number_in(entry.id) + 1);
      if (const std::string time = ticket_of(entry).created_at; !time.empty()) places[entry.id].emplace(time, at);
    }
  }
  std::map<std::size_t, NewIds> ids;
  for (const auto& [id, by_age] : places) {
    for (auto each = by_age.upper_bound(by_age.begin()->first); each != by_age.end(); ++each)
      ids[each->second][id] = with_number(id, next_number++);
  }
  std::vector<Sprint> changed;
  for (const auto& [at, renamed] : ids) {
    const SprintRecords before = TRY(SprintRecords::of(sprints[at]));
    SprintRecords after;
    for (const auto& each : before.all()) after.add(renumbered(each, renamed));
    TRY(merge_sprint(before, after, changed.emplace_back(sprints[at]), next_number));
  }
  return changed;
}

}  // namespace korun::tickets
