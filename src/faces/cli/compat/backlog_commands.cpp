#include "faces/cli/compat/backlog_commands.hpp"

#include "compat/backlog_upkeep.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/cli/ticket_verb.hpp"

namespace korun {
namespace {

CommandSpec bootstrap_command() {
  struct Arguments {
    std::string file;
    std::string sprint = "current";
    bool force = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const StoredPipeline stored =
        TRY(bootstrap_project(Console(invocation).caller(), given->file, given->sprint, given->force));
    std::string text = fmt::format("koru bootstrap: ✓ imported\nproject: {}\nsprint:  {}\ntickets: {} imported\n",
                                   invocation.folder.string(), given->sprint, stored.tickets.size());
    if (stored.config_created) text += "config:  .planfile/config.yaml created\n";
    text += fmt::format("sprint:  .planfile/sprints/{}.yaml {}\n", given->sprint,
                        stored.replaced.empty() ? "created" : "overwritten");
    if (!stored.replaced.empty()) text += fmt::format("before:  {}\n", stored.replaced.string());
    write_out(printable(text));
    return 0;
  };
  return {"--bootstrap",
          "Make a sprint from a pipeline file",
          {{"--from", &given->file, "A YAML file with a list of tasks", {}, true},
           {"--sprint", &given->sprint, "The sprint (default: current)"},
           {"--force", &given->force, "Replace the tickets that it has"}},
          run};
}

std::string age_in_days(const Json& candidate) {
  return field(candidate, "age_days").is_null() ? "undated" : fmt::format("{:.0f}d", number_at(candidate, "age_days"));
}

std::string garbage_text(const Json& report, const GarbageRequest& request) {
  const char* mode = request.apply ? "APPLIED" : "DRY RUN";
  if (report["candidates"].empty())
    return fmt::format("koru gc ({}): no stale tickets found (max-age={}d)\n", mode, request.max_age_days);
  const Strings kept = strings_at(report, "kept");
  std::vector<Strings> rows;
  for (const auto& each : report["candidates"]) {
    const std::string id = text_at(each, "ticket_id");
    rows.push_back({has(kept, id) ? "·" : "✗", one_line(id), text_at(each, "status"), age_in_days(each),
                    shorten(one_line(text_at(each, "name")), 60)});
  }
  std::string text = fmt::format("koru gc ({}): candidates={} removed={} kept={}\n{}", mode, rows.size(),
                                 report["removed"].size(), kept.size(), columns(rows, "  "));
  if (!report["archived_to"].is_null())
    text += fmt::format("Archived to: {}\n", one_line(text_at(report, "archived_to")));
  return request.apply || report["removed"].empty() ? text : text + "Add --apply to remove those marked ✗.\n";
}

CommandSpec gc_command() {
  struct Arguments {
    GarbageRequest request;
    std::string format = "text";
  };
  const auto given = std::make_shared<Arguments>();
  GarbageRequest& request = given->request;
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const Json report = TRY(collect_garbage(Console(invocation, stderr).caller(), given->request));
    if (given->format == "json") return print_records(with_sorted_keys(report), "json");
    write_out(garbage_text(report, given->request));
    return 0;
  };
  return {"gc",
          "Remove tickets that ended long ago",
          {{"--apply", &request.apply, "Remove them; without it they are only listed"},
           {"--max-age", &request.max_age_days, "Those that ended at least this many days ago (default: 30)"},
           {"--keep-last", &request.keep_last, "Keep the newest so many of each status"},
           {"--status", &request.statuses, "With these statuses (default: blocked,done,failed)"},
           {"--sprint", &request.sprint, "A sprint, or all (default: current)"},
           {"--no-archive", &request.keep_no_copies, "Keep no copy under .planfile/.koru/gc"},
           format_option(&given->format, {"text", "json"})},
          run};
}

std::string cleanup_text(const Json& report, bool apply) {
  std::vector<Strings> rows;
  for (const auto& each : report["candidates"]) {
    rows.push_back({one_line(text_at(each, "ticket_id")), text_at(each, "status"), age_in_days(each),
                    join(strings_at(each, "matched_rules"), ", "), shorten(one_line(text_at(each, "name")), 60)});
  }
  std::string text = fmt::format("koru queue clean [{}]: {}\n{}", apply ? "APPLIED" : "DRY-RUN",
                                 count_of(rows.size(), "fixture"), columns(rows, "  "));
  if (!apply && !rows.empty()) text += "Add --apply to close them.\n";
  if (!report["applied"].empty()) text += fmt::format("✓ Closed: {}\n", join(strings_at(report, "applied"), ", "));
  for (const auto& each : report["failed"])
    text += fmt::format("✗ {}: {}\n", text_at(each, "ticket_id"), text_at(each, "error"));
  if (const Strings active = strings_at(report, "skipped_active"); !active.empty())
    text += fmt::format("⚠ Under way, and left alone without --include-active: {}\n", join(active, ", "));
  return printable(text);
}

CommandSpec queue_clean_command() {
  struct Arguments {
    CleanupRequest request;
    std::string format = "text";
  };
  const auto given = std::make_shared<Arguments>();
  CleanupRequest& request = given->request;
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const Json report = TRY(close_fixtures(Console(invocation, stderr).caller(), given->request));
    if (given->format == "json") write_json(with_sorted_keys(report));
    if (given->format != "json") write_out(cleanup_text(report, given->request.apply));
    return report["failed"].empty() ? 0 : 1;
  };
  return {"clean",
          "Close tickets that are only test fixtures",
          {{"--apply", &request.apply, "Close them; without it they are only listed"},
           {"--include-names", &request.include_names, "Also tickets whose name starts with the word 'test'"},
           {"--include-active", &request.include_active, "Also tickets that are in progress or wait for input"},
           {"--max-age-days", &request.min_age_days, "Only those at least this old"},
           {"--reason", &request.reason, "Why, for the note on each ticket"},
           format_option(&given->format, {"text", "json"})},
          run};
}

}  // namespace

std::vector<CommandSpec> backlog_commands() {
  return {ticket_command(),
          bootstrap_command(),
          gc_command(),
          {.name = "queue", .help = "Tidy the queue", .subcommands = {queue_clean_command()}}};
}

}  // namespace korun
