// koru's commands that fill and tidy the store.
#include "compat/backlog_upkeep.hpp"
#include "compat/operation_list.hpp"

namespace korun::compat {
namespace {

struct BootstrapArguments {
  std::string file;
  std::string sprint = "current";
  bool force = false;

  ops::Parameters parameters() {
    return {{"from", &file, "--from", "A YAML file with a list of tasks", {}, true},
            {"sprint", &sprint, "--sprint", "The sprint"},
            {"force", &force, "--force", "Replace the tickets that it has"}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    const tickets::StoredPipeline stored = TRY(bootstrap_project(call.caller, file, sprint, force));
    std::string text = fmt::format("koru bootstrap: ✓ imported\nproject: {}\nsprint:  {}\ntickets: {} imported\n",
                                   call.caller.folder.string(), sprint, stored.tickets.size());
    if (stored.config_created) text += "config:  .planfile/config.yaml created\n";
    text += fmt::format("sprint:  .planfile/sprints/{}.yaml {}\n", sprint,
                        stored.replaced.empty() ? "created" : "overwritten");
    if (!stored.replaced.empty()) text += fmt::format("before:  {}\n", stored.replaced.string());
    return ops::OperationResult{.text = printable(text)};
  }
};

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
    rows.push_back({has(kept, id) ? "·" : "✗", journal::one_line(id), text_at(each, "status"), age_in_days(each),
                    shorten(journal::one_line(text_at(each, "name")), 60)});
  }
  std::string text = fmt::format("koru gc ({}): candidates={} removed={} kept={}\n{}", mode, rows.size(),
                                 report["removed"].size(), kept.size(), ops::columns(rows, "  "));
  if (!report["archived_to"].is_null())
    text += fmt::format("Archived to: {}\n", journal::one_line(text_at(report, "archived_to")));
  return request.apply || report["removed"].empty() ? text : text + "Add --apply to remove those marked ✗.\n";
}

std::string cleanup_text(const Json& report, bool apply) {
  std::vector<Strings> rows;
  for (const auto& each : report["candidates"]) {
    rows.push_back({journal::one_line(text_at(each, "ticket_id")), text_at(each, "status"), age_in_days(each),
                    join(strings_at(each, "matched_rules"), ", "),
                    shorten(journal::one_line(text_at(each, "name")), 60)});
  }
  std::string text = fmt::format("koru queue clean [{}]: {}\n{}", apply ? "APPLIED" : "DRY-RUN",
                                 count_of(rows.size(), "fixture"), ops::columns(rows, "  "));
  if (!apply && !rows.empty()) text += "Add --apply to close them.\n";
  if (!report["applied"].empty()) text += fmt::format("✓ Closed: {}\n", join(strings_at(report, "applied"), ", "));
  for (const auto& each : report["failed"])
    text += fmt::format("✗ {}: {}\n", text_at(each, "ticket_id"), text_at(each, "error"));
  if (const Strings active = strings_at(report, "skipped_active"); !active.empty())
    text += fmt::format("⚠ Under way, and left alone without --include-active: {}\n", join(active, ", "));
  return printable(text);
}

struct GarbageArguments {
  GarbageRequest request;

  ops::Parameters parameters() {
    return {{"apply", &request.apply, "--apply", "Remove them; without it they are only listed"},
            {"max_age", &request.max_age_days, "--max-age", "Those that ended at least this many days ago"},
            {"keep_last", &request.keep_last, "--keep-last", "Keep the newest so many of each status"},
            {"status", &request.statuses, "--status", "With these statuses"},
            {"sprint", &request.sprint, "--sprint", "A sprint, or all"},
            {"no_archive", &request.keep_no_copies, "--no-archive", "Keep no copy under .planfile/.koru/gc"}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    const Json report = TRY(collect_garbage(call.caller, request));
    return ops::OperationResult{with_sorted_keys(report), garbage_text(report, request)};
  }
};

struct QueueCleanArguments {
  CleanupRequest request;

  ops::Parameters parameters() {
    return {{"apply", &request.apply, "--apply", "Close them; without it they are only listed"},
            {"include_names", &request.include_names, "--include-names",
             "Also tickets whose name starts with the word 'test'"},
            {"include_active", &request.include_active, "--include-active",
             "Also tickets that are in progress or wait for input"},
            {"max_age_days", &request.min_age_days, "--max-age-days", "Only those at least this old"},
            {"reason", &request.reason, "--reason", "Why, for the note on each ticket"}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    const Json report = TRY(close_fixtures(call.caller, request));
    return ops::OperationResult{with_sorted_keys(report), cleanup_text(report, request.apply),
                                report["failed"].empty() ? 0 : 1};
  }
};

}  // namespace

ops::Operations backlog_operations() {
  return {{.name = "bootstrap",
           .help = "Make a sprint from a pipeline file",
           .make_arguments = ops::arguments_of<BootstrapArguments>,
           .impact = ops::Impact::needs_person,
           .endpoints = {ops::on_cli(ops::Subject::compat, "--bootstrap")}},
          {.name = "gc",
           .help = "Remove tickets that ended long ago",
           .make_arguments = ops::arguments_of<GarbageArguments>,
           .impact = ops::Impact::needs_person,
           .formats = {"text", "json"},
           .endpoints = {ops::on_cli(ops::Subject::compat, "gc")}},
          {.name = "queue.clean",
           .help = "Close tickets that are only test fixtures",
           .make_arguments = ops::arguments_of<QueueCleanArguments>,
           .formats = {"text", "json"},
           .endpoints = {ops::on_cli(ops::Subject::compat, "queue clean")}}};
}

}  // namespace korun::compat
