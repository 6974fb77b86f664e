#include <unistd.h>

#include "compat/repositories.hpp"
#include "faces/cli/compat/compat_commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::cli {
namespace {

struct MultiRepoArguments {
  compat::MultiRepoRequest request;
  std::string workspace;
  double timeout = 3600;
  Strings assignments;
};

Result<int> run_multi_repo(const Invocation& invocation, const MultiRepoArguments& given) {
  compat::MultiRepoRequest request = given.request;
  request.workspace = given.workspace.empty() ? invocation.folder : Path(given.workspace);
  request.timeout = from_seconds(given.timeout);
  const compat::MultiRepoRun all_runs = TRY(compat::run_in_repositories(Console(invocation, stderr).caller(), request));
  std::string failures;
  std::size_t failed = 0;
  for (const auto& each : all_runs.repositories) {
    if (each.succeeded) continue;
    ++failed;
    failures += fmt::format("FAILED: {}\n", journal::one_line(each.folder.native()));
    const std::string output = printable(head_and_tail(trim(each.output), 2000));
    if (!output.empty())
      write_out(fmt::format("{}:\n  {}\n", journal::one_line(each.folder.native()), replace_all(output, "\n", "\n  ")),
                stderr);
  }
  const std::size_t total = all_runs.repositories.size();
  if (total == 0)
    write_out(fmt::format("note: no repository matches --include '{}'\n", journal::one_line(request.include)), stderr);
  write_out(fmt::format("koru: repos={} succeeded={} failed={} rounds={}\n{}", total, total - failed, failed,
                        all_runs.rounds, failures));
  return failed == 0 ? 0 : 1;
}

// A variable of koru's autoloop script, and the flag of `autonomous up` that does its job.
struct LoopVariable {
  const char* name;
  const char* usual;
  const char* flag;  // takes the value; or, with `when`, is given if the variable is switched that way
  std::optional<bool> when;
};

constexpr auto loop_variables = std::to_array<LoopVariable>({
    {"PROJECT", "", "--project"},
    {"ACTOR", "", "--actor"},
    {"QUEUE_NAME", "", "--queue-name"},
    {"MAX_ITERATIONS", "", "--max-iterations"},
    {"MAX_CYCLES", "", "--max-cycles"},
    {"SLEEP_SECONDS", "120", "--sleep-seconds"},
    {"MAX_SLEEP_SECONDS", "", "--max-sleep-seconds"},
    {"SCAN_SKIP_AFTER", "", "--scan-skip-after"},
    {"SCAN_SKIP_IF_CLEAN", "", "--scan-skip-if-clean", true},
    {"BACKOFF_ON_STAGNATION", "", "--no-backoff-on-stagnation", false},
    {"TOPOLOGY_INTEGRATION", "", "--no-topology-integration", false},
    {"ENABLE_AUTOPILOT_DRIVE", "", "--no-autopilot", false},
    {"ENABLE_DIAGNOSTIC_TICKETS", "", "--diagnostic-tickets", true},
    {"STRICT_DIAGNOSTICS", "", "--strict-diagnostics", true},
});

Result<Strings> autonomous_arguments(const Invocation& invocation, Environment& environment,
                                     const Strings& assignments) {
  const Strings read_below = {"TICKET_SOURCES", "USE_ALL_QUEUES", "ENABLE_SCAN", "ENABLE_IDLE_DIAGNOSTICS",
                              "IDLE_DIAGNOSTICS_PROFILE"};
  for (const auto& each : assignments) {
    const std::string name = each.substr(0, each.find('='));
    if (name == each) return fail(Fault::bad_input, "'{}' is not KEY=VALUE", each);
    const bool has_flag = std::ranges::count(loop_variables, name, &LoopVariable::name) > 0;
    if (!has_flag && !has(read_below, name) && !name.starts_with("KORU"))
      return fail(Fault::bad_input,
                  "autoloop has no use for {}. `korun autonomous up --help` lists what the loop takes.", name);
    environment[name] = each.substr(name.size() + 1);
  }
  const auto value = [&](const char* name, const char* usual) {
    const auto found = environment.find(name);
    return found == environment.end() || found->second.empty() ? usual : found->second;
  };
  const auto is_on = [&](const char* name, const char* usual) { return parse_switch(value(name, usual)) == true; };
  Strings arguments = {"korun", "autonomous", "up", "--project", invocation.folder};
  for (const auto& [name, usual, flag, when] : loop_variables) {
    const std::string text = value(name, usual);
    if (!when && !text.empty()) append(arguments, {flag, text});
    if (when && parse_switch(text) == when) arguments.emplace_back(flag);
  }
  std::string sources = is_on("USE_ALL_QUEUES", "no") ? "all" : value("TICKET_SOURCES", "queue");
  if (sources == "queue" && is_on("ENABLE_SCAN", "yes")) sources = "scan";
  environment.erase("TICKET_SOURCES");
  append(arguments, {"--ticket-sources", sources});
  if (is_on("ENABLE_IDLE_DIAGNOSTICS", "no"))
    append(arguments, {"--idle-diagnostics", value("IDLE_DIAGNOSTICS_PROFILE", "quick")});
  return arguments;
}

Result<int> become_autonomous_loop(const Invocation& invocation, const Strings& assignments) {
  Environment environment = own_environment();
  Strings arguments = TRY(autonomous_arguments(invocation, environment, assignments));
  Strings variables;
  for (const auto& [name, value] : environment) variables.push_back(fmt::format("{}={}", name, value));
  const auto pointers = [](Strings& strings) {
    std::vector<char*> all(strings.size() + 1);
    std::ranges::transform(strings, all.begin(), [](std::string& each) { return each.data(); });
    return all;
  };
  const Path self = real_path("/proc/self/exe");
  execve(self.c_str(), pointers(arguments).data(), pointers(variables).data());
  return fail_errno("start", self);
}

}  // namespace

CommandSpec multi_repo_command(std::string name) {
  const auto given = std::make_shared<MultiRepoArguments>();
  const bool is_mode = name.starts_with('-');
  const auto run = [given, is_mode](const Invocation& invocation) -> Result<int> {
    if (is_mode || (!given->request.command.empty() && given->assignments.empty()))
      return run_multi_repo(invocation, *given);
    const MultiRepoArguments usual;
    const auto flags = [](const MultiRepoArguments& each) {
      const compat::MultiRepoRequest& request = each.request;
      return std::tie(request.command, request.include, request.max_rounds, request.jobs, each.workspace, each.timeout);
    };
    if (flags(*given) != flags(usual))
      return fail(Fault::bad_input, "give --command with its flags, or only KEY=VALUE");
    return become_autonomous_loop(invocation, given->assignments);
  };
  std::vector<Option> options = {
      {"--command", &given->request.command, "The command, which is split into words and not given to a shell"},
      {"--workspace", &given->workspace, "The folder that holds the repositories (default: this one)"},
      {"--include", &given->request.include, "A glob for their paths in it (default: semcod/*)"},
      {"--max-rounds", &given->request.max_rounds, "How often to try each (default: 3)"},
      {"--jobs", &given->request.jobs, "How many at once (default: 1)"},
      {"--timeout", &given->timeout, "Seconds for one run (default: 3600)"}};
  if (!is_mode)
    options.push_back({"settings", &given->assignments, "Without --command: KEY=VALUE for the endless loop"});
  return {std::move(name),
          is_mode ? "Run a command in many repositories, and retry where it fails"
                  : "The same as --command; without it, the endless loop",
          options, run};
}

}  // namespace korun::cli
