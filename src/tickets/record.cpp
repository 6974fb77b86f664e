#include "tickets/record.hpp"

#include <set>

#include "tickets/fields.hpp"
#include "tickets/timestamp.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::tickets {
namespace {

constexpr std::size_t history_kept = 200;

// Every key that planfile prints, with its default.
const Json& record_shape() {
  static const Json shape = Json::parse(R"({
    "id": null, "name": "", "contract_version": null, "status": "open", "priority": "normal", "sprint": "current",
    "source": {"tool": "korun", "version": null, "timestamp": null, "context": {}},
    "description": "", "acceptance_criteria": [], "labels": [], "blocked_by": [], "blocks": [],
    "parent": null, "children": [], "group": null, "file": null, "files": [], "integration": null, "llm_hints": null,
    "executor": {"kind": "human", "mode": "interactive", "handler": null},
    "execution": {"queue": "default", "state": "pending", "assigned_to": null, "started_at": null, "finished_at": null,
                  "lease_expires_at": null, "attempt": 0, "max_attempts": 1, "last_error": null},
    "inputs": {"prompt": null, "env_keys": [], "script": null, "api_endpoint": null, "api_method": "GET",
               "api_headers": {}, "api_body": null, "api_timeout_seconds": 30.0, "mcp_tool": null, "llm_model": null,
               "uri_processes": [], "process_manifest": null},
    "outputs": {"artifacts": [], "notes": [], "result": null, "completion_receipt": null},
    "sync": {}, "history": [], "dsl": null, "created_at": null, "updated_at": null})");
  return shape;
}

const Json& stored_value(const Json& record, const TicketField& each) {
  return field(each.block.empty() ? record : field(record, each.block), each.key);
}

// An emptied field gets its default, since planfile skips a record with null where it expects text or a map.
void store_value(Json& record, const TicketField& each, Json value) {
  Json& holder = each.block.empty() ? record : record[std::string(each.block)];
  if (!holder.is_object()) holder = Json::object();
  if (value.is_null()) value = stored_value(record_shape(), each);
  if (value.is_null()) {
    holder.erase(std::string(each.key));
  } else {
    holder[std::string(each.key)] = std::move(value);
  }
}

// Returns the record's own keys under which something changed. A block that is new is written whole.
std::set<std::string> store_changes(Json& record, Ticket& before, Ticket& after) {
  const auto old_fields = fields_of(before);
  const auto new_fields = fields_of(after);
  std::set<std::string> changed;
  std::set<std::string_view> new_blocks;
  std::array<bool, ticket_field_count> differs{};
  for (std::size_t at = 0; at < ticket_field_count; ++at) {
    const TicketField& each = new_fields[at];
    differs[at] = !same_yaml_value(value_of(old_fields[at]), value_of(each));
    if (!differs[at]) continue;
    changed.emplace(each.block.empty() ? each.key : each.block);
    if (!each.block.empty() && !field(record, each.block).is_object()) new_blocks.insert(each.block);
  }
  for (std::size_t at = 0; at < ticket_field_count; ++at) {
    const TicketField& each = new_fields[at];
    if (differs[at] || new_blocks.contains(each.block)) store_value(record, each, value_of(each));
  }
  return changed;
}

void add_history(Json& record, Json entry) {
  Json& history = record["history"];
  if (!history.is_array()) history = history.is_null() ? Json::array() : Json::array({history});
  history.push_back(std::move(entry));
  if (history.size() > history_kept) history.erase(history.begin(), history.end() - history_kept);
}

Json with_defaults(const Json& stored, const Json& shape) {
  Json shown = Json::object();
  auto& members = shown.get_ref<Json::object_t&>();
  members.reserve(shape.size());
  for (const auto& [key, standard] : shape.get_ref<const Json::object_t&>()) {
    const Json& value = field(stored, key);
    if (standard.is_object() && !standard.empty()) {
      if (value.is_object()) members.emplace_back(key, with_defaults(value, standard));
    } else if (!value.is_null() || !standard.is_null()) {
      members.emplace_back(key, value.is_null() ? standard : value);
    }
  }
  return shown;
}

}  // namespace

Ticket ticket_from(const Json& record, const std::string& id, const std::string& sprint) {
  Ticket ticket;
  for (const auto& each : fields_of(ticket)) assign(each, stored_value(record, each));
  ticket.id = id;
  ticket.sprint = sprint;
  if (ticket.name.empty()) ticket.name = scalar_as_text(field(record, "title"));
  if (ticket.priority == "medium" || ticket.priority == "med") ticket.priority = "normal";
  if (ticket.execution.state == "completed") ticket.execution.state = "done";
  if (ticket.source.tool.empty()) ticket.source.tool = text_at(record, "source");
  if (ticket.labels.empty() && field(record, "integration").is_string())
    ticket.labels = strings_at(record, "integration");
  if (const std::string word = scalar_as_text(field(record, "status")); !parse_status(word))
    ticket.unknown_status = word;
  return ticket;
}

Json new_record(Ticket ticket, const std::string& time) {
  Json record = {{"id", ticket.id},
                 {"name", ticket.name},
                 {"status", name_of(ticket.status)},
                 {"priority", "normal"},
                 {"sprint", ticket.sprint}};
  if (ticket.created_at.empty()) ticket.created_at = time;
  ticket.updated_at = time;
  for (const auto& [key, value] : ticket.other_keys.items()) {
    const bool fits = value.is_object() || !field(record_shape(), key).is_object();
    if (fits && !value.is_null() && key != "title" && !record.contains(key)) record[key] = value;
  }
  // planfile skips a record in which a known key has another type or spelling.
  for (const auto& each : fields_of(ticket)) {
    if (!each.block.empty() && record.contains(each.block)) store_value(record, each, value_of(each));
    if (each.block.empty() && record.contains(each.key)) store_value(record, each, value_of(each));
  }
  if (field(record, "integration").is_string()) record["integration"] = strings_at(record, "integration");
  Ticket blank;
  store_changes(record, blank, ticket);
  if (record.contains("source") && !record["source"].contains("timestamp")) record["source"]["timestamp"] = time;
  record["contract_version"] = "planfile.ticket/v1";
  const std::string source = ticket.source.tool.empty() ? "korun" : ticket.source.tool;
  add_history(record, {{"timestamp", time}, {"action", "created"}, {"source", source}});
  return record;
}

Json updated_record(Json record, Ticket before, Ticket after, const std::string& time) {
  after.updated_at = before.updated_at;
  const auto changed = store_changes(record, before, after);
  if (changed.contains("name") && record.contains("title")) record["title"] = after.name;
  record["updated_at"] = time;
  if (changed.empty()) return record;
  const bool moved = before.status != after.status;
  Json entry = {{"timestamp", time},
                {"action", moved ? "status_change" : "update"},
                {"source", "planfile.store"},
                {"changes", Strings(changed.begin(), changed.end())}};
  if (moved) {
    entry["status"] = name_of(after.status);
    entry["previous_status"] = name_of(before.status);
  }
  const std::string& error = after.execution.last_error;
  if (!error.empty() && error != before.execution.last_error) entry["reason"] = shorten(error, 500);
  if (before.execution.state != after.execution.state) {
    entry["execution_state"] = after.execution.state;
    entry["previous_execution_state"] = before.execution.state;
  }
  add_history(record, std::move(entry));
  return record;
}

Json shown_record(const Json& record, Ticket ticket) {
  Json uniform = record;
  for (const auto& each : fields_of(ticket)) {
    if (each.block.empty() || field(record, each.block).is_object()) store_value(uniform, each, value_of(each));
  }
  if (!ticket.unknown_status.empty()) uniform["status"] = ticket.unknown_status;
  if (field(record, "integration").is_string()) uniform.erase("integration");
  if (const std::string time = text_at(field(record, "source"), "timestamp"); !time.empty()) {
    uniform["source"]["timestamp"] = uniform_time(time);
  }
  return with_defaults(uniform, record_shape());
}

}  // namespace korun::tickets
