#include "project/project_gates.hpp"

#include <ranges>

#include "project/conditions.hpp"
#include "project/linted_paths.hpp"
#include "project/npm_script.hpp"
#include "project/python_environment.hpp"

namespace korun::project {
namespace {

class Detector {
 public:
  Detector(const DetectionInputs& inputs, const Subproject& project, Checks& checks)
      : inputs_(inputs),
        project_(project),
        checks_(checks),
        repository_(inputs.files.site().repository),
        tester_{.files = inputs.files.below(project.folder), .ci_tools = inputs.ci_tools} {}

  ProjectGates detect() && {
    find_programs();
    for (const lang::Toolchain* toolchain : project_.toolchains) set_variables(*toolchain);
    for (const lang::Toolchain* toolchain : project_.toolchains) {
      if (!toolchain->builds_in.empty() && toolchain != chosen_build_tool()) continue;
      tester_.nested = nested_folders(checks_.projects, project_, *toolchain);
      Strings names;
      for (const auto& row : toolchain->gates) {
        // Rows of one name are alternatives, and the first that applies is taken.
        if (!has(names, row.gate.name) && add_gate(*toolchain, row)) names.push_back(row.gate.name);
      }
    }
    return {std::move(gates_), std::move(environment_), std::move(in_slot_), std::move(tester_.search_path)};
  }

 private:
  // Only the one that the user has built with is sure to have what it downloads.
  const lang::Toolchain* chosen_build_tool() const {
    auto tools = project_.toolchains | std::views::filter([](const auto* each) { return !each->builds_in.empty(); });
    const auto used = std::ranges::find_if(
        tools, [&](const auto* each) { return is_folder(repository_.project / project_.folder / each->builds_in); });
    return used == tools.end() ? tools.front() : *used;
  }

  // Poetry's, say, which no slot has a copy of.
  void add_python_environment(const Path& environment, Strings& on_machine) {
    on_machine.push_back(environment / "bin");
    if (!is_inside(environment, repository_.root)) checks_.tool_folders.push_back(environment);
    tester_.own_path = on_machine.back();
  }

  void find_programs() {
    Strings on_machine;
    const Path own = (repository_.project / project_.folder / "").parent_path();
    for (const lang::Toolchain* toolchain : project_.toolchains) {
      for (Path folder = own; is_inside(folder, repository_.root); folder = folder.parent_path()) {
        if (toolchain->has_interpreter && tester_.own_path.empty()) {
          const auto files = inputs_.files.below((folder.lexically_relative(repository_.project) / "").native());
          if (const auto found = find_python_environment(folder, files)) add_python_environment(*found, on_machine);
        }
        for (const auto& name : toolchain->program_folders) {
          if (is_folder(folder / name)) add_missing(on_machine, {folder / name});
        }
      }
    }
    for (const Path folder : on_machine) {
      const bool is_copied = is_inside(folder, repository_.root);
      in_slot_.push_back(is_copied ? "{root}" / folder.lexically_relative(repository_.root) : folder);
    }
    if (!in_slot_.empty()) set_variable(environment_, "PATH", join(in_slot_, ":"));
    if (!tester_.own_path.empty()) environment_["KORUN_OWN_PYTHON"] = "1";
    on_machine.push_back(variable("PATH"));
    tester_.search_path = join(on_machine, ":");
    if (tester_.own_path.empty()) tester_.own_path = tester_.search_path;
  }

  void set_variables(const lang::Toolchain& toolchain) {
    const std::string below =
        project_.folder.empty() ? "" : "/" + project_.folder.substr(0, project_.folder.size() - 1);
    const auto set = [&](const lang::Variables& variables) {
      for (const auto& [name, value] : variables) {
        set_variable(environment_, name,
                     replace_all(replace_all(value, "{project}", "{project}" + below), "{build}", "{build}" + below));
      }
    };
    for (const auto& row : toolchain.environment) {
      if (tester_.applies(row.applies)) set(row.set);
    }
    if (!below.empty()) {
      for (const auto& row : toolchain.nesting.environment) {
        if (tester_.applies(row.applies)) set(row.set);
      }
    }
  }

  bool has_gate(const std::string& name) const {
    return has(gates_ | std::views::transform(&lang::Gate::name), project_.folder + name);
  }

  void add(const lang::Toolchain& toolchain, lang::Gate gate) {
    gate.name = project_.folder + gate.name + (has_gate(gate.name) ? "-" + toolchain.name : "");
    gate.folder = project_.folder;
    gate.environment = environment_;
    if (!tester_.nested.empty()) gate.environment["KORUN_NESTED"] = join(tester_.nested, "\n");
    if (toolchain.is_language) gate.sources = toolchain.sources;
    // The settings at the top of a workspace are often only a base for those of its packages.
    if (checks_.projects.size() > 1 && gate.kind == "types") gate.only_new = true;
    const std::string build = toolchain.name == "js" ? inputs_.packages.build_script(project_.folder) : "";
    // A linter runs with nothing built, and may find fault with each import of what is not.
    if (gate.kind == "lint" && !build.empty()) gate.only_new = true;
    if (toolchain.name == "js" && gate.kind != "lint" && gate.kind != "format") {
      gate.run = build + gate.run;
      gate.used_folders = inputs_.packages.used_by(project_.folder);
    }
    gates_.push_back(std::move(gate));
  }

  // An audit asks the registry about the dependencies, and says nothing of the code.
  Strings offline_steps(const std::string& script) {
    static const Pattern audit(R"(^(npx )?((npm|pnpm|yarn)\S* audit|aud)\b[^;|&]*$)");
    Strings steps;
    for (const auto& step : npm_steps(tester_.files, script)) {
      if (!audit.found_in(step)) {
        steps.push_back(step);
      } else {
        add_missing(checks_.notices, {fmt::format("`{}` needs the network, so it is no part of a gate", step)});
      }
    }
    return steps.empty() ? npm_steps(tester_.files, script) : steps;
  }

  // The runner's step becomes the gate, after the steps that prepare for it. The rest become a gate of their own.
  bool rewrite_test_script(const lang::Toolchain& toolchain, const lang::GateRow& row, lang::Gate& gate) {
    // Vue's and other templates have no `test` script.
    const bool has_test_script = !npm_steps(tester_.files, "test").empty();
    const Strings steps = offline_steps(has_test_script ? "test" : "test:unit");
    if (!has_test_script) gate.by_hand = "npm run test:unit --";
    const Pattern& runner = *row.step;
    const Pattern& checking = toolchain.checking_step;
    const auto found = std::ranges::find_if(steps, [&](const auto& step) {
      return runner.found_in(step) && !checking.found_in(step) && step.find_first_of(";|") == std::string::npos;
    });
    if (found == steps.end()) return false;
    Strings preparing;
    Strings others;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      const bool has_own_gate = std::ranges::any_of(gates_, [&](const lang::Gate& each) {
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

  bool is_done_from_above(const lang::GateRow& row) const {
    return row.recurses && std::ranges::any_of(checks_.gates, [&](const lang::Gate& each) {
             return each.tool == row.gate.tool && project_.folder.starts_with(each.folder);
           });
  }

  // A project with CI may keep a formatter's settings only for its editors, or for another tool.
  bool is_unenforced_format(const lang::GateRow& row) const {
    if (row.gate.kind != "format" || row.applies.when.empty() || inputs_.ci_tools.empty()) return false;
    return !has(inputs_.ci_tools, row.gate.tool) &&
           !join(npm_steps(tester_.files, "test"), " ").contains(row.gate.tool);
  }

  // korun runs a linter on every file, and with nothing built, but the project may not.
  void limit_tickets(const lang::Toolchain& toolchain, lang::Gate& gate) const {
    std::vector<LintCommand> commands;
    for (const auto& check : inputs_.ci) {
      if (check.tool == gate.tool) commands.push_back({check.folder, check.command});
    }
    for (const char* script : {"lint", "test"}) {
      bool has_built = false;
      for (const auto& step : npm_steps(tester_.files, script)) {
        if (step.starts_with(gate.tool + " ")) {
          commands.push_back({project_.folder, step});
          gate.only_new = gate.only_new || has_built;
        }
        has_built = has_built || !toolchain.checking_step.found_in(step);
      }
    }
    gate.linted_paths = linted_paths(inputs_.files, commands);
  }

  bool add_gate(const lang::Toolchain& toolchain, const lang::GateRow& row) {
    lang::Gate gate = row.gate;
    if (row.on_request && gate.name != inputs_.asked) return false;
    if (row.alone && checks_.projects.size() > 1) return false;
    if (!tester_.applies(row.applies) || (row.last_resort && has_gate(gate.name))) return false;
    if (is_done_from_above(row)) return true;
    if (!row.program.empty() && !find_program(row.program, row.own_program ? tester_.own_path : tester_.search_path)) {
      checks_.notices.push_back(fmt::format("{} uses {}, which is not installed, so it is no gate",
                                            project_.folder.empty() ? "the project" : project_.folder, gate.tool));
      return false;
    }
    if (is_unenforced_format(row)) gate.only_new = true;
    if (gate.kind == "lint" || gate.kind == "format") limit_tickets(toolchain, gate);
    if (gate.run == "{test_script}") gate.run = join(offline_steps("test"), " && ");
    if (row.step && !rewrite_test_script(toolchain, row, gate)) return false;
    add(toolchain, std::move(gate));
    return true;
  }

  const DetectionInputs& inputs_;
  const Subproject& project_;
  Checks& checks_;
  const workspace::Repository& repository_;
  ConditionTester tester_;
  Environment environment_;
  Strings in_slot_;
  std::vector<lang::Gate> gates_;
};

}  // namespace

ProjectGates detect_project_gates(const DetectionInputs& inputs, const Subproject& project, Checks& checks) {
  return Detector(inputs, project, checks).detect();
}

}  // namespace korun::project
