#include "compat/ticket_advice.hpp"
#include "compat/ticket_validation.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/cli/ticket_verb.hpp"
#include "ops/tickets/ticket_edits.hpp"

namespace korun::cli {
namespace {

// Only one verb runs, so they all share this.
struct PlanningArguments {
  std::string id;
  std::string other;
  Strings words;
  Strings before;
  ops::SplitRequest split;
  tickets::TicketFilter filter;
  std::string status;
  std::string format = "table";
  double duplicate_threshold = 0.85;
  double coverage_threshold = 0.5;
  bool apply = false;
  int most_subtasks = 6;
  std::string strategy = "planfile.yaml";
  std::string issues;
  bool stale_only = false;
  bool fail_on_stale = false;
};

int print_lines(const Strings& lines) {
  for (const auto& line : lines) write_out(replace_all(printable(line), "\n", " ") + '\n');
  return 0;
}

Result<int> split_and_report(const project::Caller& caller, PlanningArguments& given) {
  given.split.parent = given.id;
  Strings ids;
  Strings lines;
  for (const auto& child : TRY(ops::split_ticket(caller, given.split))) {
    ids.push_back(child.id);
    lines.push_back(
        fmt::format("   {} {}{}{}", child.id, child.name, child.files.empty() ? "" : "  ", join(child.files, ", ")));
  }
  if (given.format == "json") return print_records({{"parent", given.id}, {"children", ids}}, "json");
  const std::string owner = given.split.agent.empty() ? "" : " → agent " + given.split.agent;
  report_success(fmt::format("Split {} into {} subtask(s){}", given.id, ids.size(), owner));
  return print_lines(lines);
}

Result<int> run_split(const project::Caller& caller, PlanningArguments& given) {
  for (const std::string_view word : given.words) {
    const std::size_t mark = std::min(word.find('@'), word.size());
    ops::Subtask& subtask = given.split.subtasks.emplace_back(ops::Subtask{std::string(trim(word.substr(0, mark)))});
    for (const auto file : split(word.substr(std::min(mark + 1, word.size())), ','))
      add_missing(subtask.files, {std::string(trim(file))});
  }
  return split_and_report(caller, given);
}

Result<int> run_decompose(const project::Caller& caller, PlanningArguments& given) {
  if (given.most_subtasks < 1) return fail(Fault::bad_input, "--max must be at least 1");
  auto& subtasks = given.split.subtasks = compat::suggest_subtasks(TRY(ops::store_near(caller).get(given.id)));
  subtasks.resize(std::min(subtasks.size(), static_cast<std::size_t>(given.most_subtasks)));
  if (given.apply && !subtasks.empty()) return split_and_report(caller, given);
  Json listed = Json::array();
  Strings lines = {subtasks.empty() ? given.id + " has no parts to split it into."
                                    : fmt::format("{} → {} subtask(s):", given.id, subtasks.size())};
  for (const auto& subtask : subtasks) {
    listed.push_back({{"name", subtask.name}, {"description", subtask.description}});
    lines.push_back("   • " + subtask.name);
  }
  if (given.format != "json") return print_lines(lines);
  return print_records(
      {{"ticket", given.id}, {"method", "heuristic"}, {"subtasks", listed}, {"atomic", listed.empty()}}, "json");
}

void add_tree_lines(const Json& node, const std::string& indent, Strings& lines) {
  static const Json marks = {{"done", "✓"}, {"canceled", "∅"}, {"blocked", "⛔"}, {"in_progress", "▶"}};
  const std::string status = text_at(node, "status");
  lines.push_back(fmt::format("{}{} {} {} ({})", indent, marks.value(status, "○"), text_at(node, "id"),
                              text_at(node, "name"), status));
  for (const auto& child : field(node, "children")) add_tree_lines(child, indent + "   ", lines);
}

Result<int> run_tree(const project::Caller& caller, PlanningArguments& given) {
  const Json report = TRY(ops::ticket_tree(caller, given.id));
  if (given.format == "json") return print_records(report, "json");
  Strings lines;
  add_tree_lines(report["tree"], "", lines);
  if (lines.size() > 1)
    lines.push_back(fmt::format("subtasks: {}/{} done", number_at(report, "done"), number_at(report, "subtasks")));
  return print_lines(lines);
}

Result<int> run_group(const project::Caller& caller, PlanningArguments& given) {
  const Strings ids = TRY(ops::group_tickets(caller, given.other, given.words));
  report_success(fmt::format("Grouped {} ticket(s) under {}: {}", ids.size(), given.other, join(ids, ", ")));
  std::erase_if(given.words, [&](const std::string& id) { return has(ids, id); });
  return given.words.empty() ? 0 : print_lines({"⚠ Not found: " + join(given.words, ", ")});
}

Result<int> run_merge(const project::Caller& caller, PlanningArguments& given) {
  const tickets::Ticket target = TRY(ops::merge_tickets(caller, given.id, given.other));
  return report_success(fmt::format("Merged {} into {} ({} file(s), {} note(s)); child canceled", given.id, target.id,
                                    target.files.size(), target.outputs.notes.size()));
}

Result<int> run_depend(const project::Caller& caller, PlanningArguments& given) {
  TRY(ops::order_tickets(caller, given.id, given.words, given.before));
  Strings parts;
  if (!given.words.empty()) parts.push_back("after " + join(given.words, ", "));
  if (!given.before.empty()) parts.push_back("before " + join(given.before, ", "));
  return report_success(fmt::format("{} sequenced: {}", given.id, join(parts, "; ")));
}

Result<int> run_prune(const project::Caller& caller, PlanningArguments& given) {
  const Json report = TRY(ops::prune_blockers(caller, given.filter.sprint));
  if (given.format == "json") return print_records(report, "json");
  if (report["cleaned"].empty())
    return report_success(fmt::format("No dangling dependencies ({} scanned)", number_at(report, "scanned")));
  for (const auto& each : report["cleaned"])
    print_lines({fmt::format("   {} dropped {}", text_at(each, "ticket"), join(strings_at(each, "removed"), ", "))});
  return report_success(
      fmt::format("Pruned {} ticket(s); unblocked {}", report["cleaned"].size(), report["unblocked"].size()));
}

Result<int> run_duplicates(const project::Caller& caller, PlanningArguments& given) {
  TRY(ops::filter_by_status(given.filter, given.status));
  const Json report = TRY(compat::find_duplicates(caller, given.filter, given.duplicate_threshold));
  if (given.format == "json") return print_records(report, "json");
  if (report["duplicates"].empty()) {
    return report_success(fmt::format("No duplicates ≥ {} (lexical, {} tickets)", given.duplicate_threshold,
                                      number_at(report, "checked")));
  }
  Strings lines = {fmt::format("{} possible duplicate pair(s):", report["duplicates"].size())};
  for (const auto& pair : report["duplicates"]) {
    lines.push_back(fmt::format("   {:.2f}  {} {}  ≈  {} {}", number_at(pair, "score"), text_at(pair, "a"),
                                text_at(pair, "a_name"), text_at(pair, "b"), text_at(pair, "b_name")));
  }
  return print_lines(lines);
}

Result<int> run_coverage(const project::Caller& caller, PlanningArguments& given) {
  const Json report = TRY(compat::objective_coverage(caller, given.filter.sprint, given.coverage_threshold));
  if (given.format == "json") return print_records(report, "json");
  if (report["objectives"] == 0) return print_lines({"This sprint lists no objectives."});
  Strings lines = {fmt::format("Coverage {}: {:.0f}% ({}/{})", given.filter.sprint, number_at(report, "coverage") * 100,
                               report["covered"].size(), number_at(report, "objectives"))};
  for (const auto& each : report["covered"])
    lines.push_back(fmt::format("   ✓ {} ← {}", text_at(each, "objective"), text_at(each["tickets"][0], "id")));
  for (const auto& objective : strings_at(report, "uncovered")) lines.push_back("   ✗ UNCOVERED " + objective);
  return print_lines(lines);
}

Result<int> run_validate(const project::Caller& caller, PlanningArguments& given) {
  const Path project = given.other.empty() ? caller.folder : real_path(given.other);
  Json report = TRY(compat::validate_tasks({project, real_path(project / given.strategy), given.issues, given.words}));
  std::erase_if(report["tickets"].get_ref<Json::array_t&>(),
                [&](const Json& each) { return given.stale_only && each["status"] != "stale"; });
  const int code = given.fail_on_stale && number_at(report, "stale") > 0 ? 1 : 0;
  if (given.format != "table") return print_records(report, given.format) + code;
  std::vector<Strings> rows;
  for (const auto& each : report["tickets"]) {
    rows.push_back({journal::one_line(text_at(each, "ticket_id")), text_at(each, "status"), text_at(each, "reason"),
                    journal::one_line(join(strings_at(each, "files"), ", "))});
  }
  write_out(fmt::format("Validation: total={} current={} stale={} unknown={}\n{}", number_at(report, "total"),
                        number_at(report, "current"), number_at(report, "stale"), number_at(report, "unknown"),
                        ops::columns(rows, "  ")));
  return code;
}

}  // namespace

std::vector<CommandSpec> ticket_planning_verbs() {
  const auto given = std::make_shared<PlanningArguments>();
  const auto verb = [&](const char* name, const char* help, auto* run, std::vector<Option> options) {
    const auto body = [given, run](const project::Caller& caller) { return run(caller, *given); };
    return ticket_verb(name, help, std::move(options), body, &given->format);
  };
  const Option id = ticket_id_option(&given->id);
  const Option format = format_option(&given->format, {"table", "json"});
  const Option sprint = sprint_option(&given->filter.sprint);
  const Option agent{"--agent", &given->split.agent, "Label the subtasks for this agent"};
  const Option sequential{"--sequential,--seq", &given->split.sequential, "Make each subtask wait for the one before"};
  const Option after{"--after", &given->words, "A ticket that it waits for; repeatable"};
  const Option before{"--before", &given->before, "A ticket that waits for it; repeatable"};
  const Option parts{"subtasks", &given->words, "Each a name, or 'name @ file,file'", {}, true};
  const Option priority{"-p,--priority", &given->split.priority, "Their priority (default: the parent's)"};
  const Option home{"-s,--sprint", &given->split.sprint, "Their sprint (default: the parent's)"};
  const Option no_block{"--no-block", &given->split.leave_parent_free, "Do not make the parent wait for them"};
  const Option apply{"--apply", &given->apply, "Make the subtasks"};
  const Option most{"--max", &given->most_subtasks, "At most this many (default: 6)"};
  const Option status{"--status", &given->status, "Only tickets with this status"};
  const Option alike{"-t,--threshold", &given->duplicate_threshold, "How alike, from 0 to 1 (default: 0.85)"};
  const Option covers{"-t,--threshold", &given->coverage_threshold, "How alike, from 0 to 1 (default: 0.5)"};
  return {
      verb("depend", "Make tickets wait for each other", run_depend, {id, after, before}),
      verb("split", "Split a ticket into subtasks", run_split,
           {id, parts, agent, priority, home, no_block, sequential, format}),
      verb("decompose", "Suggest subtasks from a ticket's own text", run_decompose,
           {id, apply, agent, sequential, most, format}),
      verb("tree", "Print a ticket's subtasks and their progress", run_tree, {id, format}),
      verb("group", "Put tickets in a named group", run_group,
           {{"name", &given->other, "The group", {}, true}, {"ids", &given->words, "The tickets", {}, true}}),
      verb("merge", "Cancel a ticket, and give its notes and files to another", run_merge,
           {id, {"into", &given->other, "The ticket that stays", {}, true}}),
      verb("prune-deps", "Drop blockers that no longer exist", run_prune, {sprint, format}),
      verb("duplicates", "Find tickets that are worded alike", run_duplicates, {sprint, alike, status, format}),
      verb("coverage", "Find the sprint's objectives that no ticket covers", run_coverage, {sprint, covers, format}),
      verb("validate", "Check whether the tasks in planfile.yaml still match the code", run_validate,
           {{"ids", &given->words, "Only these tasks"},
            {"-S,--strategy", &given->strategy, "The file of tasks (default: planfile.yaml)"},
            {"-p", &given->other, "The same as --project"},
            {"-e,--issues", &given->issues, "A YAML or JSON file of a scan's findings"},
            {"--stale-only", &given->stale_only, "List only the stale ones"},
            {"--fail-on-stale", &given->fail_on_stale, "Exit with 1 if any is stale"},
            format_option(&given->format, {"table", "json", "yaml"})})};
}

}  // namespace korun::cli
