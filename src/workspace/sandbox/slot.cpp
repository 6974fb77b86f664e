#include "workspace/sandbox/slot.hpp"

#include <unistd.h>

namespace korun::workspace {
namespace {

// False if a file or a link stands where one of the path's folders should be.
bool has_plain_folders(const Path& root, const std::string& path) {
  const Path folder = (root / path).parent_path();
  return real_path(folder) == folder && make_folders(folder).has_value();
}

}  // namespace

Slot::Slot(const Site& site, const Sandbox& sandbox, Role role, Path folder, FileLock lock)
    : site_(&site),
      sandbox_(&sandbox),
      role_(role),
      folder_(std::move(folder)),
      lock_(std::move(lock)),
      files_(&SlotFiles::at(folder_)) {}

Result<Slot> Slot::lease(const Site& site, const Sandbox& sandbox, Role role) {
  for (int number = 1;; ++number) {
    const Path folder = site.state / "slots" / fmt::format("{}-{}", role == Role::lane ? "lane" : "judge", number);
    auto lock = TRY(FileLock::try_acquire(folder / "lock"));
    if (lock && !path_exists(folder / occupant_file)) return Slot(site, sandbox, role, folder, *std::move(lock));
  }
}

Result<> Slot::reset(const Snapshot& snapshot, const Tree& tree, History history) {
  tree_ = tree;
  history_ = history;
  carried_ = snapshot.carried;
  std::erase_if(carried_,
                [&](const auto& each) { return (role_ == Role::lane && !each.for_lanes) || tree.find(each.path); });
  TRY(files_->restore(site_->objects, tree_));
  Strings extras = TRY(bring_carried());
  TRY(remove_tree(exchange()));
  for (const auto& folder : {exchange(), folder_ / "build", files() / site_->repository.prefix})
    TRY(make_folders(folder));
  TRY(write_slot_git(files(), tree_, files_->stamps(), TRY(prepare_history(snapshot)), extras));
  extras.emplace_back(".git");
  // A lane always writes, but many gates only read. The project's folder is watched only if the tree has it.
  const std::string& prefix = site_->repository.prefix;
  if (role_ == Role::judge && (prefix.empty() || tree_.has_folder(prefix.substr(0, prefix.size() - 1))))
    files_->watch(tree_, std::move(extras));
  return {};
}

// Gives the paths that it has filled.
Result<Strings> Slot::bring_carried() const {
  Strings brought;
  for (const auto& each : carried_) {
    if (tree_.has_folder(each.path) || !has_plain_folders(files(), each.path)) continue;
    brought.push_back(each.path);
    const Path source = site_->repository.root / each.path;
    if (each.how == Carried::How::copy) {
      const auto content = read_content(source).value_or(std::nullopt);
      if (content) TRY(place_content(files() / each.path, *content));
    } else if (!sandbox_->enabled() && each.how != Carried::How::empty_folder) {
      TRY(place_content(files() / each.path, {FileMode::link, source}));
    } else {
      // The place to mount it on, made here so that the sandbox has nothing to write.
      TRY(is_folder(source) ? make_folders(files() / each.path)
                            : place_content(files() / each.path, {FileMode::plain}));
    }
  }
  return brought;
}

Result<SlotHistory> Slot::prepare_history(const Snapshot& snapshot) {
  SlotHistory history;
  history_mounts_.clear();
  const auto offer = [&](const Path& objects, const char* name) {
    history_mounts_.push_back({Mount::Kind::read_only, objects, inside_sandbox / name});
    history.object_folders.push_back(sandbox_->enabled() ? inside_sandbox / name : objects);
  };
  const ObjectStore own(folder_ / "store");
  TRY(remove_tree(own.git_folder()));
  if (history_ == History::withheld) {
    std::vector<ObjectId> ids = tree_.folder_ids();
    for (const auto& entry : tree_.entries()) ids.push_back(entry.blob.id);
    for (const auto& id : ids) {
      TRY(make_folders(own.path_of(id).parent_path()));
      const bool linked = link(site_->objects.path_of(id).c_str(), own.path_of(id).c_str()) == 0 || errno == EEXIST;
      if (!linked) return fail_errno("link", own.path_of(id));
    }
    offer(own.git_folder() / "objects", "objects");
    return history;
  }
  offer(site_->objects.git_folder() / "objects", "objects");
  // Git could not follow a history with other hashes than the snapshot's, or one that borrows from a hidden folder.
  const Path& user_git = site_->repository.common_git_folder;
  if (snapshot.references.find(' ') == 40 && !path_exists(user_git / "objects/info/alternates")) {
    offer(user_git / "objects", "history");
    history.references = snapshot.references;
    history.shallow = TRY(read_file_if_present(user_git / "shallow")).value_or("");
  }
  return history;
}

std::vector<Mount> Slot::mounts() const {
  const Path& root = site_->repository.root;
  std::vector<Mount> all = history_mounts_;
  for (const auto& each : carried_) {
    const Path source = real_path(root / each.path);
    const bool is_mounted = each.how == Carried::How::read_only || each.how == Carried::How::copy_on_write;
    if (!is_mounted || !path_exists(source) || tree_.has_folder(each.path)) continue;
    if (!has_plain_folders(files(), each.path) || real_path(files() / each.path) != files() / each.path) continue;
    const auto kind = each.how == Carried::How::read_only ? Mount::Kind::read_only : Mount::Kind::copy_on_write;
    all.push_back({kind, source, root / each.path});
  }
  return all;
}

Result<Exit> Slot::run(const SlotCommand& command, const Scope& scope) const {
  Exit exit = TRY(stage().run(command, sandbox_->enabled() ? mounts() : std::vector<Mount>(), scope));
  if (exit.over_limit.empty()) return exit;
  std::call_once(overrun_->first, [&] { overrun_->reason = exit.over_limit; });
  overrun_->signal.request_stop();
  return exit;
}

std::string Slot::over_limit() const { return overrun_->signal.stop_requested() ? overrun_->reason : ""; }

Result<> Slot::empty() const {
  for (const auto& folder : {files(), exchange(), folder_ / "build"}) TRY(remove_tree(folder));
  return {};
}

}  // namespace korun::workspace
