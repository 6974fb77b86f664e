#include "workspace/slot.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.hpp"

namespace korun {
namespace {

const Path inside_sandbox = "/run/korun";

Result<> place_content(const Path& path, const FileContent& content) {
  if (create_content(path, content)) return {};
  TRY(remove_tree(path));
  TRY(make_folders(path.parent_path()));
  return create_content(path, content);
}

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
      stamps_(Stamps::load(folder_ / "stamps")) {}

Result<Slot> Slot::lease(const Site& site, const Sandbox& sandbox, Role role) {
  for (int number = 1;; ++number) {
    const Path folder = site.state / "slots" / fmt::format("{}-{}", role == Role::lane ? "lane" : "judge", number);
    auto lock = TRY(FileLock::try_acquire(folder / "lock"));
    if (lock) return Slot(site, sandbox, role, folder, *std::move(lock));
  }
}

Path Slot::seen_project() const {
  const std::string& prefix = site_->repository.prefix;
  return prefix.empty() ? seen_root() : (seen_root() / prefix).parent_path();
}

Result<> Slot::reset(const Snapshot& snapshot, const Tree& tree, History history) {
  tree_ = tree;
  history_ = history;
  carried_ = snapshot.carried;
  std::erase_if(carried_,
                [&](const auto& each) { return (role_ == Role::lane && !each.for_lanes) || tree.find(each.path); });
  // The last occupant may have left anything, such as a folder that cannot be read.
  if (!restore_files()) {
    TRY(remove_tree(files()));
    TRY(restore_files());
  }
  TRY(bring_carried());
  TRY(remove_tree(exchange()));
  for (const auto& folder : {exchange(), folder_ / "build", files() / site_->repository.prefix})
    TRY(make_folders(folder));
  return write_slot_git(files(), tree_, stamps_, TRY(prepare_history(snapshot)));
}

Result<> Slot::restore_files() {
  const Path root = files();
  TRY(make_folders(root));
  const Walked walked = TRY(walk(root, [&](const std::string& folder) { return tree_.has_folder(folder); }));
  for (const auto& other : walked.others) TRY(remove_tree(root / other));
  std::vector<Stamps::Known> restored;
  restored.reserve(tree_.entries().size());
  std::vector<std::size_t> doubtful;
  std::size_t cursor = 0;
  auto present = walked.files.begin();
  for (const auto& [path, blob] : tree_.entries()) {
    for (; present != walked.files.end() && present->path < path; ++present) TRY(remove_tree(root / present->path));
    const bool exists = present != walked.files.end() && present->path == path;
    if (!exists || stamps_.recall(*present, cursor) != blob) doubtful.push_back(restored.size());
    restored.push_back({path, exists ? (present++)->stamp : Stamp(), blob});
  }
  for (; present != walked.files.end(); ++present) TRY(remove_tree(root / present->path));
  TRY(in_parallel(doubtful.size(), [&](std::size_t each) -> Result<> {
    Stamps::Known& known = restored[doubtful[each]];
    const Path path = root / known.path;
    // A file that is right keeps its time, so that make and cargo do not rebuild from it.
    const bool writable = (known.stamp.mode & S_IWUSR) != 0;
    const auto content = writable ? read_content(path).value_or(std::nullopt) : std::nullopt;
    if (content && content->blob() == known.blob) return {};
    std::string bytes = TRY(site_->objects.get(known.blob.id));
    TRY(place_content(path, {known.blob.mode, std::move(bytes)}));
    known.stamp = TRY(stamp_of(path));
    return {};
  }));
  // Nothing else writes here before the next command starts, so the stamps count as taken now.
  stamps_ = Stamps::begin();
  stamps_.files = std::move(restored);
  // Reading a few files again next time costs less than saving the stamps of all.
  return doubtful.size() * 200 > stamps_.files.size() ? stamps_.save(folder_ / "stamps") : Result<>();
}

Result<> Slot::bring_carried() const {
  for (const auto& each : carried_) {
    if (tree_.has_folder(each.path) || !has_plain_folders(files(), each.path)) continue;
    const Path source = site_->repository.root / each.path;
    if (each.how == Carried::How::copy) {
      const auto content = read_content(source).value_or(std::nullopt);
      if (content) TRY(place_content(files() / each.path, *content));
    } else if (!sandbox_->enabled()) {
      TRY(place_content(files() / each.path, {FileMode::link, source}));
    }
  }
  return {};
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
  std::vector<Mount> all = {{Mount::Kind::writable, files(), root},
                            {Mount::Kind::writable, exchange(), inside_sandbox / "exchange"},
                            {Mount::Kind::writable, folder_ / "build", inside_sandbox / "build"}};
  append(all, history_mounts_);
  for (const auto& each : carried_) {
    const Path source = real_path(root / each.path);
    if (each.how == Carried::How::copy || !path_exists(source) || tree_.has_folder(each.path)) continue;
    if (!has_plain_folders(files(), each.path) || real_path(files() / each.path) != files() / each.path) continue;
    const auto kind = each.how == Carried::How::read_only ? Mount::Kind::read_only : Mount::Kind::copy_on_write;
    all.push_back({kind, source, root / each.path});
  }
  return all;
}

Result<Exit> Slot::run(const SlotCommand& command, const Scope& scope) const {
  const Path own_folders = sandbox_->enabled() ? inside_sandbox : folder_;
  Environment environment = sandbox_->environment(command.access);
  for (auto [name, value] : command.environment) {
    value = replace_all(value, "{exchange}", (own_folders / "exchange").native());
    value = replace_all(value, "{build}", (own_folders / "build").native());
    value = replace_all(value, "{project}", seen_project().native());
    environment[name] = replace_all(value, "{root}", seen_root().native());
  }
  const Path cache = site_->state / "caches" / (role_ == Role::lane ? "lane" : "judge");
  TRY(make_folders(cache));
  std::vector<Mount> all = sandbox_->enabled() ? mounts() : std::vector<Mount>();
  for (const auto& mount : command.mounts) {
    std::erase_if(all, [&](const Mount& each) { return each.target == mount.target; });
    all.push_back(mount);
    if (!sandbox_->enabled() && mount.source != mount.target)
      TRY(place_content(mount.target, {FileMode::link, mount.source}));
  }
  return sandbox_->run({.argv = command.argv,
                        .cwd = seen_project(),
                        .environment = std::move(environment),
                        .timeout = command.timeout,
                        .output_limit = command.output_limit,
                        .on_output = command.on_output},
                       command.access, cache, all, scope);
}

}  // namespace korun
