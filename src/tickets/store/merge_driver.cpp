#include "tickets/store/merge_driver.hpp"

#include "tickets/store/folder.hpp"
#include "tickets/store/sprint_merge.hpp"
#include "tickets/store/value_merge.hpp"
#include "util/formats/yaml.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::tickets {
namespace {

// Empty if they clash. `published` is the side whose ids stay.
Result<std::optional<std::string>> merge_store_file(const Path& path, Sprint base, Sprint own, Sprint published) {
  std::array<Json, 3> roots;
  for (std::size_t at = 0; const Sprint* side : {&base, &own, &published})
    roots.at(at++) = TRY(parse_yaml(side->text, path.native()));
  bool clashes = false;
  const bool is_sprint = path.parent_path().filename() == "sprints";
  if (is_sprint) {
    for (Sprint* side : {&base, &own, &published}) TRY(parse_sprint(*side));
    const Json config =
        parse_yaml(read_file(path.parent_path().parent_path() / "config.yaml").value_or(""), "").value_or(Json());
    clashes = !TRY(merge_sprint(TRY(SprintRecords::of(base)), TRY(SprintRecords::of(own)), published,
                                to_count(number_at(config, "next_id"))));
    roots[2] = TRY(parse_yaml(published.text, path.native()));
    // Only the sprint's own keys are left to merge.
    for (Json* root : {roots.data(), &roots[1]}) {
      if (field(*root, "sprint").is_object()) (*root)["sprint"].erase("tickets");
      if (root->is_object()) root->erase("tickets");
    }
  }
  const Json merged = merge_values(roots[0], roots[1], roots[2], clashes);
  if (clashes) return std::nullopt;
  return TRY(patch_yaml(published.text, path.native(), merged));
}

// Only `git merge` names its heads in the environment. In a rebase or a stash, also one that the merge applies after
// it, "ours" is what the others have already.
Result<bool> is_from_merged_head(const Path& path, const std::string& theirs) {
  constexpr std::string_view mark = "GITHEAD_";
  for (const auto& [name, value] : own_environment()) {
    if (!name.starts_with(mark)) continue;
    const workspace::GitCall show{.arguments = {"cat-file", "blob", name.substr(mark.size()) + ':' + path.native()},
                                  .highest_good_code = 128};
    if (TRY(workspace::run_git(real_path("."), show, {})).out == theirs) return true;
  }
  return false;
}

}  // namespace

Result<> install_merge_driver(const workspace::Repository& repository, const Scope& scope) {
  const std::string command =
      fmt::format("{} {} %O %A %B %P || git merge-file -L ours -L base -L theirs %A %O %B",
                  replace_all(shell_quote(real_path("/proc/self/exe").native()), "%", "%%"), merge_driver_flag);
  TRY(workspace::run_git(repository.root, {{"config", "--local", "merge.korun.driver", command}}, scope));
  const Path file = repository.common_git_folder / "info/attributes";
  std::string text = TRY(read_file_if_present(file)).value_or("");
  if (text.contains("merge=korun")) return {};
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text += "**/.planfile/sprints/*.yaml merge=korun\n";
  for (const auto* name : store_settings_files) text += fmt::format("**/.planfile/{} merge=korun\n", name);
  scope.announce({Effect::Kind::file, "write", {{"paths", {file}}}});
  return write_file(file, text);
}

Result<> run_merge_driver(const Strings& arguments) {
  if (arguments.size() != 4) return fail(Fault::bad_input, "this flag is for git's use");
  const Path path = arguments[3];
  std::array<Sprint, 3> sides;
  for (std::size_t at = 0; at < sides.size(); ++at) {
    sides.at(at) = {.name = path.stem(), .path = path};
    sides.at(at).text = TRY(read_file(arguments[at], max_yaml_bytes));
  }
  const bool is_merge = TRY(is_from_merged_head(path, sides[2].text));
  const auto merged = TRY(merge_store_file(path, sides[0], sides.at(is_merge ? 1 : 2), sides.at(is_merge ? 2 : 1)));
  if (!merged) return fail(Fault::conflict, "both sides changed the same value in {}", path.string());
  return write_file(arguments[1], *merged, Durability::cached);
}

}  // namespace korun::tickets
