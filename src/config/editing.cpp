#include "config/editing.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <span>

#include "util/formats/yaml_patch.hpp"

namespace korun::config {
namespace {

void change_key(Json& map, std::span<const std::string> path, const Json& value) {
  std::string key = path.front();
  if (!map.is_object()) map = Json::object();
  for (const auto& each : map.items()) {
    if (!map.contains(key) && lower(each.key()) == lower(key)) key = each.key();
  }
  if (value.is_null() && !map.contains(key)) return;
  if (path.size() > 1) return change_key(map[key], path.subspan(1), value);
  map[key] = value;
  if (value.is_null()) map.erase(key);
}

}  // namespace

Result<std::string> with_keys_changed(const Path& file, const std::vector<KeyChange>& changes) {
  std::string text = TRY(read_file_if_present(file, std::size_t{1} << 20U)).value_or("");
  Json wanted = TRY(parse_yaml(text, file.string()));
  const bool was_empty = wanted.is_null();
  for (const auto& change : changes) change_key(wanted, change.path, change.value);
  if (!was_empty) return patch_yaml(text, file.string(), wanted);
  if (!text.empty() && !text.ends_with('\n')) text += with_line_ends_of(text, "\n");
  return wanted.empty() ? text : text + with_line_ends_of(text, emit_yaml(wanted));
}

Result<Fd> lock_own_files(const Path& project) {
  // The folder itself, so that the lock leaves no file behind and holds between users too.
  Fd folder = TRY(open_file(project, O_RDONLY | O_DIRECTORY));
  if (TEMP_FAILURE_RETRY(flock(folder.get(), LOCK_EX)) != 0) return fail_errno("lock", project);
  return folder;
}

Result<> write_own_file(const Path& project, std::string_view name, std::string_view text, const Scope& scope) {
  const Path path = project / name;
  if (real_path(path) != path || std::filesystem::is_symlink(path)) {
    return fail(Fault::bad_input, "{} goes through a link; replace it with a file or folder of the project's own",
                path.string());
  }
  scope.announce({Effect::Kind::file, "write", {{"paths", {name}}}});
  return write_file(path, text);
}

}  // namespace korun::config
