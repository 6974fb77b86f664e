#pragma once

#include "tickets/store/sprint.hpp"
#include "util/core/scope.hpp"
#include "util/os/lock.hpp"

namespace korun::tickets {

// The files of a store beside its sprints.
inline constexpr std::array store_settings_files = {"config.yaml", "index/history-locations.yaml"};

// For copies that a power cut may take.
Result<> write_copy(const Path& copy, std::string_view text);
// Goes by their sizes and times.
bool is_fresh_copy(const Path& copy, const Path& file);

// The files under a project's .planfile. It writes through no link, and in a dry run not at all.
struct StoreFolder {
  Path root;
  const Scope& scope;
  bool dry = false;

  Path config_path() const { return root / "config.yaml"; }
  Path sprint_path(const std::string& name) const { return root / "sprints" / (name + ".yaml"); }

  // Refuses a store whose tickets are kept where they would not be seen.
  Result<> check_layout() const;
  // In the order in which ids are looked up: current, backlog, the others by name, and archives last.
  Strings sprint_names() const;
  // A sprint that has no file yet is empty. A name that could leave the folder is an error.
  Result<Sprint> load(const std::string& name) const;
  // That sprint, or every one for "all".
  Result<std::vector<Sprint>> load_each(const std::string& name) const;

  // planfile's writer lock; empty in a dry run. The caller holds it from loading to saving.
  Result<std::optional<FileLock>> lock() const;
  // Fault::conflict if something that takes no lock, such as an editor, has written the file since it was loaded.
  Result<> save(Sprint& sprint) const;
  // Any other file under the root.
  Result<> save_file(const Path& file, std::string_view text) const;
};

}  // namespace korun::tickets
