#pragma once

#include <mutex>
#include <thread>

#include "util/os/lock.hpp"
#include "workspace/inventory.hpp"

namespace korun::land {

// What an agent has changed in the checkout.
struct AgentChanges {
  Patch patch;                       // of the files that snapshots hold; its blobs are in their store
  Patch ignored;                     // of all others; its blobs are among the backups
  workspace::Attributes attributes;  // that undo must give back
  workspace::PermissionChanges permissions;
  // Earlier changes to the same files, which undo cannot reach as someone else's edit lies in between.
  std::vector<Patch> overtaken;
};

// Tells what an agent changed in the checkout from what others changed meanwhile. Each edit or command is a step, and
// the files are compared before and after it. Kept on disk, to outlive a crash. Threads may share it.
class EditLog {
 public:
  // `site` must outlive it.
  static Result<std::unique_ptr<EditLog>> begin(const workspace::Site& site, const workspace::Tree& before,
                                                const std::string& title);
  // Those whose process has died.
  static Result<std::vector<std::unique_ptr<EditLog>>> abandoned(const workspace::Site& site);
  static bool any_in(const Path& state);
  // Tells the agents at work here that this change, which is about to be made, is not theirs.
  static Result<> note_others_change(const Path& state, const Patch& patch);

  EditLog(const workspace::Site& site, Path file, Fd log, FileLock lock);

  // Gives the number by which to end it.
  Result<int> begin_step(workspace::Inventory inventory);
  // Gives the changes that it is too late to record, as the log has been removed meanwhile.
  Result<Patch> end_step(int number, const Scope& scope);
  // Ends the steps that a crash cut short. Gives the changes that may have come later, which are not recorded.
  Result<Patch> end_interrupted_steps(const workspace::Tree& now, const Scope& scope);

  Result<std::string> title() const;
  // So far, with the steps that are still running. `now` is the checkout.
  Result<AgentChanges> changes(const workspace::Tree& now, const Scope& scope) const;
  Result<> remove();

 private:
  struct Step {
    workspace::Inventory inventory;
    std::jthread heartbeat;
  };

  Path stamps_file(int step) const;
  Result<> add(const Json& line) const;
  Result<> record(int step, const workspace::InventoryChanges& changes) const;
  Result<std::vector<Json>> lines() const;
  Result<workspace::InventoryChanges> changes_in_step(int step, const workspace::Inventory& inventory,
                                                      const Scope& scope) const;

  const workspace::Site& site_;
  Path file_;
  Fd log_;
  FileLock lock_;
  mutable std::mutex mutex_;  // guards the three below
  std::map<int, Step> running_;
  int steps_ = 0;
  bool is_removed_ = false;
};

}  // namespace korun::land
