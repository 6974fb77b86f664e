#include "workspace/merge.hpp"

#include "util/core/pattern.hpp"

namespace korun::workspace {
namespace {

// None of the user's settings may change what git says of korun's own store.
GitCall private_call(const ObjectStore& objects, Strings arguments) {
  return {.arguments = std::move(arguments),
          .environment = {
              {"GIT_DIR", objects.git_folder()}, {"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}}};
}

// Empty if they clash, or are not text.
Result<std::optional<ObjectId>> merge_text(const ObjectStore& objects, const ObjectId& current, const ObjectId& base,
                                           const ObjectId& other, const Scope& scope) {
  const Path folder = objects.git_folder() / "merging" / random_hex(8);
  GitCall call = private_call(objects, {"merge-file", "--stdout", "current", "base", "other"});
  call.highest_good_code = 255;
  const auto exit = [&]() -> Result<Exit> {
    for (const auto& [name, id] : {std::pair{"current", current}, std::pair{"base", base}, std::pair{"other", other}}) {
      TRY(write_file(folder / name, TRY(objects.get(id)), Durability::cached));
    }
    return run_git(folder, call, scope);
  }();
  TRY(remove_tree(folder));
  if (!exit) return std::unexpected(exit.error());
  if (!exit->succeeded()) return std::nullopt;
  return TRY(objects.put("blob", exit->out));
}

Result<std::string> diff_trees(const ObjectStore& objects, const Patch& patch, const Strings& flags,
                               const Scope& scope) {
  if (patch.empty()) return "";
  Strings arguments = {"-c", "core.quotePath=false", "diff-tree", "-r", "-M"};
  append(arguments, flags);
  for (const auto& side : {reversed(patch), patch}) arguments.push_back(hex_of(TRY(Tree().with(objects, side)).id()));
  return TRY(run_git(objects.git_folder(), private_call(objects, arguments), scope)).out;
}

}  // namespace

Result<std::optional<Blob>> merge_change(const ObjectStore& objects, const Change& change,
                                         const std::optional<Blob>& current, const Scope& scope) {
  if (current == change.before || current == change.after) return change.after;
  const auto is_file = [](const std::optional<Blob>& blob) { return blob && blob->mode != FileMode::link; };
  if (is_file(current) && is_file(change.before) && is_file(change.after)) {
    Blob merged = *current;
    if (change.after->mode != change.before->mode) merged.mode = change.after->mode;
    if (change.after->id == change.before->id) return merged;
    const auto id = current->id == change.before->id
                        ? change.after->id
                        : TRY(merge_text(objects, current->id, change.before->id, change.after->id, scope));
    if (id) return Blob{merged.mode, *id};
  }
  return fail(Fault::conflict, "{} has been changed in the same place since", change.path);
}

Result<Patch> merge_patch(const ObjectStore& objects, const Patch& patch, const Tree& current, const Scope& scope) {
  Patch merged;
  for (const auto& change : patch) {
    const auto before = current.find(change.path);
    const auto after = TRY(merge_change(objects, change, before, scope));
    if (before != after) merged.push_back({change.path, before, after});
  }
  return merged;
}

Result<std::string> patch_text(const ObjectStore& objects, const Patch& patch, const Scope& scope) {
  return diff_trees(objects, patch, {"--patch"}, scope);
}

Result<std::size_t> changed_lines(const ObjectStore& objects, const Patch& patch, const Scope& scope) {
  const std::string listed = TRY(diff_trees(objects, patch, {"--numstat"}, scope));
  std::size_t lines = 0;
  for (const auto line : split(listed, '\n')) {
    const auto counts = split(line, '\t');
    lines += parse_integer(counts.at(0)).value_or(1) + parse_integer(counts.at(1)).value_or(1);
  }
  return lines;
}

Result<std::vector<LineChanges>> line_changes(const ObjectStore& objects, const Patch& patch, const Scope& scope) {
  static const Pattern hunk(R"(^@@ -(\d+)\S* \+(\d+))");
  // Numbers for names spare the reading of quoted ones.
  Patch numbered = patch;
  for (std::size_t at = 0; at < patch.size(); ++at) {
    numbered[at].path = fmt::format("{:09}", at);
    for (auto* blob : {&numbered[at].before, &numbered[at].after}) {
      if (*blob) (*blob)->mode = FileMode::plain;
    }
  }
  const Strings flags = {"--patch", "--unified=0", "--text", "--no-renames", "--ignore-space-at-eol", "--patience"};
  const std::string diff = TRY(diff_trees(objects, numbered, flags, scope));
  std::vector<LineChanges> all(patch.size());
  std::size_t file = 0;
  std::optional<std::pair<std::size_t, std::size_t>> next;  // line numbers, once the file's header is over
  for (const auto line : split(diff, '\n')) {
    if (line.starts_with("diff --git a/")) {
      file = static_cast<std::size_t>(parse_integer(line.substr(13, 9)).value_or(0));
      next.reset();
    } else if (const auto found = hunk.find(line)) {
      next.emplace(parse_integer((*found)[1]).value_or(0), parse_integer((*found)[2]).value_or(0));
    } else if (next && line.starts_with('-')) {
      all.at(file).removed[next->first++] = line.substr(1);
    } else if (next && line.starts_with('+')) {
      all.at(file).added[next->second++] = line.substr(1);
    }
  }
  return all;
}

Result<std::map<std::string, std::string>> find_renames(const ObjectStore& objects, const Patch& patch,
                                                        const Scope& scope) {
  std::map<std::string, std::string> renames;
  const bool adds = std::ranges::any_of(patch, [](const auto& change) { return !change.before; });
  const bool removes = std::ranges::any_of(patch, [](const auto& change) { return !change.after; });
  if (!adds || !removes) return renames;
  const std::string listed = TRY(diff_trees(objects, patch, {"-z", "--name-status", "--diff-filter=R"}, scope));
  const auto words = split(listed, '\0');
  for (std::size_t at = 0; at + 2 < words.size(); at += 3) renames.emplace(words[at + 1], words[at + 2]);
  return renames;
}

}  // namespace korun::workspace
