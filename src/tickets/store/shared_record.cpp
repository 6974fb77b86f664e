#include "tickets/store/shared_record.hpp"

#include "domain/receipt.hpp"
#include "tickets/record.hpp"
#include "tickets/run_marks.hpp"
#include "util/core/hash.hpp"
#include "util/formats/yaml.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::tickets {
namespace {

using Key = Json::json_pointer;

const Json& value_at(const Json& record, const Key& key) {
  return key.empty() ? record : field(value_at(record, key.parent_pointer()), key.back());
}

void erase_at(Json& record, const Key& key) {
  if (!value_at(record, key).is_null()) record[key.parent_pointer()].erase(key.back());
}

void copy_at(const Json& from, Json& to, const Key& key) {
  if (value_at(from, key).is_null()) return erase_at(to, key);
  to[key] = value_at(from, key);
}

Strings local_keys(const Ticket& ticket) {
  Strings keys = {"/updated_at", "/contract_version", "/source/timestamp", "/source/context/work",
                  "/source/context/runner"};
  const Json &context = ticket.source.context, &result = ticket.outputs.result;
  if (context.contains("work") || is_receipt(result) || result.contains("exit_code")) {
    append(keys, {"/outputs/result", "/execution/last_error", "/execution/attempt", "/execution/started_at",
                  "/execution/finished_at"});
  }
  // A scan describes a failure by its output.
  if (context.contains("target") && sha256_hex(ticket.description).substr(0, 8) == text_at(context, "description_hash"))
    append(keys, {"/description", "/source/context/description_hash"});
  return keys;
}

void drop_notes_of_runs(Json& record, const Json& shared) {
  const Key key("/outputs/notes");
  if (!value_at(record, key).is_array()) return;
  std::erase_if(record[key].get_ref<Json::array_t&>(), [&](const Json& note) {
    return note.is_string() && is_note_of_run(note.get_ref<const std::string&>()) && !has(value_at(shared, key), note);
  });
}

void drop_defaults(Json& record, const Json& shared) {
  static const Json defaults = Json::parse(R"({
    "/priority": "normal", "/sprint": "current", "/execution/queue": "default", "/execution/max_attempts": 1,
    "/execution/attempt": 0, "/execution/state": "pending", "/execution": {}, "/inputs/env_keys": [], "/inputs": {},
    "/outputs/notes": [], "/outputs/artifacts": [], "/outputs": {}, "/source/context": {}})");
  for (const auto& [name, value] : defaults.items()) {
    if (value_at(shared, Key(name)).is_null() && value_at(record, Key(name)) == value) erase_at(record, Key(name));
  }
}

}  // namespace

Json shared_record(const Json& whole, const Json& shared) {
  const Ticket ticket = ticket_from(whole, "", "");
  Json record = whole;
  for (const auto& name : local_keys(ticket)) {
    if (!same_yaml_value(value_at(record, Key(name)), value_at(shared, Key(name)))) erase_at(record, Key(name));
  }
  copy_at(shared, record, Key("/history"));
  if (is_claimed_by_runner(ticket)) {
    for (const char* name : {"/status", "/execution/state", "/execution/assigned_to", "/execution/started_at"})
      copy_at(shared, record, Key(name));
  }
  drop_notes_of_runs(record, shared);
  drop_defaults(record, shared);
  return record;
}

std::string shared_lines(const std::string& id, const Json& record) {
  std::string lines = emit_flow_yaml(id) + ":\n";
  for (const auto& [key, value] : record.items()) {
    const std::string flow = emit_flow_yaml(value);
    const bool is_one_line = value.is_structured() && !flow.contains("\\n");
    lines +=
        is_one_line ? fmt::format("  {}: {}\n", emit_flow_yaml(key), flow) : emit_yaml(Json::object({{key, value}}), 2);
  }
  return lines;
}

}  // namespace korun::tickets
