#include "tickets/store/folder.hpp"

#include "tickets/store/index.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/file_identity.hpp"
#include "util/os/walk.hpp"

namespace korun::tickets {
namespace {

bool is_sprint_name(std::string_view name) {
  const auto alphanumeric = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; };
  return !name.empty() && name.size() <= 128 && name != "all" && alphanumeric(name[0]) &&
         std::ranges::all_of(name, [&](char letter) { return alphanumeric(letter) || letter == '_' || letter == '-'; });
}

Result<> refuse_links(const Path& root, const Path& file) {
  for (Path path = file; is_inside(path, root); path = path.parent_path()) {
    if (!is_link(path)) continue;
    return fail(Fault::bad_input, "{} is a symbolic link, and tickets are not written through links; replace it",
                path.string());
  }
  return {};
}

Result<> announce_write(const StoreFolder& folder, const Path& file) {
  TRY(refuse_links(folder.root, file));
  folder.scope.announce({Effect::Kind::file, "write", {{"paths", Strings{file.string()}}}});
  return {};
}

// Under the lock, any temporary file of write_file's belongs to a writer that was killed.
Result<> remove_leftovers(const Path& file) {
  const std::string prefix = "." + file.filename().string() + ".";
  for (const auto& name : names_in(file.parent_path())) {
    if (!name.starts_with(prefix) || name.substr(prefix.size()).find('.') != 8 || !name.ends_with(".tmp")) continue;
    TRY(remove_tree(file.parent_path() / name));
  }
  return {};
}

}  // namespace

Result<> write_copy(const Path& copy, std::string_view text) {
  // Replacing a file makes ext4 flush the new one first.
  TRY(remove_tree(copy));
  return write_file(copy, text, Durability::cached);
}

bool is_fresh_copy(const Path& copy, const Path& file) {
  const auto one = stamp_of(copy);
  const auto other = stamp_of(file);
  return one && other && one->size == other->size && one->changed_ns > other->changed_ns;
}

Result<> StoreFolder::check_layout() const {
  const Path shards = root / "sprints/current.shards";
  if (!is_folder(shards)) return {};
  return fail(Fault::bad_input, "{} is planfile's sharded-yaml storage; korun reads only one file for each sprint",
              shards.string());
}

Strings StoreFolder::sprint_names() const {
  Strings names;
  for (const auto& file : names_in(root / "sprints")) {
    if (file.ends_with(".yaml") && !file.starts_with('.')) names.push_back(Path(file).stem());
  }
  std::ranges::stable_sort(names, {}, [](const std::string& name) {
    return std::tuple(name != "current", name != "backlog", is_archive(name));
  });
  return names;
}

Result<Sprint> StoreFolder::load(const std::string& name) const {
  if (!is_sprint_name(name) && !has(sprint_names(), name)) {
    return fail(Fault::bad_input, "'{}' cannot name a sprint; use up to 128 letters, digits, '-' and '_'", name);
  }
  TRY(check_layout());
  Sprint sprint{.name = name, .path = sprint_path(name)};
  sprint.version = file_version(sprint.path);
  auto text = TRY(read_file_if_present(sprint.path, max_yaml_bytes));
  if (!text) return sprint;
  sprint.text = *std::move(text);
  if (auto entries = indexed_entries(root, sprint)) {
    sprint.entries = *std::move(entries);
    return sprint;
  }
  TRY(parse_sprint(sprint));
  if (!dry && path_exists(config_path())) index_sprint(root, sprint);
  return sprint;
}

Result<std::vector<Sprint>> StoreFolder::load_each(const std::string& name) const {
  TRY(check_layout());
  std::vector<Sprint> sprints;
  for (const auto& each : name == "all" ? sprint_names() : Strings{name}) sprints.push_back(TRY(load(each)));
  return sprints;
}

Result<std::optional<FileLock>> StoreFolder::lock() const {
  if (dry) return std::nullopt;
  const Path file = root / ".store.lock";
  TRY(refuse_links(root, file));
  return TRY(FileLock::acquire(file, scope.stop));
}

Result<> StoreFolder::save(Sprint& sprint) const {
  if (sprint.text.size() > max_yaml_bytes) {
    return fail(Fault::bad_input, "{} would pass the limit of {} MiB; move finished tickets to another sprint",
                sprint.path.string(), max_yaml_bytes >> 20U);
  }
  if (dry) return {};
  TRY(announce_write(*this, sprint.path));
  if (file_version(sprint.path) != sprint.version) {
    return fail(Fault::conflict, "{} was changed by another program meanwhile; try again", sprint.path.string());
  }
  TRY(remove_leftovers(sprint.path));
  TRY(write_file(sprint.path, sprint.text));
  sprint.version = file_version(sprint.path);
  if (path_exists(config_path())) index_sprint(root, sprint);
  return {};
}

Result<> StoreFolder::save_file(const Path& file, std::string_view text) const {
  if (dry) return {};
  TRY(announce_write(*this, file));
  return write_file(file, text);
}

}  // namespace korun::tickets
