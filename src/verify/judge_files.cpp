#include "verify/judge_files.hpp"

#include "project/executed.hpp"

namespace korun::verify {
namespace {

// Globs of the plug-ins, set-up files and further settings that the settings name.
Strings loaded_by_settings(const std::vector<const lang::Toolchain*>& toolchains,
                           const workspace::ProjectFiles& snapshot, const std::string& folder) {
  static const Pattern name(R"((?:<rootDir>/|\./)?(\.?\w[\w./-]*))");
  Strings globs;
  for (const lang::Toolchain* toolchain : toolchains) {
    if (!toolchain->loads) continue;
    // In package.json, "require" is also a key of the package's exports.
    const Json package = parse_json(snapshot.read("package.json"), "").value_or(Json());
    std::string text =
        dump_json({field(package, "jest"), field(package, "mocha"), field(field(package, "scripts"), "test")}, 1);
    for (const Globs* loaders : {&toolchain->settings, &toolchain->fixtures}) {
      for (const auto& path : snapshot.matching(*loaders, 200)) text += snapshot.read(path);
    }
    text += snapshot.read("pyproject.toml");
    for (const auto& list : toolchain->loads->find_all(text)) {
      for (const auto& found : name.find_all(list[1])) {
        append(globs, {fmt::format("/{}{}", folder, found[1]), fmt::format("/{}{}.*", folder, found[1]),
                       fmt::format("**/{}.py", replace_all(found[1], ".", "/"))});
      }
    }
  }
  return globs;
}

}  // namespace

JudgeFiles::JudgeFiles(const project::Checks& checks, const workspace::ProjectFiles& snapshot, const Reports& baseline,
                       const Strings& meant_to_change)
    : checks_(checks), hidden_(checks.hidden()) {
  static const Pattern calls_npm(R"(\b(npm|yarn|pnpm)\b)");
  for (const auto& path : meant_to_change) meant_to_change_.push_back(Path(path).lexically_normal());
  Strings scripts;
  for (const auto& gate : checks.gates) {
    append(scripts, project::executed_files(snapshot.below(gate.folder), gate.run));
    runs_npm_ = runs_npm_ || calls_npm.found_in(gate.run);
  }
  append(scripts, loaded_by_settings(checks.top_toolchains(), snapshot, ""));
  for (const auto& each : checks.projects) {
    if (!each.folder.empty())
      append(scripts, loaded_by_settings(each.toolchains, snapshot.below(each.folder), Globs::literal(each.folder)));
  }
  scripts_ = Globs(scripts);
  for (const auto& report : baseline) {
    for (const auto& item : report.items) {
      if (item.kind != Item::Kind::test) continue;
      if (!item.file.empty()) with_tests_.insert(item.file);
      if (item.file.empty()) unplaced_tests_.insert(std::string_view(item.name).substr(item.name.rfind(':') + 1));
    }
  }
  for (const auto& path : with_tests_) {
    if (role_of(path) != Role::code) continue;
    const std::string text = snapshot.read(path);
    const auto has_regions = [&](const lang::RegionRule* rule) { return !rule->regions_in(path, text).empty(); };
    if (std::ranges::none_of(region_rules(path), has_regions)) only_tests_.insert(path);
  }
}

JudgeFiles::Role JudgeFiles::role_of(std::string_view path) const {
  const auto in_any = [&](Globs lang::Toolchain::* globs) { return checks_.matches(globs, path); };
  if (in_any(&lang::Toolchain::settings)) return Role::settings;
  if (in_any(&lang::Toolchain::fixtures)) return Role::fixtures;
  if (scripts_.match(path) && !with_tests_.contains(path) && !has(meant_to_change_, path)) return Role::settings;
  if (in_any(&lang::Toolchain::tests) || only_tests_.contains(path) || hidden_.match(path)) return Role::tests;
  return in_any(&lang::Toolchain::filters) ? Role::filter : Role::code;
}

bool JudgeFiles::is_data(std::string_view path) const {
  return !with_tests_.contains(path) && checks_.matches(&lang::Toolchain::data, path);
}

std::vector<const lang::RegionRule*> JudgeFiles::region_rules(std::string_view path) const {
  // A gate that goes through npm may reach any script.
  static const lang::RegionRule npm_scripts{
      .files = Globs({"package.json"}), .finds = lang::RegionRule::Finds::keys, .pattern = Pattern("^scripts$")};
  std::vector<const lang::RegionRule*> rules;
  for (const lang::Toolchain* toolchain : checks_.toolchains) {
    for (const auto& rule : toolchain->regions) {
      const bool judges = rule.holds != lang::RegionRule::Holds::examples || with_tests_.contains(path);
      if (judges && rule.files.match(path)) rules.push_back(&rule);
    }
  }
  if (runs_npm_ && npm_scripts.files.match(path)) rules.push_back(&npm_scripts);
  return rules;
}

Result<std::string> text_of_blob(const workspace::Site& site, const std::optional<Blob>& blob) {
  return blob ? site.objects.get(blob->id) : "";
}

Result<SplitPatch> split_patch(const workspace::Site& site, const JudgeFiles& judge_files, const Patch& patch) {
  SplitPatch halves;
  for (const auto& change : patch) {
    const auto path = workspace::in_project(site.repository, change.path);
    const auto role = judge_files.role_of(path);
    if (role == JudgeFiles::Role::tests || role == JudgeFiles::Role::fixtures) halves.tests.push_back(change);
    if (role != JudgeFiles::Role::code) continue;
    const auto rules = judge_files.region_rules(path);
    const std::string before = TRY(text_of_blob(site, rules.empty() ? std::nullopt : change.before));
    const std::string after = TRY(text_of_blob(site, rules.empty() ? std::nullopt : change.after));
    std::string code = after;
    std::string tests = before;
    for (const lang::RegionRule* rule : rules) {
      if (rule->regions_in(path, before) == rule->regions_in(path, after)) continue;
      code = rule->transplant(path, before, code);
      if (rule->holds != lang::RegionRule::Holds::settings) tests = rule->transplant(path, after, tests);
    }
    Change to_code = change;
    if (code != after && change.after) to_code.after->id = TRY(site.objects.put("blob", code));
    if (code != after && !change.after) to_code.after = change.before;
    if (to_code.before != to_code.after) halves.code.push_back(to_code);
    if (tests == before || !change.before) continue;
    Change to_tests{change.path, change.before, change.before};
    to_tests.after->id = TRY(site.objects.put("blob", tests));
    halves.tests.push_back(to_tests);
  }
  return halves;
}

}  // namespace korun::verify
