#include "config/places.hpp"

#include <sys/stat.h>

#include "base/environment.hpp"
#include "base/file_identity.hpp"
#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "base/record.hpp"
#include "base/walk.hpp"

namespace korun {
namespace {

Path xdg_folder(const std::string& name, const Path& usual) {
  const Path set = variable(name);
  return real_path((set.is_absolute() ? set : home_folder() / usual) / "korun");
}

constexpr int project_record_version = 1;

Path state_folder_named_after(const Path& project) {
  static const Pattern awkward(R"([^\w.-]+)");
  return user_state_folder() / fmt::format("{}-{}", awkward.replace_all(project.filename().string(), "_").substr(0, 40),
                                           sha256_hex(project.string()).substr(0, 16));
}

// What a move to another disk keeps and a clone does not: the time, to the nanosecond, of a file that git writes once.
std::string mark_of_repository(const Path& project) {
  for (Path root = project; root.has_relative_path(); root = root.parent_path()) {
    const auto stamp = stamp_of(is_folder(root / ".git") ? root / ".git/description" : root / ".git");
    if (!stamp) continue;
    const bool is_telling = stamp->modified_ns % 1'000'000'000 != 0;
    return is_telling ? fmt::format("{} {}", stamp->modified_ns, project.lexically_relative(root).string()) : "";
  }
  return "";
}

Json project_record(const Path& project) {
  return {{"path_hex", to_hex(project.native())},
          {"birth", file_birth(project)},
          {"repository", mark_of_repository(project)}};
}

// A copy is another project, so the one that the folder was made for must be gone from its place.
bool has_moved_to(const Json& record, const Json& here) {
  const auto agree_on = [&](const Json& other, const char* key) {
    return !text_at(record, key).empty() && text_at(record, key) == text_at(other, key);
  };
  if (agree_on(here, "birth")) return !agree_on(project_record(from_hex(text_at(record, "path_hex"))), "birth");
  return agree_on(here, "repository") && !path_exists(from_hex(text_at(record, "path_hex")));
}

void adopt_moved_state(const Path& project, const Path& folder) {
  const Json here = project_record(project);
  for (const auto& name : names_in(user_state_folder())) {
    const Path other = user_state_folder() / name;
    const Json record = read_record(other / "project.json", project_record_version).value_or(Json());
    if (record.is_null() || !has_moved_to(record, here) || rename(other.c_str(), folder.c_str()) != 0) continue;
    // Their builds know the old path.
    for (const auto& slot : names_in(folder / "slots")) std::ignore = remove_tree(folder / "slots" / slot / "build");
    std::ignore = write_record(folder / "project.json", project_record_version, here);
    return;
  }
}

}  // namespace

Path user_config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
Path user_state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }
Path user_cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }

Path state_folder_of(const Path& project) {
  Path folder = state_folder_named_after(project);
  if (!path_exists(folder)) {
    adopt_moved_state(project, folder);
  } else if (!path_exists(folder / "project.json")) {
    std::ignore = write_record(folder / "project.json", project_record_version, project_record(project));
  }
  return folder;
}

Result<Path> make_state_folder(const Path& project) {
  Path folder = state_folder_of(project);
  TRY(make_folders(folder));
  if (chmod(folder.c_str(), S_IRWXU) != 0) return fail_errno("protect", folder);
  // Another folder may have taken the project's place. On a full disk, the next run notes that.
  const Json here = project_record(project);
  const Json record = read_record(folder / "project.json", project_record_version).value_or(Json());
  if (std::ranges::any_of(Strings{"path_hex", "birth", "repository"},
                          [&](const auto& key) { return field(record, key) != here[key]; }))
    std::ignore = write_record(folder / "project.json", project_record_version, here);
  return folder;
}

}  // namespace korun
