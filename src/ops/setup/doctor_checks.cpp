#include "ops/setup/doctor_checks.hpp"

#include <unistd.h>

#include "agent/llm/discovery.hpp"
#include "config/topology.hpp"
#include "config/version.hpp"
#include "land/destination.hpp"
#include "ops/setup/doctor_disk.hpp"
#include "project/gate_survey.hpp"
#include "project/layers.hpp"
#include "run/lanes/known_agents.hpp"
#include "util/formats/shell.hpp"
#include "util/formats/yaml.hpp"
#include "workspace/project_secrets.hpp"

namespace korun::ops {
namespace {

using Checked = Diagnosis::Check;

constexpr const char* finish_setup = "korun --init --force";

Checked failed_with(const Error& error) { return {"fail", error.message}; }

Checked doctor_version(const DoctorInputs& /*unused*/) {
  return {"pass", fmt::format("korun {}", config::korun_version())};
}

Checked doctor_git_version(const DoctorInputs& inputs) {
  static const Pattern version(R"((\d+)\.(\d+))");
  const auto said = workspace::ask_git("/", {{"version"}}, {inputs.stop});
  if (!said) return failed_with(said.error());
  const auto found = version.find(*said);
  using Number = std::optional<std::int64_t>;
  if (found && std::pair(parse_integer((*found)[1]), parse_integer((*found)[2])) >= std::pair<Number, Number>(2, 38))
    return {"pass", *said};
  return {"fail", *said + "; korun needs 2.38 or later"};
}

Checked doctor_git_repo(const DoctorInputs& inputs) {
  if (!inputs.repository) {
    const Error& error = inputs.repository.error();
    return {"warn", error.message, error.fault == Fault::bad_input ? "git init" : ""};
  }
  const auto at_rest = inputs.repository->require_at_rest();
  return at_rest ? Checked{"pass", inputs.repository->root} : Checked{"warn", at_rest.error().message};
}

Checked doctor_planfile_binary(const DoctorInputs& /*unused*/) {
  if (variable("KORU_PLANFILE_CMD").empty()) return {"pass", "built in, as `korun ticket`"};
  return {"warn", "KORU_PLANFILE_CMD is set, but not needed: korun keeps the tickets itself",
          "unset KORU_PLANFILE_CMD"};
}

Checked doctor_planfile_config(const DoctorInputs& inputs) {
  const Path file = inputs.folder / ".planfile/config.yaml";
  if (!path_exists(file))
    return {"fail", ".planfile/config.yaml is missing", is_folder(file.parent_path()) ? finish_setup : "korun --init"};
  const auto text = read_file(file, max_yaml_bytes);
  const auto config = text ? parse_yaml(*text, file.string()) : std::unexpected(text.error());
  if (!config) return failed_with(config.error());
  return config->is_object() ? Checked{"pass", "valid"} : Checked{"fail", file.string() + " is not a map of keys"};
}

Checked doctor_sprints(const DoctorInputs& inputs) {
  const tickets::Store store = tickets::Store(inputs.folder, {inputs.stop}).dry();
  if (!store.initialised()) return {"fail", "there is no ticket store", "korun --init"};
  const auto tickets = store.list({.sprint = "all"});
  return tickets ? Checked{"pass", count_of(tickets->size(), "ticket")} : failed_with(tickets.error());
}

Checked doctor_runtime_dir(const DoctorInputs& inputs) {
  for (Path folder : {inputs.folder / ".planfile/.koru", inputs.folder / ".koru/events"}) {
    while (!path_exists(folder)) folder = folder.parent_path();
    if (!is_folder(folder) || access(folder.c_str(), W_OK) != 0)
      return {"fail", folder.string() + " is not a folder that you can write to"};
  }
  return {"pass", "logs can be written"};
}

Checked doctor_policy(const DoctorInputs& inputs) {
  if (!inputs.policy) return failed_with(inputs.policy.error());
  const auto may_land =
      inputs.settings ? land::destination_for(inputs.settings->land).check_allowed(*inputs.policy) : Result<>();
  if (!may_land) return failed_with(may_land.error());
  const std::size_t loosened = inputs.policy->loosened.size();
  return {"pass", loosened == 0 ? "the strictest" : count_of(loosened, "rule") + " loosened"};
}

Checked doctor_settings(const DoctorInputs& inputs) {
  if (!inputs.settings) return failed_with(inputs.settings.error());
  Strings lanes = {"fixers", "builtin"};
  append(lanes, lanes::agent_lane_names());
  for (const auto& lane : inputs.settings->lanes) lanes.push_back(lane.name);
  for (const auto& name : inputs.settings->ladder) {
    if (!has(lanes, name)) return {"fail", fmt::format("work.ladder names '{}', which is not under lanes", name)};
  }
  if (!inputs.settings->notices.empty()) return {"warn", join(inputs.settings->notices, "; ")};
  return {"pass", path_exists(inputs.folder / "koru.yaml") ? "koru.yaml is valid" : "no koru.yaml; none is needed"};
}

Checked doctor_topology(const DoctorInputs& inputs) {
  const auto topology = config::load_topology(inputs.folder);
  if (!topology) return failed_with(topology.error());
  return {"pass", path_exists(inputs.folder / config::topology_file) ? "valid" : "the defaults"};
}

Checked doctor_environment(const DoctorInputs& /*unused*/) {
  const std::string sources = lower(trim(variable("TICKET_SOURCES")));
  if (sources.empty()) return {"pass", "TICKET_SOURCES is not set"};
  if (has(Strings{"queue", "scan", "all"}, sources)) return {"pass", "TICKET_SOURCES is " + sources};
  return {"fail", "TICKET_SOURCES must be queue, scan or all", "unset TICKET_SOURCES"};
}

Checked doctor_gitignore(const DoctorInputs& inputs) {
  if (!inputs.repository) return {"skip", "there is no repository"};
  const std::string probe = ".planfile/.koru/runs/any.jsonl";
  const auto ignored = workspace::ask_git(inputs.folder, {{"check-ignore", probe}, "", {}, 1}, {inputs.stop});
  if (ignored && !ignored->empty()) return {"pass", "run logs are ignored"};
  return {"warn", "git does not ignore .planfile/.koru/",
          is_folder(inputs.folder / ".planfile") ? finish_setup : "korun --init"};
}

Checked doctor_trust(const DoctorInputs& inputs) {
  if (!inputs.settings || !inputs.policy) return {"skip", "the settings or the policy cannot be read"};
  if (!inputs.trust) return failed_with(inputs.trust.error());
  if (!inputs.trust->changes.empty())
    return {"warn", "not trusted yet: " + join(inputs.trust->changes, "; "), "korun trust"};
  if (!inputs.trust->granted) return {"warn", "not trusted, so nothing of it runs outside the sandbox", "korun trust"};
  return {"pass", "trusted"};
}

Checked doctor_sandbox(const DoctorInputs& inputs) {
  if (!inputs.repository) return {"skip", "there is no repository"};
  if (inputs.settings && !inputs.settings->sandbox)
    return {"warn", "`sandbox: off` lets gates and lanes run unconfined"};
  return inputs.sandbox ? Checked{"pass", "bubblewrap starts"} : failed_with(inputs.sandbox.error());
}

Checked doctor_gates(const DoctorInputs& inputs) {
  if (!inputs.repository || !inputs.settings || !inputs.policy)
    return {"skip", "they need a repository, and settings and a policy that can be read"};
  if (!inputs.gates) return failed_with(inputs.gates.error());
  Strings names;
  for (const auto& gate : inputs.gates->gates) names.push_back(fmt::format("{} ({})", gate.name, gate.tool));
  Strings parts = {names.empty()
                       ? "none, so nothing can be proved. Add tests, or name a command under gates in koru.yaml"
                       : join(names, ", ")};
  append(parts, inputs.gates->notices);
  return {names.empty() || parts.size() > 1 ? "warn" : "pass", join(parts, "; ")};
}

Checked doctor_ci_command(const DoctorInputs& inputs) {
  if (!inputs.policy || inputs.policy->ci_command.empty()) return {"skip", "the policy names none"};
  const ShellReading reading = read_shell(inputs.policy->ci_command);
  const auto named = std::ranges::find_if(reading.commands, [](const auto& each) { return !each.words.empty(); });
  const std::string program = named == reading.commands.end() ? "" : named->words.front();
  const Strings of_the_shell = {"", "cd", "set", "export", "source", ".", ":", "command", "for", "case", "exit"};
  const bool found = program.contains('/') ? path_exists(inputs.folder / program)
                                           : has(of_the_shell, program) || find_program(program, variable("PATH")) ||
                                                 path_exists(inputs.folder / ".venv/bin" / program);
  if (found) return {"pass", shorten(first_line(inputs.policy->ci_command), 80)};
  return {"fail", fmt::format("it starts with {}, which is not installed", program)};
}

Checked doctor_pytest(const DoctorInputs& inputs) {
  if (!inputs.gates || std::ranges::count(inputs.gates->gates, "pytest", &lang::Gate::tool) == 0)
    return {"skip", "no gate uses pytest"};
  const lang::Gate& gate = *std::ranges::find(inputs.gates->gates, "pytest", &lang::Gate::tool);
  auto [environment, mounts] = project::plain_command_env(*inputs.gates, &gate);
  if (!inputs.sandbox || !inputs.repository) return {"skip", "it runs only in the sandbox"};
  const Path& root = inputs.repository->root;
  Command command{.argv = {"sh", "-c", "exec python3 -m pytest --collect-only -q -p no:cacheprovider"},
                  .cwd = inputs.folder / gate.folder,
                  .environment = inputs.sandbox->environment({}),
                  .timeout = parse_duration(variable("KORU_DOCTOR_PYTEST_TIMEOUT")).value_or(std::chrono::seconds(15))};
  for (const auto& [name, value] : environment) {
    command.environment[name] =
        replace_all(replace_all(value, "{root}", root.native()), "{project}", inputs.folder.native());
  }
  mounts.push_back({workspace::Mount::Kind::read_only, root, root});
  const auto exit = inputs.sandbox->run(command, {}, {}, mounts, {inputs.stop});
  if (!exit) return failed_with(exit.error());
  if (exit->timed_out) return {"fail", "collecting takes over " + format_duration(command.timeout)};
  const auto lines = split_lines(trim(exit->out));
  const std::string last = shorten(lines.empty() ? "" : lines.back(), 200);
  constexpr int no_tests = 5;
  return exit->code == 0 || exit->code == no_tests ? Checked{"pass", last} : Checked{"warn", last, "korun scan"};
}

Checked doctor_model(const DoctorInputs& inputs) {
  if (!inputs.settings) return {"skip", "the settings cannot be read"};
  if (inputs.settings->provider) {
    if (!inputs.trust || !inputs.trust->changes.empty()) return {"skip", "its address is not called until trusted"};
    const auto provider = llm::resolve_provider(*inputs.settings->provider, {inputs.stop});
    return provider ? Checked{"pass", provider->model} : failed_with(provider.error());
  }
  if (!inputs.settings->lanes.empty()) return {"skip", "none is set; the lanes in the settings do the work"};
  if (const auto local = llm::find_local_model({inputs.stop})) return {"pass", local->model + ", on this machine"};
  return {"warn", "none, so only fixers work. Start Ollama or llama-server, or set KORUN_BASE_URL and KORUN_MODEL"};
}

}  // namespace

DoctorInputs DoctorInputs::examine(const Path& folder, const std::stop_token& stop) {
  DoctorInputs inputs{.folder = folder,
                      .stop = stop,
                      .settings = config::load_settings(folder),
                      .policy = config::load_policy(folder),
                      .repository = workspace::find_repository(folder)};
  Json sensitive = inputs.settings ? inputs.settings->sensitive : Json::object();
  if (inputs.policy) sensitive.update(inputs.policy->loosened);
  inputs.trust = config::check_trust(folder, sensitive);
  const config::Settings settings = inputs.settings.value_or(config::Settings());
  workspace::ProjectSecrets::of(folder)->set_up(
      {settings.keys, settings.merged, inputs.policy.value_or(config::Policy()), lang::toolchain_needs});
  if (!inputs.repository) return inputs;
  inputs.sandbox = workspace::Sandbox::prepare(*inputs.repository, lang::toolchain_needs(), true);
  if (inputs.sandbox) inputs.sandbox->set_limits(settings.limits);
  if (inputs.settings && inputs.policy)
    inputs.gates = project::peek_at_gates(*inputs.repository, *inputs.settings, *inputs.policy, stop);
  return inputs;
}

std::span<const DoctorCheck> doctor_checks() {
  static constexpr auto rows = std::to_array<DoctorCheck>({
      {"koru_package_version", "this program's version", doctor_version},
      {"git_version", "whether git is 2.38 or later", doctor_git_version},
      {"git_repo", "whether there is a repository, with no merge under way", doctor_git_repo},
      {"planfile_binary", "whether KORU_PLANFILE_CMD is set", doctor_planfile_binary},
      {"planfile_config", "whether .planfile/config.yaml can be read", doctor_planfile_config},
      {"planfile_sprints", "whether every sprint file can be read", doctor_sprints},
      {"runtime_dir", "whether .planfile/.koru and .koru can be written", doctor_runtime_dir},
      {"disk", "whether the project and the state folder can be written, and have room", doctor_disk},
      {"policy_yaml", "whether the policy is valid", doctor_policy},
      {"koru_project_pipeline", "whether koru.yaml and the other settings are valid", doctor_settings},
      {"topology", "whether .koru/topology.yaml is valid", doctor_topology},
      {"autonomous_environ", "the value of TICKET_SOURCES", doctor_environment},
      {"gitignore", "whether git ignores the run logs", doctor_gitignore},
      {"trust", "whether the project is trusted as it is now", doctor_trust},
      {"sandbox", "whether bubblewrap starts", doctor_sandbox},
      {"gates", "which gates a run would use", doctor_gates},
      {"ci_command", "whether the first program of the policy's ci.command is installed", doctor_ci_command},
      {"pytest_collect", "whether pytest can load the tests, in the sandbox", doctor_pytest},
      {"model", "whether the model's server answers", doctor_model},
  });
  return rows;
}

}  // namespace korun::ops
