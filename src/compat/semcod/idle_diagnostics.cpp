#include "ops/runs/health.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/yaml.hpp"
#include "util/process/process.hpp"

namespace korun {
namespace {

constexpr std::string_view idle_check_table =
#include "ops/runs/idle_checks.yaml.inc"
    ;

bool is_due(const Json& check, std::string_view profile, const Path& project, const Topology* topology) {
  constexpr std::array<std::string_view, 3> profiles = {"quick", "full", "deep"};
  const std::string id = text_at(check, "id");
  const bool is_off = topology != nullptr && topology->components.contains(id) && !topology->component_enabled(id);
  return !is_off && std::ranges::find(profiles, text_at(check, "from")) <= std::ranges::find(profiles, profile) &&
         path_exists(project / text_at(check, "needs")) && find_program(strings_at(check, "run")[0], variable("PATH"));
}

}  // namespace

Strings Health::failed() const {
  Strings checks;
  for (const auto& alarm : alarms) checks.push_back(alarm.check);
  return checks;
}

Result<Health> run_idle_checks(const ExecutorEnv& executor_env, std::string_view profile, const Topology* topology,
                               const Context& context) {
  Health health;
  for (const auto& check : TRY(parse_yaml(idle_check_table, "the idle checks"))) {
    if (!is_due(check, profile, executor_env.project, topology)) continue;
    const std::string id = text_at(check, "id");
    if (const std::string obstacle = TRY(executor_env.lacks_trust()); !obstacle.empty())
      return fail("{}: {}", id, obstacle);
    const Strings argv = strings_at(check, "run");
    context.progress("checking: " + id);
    const Exit exit = TRY(run_process({.argv = argv, .cwd = executor_env.project}, context));
    if (exit.succeeded()) {
      health.passed.push_back(id);
    } else {
      health.alarms.push_back({id, fmt::format("`{}` exits with {}:\n{}", join(argv, " "), exit.code,
                                               head_and_tail(executor_env.cleaned(trim(exit.out)), 4000))});
    }
  }
  return health;
}

Result<Health> read_wup_health(const ExecutorEnv& executor_env) {
  static const Pattern failing("(?i)^(down|failed|failure|error)$");
  static const Pattern interrupted(R"((?i)aborted|interrupted|ctrl\+c|cancell?ed|sigterm)");
  const auto text = TRY(read_file_if_present(executor_env.project / wup_health_file, std::size_t{1} << 20U));
  const Json services = TRY(parse_json(without_bom(text.value_or("{}")), wup_health_file));
  Health health;
  for (const auto& [name, service] : services.items()) {
    const std::string check = "wup-" + shorten(first_line(printable(name)), 80);
    if (!service.is_object() || interrupted.found_in(text_at(service, "message"))) continue;
    if (failing.found_in(text_at(service, "status"))) {
      const std::string detail =
          fmt::format("WUP reports the service {} as {} at the stage '{}': {}\n{}", name, text_at(service, "status"),
                      text_at(service, "stage"), text_at(service, "message"), text_at(service, "track_file"));
      health.alarms.push_back({check, head_and_tail(executor_env.cleaned(trim(detail)), 4000)});
    } else {
      health.passed.push_back(check);
    }
  }
  return health;
}

std::size_t count_wup_events(const Path& project) {
  return split_lines(trim(read_file(project / ".wup/service-health-events.jsonl").value_or(""))).size();
}

}  // namespace korun
