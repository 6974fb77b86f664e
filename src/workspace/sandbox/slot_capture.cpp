#include "util/core/pattern.hpp"
#include "util/os/record.hpp"
#include "workspace/sandbox/disk_room.hpp"
#include "workspace/sandbox/slot.hpp"

namespace korun::workspace {
namespace {

// By the slot's ignore files and the user's own excludes. The slot's .git, which the lane could write, plays no part.
Result<> drop_ignored(const Repository& repository, const Path& folder, Strings& paths, const Scope& scope) {
  if (paths.empty()) return {};
  GitCall call{.arguments = {"check-ignore", "--no-index", "-z", "--stdin"},
               .environment = {{"GIT_DIR", repository.git_folder}, {"GIT_WORK_TREE", folder}},
               .highest_good_code = 1};
  // The ./ keeps a name that starts with a colon from being read as a pattern.
  for (const auto& path : paths) call.input.append("./").append(path).push_back('\0');
  const std::string answer = TRY(run_git(folder, call, scope)).out;
  std::set<std::string_view> ignored;
  for (const auto path : split(answer, '\0')) ignored.insert(path.substr(2));
  std::erase_if(paths, [&](const auto& path) { return ignored.contains(path) && !is_own_file(repository, path); });
  return {};
}

// A change is stored, judged in another slot and landed, so it needs its size three times over.
Result<> check_room_for(const Strings& changed, const Walked& walked, const Path& state) {
  double bytes = 0;
  for (const auto& path : changed) {
    const auto* file = find_by_path(walked.files, path);
    if (file != nullptr && file->stamp.size <= max_file_size) bytes += static_cast<double>(file->stamp.size);
  }
  const double room = DiskRoom::at(state).free_bytes;
  if (bytes * 3 <= room) return {};
  return fail(Fault::bad_input, "its files have {}, and the {} free on the disk are too little to judge them",
              format_size(bytes), format_size(room));
}

}  // namespace

Result<> Slot::mark_occupant(const std::string& occupant) const {
  if (occupant.empty()) return remove_tree(folder_ / occupant_file);
  return write_record(folder_ / occupant_file, 1, {{"occupant", occupant}, {"tree", hex_of(tree_.id())}},
                      Durability::cached);
}

Result<> Slot::free_room(const Path& folder) {
  constexpr std::int64_t largest_kept = std::int64_t{1} << 20U;
  const auto lock = TRY(FileLock::try_acquire(folder / "lock"));
  if (!lock) return {};
  const bool is_occupied = path_exists(folder / occupant_file);
  for (const auto& name : names_in(folder)) {
    if (name != "lock" && !(is_occupied && has(Strings{"files", "stamps", std::string(occupant_file)}, name)))
      TRY(remove_tree(folder / name));
  }
  for (const auto& file : walk(folder / "files", [](const std::string&) { return true; }).value_or(Walked()).files) {
    if (file.stamp.size > largest_kept) TRY(remove_tree(folder / "files" / file.path));
  }
  return {};
}

bool Slot::any_occupied(const Path& state) {
  return std::ranges::any_of(names_in(state / "slots"),
                             [&](const auto& name) { return path_exists(state / "slots" / name / occupant_file); });
}

Result<std::map<std::string, Patch>> Slot::salvage(const Site& site, const Sandbox& sandbox, const Scope& scope) {
  std::map<std::string, Patch> found;
  for (const auto& name : names_in(site.state / "slots")) {
    const Path folder = site.state / "slots" / name;
    auto lock = path_exists(folder / occupant_file) ? TRY(FileLock::try_acquire(folder / "lock")) : std::nullopt;
    if (!lock) continue;
    Slot slot(site, sandbox, Role::lane, folder, *std::move(lock));
    TRY(remove_tree(slot.login()));
    const Json mark = read_record(folder / occupant_file, 1).value_or(Json());
    const auto tree = Tree::load(site.objects, object_id_from_hex(text_at(mark, "tree")));
    if (tree) slot.tree_ = *tree;
    const auto patch = tree ? slot.capture(scope) : Patch();
    if (!patch && patch.error().fault == Fault::cancelled) return std::unexpected(patch.error());
    if (patch && !patch->empty()) found[text_at(mark, "occupant")] = *patch;
    TRY(slot.mark_occupant(""));
  }
  return found;
}

Result<Patch> Slot::capture(const Scope& scope, Strings* ignored) const {
  Strings unwanted = {".[gG][iI][tT]"};
  append(unwanted, site_->needs.litter);
  append(unwanted, site_->needs.dependency_folders);
  const Globs never_new(unwanted);
  const auto may_be_new = [&](const std::string& path) {
    const auto carried = std::ranges::find(carried_, path, &Carried::path);
    return !never_new.match(path) && (carried == carried_.end() || carried->how == Carried::How::empty_folder);
  };
  const Path root = files();
  const auto lanes_fault = [&](const Error& error) {
    return fail(Fault::bad_input, "{}", replace_all(error.message, root.string() + "/", ""));
  };
  const auto listing = walk(root, [&](const std::string& folder) {
    return tree_.has_folder(folder) || (may_be_new(folder) && !path_exists(root / folder / "pyvenv.cfg"));
  });
  if (!listing) return lanes_fault(listing.error());
  const Walked& walked = *listing;
  Strings changed;
  Strings added;
  std::size_t cursor = 0;
  auto known = tree_.entries().begin();
  const auto end = tree_.entries().end();
  for (const auto& file : walked.files) {
    for (; known != end && known->path < file.path; ++known) changed.push_back(known->path);
    if (known != end && known->path == file.path) {
      if (files_->stamps().recall(file, cursor) != (known++)->blob) changed.push_back(file.path);
    } else if (may_be_new(file.path)) {
      added.push_back(file.path);
    }
  }
  for (; known != end; ++known) changed.push_back(known->path);
  const Strings all_added = added;
  TRY(drop_ignored(site_->repository, root, added, scope));
  if (ignored != nullptr) std::ranges::set_difference(all_added, added, std::back_inserter(*ignored));
  if (added.size() > max_new_files) {
    return fail(Fault::bad_input, "it adds {} files, and the limit is {}", added.size(), max_new_files);
  }
  append(changed, added);
  std::ranges::sort(changed);
  TRY(check_room_for(changed, walked, site_->state));
  Patch patch;
  for (const auto& path : changed) {
    Change change{path, tree_.find(path)};
    // A path that the walk did not find may now lead through a link, out of the slot.
    if (find_by_path(walked.files, path) != nullptr) {
      const auto content = read_content(root / path);
      if (!content) return lanes_fault(content.error());
      if (*content) {
        const ObjectId id = TRY(site_->objects.put("blob", (*content)->bytes));
        change.after = Blob{(*content)->mode, id};
      }
    }
    if (change.before != change.after) patch.push_back(std::move(change));
  }
  return patch;
}

}  // namespace korun::workspace
