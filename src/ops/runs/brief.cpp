#include "ops/runs/brief.hpp"

#include <sys/utsname.h>

#include <future>

#include "config/project_pipeline.hpp"
#include "config/semcod.hpp"
#include "config/version.hpp"
#include "run/lanes/ai_tools.hpp"
#include "run/lanes/prompt.hpp"
#include "run/queue/discovery.hpp"
#include "tickets/transitions.hpp"
#include "util/core/pattern.hpp"
#include "workspace/git.hpp"

namespace korun::ops {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json git_facts(const Path& folder, const Scope& scope) {
  static const Pattern head(R"((?m)^# branch\.oid ([0-9a-f]{12}))");
  static const Pattern branch(R"((?m)^# branch\.head ([^(].*))");
  static const Pattern change("(?m)^[^#]");
  static const Pattern credentials("(?i)^(https?://)[^/]*@");
  const std::string status =
      workspace::ask_git(folder, {{"status", "--porcelain=v2", "--branch", "--no-ahead-behind"}}, scope).value_or("");
  const std::string remote =
      status.empty() ? "" : workspace::ask_git(folder, {{"config", "remote.origin.url"}}, scope).value_or("");
  const auto found = [&](const Pattern& pattern) {
    return pattern.found_in(status) ? Json((*pattern.find(status))[1]) : Json();
  };
  return {{"branch", found(branch)},
          {"head", found(head)},
          {"dirty", change.found_in(status)},
          {"remote", text_or_null(credentials.replace_all(remote, R"(\1)"))}};
}

Json project_facts(const Path& folder) {
  const std::map<std::string, Strings> marker_files = {
      {"git", {".git"}},
      {"planfile", {".planfile"}},
      {"koru_policy", {std::string(config::policy_file)}},
      {"pyproject", {"pyproject.toml"}},
      {"package_json", {"package.json"}},
      {"taskfile", {"Taskfile.yml", "Taskfile.yaml"}},
      {"makefile", {"Makefile"}},
      {"docker_compose", {"docker-compose.yml", "docker-compose.yaml", "compose.yml", "compose.yaml"}},
      {"windsurf_rules", {".windsurf"}},
      {"cursor_rules", {".cursor"}},
      {"wup_yaml", {"wup.yaml"}},
      {"regix_yaml", {"regix.yaml"}},
      {"testql_scenarios", {"testql-scenarios", "testql-testing/scenarios"}}};
  Json markers;
  for (const auto& [name, files] : marker_files)
    markers[name] = std::ranges::any_of(files, [&](const auto& file) { return path_exists(folder / file); });
  utsname system{};
  uname(&system);
  return {{"cwd", folder.string()},
          {"name", folder.filename().string()},
          {"koru", {{"executable", real_path("/proc/self/exe").string()}, {"version", config::korun_version()}}},
          {"python", nullptr},
          {"platform", fmt::format("{}-{}-{}", system.sysname, system.release, system.machine)},
          {"markers", markers}};
}

// The error is the brief's ticket_error.
Result<tickets::Ticket> active_ticket(const tickets::Store& store, const BriefRequest& request) {
  if (!store.initialised()) return fail("project not initialised");
  if (!request.ticket.empty()) return store.get(request.ticket);
  // Fixtures are few, so a short list nearly always does.
  for (const std::size_t limit : {std::size_t{8}, SIZE_MAX}) {
    auto ready = TRY(store.ready("current", request.queue, limit));
    if (ready.empty()) return fail("queue is idle");
    for (auto& ticket : ready) {
      if (request.includes_fixtures || std::ranges::none_of(ticket.labels, tickets::is_fixture_label))
        return std::move(ticket);
    }
  }
  return fail("queue has only fixture tickets");
}

Strings policy_rules_in_words(const config::Policy& policy) {
  Strings rules = {"You work under korun, and must keep to the policy in this brief."};
  for (const auto& [applies, rule] : {
           std::pair{policy.require_lifecycle,
                     "Change tickets only with `korun ticket`. DO NOT edit .planfile/sprints/."},
           std::pair{!policy.allow_commit, "DO NOT run `git commit`."},
           std::pair{!policy.allow_push, "DO NOT run `git push`."},
           std::pair{!policy.allow_branch_create, "DO NOT create branches."},
           std::pair{!policy.allow_branch_switch, "DO NOT switch branches."},
           std::pair{!policy.allow_tag, "DO NOT create git tags."},
       }) {
    if (applies) rules.emplace_back(rule);
  }
  if (!policy.allow_destructive_shell && !policy.forbidden_commands.empty())
    rules.push_back(
        fmt::format("DO NOT run a command that holds any of: `{}`.", join(policy.forbidden_commands, "`, `")));
  if (!policy.forbidden_paths.empty())
    rules.push_back(fmt::format("DO NOT change: `{}`.", join(policy.forbidden_paths, "`, `")));
  if (policy.require_ci) {
    rules.push_back(
        fmt::format("Before you close a ticket, make sure that {}. On an agent's ticket, `korun ticket done` runs the "
                    "gates itself and refuses a regression.",
                    policy.ci_command.empty() ? "the tests pass" : "the verify_ci command exits 0"));
  }
  return rules;
}

Strings instructions_for(const project::Project& project, const tickets::Store& store,
                         const Result<tickets::Ticket>& ticket) {
  if (!store.initialised())
    return {"This project is not set up. Run `korun --init`, then `korun` again, before anything else."};
  Strings rules = policy_rules_in_words(project.policy);
  if (ticket && !ticket->files.empty())
    rules.push_back(fmt::format("Keep your edits to: {}.", join(ticket->files, ", ")));
  if (ticket && queue::is_discovery(*ticket))
    rules.emplace_back(
        "This ticket's only output is more tickets: add each with `korun task TEXT`, and change no code.");
  if (ticket && store.is_urgent(*ticket).value_or(false)) rules.emplace_back(lanes::auto_repair_rule);
  append(rules, project.policy.notes);
  return rules;
}

Json commands_for(const project::Project& project, const Result<tickets::Ticket>& ticket) {
  if (!project.store.initialised()) {
    return {{"init_project", "korun --init"},
            {"init_from_pipeline", "korun --init --from <pipeline.yaml>"},
            {"autonomous_bootstrap", "korun autonomous up --max-cycles 1"},
            {"refresh_brief", "korun"}};
  }
  Json commands = {{"next_brief", "korun"},
                   {"autonomous_up", "korun autonomous up"},
                   {"autonomous_smoke", "korun autonomous up --max-cycles 1"},
                   {"list_open", "korun ticket list --status open --format json"},
                   {"show_ticket", "korun ticket show <id> --format json"},
                   {"block_for_input", "korun ticket input <id> --prompt \"<question>\""}};
  if (ticket) {
    const std::string id = shell_quote(ticket->id);
    commands.update({{"start_this", "korun ticket start " + id},
                     {"done_this", "korun ticket done " + id},
                     {"block_this", fmt::format("korun ticket block {} --reason \"<what is in the way>\"", id)}});
  }
  if (!project.policy.ci_command.empty()) commands["verify_ci"] = project.policy.ci_command;
  return commands;
}

}  // namespace

Result<Json> make_brief(const project::Project& project, const BriefRequest& request) {
  const Path& folder = project.folder;
  auto git = std::async(std::launch::async, git_facts, folder, Scope{project.context.stop});
  const tickets::Store& store = project.store;
  const auto ticket = active_ticket(store, request);
  const Json record = ticket ? TRY(store.get_record(ticket->id)) : Json();
  const Json pipeline = TRY(config::read_project_pipeline(folder));
  const Json agents = TRY(lanes::detect_agents(folder));
  const Json last_run = parse_json(read_file(folder / telemetry_file).value_or(""), "").value_or(Json());
  Json brief = {{"schema_version", "1"},
                {"project", folder.string()},
                {"ticket", record},
                {"ticket_error", ticket ? Json() : Json(ticket.error().message)},
                {"policy", config::policy_to_json(project.policy)},
                {"environment",
                 {{"planfile_initialised", store.initialised()},
                  {"queue_name", text_or_null(request.queue)},
                  {"project", project_facts(folder)},
                  {"llm_agents", agents},
                  {"recommended_agent", lanes::recommended_agent(agents)},
                  {"semcod_tools", config::detect_semcod_tools(folder)},
                  {"git", git.get()}}},
                {"project_pipeline", pipeline},
                {"autonomy_loop",
                 {{"environment_hints", Json::object()},
                  {"last_run_snapshot", last_run},
                  {"telemetry_file", (folder / telemetry_file).string()}}},
                {"instructions", instructions_for(project, store, ticket)},
                {"self_service", commands_for(project, ticket)}};
  project.secrets().mask_strings_in(brief["ticket"]);
  return brief;
}

Result<std::string> brief_as_json(const project::Project& project, const BriefRequest& request, const Json& more) {
  Json brief = TRY(make_brief(project, request));
  brief.update(more);
  std::string text = "{";
  // The lists can be large, and the store has them as text already.
  for (const auto& [key, status] : {std::pair{"all_tickets", std::optional<tickets::Status>()},
                                    std::pair{"open_tickets", std::optional(tickets::Status::open)}}) {
    const tickets::TicketFilter filter{.status = status, .hides_fixtures = !request.includes_fixtures};
    text.append(fmt::format("\n  \"{}\": ", key)).append(project.store.list_json(filter, 1).value_or("[]")).append(",");
  }
  return text.append(dump_json(with_sorted_keys(brief), 2), 1).append("\n");
}

}  // namespace korun::ops
