#include "workspace/inventory.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <unordered_set>

#include "util/core/parallel.hpp"
#include "workspace/backups.hpp"
#include "workspace/listing.hpp"

namespace korun::workspace {
namespace {

using WalkedFiles = std::vector<Walked::File>;

// An ignored file, or an ignored folder with all its files.
struct IgnoredEntry {
  std::string path;
  WalkedFiles files;
  std::int64_t bytes = 0;
};

bool is_too_large(const Walked::File& file) { return file.stamp.size > max_file_size; }

// Empty if it cannot be copied whole.
std::optional<IgnoredEntry> ignored_folder(const Path& root, const std::string& folder) {
  std::size_t folders = 0;
  auto walked = walk(root / folder, [&](const std::string&) { return ++folders < max_backup_files / 2; });
  if (!walked || folders >= max_backup_files / 2 || std::ranges::any_of(walked->files, is_too_large)) return {};
  IgnoredEntry entry{folder, std::move(walked->files)};
  for (auto& file : entry.files) {
    file.path.insert(0, folder);
    entry.bytes += file.stamp.size;
  }
  return entry;
}

// Adds what does not fit to `uncopied`.
WalkedFiles ignored_files_to_copy(const Path& root, const Listing& listing, const Strings& skipped,
                                  const Inventory& earlier, Strings& uncopied) {
  std::vector<IgnoredEntry> entries;
  for (const auto& file : listing.ignored_files) {
    if (is_too_large(file)) uncopied.push_back(file.path);
    if (!is_too_large(file)) entries.push_back({file.path, {file}, file.stamp.size});
  }
  for (const auto& name : listing.ignored_folders) {
    const std::string folder = name + '/';
    if (Path(name).filename() == ".git" || has(skipped, folder) || !is_folder(root / name)) continue;
    auto entry = has(earlier.uncopied, folder) ? std::nullopt : ignored_folder(root, folder);
    if (!entry) uncopied.push_back(folder);
    if (entry) entries.push_back(*std::move(entry));
  }
  std::ranges::sort(entries, {}, &IgnoredEntry::bytes);
  WalkedFiles files;
  std::int64_t bytes = 0;
  for (const auto& entry : entries) {
    if (bytes + entry.bytes > max_backup_bytes || files.size() + entry.files.size() > max_backup_files) {
      uncopied.push_back(entry.path);
      continue;
    }
    bytes += entry.bytes;
    append(files, entry.files);
  }
  std::ranges::sort(files, {}, &Walked::File::path);
  return files;
}

// `files` must be sorted. Those that cannot be read are added to `uncopied`.
Result<Stamps> copy_files(const Site& site, WalkedFiles files, const ObjectStore& to, const Stamps& known,
                          Stamps copied, Strings& uncopied) {
  const Path& root = site.repository.root;
  std::size_t cursor = 0;
  std::erase_if(files, [&](const Walked::File& file) {
    const bool can_copy =
        known.recall(file, cursor) ||
        (!is_too_large(file) && (!S_ISREG(file.stamp.mode) || access((root / file.path).c_str(), R_OK) == 0));
    if (!can_copy) uncopied.push_back(file.path);
    return !can_copy;
  });
  TRY(copied.add_copies(root, std::move(files), known, to));
  return copied;
}

void note_folders(const Path& root, Inventory& inventory) {
  std::string_view last;
  for (const auto& file : inventory.stamps.files) {
    const std::string_view folder = std::string_view(file.path).substr(0, file.path.rfind('/') + 1);
    if (std::exchange(last, folder) != folder) note_folders_of(root, file.path, inventory.folders);
  }
}

// A file that was there all along, and has only come into view, is not new: as when an ignore rule is dropped.
Strings new_files(const Inventory& inventory, const WalkedFiles& listed) {
  const Stamps& before = inventory.stamps;
  Strings paths = inventory.named;
  std::erase_if(paths, [&](const auto& path) { return find_by_path(before.files, path) != nullptr; });
  std::unordered_set<std::uint64_t> inodes;
  auto known = before.files.begin();
  for (const auto& file : listed) {
    while (known != before.files.end() && known->path < file.path) ++known;
    if ((known != before.files.end() && known->path == file.path) || is_too_large(file)) continue;
    const bool is_old = before.is_settled(file.stamp);
    if (is_old && inodes.empty()) {
      for (const auto& each : before.files) inodes.insert(each.stamp.inode);
    }
    if (!is_old || inodes.contains(file.stamp.inode)) paths.push_back(file.path);
  }
  return paths;
}

// Whether each file of the inventory may have been written since. Those that are `listed` need no second look.
Result<std::vector<char>> touched_files(const Path& root, const Stamps& before, const WalkedFiles& listed) {
  std::vector<char> is_touched(before.files.size());
  const auto compare = [&](std::size_t at, const Stamp& now) {
    is_touched[at] = now == before.files[at].stamp && before.is_settled(now) ? 0 : 1;
  };
  std::vector<std::size_t> unlisted;
  auto file = listed.begin();
  for (std::size_t at = 0; at < before.files.size(); ++at) {
    while (file != listed.end() && file->path < before.files[at].path) ++file;
    if (file != listed.end() && file->path == before.files[at].path) {
      compare(at, file->stamp);
    } else {
      unlisted.push_back(at);
    }
  }
  TRY(in_parallel(unlisted.size(), [&](std::size_t each) -> Result<> {
    compare(unlisted[each], stamp_of(root / before.files[unlisted[each]].path).value_or(Stamp()));
    return {};
  }));
  return is_touched;
}

// `patch` holds the files whose content has changed.
PermissionChanges changed_permissions(const Path& root, const Inventory& inventory, const std::vector<char>& is_touched,
                                      const Patch& patch) {
  PermissionChanges changes;
  const auto compare = [&](const std::string& path, mode_t before) {
    const auto stamp = stamp_of(root / path);
    if (!stamp || (stamp->mode & ALLPERMS) == before) return;
    if (const auto after = permissions_of(root, path)) changes[path] = {before, *after};
  };
  for (std::size_t at = 0; at < is_touched.size(); ++at) {
    const Stamps::Known& file = inventory.stamps.files[at];
    if (is_touched[at] != 0 && find_by_path(patch, file.path) == nullptr)
      compare(file.path, file.stamp.mode & ALLPERMS);
  }
  for (const auto& [folder, attributes] : inventory.folders) compare(folder, attributes.permissions);
  return changes;
}

}  // namespace

Result<Inventory> take_inventory(const Site& site, const Strings& skipped, const Inventory& earlier,
                                 const Scope& scope) {
  const Path& root = site.repository.root;
  const Stamps begun = Stamps::begin();
  Listing listing = TRY(list_checkout(site, scope));
  Inventory inventory;
  const WalkedFiles ignored = ignored_files_to_copy(root, listing, skipped, earlier, inventory.uncopied);
  const Stamps backed_up = TRY(copy_files(site, ignored, backup_store(site.state),
                                          Stamps::load(backup_stamps(site.state)), begun, inventory.uncopied));
  if (!backed_up.files.empty()) TRY(backed_up.save(backup_stamps(site.state)));
  const bool is_first = earlier.stamps.files.empty();
  const Stamps of_snapshot = is_first ? Stamps::load(checkout_stamps(site.state)) : Stamps();
  inventory.stamps = TRY(copy_files(site, std::move(listing.files), site.objects,
                                    is_first ? of_snapshot : earlier.stamps, begun, inventory.uncopied));
  auto& files = inventory.stamps.files;
  const auto middle = files.insert(files.end(), backed_up.files.begin(), backed_up.files.end());
  std::ranges::inplace_merge(files, middle, {}, &Stamps::Known::path);
  note_folders(root, inventory);
  return inventory;
}

Result<Inventory> take_inventory_of(const Site& site, Strings paths) {
  std::ranges::sort(paths);
  const Stamps begun = Stamps::begin();
  WalkedFiles files;
  std::int64_t bytes = 0;
  for (const auto& path : paths) {
    const auto stamp = stamp_of(site.repository.root / path);
    if (!stamp || (!S_ISREG(stamp->mode) && !S_ISLNK(stamp->mode))) continue;
    files.push_back({path, *stamp});
    bytes += stamp->size;
  }
  Inventory inventory{.named = std::move(paths)};
  if (bytes <= max_backup_bytes)
    inventory.stamps = TRY(copy_files(site, files, backup_store(site.state), {}, begun, inventory.uncopied));
  if (bytes > max_backup_bytes || !inventory.uncopied.empty())
    return fail("{} cannot be copied for undo, as it is too large or unreadable. Leave it alone.", inventory.named[0]);
  note_folders(site.repository.root, inventory);
  return inventory;
}

Result<InventoryChanges> changes_since(const Site& site, const Inventory& inventory, const Scope& scope) {
  const Path& root = site.repository.root;
  const auto& known = inventory.stamps.files;
  const WalkedFiles listed = inventory.named.empty() ? TRY(list_checkout(site, scope)).files : WalkedFiles();
  const std::vector<char> is_touched = TRY(touched_files(root, inventory.stamps, listed));
  InventoryChanges changes;
  for (const auto& path : new_files(inventory, listed)) changes.patch.push_back({path});
  for (std::size_t at = 0; at < known.size(); ++at) {
    if (is_touched[at] != 0) changes.patch.push_back({known[at].path, known[at].blob});
  }
  TRY(in_parallel(changes.patch.size(), [&](std::size_t at) -> Result<> {
    Change& change = changes.patch[at];
    // What cannot be copied counts as removed. Undo then finds it in the way, and replaces nothing.
    const bool is_behind_link = real_path((root / change.path).parent_path()) != (root / change.path).parent_path();
    if (!is_behind_link) change.after = store_copy(root / change.path, backup_store(site.state)).value_or(std::nullopt);
    return {};
  }));
  std::erase_if(changes.patch, [](const Change& change) { return change.before == change.after; });
  std::ranges::sort(changes.patch, {}, &Change::path);
  changes.permissions = changed_permissions(root, inventory, is_touched, changes.patch);
  for (const auto& change : changes.patch) {
    const Stamps::Known* file = find_by_path(known, change.path);
    if (file == nullptr) continue;
    changes.attributes[change.path] = {static_cast<mode_t>(file->stamp.mode & ALLPERMS), file->stamp.modified_ns};
    for (auto slash = change.path.find('/'); slash != std::string::npos; slash = change.path.find('/', slash + 1)) {
      if (const auto folder = inventory.folders.find(change.path.substr(0, slash + 1));
          folder != inventory.folders.end())
        changes.attributes.insert(*folder);
    }
  }
  return changes;
}

}  // namespace korun::workspace
