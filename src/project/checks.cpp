#include "project/checks.hpp"

#include "config/topology.hpp"

namespace korun::project {

void set_variable(Environment& environment, const std::string& name, const std::string& value) {
  const std::string earlier = environment.contains(name) ? environment[name] : variable(name);
  environment[name] = name.ends_with("PATH") && !earlier.empty() ? value + ":" + earlier : value;
}

lang::Gate own_gate(const std::string& name, const std::string& script) {
  // Which tools it runs is unknown, so the marks that silence any of them count.
  static const auto any_suppression = [] {
    std::vector all = {Pattern(R"(#\s*(type: *ignore|pylint: *disable|pyright: *ignore|nosec)|//\s*nolint|NOLINT|)"
                               R"(biome-ignore|oxlint-disable|jshint\s+(ignore|-W)|//lint:(file-)?ignore)")};
    for (const auto& toolchain : lang::all_toolchains()) {
      for (const auto& row : toolchain.gates) append(all, row.gate.suppressions);
    }
    return all;
  }();
  static const Pattern preamble(R"((?m)^\s*(#.*|(set|echo)\s[^;&|\n]*)$)");
  const std::string work = preamble.replace_all(script, "");
  return {.name = name,
          .kind = name.substr(0, name.find('-')),
          .tool = shorten(first_line(trim(work).empty() ? script : work), 30),
          .run = script,
          .suppressions = any_suppression};
}

const lang::Gate* Checks::find(std::string_view name) const {
  const auto found = std::ranges::find(gates, name, &lang::Gate::name);
  return found == gates.end() ? nullptr : &*found;
}

bool Checks::is_source(std::string_view path) const {
  return std::ranges::any_of(toolchains, [&](const lang::Toolchain* each) { return each->sources.match(path); });
}

bool Checks::matches(Globs lang::Toolchain::* globs, std::string_view path) const {
  const auto match_from = [&](const std::string& folder) {
    return path.starts_with(folder) && std::ranges::any_of(toolchains, [&](const lang::Toolchain* each) {
             return (each->*globs).match(path.substr(folder.size()));
           });
  };
  return match_from("") || std::ranges::any_of(projects, [&](const Subproject& each) {
           return !each.folder.empty() && match_from(each.folder);
         });
}

const std::vector<const lang::Toolchain*>& Checks::top_toolchains() const {
  return projects.empty() ? toolchains : projects.front().toolchains;
}

Strings Checks::hidden() const {
  Strings all;
  for (const auto& gate : gates) append(all, gate.hidden);
  return all;
}

Result<> obey_topology(const Path& project, Checks& checks) {
  if (checks.gates.empty()) return {};
  const config::Topology topology = TRY(config::load_topology(project));
  std::erase_if(checks.gates, [&](const lang::Gate& gate) {
    if (topology.allows_gate(gate.name)) return false;
    checks.has_tests_off = checks.has_tests_off || gate.kind == "test";
    checks.notices.push_back(fmt::format("the {0} gate does not run, as `korun topology` has gate:{0} off", gate.name));
    return true;
  });
  return {};
}

}  // namespace korun::project
