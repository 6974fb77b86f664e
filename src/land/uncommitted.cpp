#include "land/uncommitted.hpp"

#include "util/os/record.hpp"
#include "verify/judge_files.hpp"
#include "workspace/merge.hpp"

namespace korun::land {
namespace {

constexpr int landed_lines_version = 1;

using LineSet = std::multiset<std::string>;

// False if it was not there.
bool take_line(LineSet& lines, const std::string& line) {
  const auto found = lines.find(line);
  return found != lines.end() && (lines.erase(found), true);
}

// As git would check it out. Empty if the last commit has no such file.
Result<std::optional<Blob>> committed_blob(const workspace::Site& site, const std::string& path, const Scope& scope) {
  // From its own folder, as it may lie in a submodule.
  Path folder = (site.repository.root / path).parent_path();
  while (!is_folder(folder)) folder = folder.parent_path();
  const std::string name = "HEAD:./" + (site.repository.root / path).lexically_relative(folder).native();
  const Exit shown =
      TRY(workspace::run_git(folder, {.arguments = {"cat-file", "--filters", name}, .highest_good_code = 128}, scope));
  if (!shown.succeeded()) return std::nullopt;
  const ObjectId id = TRY(site.objects.put("blob", shown.out));
  return Blob{.id = id};
}

// The name in the last commit of each file that was moved with `git mv`, by its new one.
Result<std::map<std::string, std::string>> staged_renames(const workspace::Site& site, const Scope& scope) {
  const workspace::GitCall diff{
      .arguments = {"diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", "HEAD", "--"},
      .highest_good_code = 128};
  const std::string listed = TRY(workspace::run_git(site.repository.root, diff, scope)).out;
  const auto parts = split(listed, '\0');
  std::map<std::string, std::string> names;
  for (std::size_t at = 0; at + 2 < parts.size(); at += 3) names.emplace(parts[at + 2], parts[at + 1]);
  return names;
}

// For each of the patch's files. One look at the commit settles most of them.
Result<std::vector<std::optional<Blob>>> committed_blobs(const workspace::Site& site, const Patch& patch,
                                                         const Scope& scope) {
  constexpr std::size_t most_named = 100;
  workspace::GitCall list{.arguments = {"--literal-pathspecs", "ls-tree", "-r", "-z", "HEAD", "--"},
                          .highest_good_code = 128};
  if (patch.size() <= most_named) append(list.arguments, paths_of(patch));
  const std::string listed = TRY(workspace::run_git(site.repository.root, list, scope)).out;
  std::map<std::string_view, std::string_view> entries;
  for (const auto entry : split(listed, '\0'))
    entries[entry.substr(entry.find('\t') + 1)] = entry.substr(0, entry.find('\t'));
  const auto is_new = [&](const Change& change) { return change.before && !entries.contains(change.path); };
  auto renames =
      std::ranges::any_of(patch, is_new) ? TRY(staged_renames(site, scope)) : std::map<std::string, std::string>();
  std::vector<std::optional<Blob>> blobs;
  for (const auto& [path, before, after] : patch) {
    const auto entry = entries.find(path);
    const bool is_listed = entry != entries.end();
    const bool is_as_committed = before ? is_listed && entry->second.ends_with(hex_of(before->id)) : !is_listed;
    auto blob =
        is_as_committed ? before : TRY(committed_blob(site, renames.contains(path) ? renames[path] : path, scope));
    if (blob && before) blob->mode = before->mode;
    if (blob && is_listed && blob->mode != FileMode::link)
      blob->mode = entry->second.starts_with("100755") ? FileMode::executable : FileMode::plain;
    blobs.push_back(blob);
  }
  return blobs;
}

// What korun has landed in a file since it was last committed. Lines are kept as their hashes.
struct LandedLines {
  Path file;
  std::string committed;
  LineSet added;
  LineSet removed;
  bool is_noted = false;  // korun has landed something in it

  static Result<LandedLines> load(const workspace::Site& site, const std::string& path,
                                  const std::optional<Blob>& committed) {
    LandedLines landed{site.state / "landed" / (sha256_hex(path).substr(0, 32) + ".json"),
                       committed ? hex_of(committed->id) : ""};
    const Json record = read_record(landed.file, landed_lines_version).value_or(Json());
    if (record.is_null() || text_at(record, "committed") != landed.committed) return landed;
    landed.is_noted = true;
    for (auto& line : strings_at(record, "added")) landed.added.insert(std::move(line));
    for (auto& line : strings_at(record, "removed")) landed.removed.insert(std::move(line));
    return landed;
  }
};

std::string line_key(std::string_view line) { return to_hex({sha1({line}).data(), 8}); }

std::size_t count_moved(const workspace::LineChanges& changes) {
  LineSet removed;
  for (const auto& [number, line] : changes.removed) removed.insert(line);
  return static_cast<std::size_t>(std::ranges::count_if(
      changes.added, [&](const auto& each) { return !trim(each.second).empty() && take_line(removed, each.second); }));
}

// `elsewhere` holds the lines that the patch adds to other files, as text that only moves there is not lost.
Result<std::string> loss_in_file(const workspace::Site& site, const Change& change,
                                 const std::optional<Blob>& committed, const workspace::LineChanges& made,
                                 LineSet elsewhere, std::size_t tolerated, const Scope& scope) {
  const std::string path = printable(workspace::in_project(site.repository, change.path));
  const Patch since_commit = {{change.path, committed, change.before}, {change.path, committed, change.after}};
  const auto versions = TRY(workspace::line_changes(site.objects, since_commit, scope));
  const workspace::LineChanges& edited = versions[0];
  LandedLines landed = TRY(LandedLines::load(site, change.path, committed));
  if (committed && change.before && change.after && !landed.is_noted && change.before->mode != committed->mode &&
      change.after->mode == committed->mode)
    return fmt::format("it takes back your change to the mode of {}", path);
  // Its lines may all have moved elsewhere, but a file with none says something by being there.
  std::size_t lost = !committed && !change.after && edited.added.empty() && !landed.is_noted ? 1 : 0;
  for (const auto& [number, line] : edited.added) {
    const bool is_users = !trim(line).empty() && !take_line(landed.added, line_key(line));
    if (is_users && made.removed.contains(number) && !take_line(elsewhere, std::string(trim(line)))) ++lost;
  }
  if (lost > 0 && !change.after) return fmt::format("it deletes {}, which holds uncommitted work", path);
  if (lost > 0 && TRY(verify::text_of_blob(site, change.before)).contains('\0'))
    return fmt::format("it overwrites {}, which holds uncommitted work", path);
  if (lost > tolerated) return fmt::format("it removes {} of uncommitted work from {}", count_of(lost, "line"), path);
  // Of two lines that have changed places, a diff may take either for the one that moved.
  if (change.after && count_moved(versions[1]) + tolerated < count_moved(edited))
    return fmt::format("it puts back lines that you moved in {}", path);
  LineSet gone;
  for (const auto& [number, line] : edited.removed) {
    if (!trim(line).empty() && !take_line(landed.removed, line_key(line))) gone.emplace(trim(line));
  }
  for (const auto& [number, line] : made.removed) take_line(gone, std::string(trim(line)));
  // A line of brackets alone is part of any new code.
  const auto returns = [&](const auto& each) {
    const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter > 127; };
    return gone.contains(std::string(trim(each.second))) && std::ranges::any_of(each.second, is_in_word);
  };
  const auto back = static_cast<std::size_t>(std::ranges::count_if(made.added, returns));
  return back <= tolerated ? "" : fmt::format("it puts back {} that you removed from {}", count_of(back, "line"), path);
}

}  // namespace

Result<std::string> discarded_work(const verify::ProjectEnv& env, const Patch& patch, const Scope& scope,
                                   std::size_t tolerated) {
  const workspace::Site& site = env.site;
  const auto committed = TRY(committed_blobs(site, patch, scope));
  std::vector<workspace::LineChanges> made;
  for (std::size_t at = 0; at < patch.size(); ++at) {
    if (committed[at] == patch[at].before) continue;
    if (made.empty()) made = TRY(workspace::line_changes(site.objects, patch, scope));
    LineSet elsewhere;
    for (std::size_t other = 0; other < patch.size() && !made[at].removed.empty(); ++other) {
      if (other == at) continue;
      for (const auto& [number, line] : made[other].added) elsewhere.emplace(trim(line));
    }
    std::string loss =
        TRY(loss_in_file(site, patch[at], committed[at], made[at], std::move(elsewhere), tolerated, scope));
    if (!loss.empty()) return loss;
  }
  return "";
}

Result<> note_landed_lines(const workspace::Site& site, const Patch& patch, const Scope& scope) {
  const auto made = TRY(workspace::line_changes(site.objects, patch, scope));
  const auto committed = TRY(committed_blobs(site, patch, scope));
  for (std::size_t at = 0; at < patch.size(); ++at) {
    LandedLines landed = TRY(LandedLines::load(site, patch[at].path, committed[at]));
    for (const auto& [number, line] : made[at].removed) {
      if (!take_line(landed.added, line_key(line))) landed.removed.insert(line_key(line));
    }
    for (const auto& [number, line] : made[at].added) {
      if (!take_line(landed.removed, line_key(line))) landed.added.insert(line_key(line));
    }
    TRY(write_record(landed.file, landed_lines_version,
                     {{"committed", landed.committed}, {"added", landed.added}, {"removed", landed.removed}},
                     Durability::cached));
  }
  return {};
}

}  // namespace korun::land
