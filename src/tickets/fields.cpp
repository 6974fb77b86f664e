#include "tickets/fields.hpp"

#include "tickets/timestamp.hpp"

namespace korun::tickets {
namespace {

void assign_text(std::string& member, const Json& value, TicketField::Spelling spelling) {
  std::string text = scalar_as_text(value);
  if (spelling == TicketField::Spelling::word) text = lower(trim(text));
  if (spelling == TicketField::Spelling::time) text = uniform_time(text);
  if (!text.empty()) member = std::move(text);
}

}  // namespace

std::array<TicketField, ticket_field_count> fields_of(Ticket& ticket) {
  using enum TicketField::Spelling;
  return std::to_array<TicketField>({
      {"", "id", &ticket.id},
      {"", "name", &ticket.name},
      {"", "status", &ticket.status},
      {"", "priority", &ticket.priority, word},
      {"", "sprint", &ticket.sprint},
      {"source", "tool", &ticket.source.tool},
      {"source", "context", &ticket.source.context},
      {"", "description", &ticket.description},
      {"", "acceptance_criteria", &ticket.acceptance_criteria},
      {"", "labels", &ticket.labels},
      {"", "blocked_by", &ticket.blocked_by},
      {"", "files", &ticket.files},
      {"", "parent", &ticket.parent},
      {"", "children", &ticket.children},
      {"", "group", &ticket.group},
      {"executor", "kind", &ticket.executor.kind, word},
      {"executor", "mode", &ticket.executor.mode, word},
      {"executor", "handler", &ticket.executor.handler},
      {"execution", "queue", &ticket.execution.queue},
      {"execution", "state", &ticket.execution.state, word},
      {"execution", "assigned_to", &ticket.execution.assigned_to},
      {"execution", "last_error", &ticket.execution.last_error},
      {"execution", "started_at", &ticket.execution.started_at, time},
      {"execution", "finished_at", &ticket.execution.finished_at, time},
      {"execution", "lease_expires_at", &ticket.execution.lease_expires_at, time},
      {"execution", "attempt", &ticket.execution.attempt},
      {"execution", "max_attempts", &ticket.execution.max_attempts},
      {"inputs", "prompt", &ticket.inputs.prompt},
      {"inputs", "script", &ticket.inputs.script},
      {"inputs", "env_keys", &ticket.inputs.env_keys},
      {"inputs", "expect_files_changed", &ticket.inputs.expect_files_changed},
      {"inputs", "verify_command", &ticket.inputs.verify_command},
      {"inputs", "verify_profile", &ticket.inputs.verify_profile},
      {"inputs", "contract", &ticket.inputs.contract},
      {"inputs", "risk_class", &ticket.inputs.risk_class},
      {"inputs", "promotion_mode", &ticket.inputs.promotion_mode, word},
      {"outputs", "artifacts", &ticket.outputs.artifacts},
      {"outputs", "notes", &ticket.outputs.notes},
      {"outputs", "result", &ticket.outputs.result},
      {"", "created_at", &ticket.created_at, time},
      {"", "updated_at", &ticket.updated_at, time},
  });
}

Json value_of(const TicketField& field) {
  if (const auto* text = std::get_if<std::string*>(&field.member)) return (*text)->empty() ? Json() : Json(**text);
  if (const auto* list = std::get_if<Strings*>(&field.member)) return **list;
  if (const auto* number = std::get_if<int*>(&field.member)) return **number;
  if (const auto* status = std::get_if<Status*>(&field.member)) return name_of(**status);
  return *std::get<Json*>(field.member);
}

void assign(const TicketField& field, const Json& value) {
  if (value.is_null()) return;
  const bool blank = value.is_string() && value.get_ref<const std::string&>().empty();
  if (const auto* text = std::get_if<std::string*>(&field.member)) {
    assign_text(**text, value, field.spelling);
  } else if (const auto* list = std::get_if<Strings*>(&field.member)) {
    if (value.is_object()) (*list)->push_back(scalar_as_text(value));
    if (value.is_object() || blank) return;
    for (const auto& each : value) (*list)->push_back(scalar_as_text(each));
  } else if (const auto* number = std::get_if<int*>(&field.member)) {
    const auto spelled = static_cast<double>(parse_integer(scalar_as_text(value)).value_or(**number));
    const double read = value.is_number() ? value.get<double>() : spelled;
    if (std::abs(read) < 2e9) **number = static_cast<int>(read);
  } else if (const auto* status = std::get_if<Status*>(&field.member)) {
    if (!blank) **status = parse_status(scalar_as_text(value)).value_or(Status::blocked);
  } else if (Json& member = *std::get<Json*>(field.member); value.is_object() || !member.is_object()) {
    member = value;
  }
}

std::string scalar_as_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_null() ? "" : value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace korun::tickets
