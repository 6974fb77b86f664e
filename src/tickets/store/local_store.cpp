#include "tickets/store/local_store.hpp"

#include <set>

#include "tickets/record.hpp"
#include "tickets/store/shared_record.hpp"
#include "tickets/store/sprint_merge.hpp"
#include "tickets/store/value_merge.hpp"
#include "util/core/hash.hpp"
#include "util/formats/yaml.hpp"
#include "util/formats/yaml_patch.hpp"
#include "util/os/record.hpp"
#include "workspace/project_secrets.hpp"

namespace korun::tickets {
namespace {

constexpr int set_aside_version = 1;

Result<std::string> yaml_text(const Path& file) { return TRY(read_file_if_present(file, max_yaml_bytes)).value_or(""); }

Path set_aside_file(const Path& folder, const SprintRecords::Record& record) {
  return folder / (sha256_hex(identity_of(record)).substr(0, 32) + ".json");
}

// Those whose lines lie where the text differs from `earlier`, or that have no lines of their own.
std::vector<std::size_t> positions_changed(const Sprint& sprint, std::string_view earlier) {
  const std::string& text = sprint.text;
  const auto begin = static_cast<std::size_t>(std::ranges::mismatch(text, earlier).in1 - text.begin());
  const auto end = static_cast<std::size_t>(
      text.rend() - std::mismatch(text.rbegin(), text.rend(), earlier.rbegin(), earlier.rend()).first);
  std::vector<std::size_t> positions;
  for (std::size_t at = 0; at < sprint.entries.size(); ++at) {
    const SprintEntry& entry = sprint.entries[at];
    if (entry.end == 0 || (entry.end >= std::min(begin, end) && entry.begin <= std::max(begin, end)))
      positions.push_back(at);
  }
  return positions;
}

// For a sprint that is new, or that starts again under another title.
Result<> start_like(const Sprint& local, Sprint& shared) {
  const auto title_of = [](const Sprint& sprint) -> Result<std::string> {
    return text_at(field(TRY(parse_yaml(sprint.text, sprint.path.string())), "sprint"), "name");
  };
  const std::string title = TRY(title_of(local));
  if (!shared.text.empty() && title == TRY(title_of(shared))) return {};
  shared.text = empty_sprint_text(local.name, title);
  shared.entries.clear();
  return {};
}

}  // namespace

// The three sides of a sprint's merge, each parsed once.
struct LocalStore::SprintVersions {
  Sprint shared;
  std::string seen_text;
  SprintRecords now;  // those of `shared`
  SprintRecords local;
  SprintRecords seen;
};

LocalStore::LocalStore(const Path& folder, const StoreFolder& shared)
    : shared_(shared),
      local_{folder / "local", quiet_},
      seen_(folder / "seen"),
      written_(folder / "written"),
      set_aside_(folder / "set-aside") {}

Result<LocalStore::SprintVersions> LocalStore::read_versions(Sprint shared) const {
  SprintRecords now = TRY(SprintRecords::of(shared));
  SprintRecords local = TRY(SprintRecords::of(TRY(local_.load(shared.name))));
  Sprint last = TRY(StoreFolder{seen_, quiet_, true}.load(shared.name));
  SprintRecords seen = TRY(SprintRecords::of(last));
  return SprintVersions{std::move(shared), std::move(last.text), std::move(now), std::move(local), std::move(seen)};
}

Result<std::int64_t> LocalStore::next_number() const {
  return to_count(number_at(TRY(parse_yaml(TRY(yaml_text(local_.config_path())), "config.yaml")), "next_id"));
}

Result<> LocalStore::read_settings(const StoreFolder& from, const Path& name) const {
  const std::string text = TRY(yaml_text(from.root / name));
  const std::string earlier = TRY(yaml_text(seen_ / name));
  if (text == earlier) return {};
  const Json theirs = TRY(parse_yaml(text, (from.root / name).string()));
  const Json ours = TRY(parse_yaml(TRY(yaml_text(local_.root / name)), name.string()));
  bool clashes = false;
  const Json merged = merge_values(parse_yaml(earlier, "").value_or(Json()), ours, theirs, clashes);
  TRY(write_file(local_.root / name,
                 theirs.is_object() ? TRY(patch_yaml(text, name.string(), merged)) : emit_yaml(merged)));
  return write_file(seen_ / name, text);
}

Result<LocalStore::FileChange> LocalStore::set_aside_missing(const SprintVersions& versions) const {
  FileChange change{versions.seen_text, versions.shared.text};
  for (const auto& each : versions.seen.all()) {
    const auto* whole = versions.local.find(each);
    if (whole == nullptr || versions.now.find(each) != nullptr) continue;
    change.removed.emplace_back(whole->value)["id"] = whole->id;
    if (same_yaml_value(whole->value, each.value)) continue;
    TRY(write_record(set_aside_file(set_aside_, each), set_aside_version,
                     {{"id", each.id}, {"shared", each.value}, {"whole", whole->value}}, Durability::cached));
  }
  return change;
}

Result<Strings> LocalStore::read_sprint(SprintVersions versions) const {
  Sprint& shared = versions.shared;
  const std::string text = shared.text;
  const SprintRecords& now = versions.now;
  SprintRecords& base = versions.seen;
  SprintRecords ours;
  for (const auto& each : versions.local.all()) {
    if (now.find(each) != nullptr || base.find(each) == nullptr) ours.add(each);
  }
  for (const auto& each : now.all()) {
    if (base.find(each) != nullptr || ours.find(each) != nullptr) continue;
    const Json kept = read_record(set_aside_file(set_aside_, each), set_aside_version).value_or(Json());
    if (kept.is_null()) continue;
    base.add({text_at(kept, "id"), field(kept, "shared")});
    ours.add({text_at(kept, "id"), field(kept, "whole")});
  }
  TRY(merge_sprint(base, ours, shared, TRY(next_number())));
  for (const auto& [file, content] : {std::pair(local_.sprint_path(shared.name), std::string_view(shared.text)),
                                      std::pair(seen_file(shared.name), std::string_view(text))}) {
    TRY(content.empty() ? remove_tree(file) : write_file(file, content));
  }
  const auto is_open = [](const SprintRecords::Record& each) {
    return ticket_from(each.value, "", "").status == Status::open;
  };
  Strings reopened;
  for (const auto& each : now.all()) {
    const auto *old = base.find(each), *our = ours.find(each);
    if (old != nullptr && our != nullptr && is_open(each) && !is_open(*old) && !is_open(*our))
      reopened.push_back(each.id);
  }
  return reopened;
}

Result<std::vector<LocalStore::FileChange>> LocalStore::read_changes(const StoreFolder& from) const {
  TRY(from.check_layout());
  std::set<std::string> names;
  for (const auto& folder : {from, StoreFolder{seen_, quiet_}})
    std::ranges::copy(folder.sprint_names(), std::inserter(names, names.end()));
  std::vector<SprintVersions> changed;
  for (const auto& name : names) {
    if (TRY(yaml_text(from.sprint_path(name))) == TRY(yaml_text(seen_file(name)))) continue;
    Sprint shared = path_exists(from.sprint_path(name)) ? TRY(from.load(name)) : Sprint{.name = name};
    changed.push_back(TRY(read_versions(std::move(shared))));
  }
  for (const auto* name : store_settings_files) TRY(read_settings(from, name));
  // This comes first for all, as a ticket may have moved from one sprint to another.
  std::vector<FileChange> changes;
  changes.reserve(changed.size());
  for (const auto& sprint : changed) changes.push_back(TRY(set_aside_missing(sprint)));
  for (std::size_t at = 0; at < changed.size(); ++at) changes[at].reopened = TRY(read_sprint(std::move(changed[at])));
  if (changed.empty() || names.size() < 2) return changes;
  const std::vector<Sprint> all = TRY(local_.load_each("all"));
  for (const auto& sprint : TRY(renumber_repeated_ids(all, TRY(next_number()))))
    TRY(write_file(sprint.path, sprint.text));
  std::set<std::string_view> ids;
  for (const auto& sprint : all) {
    for (const auto& entry : sprint.entries) ids.insert(entry.id);
  }
  const auto has_only_moved = [&](const Json& each) { return ids.contains(text_at(each, "id")); };
  for (auto& change : changes) std::erase_if(change.removed.get_ref<Json::array_t&>(), has_only_moved);
  return changes;
}

Result<bool> LocalStore::write_sprint(const std::string& name) const {
  const Path written_file = written_ / (name + ".yaml");
  if (is_fresh_copy(written_file, local_.sprint_path(name))) return false;
  const Sprint local = TRY(local_.load(name));
  Sprint shared = TRY(shared_.load(name));
  const std::string text = shared.text;
  if (text != TRY(yaml_text(seen_file(name))))
    return fail(Fault::conflict, "{} was changed by another program meanwhile; try again", shared.path.string());
  std::set<std::string_view> ids;
  for (const auto& entry : local.entries) ids.insert(entry.id);
  if (std::ranges::none_of(shared.entries, [&](const auto& entry) { return ids.contains(entry.id); }))
    TRY(start_like(local, shared));
  const std::size_t count = shared.entries.size();
  RecordChanges changes;
  std::map<std::string, std::size_t> places;
  for (std::size_t at = 0; at < count; ++at) {
    if (!ids.contains(shared.entries[at].id)) changes[at] = {};
    places[shared.entries[at].id] = at;
  }
  const auto positions = positions_changed(local, shared.entries.empty() ? "" : TRY(yaml_text(written_file)));
  const std::vector<Json> records = TRY(read_records(local, positions));
  const Secrets secrets(workspace::ProjectSecrets::of(shared_.root.parent_path()));
  for (std::size_t at = 0; at < positions.size(); ++at) {
    const std::string& id = local.entries[positions[at]].id;
    const auto [place, is_new] = places.emplace(id, shared.entries.size());
    const Json old = is_new ? Json() : TRY(read_records(shared, {place->second}))[0];
    Json record = shared_record(records[at], old);
    // What the user has written into the file by hand is theirs to take out.
    if (!same_yaml_value(record, old) && secrets.count_in(dump_json(old)) == 0) secrets.mask_strings_in(record);
    if (same_yaml_value(record, old)) continue;
    if (is_new) shared.entries.emplace_back();
    SprintEntry& entry = shared.entries[place->second];
    entry = make_entry(ticket_from(record, id, name), entry.begin, entry.end);
    const std::string_view own_lines = lines_of(local, local.entries[positions[at]]);
    // One that comes from another sprint keeps its comments.
    changes[place->second] = {record, !is_new ? ""
                                      : own_lines.contains(" # ") && secrets.count_in(own_lines) == 0
                                          ? std::string(own_lines)
                                          : shared_lines(id, record)};
  }
  const bool adds = shared.entries.size() > count;
  if (!changes.empty()) TRY(tickets::write_changes(shared, count, changes));
  if (shared.text != text) {
    TRY(shared_.save(shared));
    TRY(write_file(seen_file(name), shared.text));
  }
  TRY(write_copy(written_file, local.text));
  return adds;
}

Result<> LocalStore::write_settings(const Path& name) const {
  const std::string text = TRY(yaml_text(local_.root / name));
  if (text == TRY(yaml_text(seen_ / name))) return {};
  TRY(shared_.save_file(shared_.root / name, text));
  return write_file(seen_ / name, text);
}

Result<> LocalStore::write_changes() const {
  bool adds = false;
  // Archives come first, so that a crash may double a ticket that goes there, and loses none.
  for (const auto& name : local_.sprint_names() | std::views::reverse) adds = TRY(write_sprint(name)) || adds;
  // The counter here never falls. It must not undo a `git restore` unless there is something to count.
  for (const auto* name : store_settings_files) {
    if (adds || !path_exists(shared_.root / name)) TRY(write_settings(name));
  }
  return {};
}

Result<> LocalStore::close() const {
  for (const auto& name : local_.sprint_names()) TRY(set_aside_missing(TRY(read_versions({.name = name}))));
  for (const auto& folder : {local_.root / "sprints", seen_, written_}) TRY(remove_tree(folder));
  return {};
}

}  // namespace korun::tickets
