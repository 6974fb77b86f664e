#pragma once

#include "tickets/store/local_store.hpp"
#include "workspace/git.hpp"

namespace korun::tickets {

// Finds the files that hold a project's tickets whole, and keeps git from costing the user any of them.
//
// A store that git ignores is used where it lies. It has a backup in the state folder, from which it comes back when it
// is cleaned away or a branch's store has stood in its place. One that git may track is used through a LocalStore,
// which goes on alone while .planfile is stashed or git is in the middle of something.
class StoreAccess {
 public:
  enum class NewStore { ignored_by_git, shared };

  // `planfile` must outlive it.
  explicit StoreAccess(const StoreFolder& planfile);

  // Takes no lock unless something has changed.
  Result<Path> open_to_read();
  // Holds the locks for as long as this lives. Call `finish` after writing.
  Result<Path> open_to_write(NewStore new_store = NewStore::ignored_by_git);
  Result<> finish();

  // As for Store.
  Strings take_notices() const;
  // Whether the project has tickets in the state folder, although .planfile may be gone.
  static bool knows(const Path& project);

 private:
  Result<> load();
  Result<> save() const;
  Path root() const { return is_local_ ? local_.root() : planfile_.root; }
  Result<> catch_up(bool writes);
  Result<> check_pause();
  Result<> choose_place();
  Result<> restore_backup();
  Result<> read_changes();
  bool has_unshared_changes() const;
  Result<> share_changes();
  Path backup() const { return folder_ / "backup"; }
  bool has_backup() const;

  const StoreFolder& planfile_;
  Path project_;
  Path folder_;
  LocalStore local_;
  std::optional<FileLock> own_lock_;
  std::optional<FileLock> planfile_lock_;
  // These are stored.
  std::optional<workspace::Repository> repository_;  // empty until the first write in a repository
  bool is_local_ = false;
  bool has_merge_driver_ = false;
  std::string pause_;
  std::string index_version_;     // of git's index, when git was last asked whether it tracks the store
  std::string planfile_version_;  // when it was last taken in
  std::string local_version_;     // when .planfile last had all of it
};

}  // namespace korun::tickets
