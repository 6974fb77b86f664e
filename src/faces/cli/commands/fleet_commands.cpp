#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/runs/fleet.hpp"

namespace korun::cli {
namespace {

std::string worker_log_line(const Event& event) {
  if (const auto* ready = event.as<events::WorkerReady>())
    return fmt::format("{} is ready, with {}", ready->name, count_of(ready->slots, "slot"));
  if (const auto* draining = event.as<events::WorkerDraining>())
    return fmt::format("finishing {}; a second signal stops at once", count_of(draining->jobs, "job"));
  if (const auto* took = event.as<events::WorkerTook>())
    return fmt::format("{}  taken from {} for {}", event.ticket, took->name, took->lane);
  if (const auto* fetched = event.as<events::WorkerFetched>())
    return fmt::format("{}  fetched {} bytes", event.ticket, fetched->bytes);
  if (const auto* ended = event.as<events::WorkerEnded>()) return fmt::format("{}  {}", event.ticket, ended->text);
  return "";
}

std::string fleet_status_text(const Json& fleet) {
  std::vector<Strings> workers;
  for (const auto& each : fleet["workers"]) {
    workers.push_back({journal::one_line(text_at(each, "name")),
                       fmt::format("{} of {} busy{}", field(each, "jobs").size(), number_at(each, "slots"),
                                   field(each, "draining") == true ? ", draining" : ""),
                       journal::one_line(join(strings_at(each, "tags"), ","))});
  }
  std::vector<Strings> jobs;
  for (const auto& each : fleet["jobs"]) {
    const std::string tags = join(strings_at(each, "tags"), ",");
    const std::string state = each.contains("worker")
                                  ? fmt::format("on {} for {}", text_at(each, "worker"),
                                                format_duration(from_seconds(number_at(each, "seconds"))))
                                  : "waiting" + (tags.empty() ? "" : " for a worker with " + tags);
    jobs.push_back({journal::one_line(text_at(each, "name")), journal::one_line(text_at(each, "ticket")),
                    journal::one_line(text_at(each, "lane")), journal::one_line(state)});
  }
  return fmt::format("{}\n{}{}\n{}", paint(Tone::strong, count_of(workers.size(), "worker")),
                     ops::columns(workers, "  "), paint(Tone::strong, count_of(fleet["total_jobs"], "job")),
                     ops::columns(jobs, "  "));
}

Option fleet_url_option(std::string* url) {
  return {"--url", url, "The NATS servers, with commas between them (default: fleet.url)"};
}

}  // namespace

CommandSpec worker_command() {
  const auto given = std::make_shared<ops::WorkerRequest>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const auto log = [](const Event& event) {
      if (const std::string line = worker_log_line(event); !line.empty()) write_out(journal::one_line(line) + "\n");
    };
    TRY(ops::work_for_fleet({invocation.folder, invocation.stop, log}, *given));
    return 0;
  };
  return {"worker",
          "Work a fleet's jobs on this machine, in an empty folder",
          {fleet_url_option(&given->url),
           {"-j,--jobs", &given->slots, "This many at once (default: 1)"},
           {"--tags", &given->tags, "What this machine has, such as gpu,go"},
           {"--name", &given->name, "Its name in the fleet (default: the machine's and the process's)"}},
          run};
}

CommandSpec fleet_command() {
  const auto given = std::make_shared<std::pair<std::string, std::string>>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const Json fleet = TRY(ops::describe_fleet(Console(invocation, stderr).caller(), given->first));
    write_out(given->second == "json" ? dump_json(fleet, 2) + "\n" : fleet_status_text(fleet));
    return 0;
  };
  const std::vector<Option> options = {
      fleet_url_option(&given->first),
      {"--format", &given->second, "How to print it (default: text)", {"text", "json"}}};
  return {.name = "fleet",
          .help = "Look at the machines that share the work",
          .subcommands = {{"status", "List the workers and the jobs", options, run}},
          .default_subcommand = "status"};
}

}  // namespace korun::cli
