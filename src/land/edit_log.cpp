#include "land/edit_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "land/edit_steps.hpp"

namespace korun::land {
namespace {

constexpr int edit_log_version = 2;

Path edit_log_folder(const Path& state) { return state / "footprints"; }

Result<std::unique_ptr<EditLog>> hold_edit_log(const workspace::Site& site, const Path& file) {
  auto lock = TRY(FileLock::try_acquire(file));
  if (!lock) return nullptr;
  Fd log = TRY(open_file(file, O_WRONLY | O_APPEND));
  return std::make_unique<EditLog>(site, file, std::move(log), *std::move(lock));
}

// After a kill, the file's time says until when the step ran: a file written later is not the agent's.
void keep_touching(const std::stop_token& stop, const Path& file) {
  do {
    timespec time{};
    clock_gettime(CLOCK_REALTIME, &time);
    utimensat(AT_FDCWD, file.c_str(), std::array{time, time}.data(), 0);
  } while (sleep_for(Duration(2), stop));
}

// A removal leaves no time behind but its folder's, which says nothing once that has been written again.
bool was_changed_by(const Path& root, const Change& change, std::int64_t time_ns, bool is_same_commit) {
  if (!change.after && is_same_commit) return true;
  Path path = root / change.path;
  while (!path_exists(path)) path = path.parent_path();
  return stamp_of(path).value_or(Stamp()).changed_ns <= time_ns;
}

}  // namespace

EditLog::EditLog(const workspace::Site& site, Path file, Fd log, FileLock lock)
    : site_(site), file_(std::move(file)), log_(std::move(log)), lock_(std::move(lock)) {}

Result<std::unique_ptr<EditLog>> EditLog::begin(const workspace::Site& site, const workspace::Tree& before,
                                                const std::string& title) {
  // Nobody may take the new file for abandoned in the moment before it is locked.
  const FileLock turn = TRY(FileLock::acquire(site.state / "footprints.lock"));
  auto edit_log = TRY(hold_edit_log(site, edit_log_folder(site.state) / random_hex(8)));
  TRY(edit_log->add({{"version", edit_log_version}, {"tree", hex_of(before.id())}, {"title", title}}));
  return edit_log;
}

Result<std::vector<std::unique_ptr<EditLog>>> EditLog::abandoned(const workspace::Site& site) {
  std::vector<std::unique_ptr<EditLog>> all;
  if (!any_in(site.state)) return all;
  const FileLock turn = TRY(FileLock::acquire(site.state / "footprints.lock"));
  for (const auto& name : names_in(edit_log_folder(site.state))) {
    auto edit_log = hold_edit_log(site, edit_log_folder(site.state) / name);
    if (edit_log && *edit_log) all.push_back(*std::move(edit_log));
  }
  return all;
}

bool EditLog::any_in(const Path& state) { return !names_in(edit_log_folder(state)).empty(); }

Result<> EditLog::note_others_change(const Path& state, const Patch& patch) {
  for (const auto& name : names_in(edit_log_folder(state))) {
    const Path file = edit_log_folder(state) / name;
    const auto log = open_file(file, O_WRONLY | O_APPEND);
    if (log) TRY(write_all(*log, file, '\n' + dump_json({{"others", patch_to_json(patch)}}) + '\n'));
  }
  return {};
}

Path EditLog::stamps_file(int step) const { return site_.state / "steps" / file_.filename() / std::to_string(step); }

// A crash may have cut the last line short.
Result<> EditLog::add(const Json& line) const { return write_all(log_, file_, '\n' + dump_json(line) + '\n'); }

Result<> EditLog::record(int step, const workspace::InventoryChanges& changes) const {
  TRY(add({{"ended", step},
           {"patch", patch_to_json(changes.patch)},
           {"attributes", workspace::attributes_to_json(changes.attributes)},
           {"permissions", workspace::permission_changes_to_json(changes.permissions)}}));
  return remove_tree(stamps_file(step));
}

Result<std::vector<Json>> EditLog::lines() const {
  const std::string text = TRY(read_file_if_present(file_)).value_or("");
  std::vector<Json> all;
  for (const auto line : split_lines(text)) {
    if (auto json = parse_json(line, "")) all.push_back(*std::move(json));
  }
  if (all.empty()) all.emplace_back();
  if (number_at(all.front(), "version") > edit_log_version)
    return fail("{} is from a later korun; upgrade this one", file_.string());
  return all;
}

Result<std::string> EditLog::title() const { return text_at(TRY(lines()).front(), "title"); }

Result<int> EditLog::begin_step(workspace::Inventory inventory) {
  const std::scoped_lock lock(mutex_);
  const int number = ++steps_;
  if (is_removed_) return fail("the turn has ended, so this could not be undone");
  TRY(inventory.stamps.save(stamps_file(number)));
  TRY(add({{"begun", number},
           {"named", inventory.named},
           {"folders", workspace::attributes_to_json(inventory.folders)},
           {"head", site_.repository.head_version()}}));
  running_[number] = {std::move(inventory), std::jthread(keep_touching, stamps_file(number))};
  return number;
}

Result<workspace::InventoryChanges> EditLog::changes_in_step(int step, const workspace::Inventory& inventory,
                                                             const Scope& scope) const {
  workspace::InventoryChanges changes = TRY(workspace::changes_since(site_, inventory, scope));
  bool has_begun = false;
  for (const auto& line : TRY(lines())) {
    has_begun = has_begun || field(line, "begun") == step;
    if (has_begun) leave_out(patch_from_json(field(line, "others")), changes.patch);
  }
  return changes;
}

Result<Patch> EditLog::end_step(int number, const Scope& scope) {
  const std::scoped_lock lock(mutex_);
  const auto step = running_.extract(number);
  const workspace::InventoryChanges changes = TRY(changes_in_step(number, step.mapped().inventory, scope));
  if (is_removed_) return changes.patch;
  TRY(record(number, changes));
  return Patch();
}

Result<Patch> EditLog::end_interrupted_steps(const workspace::Tree& now, const Scope& scope) {
  const std::vector<Json> all = TRY(lines());
  if (field(all.front(), "version") == 1) TRY(record(0, {TRY(patch_of_version_1(site_, all, now))}));
  std::map<std::string, Change> doubtful;
  for (const auto& line : all) {
    const int step = static_cast<int>(to_count(number_at(line, "begun")));
    const auto last_sign_of_life = stamp_of(stamps_file(step));
    if (!last_sign_of_life) continue;
    const workspace::Inventory inventory{workspace::Stamps::load_of_any_age(stamps_file(step)),
                                         workspace::attributes_from_json(field(line, "folders")),
                                         strings_at(line, "named")};
    if (inventory.stamps.taken_ns == 0) continue;
    workspace::InventoryChanges changes = TRY(changes_in_step(step, inventory, scope));
    const bool is_same_commit = text_at(line, "head") == site_.repository.head_version();
    std::erase_if(changes.patch, [&](const Change& change) {
      if (was_changed_by(site_.repository.root, change, last_sign_of_life->modified_ns, is_same_commit)) return false;
      if (change.before) doubtful.emplace(change.path, change);
      return true;
    });
    std::erase_if(changes.permissions, [&](const auto& each) {
      return stamp_of(site_.repository.root / each.first).value_or(Stamp()).changed_ns > last_sign_of_life->modified_ns;
    });
    TRY(record(step, changes));
  }
  Patch patch;
  for (const auto& [path, change] : doubtful) patch.push_back(change);
  return patch;
}

Result<AgentChanges> EditLog::changes(const workspace::Tree& now, const Scope& scope) const {
  const std::scoped_lock lock(mutex_);
  const std::vector<Json> all = TRY(lines());
  std::vector<workspace::InventoryChanges> steps;
  for (const auto& line : all) {
    if (!line.contains("ended")) continue;
    steps.push_back({patch_from_json(field(line, "patch")), workspace::attributes_from_json(field(line, "attributes")),
                     workspace::permission_changes_from_json(field(line, "permissions"))});
  }
  for (const auto& [number, step] : running_) steps.push_back(TRY(changes_in_step(number, step.inventory, scope)));
  if (std::ranges::all_of(steps, [](const auto& step) { return step.patch.empty() && step.permissions.empty(); }))
    return AgentChanges();
  const workspace::Tree before =
      TRY(workspace::Tree::load(site_.objects, object_id_from_hex(text_at(all.front(), "tree"))));
  return join_steps(site_, steps, before, now, scope);
}

Result<> EditLog::remove() {
  const std::scoped_lock lock(mutex_);
  is_removed_ = true;
  for (auto& [number, step] : running_) step.heartbeat = {};
  TRY(remove_tree(stamps_file(0).parent_path()));
  return remove_tree(file_);
}

}  // namespace korun::land
