#include "land/edit_steps.hpp"

#include <sys/stat.h>

#include <ranges>

#include "workspace/backups.hpp"
#include "workspace/merge.hpp"

namespace korun::land {
namespace {

// One file's changes, the latest first, joined wherever no edit of someone else's clashes with them.
Result<Patch> join_changes(const workspace::Site& site, const Patch& changes, bool is_ignored, const Scope& scope) {
  Patch joined = {changes.back()};
  for (const auto& step : changes | std::views::reverse | std::views::drop(1)) {
    auto& start = joined.back().before;
    // Only the files of snapshots are merged by lines.
    const bool can_join = !is_ignored || start == step.after || start == step.before;
    const auto earlier = can_join
                             ? workspace::merge_change(site.objects, {step.path, step.after, step.before}, start, scope)
                             : fail(Fault::conflict, "it has changed");
    if (!earlier && earlier.error().fault != Fault::conflict) return std::unexpected(earlier.error());
    if (earlier) start = *earlier;
    if (!earlier) joined.push_back(step);
  }
  return joined;
}

// A file that keeps its permissions needs none noted, and the user may then change them before an undo.
bool keeps_permissions(const Path& file, const workspace::FileAttributes& before) {
  const auto stamp = stamp_of(file);
  return stamp && (stamp->mode & ALLPERMS) == before.permissions;
}

}  // namespace

void leave_out(const Patch& others, Patch& step) {
  if (others.empty()) return;
  std::erase_if(step, [&](Change& change) {
    const Change* other = find_by_path(others, change.path);
    if (other == nullptr) return false;
    if (other->before == change.before) change.before = other->after;
    // The step came first, and the other change was made on top of it.
    if (other->after == change.after && change.before != change.after) change.after = other->before;
    return change.before == change.after;
  });
}

Result<AgentChanges> join_steps(const workspace::Site& site, const std::vector<workspace::InventoryChanges>& steps,
                                const workspace::Tree& before, const workspace::Tree& now, const Scope& scope) {
  std::map<std::string, Patch> by_path;
  AgentChanges joined;
  for (const auto& step : steps) {
    for (const auto& change : step.patch) by_path[change.path].push_back(change);
    joined.attributes.insert(step.attributes.begin(), step.attributes.end());
    for (const auto& [path, change] : step.permissions)
      joined.permissions.emplace(path, change).first->second.after = change.after;
  }
  std::erase_if(joined.permissions, [](const auto& each) { return each.second.before == each.second.after; });
  for (const auto& [path, changes] : by_path) {
    const bool is_ignored = !before.find(path) && !now.find(path);
    TRY(workspace::copy_blobs(site, changes, is_ignored ? workspace::backup_store(site.state) : site.objects));
    const Patch parts = TRY(join_changes(site, changes, is_ignored, scope));
    if (parts[0].before != parts[0].after) (is_ignored ? joined.ignored : joined.patch).push_back(parts[0]);
    joined.overtaken.resize(std::max(joined.overtaken.size(), parts.size() - 1));
    for (std::size_t at = 1; at < parts.size(); ++at) joined.overtaken[at - 1].push_back(parts[at]);
    const auto noted = joined.attributes.find(path);
    // Build output must get its old time back, and source a new one, or the next build would skip it.
    if (is_ignored || noted == joined.attributes.end()) continue;
    noted->second.modified_ns = 0;
    if (keeps_permissions(site.repository.root / path, noted->second)) joined.attributes.erase(noted);
  }
  return joined;
}

Result<Patch> patch_of_version_1(const workspace::Site& site, const std::vector<Json>& lines,
                                 const workspace::Tree& now) {
  std::set<Path> named;
  std::map<double, double> starts;
  std::vector<std::pair<double, double>> commands;  // those that are known to have ended
  for (const auto& line : lines) {
    for (const auto& path : strings_at(line, "paths")) named.insert(site.repository.prefix + path);
    const double number = number_at(line, "command");
    if (line.contains("from")) starts[number] = number_at(line, "from");
    if (line.contains("until") && !line.contains("from"))
      commands.emplace_back(starts[number], number_at(line, "until"));
  }
  Patch patch = workspace::difference_between(
      TRY(workspace::Tree::load(site.objects, object_id_from_hex(text_at(lines[0], "tree")))), now);
  std::erase_if(patch, [&](const Change& change) {
    const auto written = static_cast<double>(stamp_of(site.repository.root / change.path).value_or(Stamp()).changed_ns);
    const auto ran_then = [&](const auto& times) { return times.first <= written && written <= times.second; };
    return !named.contains(change.path) && (change.after ? std::ranges::none_of(commands, ran_then) : starts.empty());
  });
  return patch;
}

}  // namespace korun::land
