#include "config/state_folder.hpp"

#include <sys/stat.h>

#include "config/places.hpp"
#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"
#include "util/os/file_identity.hpp"
#include "util/os/record.hpp"
#include "util/os/walk.hpp"

namespace korun::config {
namespace {

constexpr int project_record_version = 1;

Path state_folder_named_after(const Path& project) {
  static const Pattern awkward(R"([^\w.-]+)");
  return user_state_folder() / fmt::format("{}-{}", awkward.replace_all(project.filename().string(), "_").substr(0, 40),
                                           sha256_hex(project.string()).substr(0, 16));
}

// What a copy keeps and a clone does not: the time, to the nanosecond, of a file that git writes once.
std::string mark_of_repository(const Path& project) {
  for (Path root = project; root.has_relative_path(); root = root.parent_path()) {
    const auto stamp = stamp_of(is_folder(root / ".git") ? root / ".git/description" : root / ".git");
    if (!stamp) continue;
    const bool is_telling = stamp->modified_ns % 1'000'000'000 != 0;
    return is_telling ? fmt::format("{} {}", stamp->modified_ns, project.lexically_relative(root).string()) : "";
  }
  return "";
}

// What tells a project's folder from others. Each mark is empty if the file system does not give it.
struct ProjectMarks {
  Path path;
  std::string birth;
  std::string repository;
  std::string disk;

  static ProjectMarks of(const Path& project) {
    struct stat status{};
    stat(project.c_str(), &status);
    return {project, file_birth(project), mark_of_repository(project), std::to_string(status.st_dev)};
  }

  static ProjectMarks noted_in(const Path& state) {
    const Json record = read_record(state / "project.json", project_record_version).value_or(Json());
    return {from_hex(text_at(record, "path_hex")), text_at(record, "birth"), text_at(record, "repository"),
            text_at(record, "disk")};
  }

  // On a full disk, the next run does it.
  void note_in(const Path& state) const {
    std::ignore = write_record(
        state / "project.json", project_record_version,
        {{"path_hex", to_hex(path.native())}, {"birth", birth}, {"repository", repository}, {"disk", disk}});
  }

  bool operator==(const ProjectMarks&) const = default;
};

bool is_same_mark(const std::string& one, const std::string& other) { return !one.empty() && one == other; }

// One that is restored from a backup is the same project.
bool is_replaced_by(const ProjectMarks& noted, const ProjectMarks& here) {
  if (is_same_mark(noted.birth, here.birth) || is_same_mark(noted.repository, here.repository)) return false;
  return (!noted.birth.empty() && !here.birth.empty()) || (!noted.repository.empty() && !here.repository.empty());
}

// A move to another disk is a copy, but a copy on the same disk is another project.
bool has_moved_to(const ProjectMarks& noted, const ProjectMarks& here) {
  if (is_same_mark(noted.birth, here.birth)) return file_birth(noted.path) != noted.birth;
  return is_same_mark(noted.repository, here.repository) && (noted.disk != here.disk || here.birth.empty()) &&
         !path_exists(noted.path);
}

void adopt_moved_state(const ProjectMarks& here, const Path& folder) {
  for (const auto& name : names_in(user_state_folder())) {
    const Path other = user_state_folder() / name;
    if (!has_moved_to(ProjectMarks::noted_in(other), here) || rename(other.c_str(), folder.c_str()) != 0) continue;
    // Their builds know the old path.
    for (const auto& slot : names_in(folder / "slots")) std::ignore = remove_tree(folder / "slots" / slot / "build");
    here.note_in(folder);
    return;
  }
}

// The earlier project may live on under another name, so its state waits there for it. Trust is given to a path.
void hand_over_state(const ProjectMarks& here, const Path& folder) {
  const Path aside = fmt::format("{}.{}", folder.native(), random_hex(4));
  if (rename(folder.c_str(), aside.c_str()) != 0) return;
  for (const char* name : {"slots", "caches", "layers"}) std::ignore = remove_tree(aside / name);
  adopt_moved_state(here, folder);
  const auto trust = read_file(aside / "trust.json");
  if (trust && mkdir(folder.c_str(), S_IRWXU) == 0 && write_file(folder / "trust.json", *trust)) here.note_in(folder);
}

}  // namespace

Path state_folder_of(const Path& project) {
  Path folder = state_folder_named_after(project);
  const ProjectMarks here = ProjectMarks::of(project);
  if (!path_exists(folder)) {
    adopt_moved_state(here, folder);
  } else if (const ProjectMarks noted = ProjectMarks::noted_in(folder); is_replaced_by(noted, here)) {
    hand_over_state(here, folder);
  } else if (noted != here && path_exists(project)) {
    here.note_in(folder);
  }
  return folder;
}

Result<Path> make_state_folder(const Path& project) {
  Path folder = state_folder_of(project);
  const bool is_new = !path_exists(folder);
  TRY(make_folders(folder));
  if (chmod(folder.c_str(), S_IRWXU) != 0) return fail_errno("protect", folder);
  if (is_new) ProjectMarks::of(project).note_in(folder);
  return folder;
}

}  // namespace korun::config
