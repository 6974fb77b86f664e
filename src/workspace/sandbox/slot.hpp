#pragma once

#include <mutex>

#include "util/os/lock.hpp"
#include "workspace/sandbox/slot_files.hpp"
#include "workspace/sandbox/slot_git.hpp"
#include "workspace/sandbox/stage.hpp"
#include "workspace/snapshot.hpp"

namespace korun::workspace {

// A reusable copy of a snapshot, which commands see at the repository's own path. Lanes and judges share no slot and
// no cache. One thread uses a slot at a time.
class Slot {
 public:
  enum class Role { lane, judge };
  // Whether git inside can read the user's history and other snapshots. Withheld where they hold hidden tests.
  enum class History { shown, withheld };

  // The first slot of that role that no thread or process holds. `site` and `sandbox` must outlive it.
  static Result<Slot> lease(const Site& site, const Sandbox& sandbox, Role role);

  // Leaves exactly `tree` and what `snapshot` carries, rewriting only what differs.
  Result<> reset(const Snapshot& snapshot, const Tree& tree, History history = History::shown);
  // In the project's folder.
  Result<Exit> run(const SlotCommand& command, const Scope& scope) const;
  // Why the first of its commands that passed a limit was stopped; empty if none was. Its files are then of no use.
  std::string over_limit() const;
  std::stop_token when_over_limit() const { return overrun_->signal.get_token(); }
  // Frees the room of its files. It needs a reset afterwards.
  Result<> empty() const;
  // What changed since the reset, apart from litter and new files that git ignores. Stores the new blobs. The names of
  // those ignored files go to `ignored`.
  Result<Patch> capture(const Scope& scope, Strings* ignored = nullptr) const;

  // Names whose work is in the slot, until it is called with none. If the process dies meanwhile, the slot is not used
  // again before that work has been salvaged.
  Result<> mark_occupant(const std::string& occupant) const;
  // What each occupant that died had changed. It frees their slots.
  static Result<std::map<std::string, Patch>> salvage(const Site& site, const Sandbox& sandbox, const Scope& scope);
  // Empties the slot in that folder unless it is in use. Of work that waits to be salvaged, only files over 1 MiB go.
  static Result<> free_room(const Path& folder);
  static bool any_occupied(const Path& state);
  // False only if it is certain that no file of the tree has changed, and none has been added beside them.
  bool was_written() const { return files_->was_written(); }

  // Paths on this machine.
  Path files() const { return folder_ / "files"; }
  Path project_files() const { return (files() / site_->repository.prefix / "").parent_path(); }
  Path exchange() const { return folder_ / "exchange"; }  // for prompts and reports; emptied by a reset
  Path login() const { return folder_ / "login"; }        // for a lane's credentials; removed by a salvage
  // As commands see it.
  Path seen_project() const { return stage().seen_project(); }
  Stage stage() const { return {*site_, *sandbox_, files(), folder_, role_ == Role::lane ? "lane" : "judge"}; }
  const Tree& tree() const { return tree_; }

 private:
  static constexpr std::string_view occupant_file = "occupant.json";

  struct Overrun {
    std::once_flag first;
    std::string reason;  // set before the signal
    std::stop_source signal;
  };

  Slot(const Site& site, const Sandbox& sandbox, Role role, Path folder, FileLock lock);
  Result<Strings> bring_carried() const;
  Result<SlotHistory> prepare_history(const Snapshot& snapshot);
  std::vector<Mount> mounts() const;

  const Site* site_;
  const Sandbox* sandbox_;
  Role role_;
  Path folder_;
  FileLock lock_;
  SlotFiles* files_;
  Tree tree_;
  std::vector<Carried> carried_;
  History history_ = History::shown;
  std::vector<Mount> history_mounts_;
  std::unique_ptr<Overrun> overrun_ = std::make_unique<Overrun>();
};

}  // namespace korun::workspace
