#include "workspace/swap.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "workspace/merge.hpp"
#include "workspace/stamps.hpp"

namespace korun::workspace {
namespace {

// The kernel grants a read lease only while nobody has the file open for writing.
bool wait_for_writers(const Path& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  fcntl(file.get(), F_SETSIG, SIGURG);  // a broken lease would otherwise send SIGIO, which kills
  for (int tries = 0; tries < 1000; ++tries) {
    if (fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0 || errno != EAGAIN) return true;
    sleep_for(Duration(2), {});
  }
  return false;
}

// Never replaces anything: a file that is in the way comes out at `from`, or makes it fail.
Result<> move_file(const Path& from, const Path& to, unsigned int how) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), how) == 0) return {};
  // Some network and Windows file systems know neither flag. There, the check just before has to do.
  if (errno == EINVAL && rename(from.c_str(), to.c_str()) == 0) return {};
  if (errno == EEXIST || errno == ENOENT) return fail(Fault::conflict, "{} has just been changed", to.string());
  return fail_errno("replace", to);
}

// The new file gets the owner and permissions of the one it replaces, apart from a change of the executable bit.
Result<> write_like(const Path& path, const FileContent& content, const Path& model) {
  TRY(create_content(path, content));
  if (content.mode == FileMode::link) return {};
  if (struct stat old{}; lstat(model.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
    mode_t permissions = old.st_mode & ALLPERMS;
    if (content.mode == FileMode::plain && (permissions & S_IXUSR) != 0) permissions &= ~0111U;
    if (content.mode == FileMode::executable && (permissions & S_IXUSR) == 0)
      permissions |= (permissions & 0444U) >> 2U;
    if (chown(path.c_str(), old.st_uid, old.st_gid) != 0 && errno != EPERM && errno != EINVAL) {
      return fail_errno("set the owner of", model);
    }
    if (chmod(path.c_str(), permissions) != 0) return fail_errno("set the mode of", model);
  }
  return sync_path(path);
}

void remove_empty_folders(const Path& root, const std::string& path) {
  for (Path folder = Path(path).parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (rmdir((root / folder).c_str()) != 0) return;
  }
}

}  // namespace

Swap::Swap(const Site& site, ObjectStore objects, const Patch& patch, const Attributes& attributes, const Scope& scope)
    : site_(site),
      objects_(std::move(objects)),
      patch_(patch),
      attributes_(attributes),
      scope_(scope),
      root_(site.repository.root),
      staging_(root_ / staging_folder_name) {}

// Removals come first, as a new file may need the name of an old folder, or the reverse.
std::vector<std::size_t> Swap::order() const {
  std::vector<std::size_t> indexes(patch_.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  std::ranges::stable_partition(indexes, [&](std::size_t index) { return !patch_[index].after; });
  return indexes;
}

Result<> Swap::stage() const {
  TRY(clean_up());
  TRY(make_folders(staging_));
  // A private file must not be open to others even while it waits here.
  TRY(set_attributes(staging_, {S_IRWXU}));
  TRY(create_content(staging_ / ".gitignore", {FileMode::plain, "*\n"}));
  for (std::size_t index = 0; index < patch_.size(); ++index) {
    const auto& [path, before, after] = patch_[index];
    const auto stamp = stamp_of(root_ / path);
    // One whose permissions are noted is only going back to how it was.
    if (before && stamp && (stamp->mode & S_IWUSR) == 0 && !attributes_.contains(path))
      return fail("{} is read-only", path);
    if (!after) continue;
    std::string bytes = TRY(objects_.get(after->id));
    TRY(write_like(staged(index), {after->mode, std::move(bytes)}, root_ / path));
    if (const auto noted = attributes_.find(path); noted != attributes_.end() && after->mode != FileMode::link)
      TRY(set_attributes(staged(index), noted->second));
  }
  return sync_path(staging_);
}

Result<bool> Swap::is_swapped(std::size_t index) const {
  const Change& change = patch_[index];
  // Someone may have cleaned the staging folder away since a crash.
  if (!path_exists(staging_)) return TRY(blob_at(root_ / change.path)) == change.after;
  return TRY(blob_at(staged(index))) != change.after;
}

Result<bool> Swap::is_all_in() const {
  for (std::size_t index = 0; index < patch_.size(); ++index) {
    if (!TRY(is_swapped(index))) return false;
  }
  return true;
}

Result<> Swap::swap_in(std::size_t index) const {
  const auto& [name, before, after] = patch_[index];
  const Path path = root_ / name;
  if (real_path(path.parent_path()) != path.parent_path()) {
    return fail(Fault::conflict, "{} now lies behind a link", name);
  }
  if (!wait_for_writers(path)) return fail(Fault::conflict, "{} is open for writing in another program", name);
  if (TRY(blob_at(path)) != before) return fail(Fault::conflict, "{} has just been changed", name);
  if (!after) {
    TRY(move_file(path, staged(index), RENAME_NOREPLACE));
    remove_empty_folders(root_, name);
    return {};
  }
  TRY(make_folders_of(root_, name, attributes_));
  return move_file(staged(index), path, before ? RENAME_EXCHANGE : RENAME_NOREPLACE);
}

Result<> Swap::check_displaced(std::size_t index) const {
  const bool quiet = wait_for_writers(staged(index));
  const auto displaced = TRY(blob_at(staged(index)));
  if (quiet && (!displaced || displaced == patch_[index].before)) return {};
  return fail(Fault::conflict, "{} has just been changed", patch_[index].path);
}

Result<> Swap::finish() const {
  scope_.announce({Effect::Kind::file, "write", {{"paths", paths_of(patch_)}}});
  std::set<Path> folders;
  for (const std::size_t index : order()) {
    if (!TRY(is_swapped(index))) TRY(swap_in(index));
    TRY(check_displaced(index));
    folders.insert((root_ / patch_[index].path).parent_path());
  }
  for (const auto& folder : folders) {
    if (is_folder(folder)) TRY(sync_path(folder));
  }
  return {};
}

Result<> Swap::swap_out(std::size_t index) const {
  const Change& change = patch_[index];
  const Path path = root_ / change.path;
  wait_for_writers(path);
  const auto displaced = TRY(read_content(staged(index)));
  const auto current = TRY(read_content(path));
  const auto current_blob = current ? std::optional(current->blob()) : std::nullopt;
  if (current_blob == change.after && (displaced || !change.before)) {
    TRY(make_folders(staging_));
    if (!change.before) {
      TRY(move_file(path, staged(index), RENAME_NOREPLACE));
      remove_empty_folders(root_, change.path);
      return {};
    }
    TRY(make_folders_of(root_, change.path, attributes_));
    return move_file(staged(index), path, current ? RENAME_EXCHANGE : RENAME_NOREPLACE);
  }
  for (const auto& content : {displaced, current}) {
    if (content) TRY(objects_.put("blob", content->bytes));
  }
  const Change back{change.path, change.after, displaced ? displaced->blob() : change.before};
  const auto restored = TRY(merge_change(objects_, back, current_blob, scope_));
  if (!restored || restored == current_blob) return {};
  std::string bytes = TRY(objects_.get(restored->id));
  const Path replacement = staging_ / "restored";
  TRY(remove_tree(replacement));
  for (const auto& folder : {staging_, path.parent_path()}) TRY(make_folders(folder));
  TRY(write_like(replacement, {restored->mode, std::move(bytes)}, path));
  return move_file(replacement, path, current ? RENAME_EXCHANGE : RENAME_NOREPLACE);
}

Result<Strings> Swap::take_back() const {
  scope_.announce({Effect::Kind::file, "restore", {{"paths", paths_of(patch_)}}});
  std::vector<std::size_t> swapped;
  for (const std::size_t index : order()) {
    if (TRY(is_swapped(index))) swapped.insert(swapped.begin(), index);
  }
  Strings problems;
  for (const std::size_t index : swapped) {
    const auto back = swap_out(index);
    if (!back && back.error().fault != Fault::conflict) return std::unexpected(back.error());
    // What the staging folder holds now is about to be deleted, so it must be nothing of the user's.
    wait_for_writers(staged(index));
    const auto left = TRY(read_content(staged(index)));
    const Change& change = patch_[index];
    if (left && left->blob() != change.before && left->blob() != change.after) {
      const Path copy = site_.state / "rescued" / random_hex(4) / Path(change.path).filename();
      TRY(write_file(copy, left->bytes));
      problems.push_back(
          fmt::format("{} was edited during the landing; that version is in {}", change.path, copy.string()));
    } else if (!back) {
      problems.push_back(fmt::format("{} keeps its part of the change, as it has been edited since", change.path));
    }
  }
  return problems;
}

Result<> Swap::clean_up() const { return remove_tree(staging_); }

}  // namespace korun::workspace
