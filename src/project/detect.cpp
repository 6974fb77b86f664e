#include "config/topology.hpp"
#include "lang/manifest.hpp"
#include "project/checks.hpp"
#include "project/npm_script.hpp"

namespace korun::project {
namespace {

class Detector {
 public:
  Detector(const workspace::ProjectFiles& files, std::string_view asked) : files_(files), asked_(asked) {}

  Checks detect() && {
    choose_toolchains();
    prepare_environment();
    for (const lang::Toolchain* toolchain : checks_.toolchains) {
      Strings names;
      for (const auto& row : toolchain->gates) {
        // Rows of one name are alternatives, and the first that applies is taken.
        if (!has(names, row.gate.name) && add_gate(*toolchain, row)) names.push_back(row.gate.name);
      }
    }
    return std::move(checks_);
  }

 private:
  bool has_key(const std::string& path, const std::string& dotted) const {
    const std::string text = files_.read(path);
    const auto keys = split(dotted, '.');
    const auto document = lang::parse_manifest(path, text);
    // The tool of a file that is broken is still a gate, and says what is wrong with it.
    if (!document) return text.contains(keys.back());
    const Json* value = &*document;
    for (const auto key : keys) value = &field(*value, key);
    return !value->is_null();
  }

  bool holds(const lang::Condition& condition) const {
    if (!condition.program.empty()) return find_program(condition.program, search_path_).has_value();
    if (!condition.text && condition.key.empty()) return !files_.matching(condition.glob, 1).empty();
    return std::ranges::any_of(files_.matching(condition.glob), [&](const auto& path) {
      return condition.text ? condition.text->found_in(files_.read(path)) : has_key(path, condition.key);
    });
  }

  bool any_holds(const std::vector<lang::Condition>& conditions) const {
    return std::ranges::any_of(conditions, [&](const auto& condition) { return holds(condition); });
  }

  bool applies(const lang::Conditions& conditions) const {
    return (conditions.when.empty() || any_holds(conditions.when)) && !any_holds(conditions.unless);
  }

  // Stray scripts in another language's project do not make it a project of theirs.
  void choose_toolchains() {
    bool has_language = false;
    for (const auto& toolchain : lang::all_toolchains()) {
      if (!toolchain.markers.empty() && !any_holds(toolchain.markers)) continue;
      checks_.toolchains.push_back(&toolchain);
      has_language = has_language || toolchain.is_language;
    }
    for (const auto& toolchain : lang::all_toolchains()) {
      if (!has_language && any_holds(toolchain.weak_markers)) checks_.toolchains.push_back(&toolchain);
    }
    std::ranges::sort(checks_.toolchains);
    const Strings inner =
        has_language ? Strings() : files_.matching(Globs({"/*/pyproject.toml", "/*/package.json", "/*/go.mod"}), 5);
    if (!inner.empty())
      checks_.notices.push_back("gates are detected in one folder; run korun beside each of " + join(inner, ", "));
  }

  void prepare_environment() {
    const workspace::Repository& repository = files_.site().repository;
    Strings on_machine;
    Strings in_slot;
    for (const lang::Toolchain* toolchain : checks_.toolchains) {
      for (const auto& name : toolchain->program_folders) {
        for (Path folder = repository.project; is_inside(folder, repository.root); folder = folder.parent_path()) {
          if (!is_folder(folder / name)) continue;
          on_machine.push_back(folder / name);
          in_slot.push_back("{root}/" + (folder / name).lexically_relative(repository.root).string());
        }
      }
      for (const auto& row : toolchain->environment) {
        if (!applies(row.applies)) continue;
        for (const auto& [name, value] : row.set) set_variable(checks_.environment, name, value);
      }
    }
    on_machine.push_back(variable("PATH"));
    search_path_ = join(on_machine, ":");
    if (!in_slot.empty()) set_variable(checks_.environment, "PATH", join(in_slot, ":"));
  }

  void add(const lang::Toolchain& toolchain, lang::Gate gate) {
    if (checks_.find(gate.name) != nullptr) gate.name += "-" + toolchain.name;
    checks_.gates.push_back(std::move(gate));
  }

  // The runner's step becomes the gate, after the steps that prepare for it. The rest become a gate of their own.
  bool rewrite_test_script(const lang::Toolchain& toolchain, const lang::GateRow& row, lang::Gate& gate) {
    const Strings steps = npm_steps(files_, "test");
    const Pattern& runner = *row.step;
    const Pattern& checking = toolchain.checking_step;
    const auto found = std::ranges::find_if(steps, [&](const auto& step) {
      return runner.found_in(step) && !checking.found_in(step) && step.find_first_of(";|") == std::string::npos;
    });
    if (found == steps.end()) return false;
    Strings preparing;
    Strings others;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      const bool has_own_gate = std::ranges::any_of(checks_.gates, [&](const lang::Gate& each) {
        return checking.found_in(*step) && has(split(*step, ' '), each.tool);
      });
      if (step != found && !has_own_gate)
        (step < found && !checking.found_in(*step) ? preparing : others).push_back(*step);
    }
    if (!others.empty()) {
      Strings script = preparing;
      append(script, others);
      lang::Gate checks = own_gate("checks", join(script, " && "));
      checks.tool = shorten(join(others, " && "), 30);
      add(toolchain, std::move(checks));
    }
    const std::string step = row.drop.replace_all(*found, "");
    preparing.push_back(runner.replace_all(step, gate.run));
    gate.run = join(preparing, " && ");
    return true;
  }

  bool add_gate(const lang::Toolchain& toolchain, const lang::GateRow& row) {
    lang::Gate gate = row.gate;
    if (row.on_request && gate.name != asked_) return false;
    if (!applies(row.applies) || (row.last_resort && checks_.find(gate.name) != nullptr)) return false;
    if (!row.program.empty() && !find_program(row.program, search_path_)) {
      checks_.notices.push_back(
          fmt::format("the project uses {}, which is not installed, so it is no gate", gate.tool));
      return false;
    }
    if (row.step && !rewrite_test_script(toolchain, row, gate)) return false;
    add(toolchain, std::move(gate));
    return true;
  }

  const workspace::ProjectFiles& files_;
  std::string_view asked_;
  Checks checks_;
  std::string search_path_;
};

Result<> apply_gate_settings(const config::GateSettings& settings, Checks& checks) {
  auto gate = std::ranges::find(checks.gates, settings.name, &lang::Gate::name);
  if (settings.off) {
    if (gate != checks.gates.end()) checks.gates.erase(gate);
    return {};
  }
  if (settings.run.empty() && (gate == checks.gates.end() || !settings.report.empty())) {
    return fail(Fault::bad_input,
                "gates.{} needs `run`: without it, only a detected gate can be adjusted, and not its report",
                settings.name);
  }
  if (!settings.run.empty()) {
    if (gate == checks.gates.end()) gate = checks.gates.emplace(gate);
    *gate = own_gate(settings.name, settings.run);
    gate->report = enum_named<lang::ReportFormat>(settings.report).value_or(lang::ReportFormat::exit);
  }
  gate->timeout = settings.timeout.value_or(gate->timeout);
  gate->hidden = settings.hidden;
  gate->access = settings.access;
  return {};
}

}  // namespace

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
    checks.notices.push_back(fmt::format("the {0} gate does not run, as `korun topology` has gate:{0} off", gate.name));
    return true;
  });
  return {};
}

Result<Checks> detect_checks(const workspace::ProjectFiles& files, const config::Settings& settings,
                             const config::Policy& policy, std::string_view asked) {
  Checks checks = Detector(files, asked).detect();
  if (!policy.ci_command.empty()) {
    checks.gates.push_back(own_gate("ci", policy.ci_command));
    checks.gates.back().timeout = policy.ci_timeout;
  }
  for (const auto& each : settings.gates) TRY(apply_gate_settings(each, checks));
  std::ranges::stable_partition(checks.gates, &lang::Gate::lists_findings);
  return checks;
}

}  // namespace korun::project
