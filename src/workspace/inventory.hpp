#pragma once

#include "workspace/attributes.hpp"
#include "workspace/site.hpp"
#include "workspace/stamps.hpp"

namespace korun::workspace {

// How much of what git ignores is copied. The smallest folders come first.
constexpr std::int64_t max_backup_bytes = std::int64_t{512} << 20U;
constexpr std::size_t max_backup_files = 50'000;

// Files of the checkout just before something may overwrite them, ignored ones too. Each has a stored copy.
struct Inventory {
  Stamps stamps;
  Attributes folders;
  Strings named;     // if there are any, it covers these paths alone
  Strings uncopied;  // too large or unreadable, so they must not be written; folders end in a slash
};

// Of the whole checkout, apart from the ignored folders in `skipped`. `earlier`, which may be empty, only saves time.
Result<Inventory> take_inventory(const Site& site, const Strings& skipped, const Inventory& earlier,
                                 const Scope& scope);
// Of these paths, which need not exist. Fails if one cannot be copied.
Result<Inventory> take_inventory_of(const Site& site, Strings paths);

struct InventoryChanges {
  Patch patch;            // its blobs are in the snapshots' store or among the backups
  Attributes attributes;  // of the files in it, and their folders, as they were
  PermissionChanges permissions;
};

// Of new files that git ignores, only those that the inventory names.
Result<InventoryChanges> changes_since(const Site& site, const Inventory& inventory, const Scope& scope);

// The stamps of the ignored files that were last copied. Whoever removes backups must remove this file first.
inline Path backup_stamps(const Path& state) { return state / "backups.stamps"; }

}  // namespace korun::workspace
