#include "tickets/store/store_access.hpp"

#include "config/state_folder.hpp"
#include "tickets/command_origin.hpp"
#include "tickets/store/merge_driver.hpp"
#include "tickets/store/sprint_merge.hpp"
#include "tickets/store/store_in_git.hpp"
#include "tickets/store/store_news.hpp"
#include "util/core/hash.hpp"
#include "util/os/file_identity.hpp"

namespace korun::tickets {
namespace {

constexpr int access_version = 1;

// The policy stays visible, for review.
constexpr std::string_view private_store_rules =
    "# These tickets stay on this machine. `korun --init --force --share` lets git track them.\n"
    "/*\n!/.koru/\n/.koru/*\n!/.koru/policy.yaml\n";

Path tickets_folder(const Path& project) { return config::state_folder_of(project) / "tickets"; }

Strings store_files(const Path& root) {
  Strings names = {".gitignore"};
  names.insert(names.end(), store_settings_files.begin(), store_settings_files.end());
  for (const auto& name : StoreFolder{root, {}}.sprint_names()) names.push_back("sprints/" + name + ".yaml");
  std::erase_if(names, [&](const auto& name) { return !path_exists(root / name); });
  return names;
}

std::string store_version(const Path& root) {
  std::string versions;
  for (const auto& name : store_files(root)) versions += name + ' ' + file_version(root / name) + '\n';
  return sha256_hex(versions);
}

bool is_without_tickets(const Path& root) {
  return std::ranges::all_of(store_files(root), [](const auto& name) { return name == ".gitignore"; });
}

Result<> copy_store(const Path& from, const Path& to) {
  const Strings names = store_files(from);
  for (const auto& name : names) {
    if (!is_fresh_copy(to / name, from / name)) TRY(write_copy(to / name, TRY(read_file(from / name))));
  }
  for (const auto& name : store_files(to)) {
    if (!has(names, name)) TRY(remove_tree(to / name));
  }
  return {};
}

Result<Json> records_in_store(const Path& root) {
  Json records = Json::array();
  const Scope quiet;
  for (const auto& sprint : TRY((StoreFolder{root, quiet, true}.load_each("all")))) {
    const SprintRecords each = TRY(SprintRecords::of(sprint));
    for (const auto& record : each.all()) records.emplace_back(record.value)["id"] = record.id;
  }
  return records;
}

std::optional<workspace::Repository> repository_around(const Path& project) {
  auto repository = workspace::find_repository(project);
  return repository ? std::optional(*std::move(repository)) : std::nullopt;
}

}  // namespace

StoreAccess::StoreAccess(const StoreFolder& planfile)
    : planfile_(planfile),
      project_(planfile.root.parent_path()),
      folder_(tickets_folder(project_)),
      local_(folder_, planfile) {}

bool StoreAccess::knows(const Path& project) {
  const Path folder = tickets_folder(project);
  return read_file(folder / "owner").value_or("none") == file_birth(project) &&
         (path_exists(folder / "backup") || path_exists(folder / "seen"));
}

Strings StoreAccess::take_notices() const {
  Strings notices = take_store_news(folder_);
  if (!pause_.empty()) notices.push_back("changes to tickets reach .planfile later, as " + pause_);
  return notices;
}

bool StoreAccess::has_backup() const { return knows(project_) && path_exists(backup()); }

Result<> StoreAccess::load() {
  // It holds only what can be found out again, so a crash may take it.
  const Json json = parse_json(read_file(folder_ / "access.json").value_or(""), "").value_or(Json());
  if (number_at(json, "version") > access_version)
    return fail("{} is from a later korun; upgrade this one", folder_.string());
  is_local_ = path_exists(local_.seen());
  index_version_ = text_at(json, "git_index");
  has_merge_driver_ = field(json, "merge_driver") == true;
  pause_ = text_at(json, "pause");
  planfile_version_ = text_at(json, "planfile");
  local_version_ = text_at(json, "local");
  if (const Strings paths = strings_at(json, "repository");
      paths.size() == 5 && paths[1] == project_ && path_exists(paths[3]))
    repository_ = {paths[0], paths[1], paths[2], paths[3], paths[4]};
  return {};
}

Result<> StoreAccess::save() const {
  const workspace::Repository& git = *repository_;
  const std::string text =
      dump_json({{"version", access_version},
                 {"repository", Strings{git.root, git.project, git.prefix, git.git_folder, git.common_git_folder}},
                 {"git_index", index_version_},
                 {"merge_driver", has_merge_driver_},
                 {"pause", pause_},
                 {"planfile", planfile_version_},
                 {"local", local_version_}});
  return text == read_file(folder_ / "access.json").value_or("") ? Result<>()
                                                                 : write_copy(folder_ / "access.json", text);
}

Result<> StoreAccess::restore_backup() {
  TRY(local_.close());
  is_local_ = false;
  planfile_.scope.announce({Effect::Kind::file, "restore", {{"paths", Strings{planfile_.root}}}});
  for (const auto& name : store_files(planfile_.root)) TRY(remove_tree(planfile_.root / name));
  return copy_store(backup(), planfile_.root);
}

Result<> StoreAccess::choose_place() {
  const bool is_gone = is_without_tickets(planfile_.root);
  index_version_ = repository_->index_version();
  const Tracking tracking = TRY(tracking_of_store(*repository_, planfile_.scope));
  if (has_backup() && (is_gone || (is_local_ && tracking == Tracking::ignored))) return restore_backup();
  // One that was ever committed is only missing from this branch.
  if (is_gone && is_local_ && knows(project_) && !TRY(was_store_committed(*repository_, planfile_.scope)))
    return copy_store(local_.seen(), planfile_.root);
  if (is_gone) is_local_ = false;
  if (is_gone) return local_.close();
  const auto is_a_link = [&](const std::string& name) {
    return real_path(planfile_.root / name) != planfile_.root / name;
  };
  if (is_local_ || tracking == Tracking::ignored || std::ranges::any_of(store_files(planfile_.root), is_a_link))
    return {};
  // The user shares these very tickets from now on. Otherwise a branch's have come in their place, for a while.
  if (tracking == Tracking::untracked || store_version(planfile_.root) == planfile_version_) TRY(remove_tree(backup()));
  if (has_backup())
    TRY(rescue_tickets(folder_, TRY(records_in_store(backup())),
                       "of your own made way for a store that git tracks, and will return on a branch without it"));
  is_local_ = true;
  planfile_version_.clear();
  return make_folders(local_.seen());
}

Result<> StoreAccess::check_pause() {
  const bool has_changed = store_version(planfile_.root) != planfile_version_;
  if (has_changed) repository_->wait_for_git();
  const bool is_in_gits_reach = is_local_ || has_changed || !has_backup();
  if (!is_in_gits_reach || (!has_changed && pause_.empty() && repository_->require_at_rest())) return {};
  pause_ = TRY(why_store_is_paused(*repository_, planfile_.scope));
  if (pause_.empty() || is_local_) return {};
  const bool is_gone = is_without_tickets(planfile_.root);
  if (is_gone ? !has_backup() : TRY(tracking_of_store(*repository_, planfile_.scope)) == Tracking::ignored) {
    pause_.clear();
    return {};
  }
  is_local_ = true;
  TRY(make_folders(local_.seen()));
  TRY(local_.read_changes({has_backup() ? backup() : planfile_.root, planfile_.scope, true}));
  local_version_ = store_version(local_.root());
  planfile_version_.clear();
  return is_gone ? remove_tree(backup()) : Result<>();
}

Result<> StoreAccess::catch_up(bool writes) {
  TRY(check_pause());
  if (!pause_.empty()) {
    TRY(save());
    // A conflict there must be reported all the same.
    TRY(StoreFolder{planfile_.root, planfile_.scope, true}.load_each("all"));
    return {};
  }
  const bool is_unshared = has_unshared_changes();
  if (writes || is_unshared) planfile_lock_ = TRY(planfile_.lock());
  const bool may_be_tracked_now = writes && !is_local_ && repository_->index_version() != index_version_;
  if (may_be_tracked_now || store_version(planfile_.root) != planfile_version_) TRY(choose_place());
  if (is_local_) TRY(read_changes());
  if (is_local_ && !is_unshared) local_version_ = store_version(local_.root());
  if (writes) return is_local_ ? save() : Result<>();
  // Whoever only reads is not stopped by a .planfile that cannot be written.
  std::ignore = finish();
  return {};
}

Result<> StoreAccess::read_changes() {
  const std::string version = store_version(planfile_.root);
  if (version == planfile_version_) return {};
  for (const auto& [before, after, removed, reopened] : TRY(local_.read_changes(planfile_))) {
    if (!removed.empty() && !TRY(is_stored_by_git(*repository_, before, planfile_.scope)))
      TRY(rescue_tickets(folder_, removed, "left .planfile before git had stored them"));
    if (!reopened.empty() && TRY(is_stored_by_git(*repository_, after, planfile_.scope)))
      TRY(note_reopened_by_git(project_, reopened));
  }
  planfile_version_ = version;
  return {};
}

bool StoreAccess::has_unshared_changes() const {
  return is_local_ && !planfile_.dry && store_version(local_.root()) != local_version_;
}

Result<> StoreAccess::share_changes() {
  if (!has_unshared_changes()) return {};
  // Neither git nor an editor takes the lock.
  TRY(check_pause());
  if (!pause_.empty()) return {};
  TRY(read_changes());
  TRY(local_.write_changes());
  if (!has_merge_driver_) has_merge_driver_ = install_merge_driver(*repository_, planfile_.scope).has_value();
  TRY(read_changes());
  local_version_ = store_version(local_.root());
  return {};
}

Result<> StoreAccess::finish() {
  if (!own_lock_ || !repository_) return {};
  if (is_local_) TRY(share_changes());
  // The tickets are stored, and a backup that cannot be made must not say otherwise.
  std::ignore = [&]() -> Result<> {
    if (!is_local_ && !is_without_tickets(planfile_.root)) {
      planfile_version_ = store_version(planfile_.root);
      TRY(copy_store(planfile_.root, backup()));
    }
    const bool is_here = !is_without_tickets(planfile_.root);
    if (is_here && !knows(project_)) TRY(write_file(folder_ / "owner", file_birth(project_)));
    return save();
  }();
  return {};
}

Result<Path> StoreAccess::open_to_read() {
  if (!path_exists(folder_)) return planfile_.root;
  TRY(load());
  if (store_version(planfile_.root) == planfile_version_ && !has_unshared_changes() && pause_.empty()) return root();
  if (planfile_.dry && !is_local_) return is_without_tickets(planfile_.root) && has_backup() ? backup() : root();
  // Whoever has the lock catches up too, and may be this very thread.
  for (int tries = 0; tries < 100 && !own_lock_; ++tries) {
    auto lock = FileLock::try_acquire(folder_ / "lock");
    if (!lock) return planfile_.root;
    own_lock_ = *std::move(lock);
    if (!own_lock_) sleep_for(Duration(5), {});
  }
  TRY(load());
  if (!repository_) repository_ = repository_around(project_);
  if (own_lock_ && repository_) TRY(catch_up(false));
  return root();
}

Result<Path> StoreAccess::open_to_write(NewStore new_store) {
  if (planfile_.dry) return open_to_read();
  // Without a repository, or a state folder that can be written, korun is one more tool that edits .planfile.
  if ((path_exists(folder_) || has_git_folder(project_)) && config::make_state_folder(project_)) {
    auto lock = FileLock::acquire(folder_ / "lock", planfile_.scope.stop);
    if (!lock && lock.error().fault == Fault::cancelled) return std::unexpected(lock.error());
    if (lock) own_lock_ = *std::move(lock);
  }
  if (own_lock_) TRY(load());
  if (own_lock_ && !repository_) repository_ = repository_around(project_);
  if (repository_) TRY(catch_up(true));
  if (!repository_) planfile_lock_ = TRY(planfile_.lock());
  const Path rules = planfile_.root / ".gitignore";
  if (new_store == NewStore::shared && read_file(rules).value_or("") == private_store_rules) TRY(remove_tree(rules));
  if (new_store == NewStore::ignored_by_git && !is_local_ && is_without_tickets(planfile_.root) && !path_exists(rules))
    TRY(planfile_.save_file(rules, private_store_rules));
  // The next write asks git again.
  if (new_store == NewStore::shared) index_version_ = "unknown";
  return root();
}

}  // namespace korun::tickets
