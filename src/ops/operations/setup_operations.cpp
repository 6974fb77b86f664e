// Setting a project up, and trusting it.
#include "ops/operation_list.hpp"
#include "ops/runs/work.hpp"
#include "ops/setup/configuring.hpp"
#include "ops/setup/setup.hpp"

namespace korun::ops {
namespace {

std::string set_up_lines(const OperationCall& call, const Initialised& result) {
  std::string text = call.success("Set up " + result.folder.native());
  for (const auto& name : result.written) text += fmt::format("  {}\n", journal::one_line(name));
  for (const auto& notice : result.notices)
    text += fmt::format("{} {}\n", call.layout.paint(Tone::caution, "note:"), journal::one_line(notice));
  return text;
}

struct InitArguments {
  InitRequest request;
  bool skips_host_report = false;  // korun never writes that report

  Parameters parameters() {
    return {{"force", &request.again, "--force",
             "In a project that exists, add what is missing; with --from, replace the sprint"},
            {"share", &request.shares, "--share", "Let git track the tickets, to share them with other clones"},
            {"from", &request.pipeline, "--from", "Take the first tickets from this flat pipeline file"},
            {"sprint", &request.sprint, "--sprint", "The sprint to make"},
            {"agent_lane", &request.agent_lane, "--agent-lane", "Also do what --init-agent-lane does"},
            {"skip_host_environment", &skips_host_report, "--skip-host-environment"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const Initialised result = TRY(initialise_project(call.caller, request));
    return OperationResult{.text = fmt::format("{}Next: korun {}\n", set_up_lines(call, result),
                                               request.pipeline.empty() ? "auto --until-idle" : "--queue --loop")};
  }
};

struct AgentLaneArguments {
  std::string lane = "auto";

  Parameters parameters() {
    return {{"agent_lane", &lane, "--agent-lane",
             "An agent or editor; auto (default) goes by the project's folders, and none removes them"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const Initialised result = TRY(set_agent_lane(call.caller, lane));
    return OperationResult{.text = set_up_lines(call, result)};
  }
};

struct TrustArguments {
  static Parameters parameters() { return {}; }

  static Result<OperationResult> run(const OperationCall& call) {
    const Strings changes = TRY(trust_project(call.caller));
    std::string text = call.success(changes.empty() ? "You trust this project; no sensitive setting has changed."
                                                    : "You trust this project, with these settings:");
    for (const auto& change : changes) text += fmt::format("  {}\n", journal::one_line(change));
    const auto tickets = TRY(trust_open_tickets({call.caller.folder, call.caller.stop}));
    if (!tickets.empty()) text += "These tickets may now run outside the sandbox, or skip gates:\n";
    for (const auto& each : tickets)
      text += fmt::format("  {}  {}  {}\n", journal::one_line(each.id), each.executor,
                          shorten(journal::one_line(each.reason), 300));
    return OperationResult{.text = text};
  }
};

struct InitCiArguments {
  bool verify = false;

  Parameters parameters() {
    return {{"verify", &verify, "--verify", "Write one that runs `korun verify` on each pull request instead"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const Workflow workflow = TRY(write_ci_workflow(call.caller, verify ? WorkflowKind::verify : WorkflowKind::gates));
    const std::string file = journal::one_line(workflow.file.native());
    return OperationResult{.text = workflow.written ? call.success("Wrote " + file)
                                                    : file + " exists, and was left as it is.\n"};
  }
};

}  // namespace

Operations setup_operations() {
  return {{.name = "init",
           .help = "Set up this folder as a project",
           .make_arguments = arguments_of<InitArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_cli(Subject::setup, "--init")}},
          {.name = "init.agent_lane",
           .help = "Write the shell scripts that set one agent's KORU_ variables",
           .make_arguments = arguments_of<AgentLaneArguments>,
           .endpoints = {on_cli(Subject::compat, "--init-agent-lane")}},
          {.name = "init.ci",
           .help = "Write a GitHub workflow that runs the gates",
           .make_arguments = arguments_of<InitCiArguments>,
           .endpoints = {on_cli(Subject::setup, "init-ci")}},
          {.name = "trust",
           .help = "Trust this project's lanes, providers, policy and shell tickets as they are now",
           .make_arguments = arguments_of<TrustArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_cli(Subject::setup, "trust")}}};
}

}  // namespace korun::ops
