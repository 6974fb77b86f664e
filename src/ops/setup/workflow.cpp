#include "config/editing.hpp"
#include "ops/setup/configuring.hpp"
#include "project/gate_survey.hpp"
#include "util/formats/yaml.hpp"

namespace korun::ops {
namespace {

constexpr std::string_view workflow_table =
#include "ops/setup/workflow.yaml.inc"
    ;

void add_setup_steps(Json& steps, const project::Checks& checks, const Json& table, const std::string& prefix) {
  for (const auto& project : checks.projects) {
    for (const lang::Toolchain* toolchain : project.toolchains) {
      for (Json step : field(table["setup"], toolchain->name)) {
        if (!project.folder.empty() && step.contains("run")) step["working-directory"] = prefix + project.folder;
        if (!has(steps, step)) steps.push_back(std::move(step));
      }
    }
  }
}

Json verify_steps(const project::Checks& checks, const Json& table, const std::string& prefix) {
  Json steps = table["verify"]["first"];
  add_setup_steps(steps, checks, table, prefix);
  steps.push_back(table["verify"]["last"]);
  return steps;
}

Json gate_steps(const project::Checks& checks, const Json& table, const std::string& prefix) {
  Json steps = Json::array();
  steps.push_back(Json::object({{"uses", "actions/checkout@v4"}}));
  add_setup_steps(steps, checks, table, prefix);
  for (const auto& gate : checks.gates) {
    std::string script = text_at(table["commands"], gate.tool);
    if (script.empty() || gate.tool == gate.run) script = gate.by_hand.empty() ? gate.run : gate.by_hand;
    Json step = {{"name", gate.name}, {"if", "${{ !cancelled() }}"}, {"run", script}};
    if (!gate.folder.empty()) step["working-directory"] = prefix + gate.folder;
    if (script.contains("KORUN_REPORT")) step["env"]["KORUN_REPORT"] = "${{ runner.temp }}/report";
    if ((gate.folder.empty() ? checks.environment : gate.environment).contains("PYTHONPATH"))
      step["env"]["PYTHONPATH"] = "src";
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace

Result<Workflow> write_ci_workflow(const project::Caller& caller, WorkflowKind kind) {
  const bool verifies = kind == WorkflowKind::verify;
  const std::string_view name = verifies ? ".github/workflows/korun-verify.yml" : ".github/workflows/koru-ci.yml";
  const auto project = TRY(project::Project::open(caller));
  const workspace::Repository repository = TRY(workspace::find_repository(project->folder));
  Workflow workflow{repository.root / name};
  if (path_exists(workflow.file)) return workflow;
  const project::Checks checks =
      TRY(project::peek_at_gates(repository, project->settings, project->policy, caller.stop));
  for (const auto& text : checks.notices) project->context.notice(text);
  if (checks.gates.empty())
    return fail("this project has no gates for CI to run. Add tests, or name a command under gates in koru.yaml.");
  Json job = {{"runs-on", "ubuntu-latest"}, {"timeout-minutes", 60}};
  if (!repository.prefix.empty()) job["defaults"]["run"]["working-directory"] = repository.prefix;
  const Json table = TRY(parse_yaml(workflow_table, "the workflow table"));
  if (verifies) job["container"] = table["verify"]["container"];
  job["steps"] = (verifies ? verify_steps : gate_steps)(checks, table, repository.prefix);
  const std::string text = fmt::format(
      "# {0}. This file is yours to edit.\nname: {1}\non: {2}\npermissions:\n  contents: read\njobs:\n  {1}:\n{3}",
      verifies ? "korun's verdict on every pull request" : "The gates that korun runs, for every push and pull request",
      verifies ? "verify" : "gates", verifies ? "[pull_request]" : "[push, pull_request]", emit_yaml(job, 4));
  if (project->store.initialised()) project->start_journal();
  TRY(config::write_own_file(repository.root, name, text, project->context));
  workflow.written = true;
  return workflow;
}

}  // namespace korun::ops
