#include "ops/tickets/ticket_formats.hpp"

#include "ops/tickets/ticket_changes.hpp"
#include "tickets/fields.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/yaml.hpp"

namespace korun::ops {
namespace {

constexpr auto ticket_key_names = std::to_array<std::string_view>(
    {"name title summary subject task ticket issue", "description body details content desc notes", "status state",
     "priority", "labels tags label", "files", "blocked_by depends_on", "acceptance_criteria", "sprint", "parent"});

std::string as_key(std::string_view name) {
  static const Pattern gap(R"([\s-]+)");
  return gap.replace_all(lower(trim(name)), "_");
}

// Trackers give a label, a status or a user as a map.
std::string name_in(const Json& value) {
  for (const char* key : {"name", "title", "login"}) {
    if (field(value, key).is_string()) return std::string(trim(text_at(value, key)));
  }
  return value.is_object() ? "" : tickets::scalar_as_text(value);
}

Strings names_listed_in(const Json& value) {
  Strings names;
  if (value.is_string()) {
    for (const auto part : split(value.get_ref<const std::string&>(), ',')) names.emplace_back(trim(part));
  } else if (value.is_object() && !value.contains("nodes")) {
    names.push_back(name_in(value));
  } else {
    for (const auto& each : value.is_object() ? value["nodes"] : value) names.push_back(name_in(each));
  }
  std::erase(names, "");
  return names;
}

std::string planfiles_word(const Json& value) {
  static const std::map<std::string, std::string> words = {
      {"opened", "open"},       {"reopened", "open"},      {"new", "open"},
      {"to_do", "open"},        {"not_started", "open"},   {"in_review", "review"},
      {"merged", "done"},       {"complete", "done"},      {"won't_do", "canceled"},
      {"highest", "critical"},  {"urgent", "critical"},    {"lowest", "low"},
      {"backlog", "open"},      {"triage", "open"},        {"selected_for_development", "open"},
      {"active", "open"},       {"duplicate", "canceled"}, {"removed", "canceled"},
      {"won't_fix", "canceled"}};
  const auto found = words.find(as_key(name_in(value)));
  return found == words.end() ? name_in(value) : found->second;
}

void rename_keys(Json& record) {
  std::map<std::string, std::pair<std::size_t, std::string>> best;  // rank and name, by key
  for (const auto& [name, value] : record.items()) {
    const auto [key, rank] = ticket_key_for(name);
    const bool is_blank = value.is_null() || (value.is_string() && trim(tickets::scalar_as_text(value)).empty());
    if (key.empty() || is_blank || (value.is_structured() && (key == "name" || key == "description"))) continue;
    if (!best.contains(key) || rank < best[key].first) best[key] = {rank, name};
  }
  for (const auto& [key, chosen] : best) {
    Json value = std::move(record[chosen.second]);
    record.erase(chosen.second);
    record[key] = std::move(value);
  }
}

// For trackers that have a tick or a date in place of a status.
bool says_finished(const std::string& name, const Json& value) {
  static const Pattern mark("^(done|closed|completed?|resolved)(_?(at|on|date))?$");
  static const Pattern set(R"((?i)^(true|yes|y|x|1|✓)$|\d[-/.]\d)");
  return mark.found_in(as_key(name)) && set.found_in(tickets::scalar_as_text(value));
}

void read_status(Json& record) {
  for (const Json& marks : {Json(record), Json(field(field(field(record, "source"), "context"), "columns"))}) {
    for (const auto& [name, value] : marks.items()) {
      if (!record.contains("status") && says_finished(name, value)) record["status"] = "done";
    }
  }
  if (!record.contains("status")) return;
  record["status"] = planfiles_word(record["status"]);
  const std::string why = lower(text_at(record, "stateReason") + text_at(record, "state_reason"));
  if (tickets::parse_status(text_at(record, "status")) == tickets::Status::done &&
      (why == "not_planned" || why == "duplicate"))
    record["status"] = "canceled";
}

void read_comments(Json& record) {
  if (!field(record, "comments").is_array() || record.contains("outputs")) return;
  for (const auto& comment : Json(record["comments"])) {
    const std::string author = name_in(field(comment, "author"));
    const std::string body = comment.contains("body") ? text_at(comment, "body") : tickets::scalar_as_text(comment);
    // After these words it cannot pass for a note of korun's, such as a waiver.
    record["outputs"]["notes"].push_back(
        fmt::format("Comment{}: {}", author.empty() ? "" : " by " + author, replace_all(body, "\r\n", "\n")));
  }
  record.erase("comments");
}

// Or one record to a line, as `jq -c` prints them.
Result<Json> parse_json_or_lines(std::string_view text, const std::string& name) {
  auto whole = parse_json(text, name);
  Json records = Json::array();
  for (const auto line : whole ? std::vector<std::string_view>() : split_lines(text)) {
    if (!trim(line).empty() && !records.emplace_back(parse_json(line, name).value_or(Json())).is_object()) return whole;
  }
  return records.empty() ? std::move(whole) : records;
}

Json records_under(Json root) {
  if (field(field(root, "sprint"), "tickets").is_object()) root = Json(root["sprint"]);
  for (const char* key : {"tickets", "issues", "items"}) {
    if (field(root, key).is_array()) return std::move(root[key]);
    if (!field(root, key).is_object()) continue;
    if (!std::ranges::all_of(root[key], &Json::is_object)) return Json::array({root[key]});
    Json records = Json::array();
    for (const auto& [id, record] : root[key].items()) (records.emplace_back(record))["id"] = id;
    return records;
  }
  return root.is_array() ? std::move(root) : Json::array({std::move(root)});
}

bool has_ending(const std::string& name, std::string_view endings) {
  return has(split(endings, ' '), lower(Path(name).extension().string()));
}

}  // namespace

TicketKey ticket_key_for(std::string_view name) {
  for (const auto row : ticket_key_names) {
    const auto names = split(row, ' ');
    const auto found = std::ranges::find(names, as_key(name));
    if (found != names.end()) return {std::string(names[0]), static_cast<std::size_t>(found - names.begin())};
  }
  return {};
}

Json in_planfiles_terms(Json record) {
  // Jira's.
  if (field(field(record, "fields"), "summary").is_string()) {
    record.update(Json(record["fields"]));
    record.erase("fields");
  }
  rename_keys(record);
  read_status(record);
  read_comments(record);
  if (record.contains("name")) record["name"] = as_title(tickets::scalar_as_text(record["name"]));
  if (field(record, "description").is_string())
    record["description"] = replace_all(text_at(record, "description"), "\r\n", "\n");
  if (record.contains("priority")) record["priority"] = planfiles_word(record["priority"]);
  if (record.contains("labels")) record["labels"] = names_listed_in(record["labels"]);
  if (field(record, "parent").is_object()) record["parent"] = tickets::scalar_as_text(field(record["parent"], "id"));
  if (record.contains("createdAt")) record.emplace("created_at", Json(record["createdAt"]));
  record.erase("createdAt");
  return record;
}

bool is_checklist(std::string_view text, const std::string& name) {
  static const Pattern box(R"((?m)^\s*([-*+]|\d+[.)])\s*\[[ xX]?\])");
  if (has_ending(name, ".json .jsonl .yaml .yml .csv .tsv")) return false;
  return has_ending(name, ".md .markdown") || (box.found_in(text) && !table_records(text, name));
}

Result<Json> records_in(std::string_view text, const std::string& name) {
  if (lower(name).ends_with(".toon") || lower(name).ends_with(".toon.yaml"))
    return fail(Fault::bad_input, "{} is an analyser's report; `korun scan` makes tickets of those", name);
  if (is_checklist(text, name)) return checklist_records(text);
  if (has_ending(name, ".yaml .yml")) return records_under(TRY(parse_yaml(text, name)));
  const bool looks_like_json = trim(text).starts_with('[') || trim(text).starts_with('{');
  if (has_ending(name, ".json .jsonl") || (looks_like_json && !has_ending(name, ".csv .tsv")))
    return records_under(TRY(parse_json_or_lines(text, name)));
  return table_records(text, name);
}

}  // namespace korun::ops
