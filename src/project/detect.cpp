#include <ranges>

#include "project/ci_checks.hpp"
#include "project/project_gates.hpp"

namespace korun::project {
namespace {

using GatesByFolder = std::map<std::string, ProjectGates>;

// Lanes get the programs of every project, those of the top one first.
Environment shared_environment(const GatesByFolder& found) {
  Environment environment = found.at("").environment;
  Strings folders;
  for (const auto& [folder, each] : found) add_missing(folders, each.program_folders);
  environment.erase("PATH");
  if (!folders.empty()) set_variable(environment, "PATH", join(folders, ":"));
  return environment;
}

// Such as a `make test` at the top that only goes through the projects. It tells no test from another, so one old
// failure would hide all that follow.
void drop_repeated_tests(const workspace::ProjectFiles& files, Checks& checks) {
  if (checks.projects.size() == 1) return;
  const auto top =
      std::ranges::find_if(checks.gates, [](const lang::Gate& gate) { return gate.name == "test" && !gate.sources; });
  if (top == checks.gates.end()) return;
  const auto is_tested = [&](const std::string& path) {
    return !checks.is_source(path) || std::ranges::any_of(checks.gates, [&](const lang::Gate& gate) {
      return gate.lists_tests() && gate.covers(path);
    });
  };
  const bool has_other_sources = !files.matching(lang::all_toolchains().front().other_sources, 1).empty();
  if (has_other_sources || !std::ranges::all_of(files.matching("*"), is_tested)) return;
  checks.notices.push_back(fmt::format("`{}` is not run, as each project's own tests are", top->tool));
  checks.gates.erase(top);
}

bool is_a_gate(const CiCheck& check, const Checks& checks) {
  return std::ranges::any_of(checks.gates, [&](const lang::Gate& gate) {
    return check.kind == CiCheck::Kind::tests ? gate.kind == "test"
                                              : gate.tool == check.tool || gate.run == check.command;
  });
}

// Gives those that no gate runs.
std::vector<CiCheck> add_ci_gates(const std::vector<CiCheck>& all, const GatesByFolder& found, Checks& checks) {
  std::vector<CiCheck> not_run;
  for (const auto& check : all) {
    if (is_a_gate(check, checks)) continue;
    const ProjectGates& near = std::ranges::find_if(found | std::views::reverse, [&](const auto& each) {
                                 return check.folder.starts_with(each.first);
                               })->second;
    const std::string program = check.command.substr(0, check.command.find(' '));
    const bool is_installed = program.contains('/') || find_program(program, near.search_path);
    const std::string name = check.folder + "ci-" + replace_all(Path(check.tool).filename().native(), " ", "-");
    if (check.kind != CiCheck::Kind::check || !is_installed || checks.find(name) != nullptr) {
      not_run.push_back(check);
      continue;
    }
    lang::Gate gate = own_gate(name, check.command);
    gate.kind = "lint";
    gate.folder = check.folder;
    gate.environment = near.environment;
    // Nothing says which files it reads.
    gate.sources = Globs();
    gate.only_new = true;
    checks.gates.push_back(std::move(gate));
  }
  return not_run;
}

// A step of many commands goes by its name.
Strings names_of(const std::vector<CiCheck>& checks) {
  Strings names;
  for (const auto& check : checks) {
    const bool is_script = !check.step.empty() && std::ranges::count(checks, check.step, &CiCheck::step) > 2;
    add_missing(names, {printable(is_script ? fmt::format("the step \"{}\"", shorten(check.step, 50))
                                            : shorten(check.command, 60))});
  }
  return names;
}

GatesByFolder add_project_gates(const workspace::ProjectFiles& files, const std::vector<CiCheck>& ci,
                                std::string_view asked, Checks& checks) {
  GatesByFolder found;
  const NpmWorkspace packages(files, checks.projects);
  DetectionInputs inputs{files, packages, ci, {}, asked};
  for (const auto& check : ci) add_missing(inputs.ci_tools, {check.tool});
  for (auto& project : checks.projects) {
    append(checks.toolchains, project.toolchains);
    // Its linters would find nothing but the missing packages.
    if (const std::string missing = packages.missing_package(project.folder);
        !project.folder.empty() && !missing.empty()) {
      project.obstacle = fmt::format("{} is not installed", printable(missing));
      checks.notices.push_back(
          fmt::format("{} has no gates, as {}. Changes to it wait in review until you install its packages",
                      printable(project.folder), project.obstacle));
      continue;
    }
    append(checks.gates, (found[project.folder] = detect_project_gates(inputs, project, checks)).gates);
  }
  std::ranges::sort(checks.toolchains);
  checks.toolchains.erase(std::ranges::unique(checks.toolchains).begin(), checks.toolchains.end());
  checks.environment = shared_environment(found);
  return found;
}

// A name with no folder stands for the gate of that name in every project.
Result<> apply_gate_settings(const config::GateSettings& settings, Checks& checks) {
  const auto is_named = [&](const lang::Gate& gate) {
    return gate.name == settings.name || gate.name == gate.folder + settings.name;
  };
  const auto first = std::ranges::find_if(checks.gates, is_named);
  if (!settings.off && settings.run.empty() && (first == checks.gates.end() || !settings.report.empty())) {
    return fail(Fault::bad_input,
                "gates.{} needs `run`: without it, only a detected gate can be adjusted, and not its report",
                settings.name);
  }
  const auto place = first - checks.gates.begin();
  if (!settings.off && !settings.run.empty()) {
    lang::Gate gate = own_gate(settings.name, settings.run);
    gate.report = enum_named<lang::ReportFormat>(settings.report).value_or(lang::ReportFormat::exit);
    // The gate of one project stays that project's.
    if (first != checks.gates.end() && first->name == settings.name && !first->folder.empty())
      std::tie(gate.kind, gate.folder, gate.environment) = std::tie(first->kind, first->folder, first->environment);
    std::erase_if(checks.gates, is_named);
    checks.gates.insert(checks.gates.begin() + place, std::move(gate));
  }
  if (settings.off && Path(settings.name).filename() == "test") checks.has_tests_off = true;
  if (settings.off) std::erase_if(checks.gates, is_named);
  for (auto& gate : checks.gates | std::views::filter(is_named)) {
    gate.timeout = settings.timeout.value_or(gate.timeout);
    append(gate.hidden, settings.hidden);
    gate.access.add(settings.access);
  }
  return {};
}

}  // namespace

Result<Checks> detect_checks(const workspace::ProjectFiles& files, const config::Settings& settings,
                             const config::Policy& policy, std::string_view asked) {
  Checks checks;
  checks.projects = find_subprojects(files, checks.notices);
  const std::vector<CiCheck> ci = read_ci_checks(files, checks.notices);
  const GatesByFolder found = add_project_gates(files, ci, asked, checks);
  drop_repeated_tests(files, checks);
  if (!policy.ci_command.empty()) {
    checks.gates.push_back(own_gate("ci", policy.ci_command));
    checks.gates.back().timeout = policy.ci_timeout;
  }
  std::vector<CiCheck> not_run = add_ci_gates(ci, found, checks);
  // The settings for all projects come first, so that those for one can override them.
  auto gate_settings = settings.gates;
  std::ranges::stable_partition(gate_settings, [](const auto& each) { return !each.name.contains('/'); });
  for (const auto& each : gate_settings) TRY(apply_gate_settings(each, checks));
  std::erase_if(not_run, [&](const CiCheck& check) {
    return std::ranges::any_of(gate_settings, [&](const auto& each) { return each.run.contains(check.command); });
  });
  checks.not_run = names_of(not_run);
  if (!checks.not_run.empty()) {
    checks.notices.push_back(
        fmt::format("CI also runs these, and korun does not: {}. To add one, give its command as "
                    "gates.NAME.run in koru.yaml",
                    join(checks.not_run, "; ")));
  }
  std::ranges::stable_partition(checks.gates, &lang::Gate::lists_findings);
  return checks;
}

}  // namespace korun::project
