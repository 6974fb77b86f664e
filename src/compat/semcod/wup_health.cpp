#include "compat/semcod/wup_health.hpp"

#include "compat/semcod/check_tickets.hpp"
#include "util/core/pattern.hpp"

namespace korun::compat {
namespace {

const std::string wup_check_prefix = "wup-";

// A probe that was interrupted says nothing.
Result<CheckResults> read_wup_health(const executors::ExecutorEnv& executor_env) {
  static const Pattern failing("(?i)^(down|failed|failure|error)$");
  static const Pattern interrupted(R"((?i)aborted|interrupted|ctrl\+c|cancell?ed|sigterm)");
  const auto text = TRY(read_file_if_present(executor_env.project / wup_health_file, std::size_t{1} << 20U));
  const Json services = TRY(parse_json(without_bom(text.value_or("{}")), wup_health_file));
  CheckResults results;
  for (const auto& [name, service] : services.items()) {
    const std::string check = wup_check_prefix + shorten(first_line(printable(name)), 80);
    if (!service.is_object() || interrupted.found_in(text_at(service, "message"))) continue;
    if (failing.found_in(text_at(service, "status"))) {
      const std::string detail =
          fmt::format("WUP reports the service {} as {} at the stage '{}': {}\n{}", name, text_at(service, "status"),
                      text_at(service, "stage"), text_at(service, "message"), text_at(service, "track_file"));
      results.failed.push_back({check, head_and_tail(executor_env.cleaned(trim(detail)), 4000)});
    } else {
      results.passed.push_back(check);
    }
  }
  return results;
}

// How many changes of health WUP has logged.
std::size_t count_wup_events(const Path& project) {
  return split_lines(trim(read_file(project / ".wup/service-health-events.jsonl").value_or(""))).size();
}

}  // namespace

Result<> WupHealth::check(const ops::CycleContext& cycle) {
  const Path& folder = cycle.project.folder;
  const bool is_running = watcher_ && watcher_->is_running();
  std::string& status = report_.status().cycle.wup;
  CheckResults results;
  std::size_t new_events = 0;
  if (options_.watches && pipelines_.is_on(folder, "gate:wup") && (is_running || path_exists(folder / "wup.yaml"))) {
    results = TRY(read_wup_health(cycle.executor_env));
    const std::size_t logged = count_wup_events(folder);
    new_events = logged - std::min(logged, std::exchange(seen_events_, logged));
    status = !results.failed.empty() ? "failed" : new_events > 0 ? "changed" : "ok";
  }
  Strings failing;
  for (const auto& each : results.failed) failing.push_back(each.name.substr(wup_check_prefix.size()));
  report_.send(
      "WupHealthChanged",
      {{"watcher_enabled", is_running}, {"status", status}, {"failing_services", failing}, {"new_events", new_events}});
  if (!options_.files_tickets) return {};
  return keep_check_tickets(cycle.project, results, options_.ticket_queue, "high");
}

}  // namespace korun::compat
