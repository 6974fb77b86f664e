#include "tickets/pipeline.hpp"

#include <set>

#include "tickets/dependencies.hpp"
#include "tickets/fields.hpp"
#include "tickets/record.hpp"
#include "tickets/store/transaction.hpp"
#include "util/formats/yaml.hpp"

namespace korun::tickets {
namespace {

constexpr std::size_t pipeline_problems_shown = 50;

Ticket pipeline_ticket(const Json& task) {
  Ticket ticket = ticket_from(task, scalar_as_text(field(task, "id")), "current");
  if (field(field(task, "executor"), "mode").is_null()) ticket.executor.mode = "automatic";
  if (field(field(task, "execution"), "state").is_null() && ticket.blocked_by.empty()) ticket.execution.state = "ready";
  ticket.other_keys = task;
  ticket.other_keys.erase("phase");
  if (!field(task, "execution").is_object()) ticket.other_keys["execution"] = Json::object();
  return ticket;
}

void check_task(const Json& task, const Ticket& ticket, Strings& problems) {
  const auto expect = [&](std::string_view key, const std::string& value, std::string_view allowed) {
    if (has(split(allowed, ' '), value)) return;
    problems.push_back(
        fmt::format("{}: {}: '{}' is not one of {}", ticket.id, key, value, replace_all(allowed, " ", ", ")));
  };
  if (ticket.name.empty()) problems.push_back(ticket.id + ": name: missing");
  if (!ticket.unknown_status.empty())
    expect("status", ticket.unknown_status, "open in_progress review done blocked canceled");
  expect("priority", ticket.priority, "critical high normal low");
  const bool has_kind = !text_at(field(task, "executor"), "kind").empty();
  expect("executor.kind", has_kind ? ticket.executor.kind : "", "shell human llm api mcp agent");
  expect("executor.mode", ticket.executor.mode, "automatic interactive");
  expect("execution.state", ticket.execution.state, "pending ready running waiting_input done failed skipped");
}

}  // namespace

Result<Pipeline> parse_pipeline(std::string_view text, const std::string& name) {
  const Json root = TRY(parse_yaml(text, name));
  const Json& tasks = field(root, "tasks");
  if (!tasks.is_array() || tasks.empty())
    return fail(Fault::bad_input, "{} needs a list named 'tasks', with at least one task", name);
  Pipeline pipeline{std::string(first_line(text_at(root, "description")))};
  if (pipeline.title.empty()) pipeline.title = scalar_as_text(field(root, "project"));
  if (pipeline.title.empty()) pipeline.title = "Imported pipeline";
  Strings problems;
  std::set<std::string> ids;
  for (std::size_t number = 1; number <= tasks.size(); ++number) {
    const Json& task = tasks[number - 1];
    if (scalar_as_text(field(task, "id")).empty()) {
      problems.push_back(fmt::format("task {}: id: missing", number));
      continue;
    }
    const Ticket& ticket = pipeline.tickets.emplace_back(pipeline_ticket(task));
    if (!ids.insert(ticket.id).second) problems.push_back(ticket.id + ": id: used twice");
    check_task(task, ticket, problems);
  }
  for (const auto& ticket : pipeline.tickets) {
    for (const auto& id : ticket.blocked_by) {
      if (!ids.contains(id)) problems.push_back(fmt::format("{}: blocked_by: there is no task '{}'", ticket.id, id));
    }
  }
  if (const Strings ring = find_cycle(pipeline.tickets, Strings(ids.begin(), ids.end())); !ring.empty())
    problems.push_back(fmt::format("{}: blocked_by: cycle detected: {}", ring[0], join(ring, " → ")));
  if (problems.empty()) return pipeline;
  const std::string count = count_of(problems.size(), "problem");
  problems.resize(std::min(problems.size(), pipeline_problems_shown));
  return fail(Fault::bad_input, "{} has {}:\n  - {}", name, count, join(problems, "\n  - "));
}

Result<Pipeline> read_pipeline(const Path& file) {
  const auto text = read_file(file, max_yaml_bytes);
  if (!text) return fail(Fault::bad_input, "{}", text.error().message);
  return parse_pipeline(*text, file.string());
}

Result<StoredPipeline> store_pipeline(const Store& store, Pipeline pipeline, const std::string& sprint, bool replace) {
  StoredPipeline stored{.config_created = !store.initialised()};
  std::set<std::string> ids;
  for (auto& ticket : pipeline.tickets) {
    ticket.sprint = sprint;
    ids.insert(ticket.id);
  }
  TRY(store.transact([&](Transaction& all) -> Result<> {
    if (TRY(all.size_of(sprint)).first > 0 && !replace)
      return fail(Fault::conflict, "the sprint {} already has tickets. Add --force to replace them.", sprint);
    std::vector<Json> replaced;
    Strings removed;
    for (const auto& old : replace ? TRY(all.list({.sprint = "all"})) : std::vector<Ticket>()) {
      // An earlier run of the same pipeline has left its finished tickets in the archives.
      if (old.sprint != sprint && !(is_archive(old.sprint) && ids.contains(old.id))) continue;
      if (TRY(all.get(old.id)).sprint != old.sprint) continue;
      replaced.push_back(TRY(all.remove(old.id)));
      removed.push_back(old.id);
    }
    if (!replaced.empty()) stored.replaced = all.keep_copies(replaced);
    TRY(all.restart_sprint(sprint, pipeline.title));
    const auto dashed =
        std::ranges::find_if(pipeline.tickets, [](const Ticket& each) { return each.id.contains('-'); });
    if (dashed != pipeline.tickets.end()) all.choose_prefix(dashed->id.substr(0, dashed->id.find('-')));
    stored.tickets = TRY(all.create(std::move(pipeline.tickets)));
    TRY(unlink_removed(all, removed));
    return {};
  }));
  return stored;
}

}  // namespace korun::tickets
