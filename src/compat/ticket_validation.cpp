#include "compat/ticket_validation.hpp"

#include <set>

#include "tickets/fields.hpp"
#include "tickets/lifecycle.hpp"
#include "util/formats/yaml.hpp"

namespace korun::compat {
namespace {

using StrategyTasks = std::vector<std::pair<std::string, const Json*>>;

// The first of the keys that has a value.
std::string first_text(const Json& record, std::initializer_list<std::string_view> keys) {
  for (const auto key : keys) {
    if (std::string text(trim(tickets::scalar_as_text(field(record, key)))); !text.empty()) return text;
  }
  return "";
}

void add_strategy_tasks(StrategyTasks& tasks, const Json& holder, const std::string& place) {
  if (!holder.is_structured()) return;
  for (const auto& [key, task] : holder.items()) {
    if (!task.is_object()) continue;
    tasks.emplace_back(holder.is_array() ? fmt::format("{}[{}]", place, key) : fmt::format("{}.{}", place, key), &task);
  }
}

StrategyTasks strategy_tasks(const Json& strategy) {
  StrategyTasks tasks;
  const Json& listed = field(strategy, "tasks");
  if (listed.is_array()) add_strategy_tasks(tasks, listed, "tasks");
  if (listed.is_object()) {
    for (const auto& [category, members] : listed.items()) add_strategy_tasks(tasks, members, "tasks." + category);
  }
  const Json& backlog = field(strategy, "backlog");
  if (backlog.is_array()) add_strategy_tasks(tasks, backlog, "backlog");
  add_strategy_tasks(tasks, field(backlog, "tickets"), "backlog.tickets");
  for (std::size_t index = 0; const auto& sprint : field(strategy, "sprints")) {
    for (const char* key : {"task_patterns", "tasks", "tickets"})
      add_strategy_tasks(tasks, field(sprint, key), fmt::format("sprints[{}].{}", index, key));
    ++index;
  }
  return tasks;
}

// What a task or a finding points at.
struct CodeAnchor {
  std::string rule;
  Strings files;
  std::int64_t line = 0;
};

CodeAnchor anchor_of(const Json& record, const Path& project) {
  CodeAnchor anchor{lower(first_text(record, {"rule_id", "rule"})),
                    {},
                    std::max<std::int64_t>(0, parse_integer(first_text(record, {"line"})).value_or(0))};
  Strings names = {first_text(record, {"file", "path"})};
  append(names, strings_at(record, "files"));
  for (const auto& name : names) {
    const Path file = real_path(project / name);
    if (!name.empty()) add_missing(anchor.files, {is_inside(file, project) ? file.lexically_relative(project) : file});
  }
  return anchor;
}

struct ScannedAnchors {
  bool available = false;
  std::set<std::pair<std::string, std::string>> rules;  // each with its file
  std::set<std::pair<std::int64_t, std::string>> lines;
};

Result<ScannedAnchors> read_scanned(const ValidationRequest& request) {
  ScannedAnchors scanned{.available = !request.issues.empty()};
  if (!scanned.available) return scanned;
  const Json root = TRY(parse_yaml(TRY(read_file(request.issues, max_yaml_bytes)), request.issues.string()));
  const Json* list = &root;
  for (const char* key : {"messages", "results", "findings", "errors", "issues"}) {
    if (field(root, key).is_array()) list = &field(root, key);
  }
  if (!list->is_array()) return fail(Fault::bad_input, "{} holds no list of issues", request.issues.string());
  for (const auto& issue : *list) {
    const CodeAnchor anchor = anchor_of(issue, request.project);
    for (const auto& file : anchor.files) {
      scanned.rules.emplace(anchor.rule, file);
      scanned.lines.emplace(anchor.line, file);
    }
  }
  return scanned;
}

// The status and the reason.
std::pair<const char*, const char*> judge_anchor(const CodeAnchor& anchor, const ScannedAnchors& scanned,
                                                 const Path& project) {
  const auto any_file = [&](const auto& test) { return std::ranges::any_of(anchor.files, test); };
  if (anchor.files.empty()) return {"unknown", "insufficient_data"};
  if (!anchor.rule.empty()) {
    if (!scanned.available) return {"unknown", "scan_unavailable"};
    if (any_file([&](const std::string& file) { return scanned.rules.contains({anchor.rule, file}); }))
      return {"current", "rule_match_found"};
    return {"stale", "rule_no_longer_detected"};
  }
  if (!any_file([&](const std::string& file) { return path_exists(project / file); }))
    return {"stale", "files_missing"};
  if (anchor.line == 0) return {"unknown", "file_exists_but_no_rule_or_line"};
  const auto long_enough = [&](const std::string& file) {
    const std::string text = read_file(project / file).value_or("");
    return std::ssize(split_lines(text)) >= anchor.line;
  };
  if (!any_file(long_enough)) return {"stale", "line_out_of_range"};
  if (any_file([&](const std::string& file) { return scanned.lines.contains({anchor.line, file}); }))
    return {"current", "line_match_found"};
  return {"unknown", "line_exists_but_not_confirmed"};
}

}  // namespace

Result<Json> validate_tasks(const ValidationRequest& request) {
  const ScannedAnchors scanned = TRY(read_scanned(request));
  const Json strategy = TRY(parse_yaml(TRY(read_file(request.strategy, max_yaml_bytes)), request.strategy.string()));
  if (!strategy.is_object())
    return fail(Fault::bad_input, "{} must be a map of tasks or sprints", request.strategy.string());
  const std::set<std::string> wanted(request.ids.begin(), request.ids.end());
  Json tickets = Json::array();
  std::map<std::string, Strings> by_status;
  for (const auto& [place, task] : strategy_tasks(strategy)) {
    std::string id = first_text(*task, {"id", "ticket_id"});
    if (id.empty()) id = place;
    if (!wanted.empty() && !wanted.contains(id)) continue;
    const CodeAnchor anchor = anchor_of(*task, request.project);
    const auto [status, reason] = judge_anchor(anchor, scanned, request.project);
    by_status[status].push_back(id);
    tickets.push_back({{"ticket_id", id},
                       {"entry_ref", place},
                       {"name", first_text(*task, {"title", "name"})},
                       {"rule_id", anchor.rule},
                       {"files", anchor.files},
                       {"line", anchor.line > 0 ? Json(anchor.line) : Json()},
                       {"status", status},
                       {"reason", reason}});
  }
  return Json{{"strategy_path", request.strategy.string()},
              {"project_path", request.project.string()},
              {"scan_available", scanned.available},
              {"filtered_ticket_ids", wanted},
              {"total", tickets.size()},
              {"current", by_status["current"].size()},
              {"stale", by_status["stale"].size()},
              {"unknown", by_status["unknown"].size()},
              {"confirmed_current_ticket_ids", by_status["current"]},
              {"stale_ticket_ids", by_status["stale"]},
              {"review_needed_ticket_ids", by_status["unknown"]},
              {"tickets", tickets}};
}

}  // namespace korun::compat
