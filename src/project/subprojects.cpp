#include "project/subprojects.hpp"

#include <ranges>
#include <set>

#include "project/conditions.hpp"

namespace korun::project {
namespace {

constexpr std::size_t most_subprojects = 500;

std::set<std::string> folders_with_markers(const workspace::ProjectFiles& files) {
  Strings globs;
  for (const auto& toolchain : lang::all_toolchains()) {
    for (const auto& marker : toolchain.markers) {
      if (toolchain.is_language) globs.push_back("/*/**" + marker.name);
    }
  }
  std::set<std::string> folders;
  for (const auto& path : files.matching(Globs(globs))) folders.insert(path.substr(0, path.rfind('/') + 1));
  return folders;
}

bool is_listed_in(std::string_view text, const Path& folder) {
  static const Pattern word(R"([^\s"'(),]+)");
  return std::ranges::any_of(word.find_all(text),
                             [&](const auto& found) { return (Path(found[0]) / "").lexically_normal() == folder; });
}

// False if a project above it runs its tests already.
bool stands_alone(const workspace::ProjectFiles& files, const std::string& folder, const lang::Toolchain& toolchain,
                  const std::vector<Subproject>& found) {
  const lang::NestingRow& nesting = toolchain.nesting;
  const ConditionTester own{files.below(folder)};
  if (!own.any_holds(nesting.markers.empty() ? toolchain.markers : nesting.markers)) return false;
  for (const auto& above : found | std::views::reverse) {
    if (!folder.starts_with(above.folder) || !has(above.toolchains, &toolchain)) continue;
    if (own.any_holds(nesting.always)) return true;
    const ConditionTester outer{files.below(above.folder)};
    if (!own.applies({nesting.when}) || outer.any_holds(nesting.unless_above)) return false;
    if (!nesting.members.empty() && is_listed_in(outer.files.read(nesting.members), folder.substr(above.folder.size())))
      return false;
  }
  return true;
}

// Stray scripts in another language's project do not make it a project of theirs.
void add_weakly_marked(const workspace::ProjectFiles& files, std::vector<Subproject>& all) {
  Subproject& top = all.front();
  if (std::ranges::any_of(top.toolchains, &lang::Toolchain::is_language)) return;
  ConditionTester tester{files};
  for (const auto& each : all | std::views::drop(1)) tester.nested.push_back(each.folder);
  for (const auto& toolchain : lang::all_toolchains()) {
    if (tester.any_holds(toolchain.weak_markers)) top.toolchains.push_back(&toolchain);
  }
  std::ranges::sort(top.toolchains);
}

}  // namespace

bool Subproject::has_source(std::string_view path) const {
  return path.starts_with(folder) &&
         std::ranges::any_of(toolchains, [&](const lang::Toolchain* each) { return each->sources.match(path); });
}

std::vector<Subproject> find_subprojects(const workspace::ProjectFiles& files, Strings& notices) {
  const lang::Toolchain& common = lang::all_toolchains().front();
  std::vector<Subproject> all(1);
  for (const auto& toolchain : lang::all_toolchains()) {
    if (toolchain.markers.empty() || ConditionTester{files}.any_holds(toolchain.markers))
      all.front().toolchains.push_back(&toolchain);
  }
  Strings left_out;
  for (const auto& folder : folders_with_markers(files)) {
    // A glob for a folder matches only what is in it.
    const std::string inside = folder + "manifest";
    if (common.foreign.match(inside) || common.data.match(inside)) continue;
    const ConditionTester tester{files.below(folder)};
    Subproject project{folder};
    bool has_tests = false;
    for (const auto& toolchain : lang::all_toolchains()) {
      if (!toolchain.is_language || !stands_alone(files, folder, toolchain, all)) continue;
      const bool is_aside = common.samples.match(inside) || (common.tests.match(inside) && !toolchain.nesting.in_tests);
      if (!is_aside && all.size() <= most_subprojects) {
        project.toolchains.push_back(&toolchain);
      } else if (tester.applies({toolchain.nesting.when})) {
        has_tests = has_tests || !tester.files.matching(toolchain.tests, 1).empty();
      }
    }
    if (has_tests) left_out.push_back(folder);
    if (project.toolchains.empty()) continue;
    for (const auto& toolchain : lang::all_toolchains()) {
      if (!toolchain.is_language && tester.any_holds(toolchain.markers)) project.toolchains.push_back(&toolchain);
    }
    all.push_back(std::move(project));
  }
  add_weakly_marked(files, all);
  if (!left_out.empty()) {
    notices.push_back(
        fmt::format("these have tests and a manifest, but no gates of their own: {}. To add one, give its "
                    "command as gates.NAME.run in koru.yaml",
                    shorten(printable(join(left_out, ", ")), 200)));
  }
  return all;
}

Strings nested_folders(const std::vector<Subproject>& all, const Subproject& project,
                       const lang::Toolchain& toolchain) {
  Strings folders;
  for (const auto& each : all) {
    if (&each != &project && each.folder.starts_with(project.folder) && has(each.toolchains, &toolchain))
      folders.push_back(each.folder.substr(project.folder.size()));
  }
  return folders;
}

}  // namespace korun::project
