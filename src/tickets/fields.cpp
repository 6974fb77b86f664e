#include "tickets/fields.hpp"

#include <chrono>

#include "base/pattern.hpp"

namespace korun {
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
  if (const auto* text = std::get_if<std::string*>(&field.member)) {
    assign_text(**text, value, field.spelling);
  } else if (const auto* list = std::get_if<Strings*>(&field.member)) {
    if (value.is_object()) (*list)->push_back(scalar_as_text(value));
    if (value.is_object() || value == "") return;
    for (const auto& each : value) (*list)->push_back(scalar_as_text(each));
  } else if (const auto* number = std::get_if<int*>(&field.member)) {
    const auto read = value.is_number() ? value.get<double>() : parse_integer(scalar_as_text(value)).value_or(**number);
    if (std::abs(read) < 2e9) **number = static_cast<int>(read);
  } else if (const auto* status = std::get_if<Status*>(&field.member)) {
    if (value != "") **status = parse_status(scalar_as_text(value)).value_or(Status::blocked);
  } else {
    *std::get<Json*>(field.member) = value;
  }
}

std::string scalar_as_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_null() ? "" : value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string uniform_time(const std::string& text) {
  if (text.empty() || (text.size() == 27 && text[10] == 'T' && text.ends_with('Z'))) return text;
  static const Pattern timestamp(
      R"(^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:(?:[Tt]| +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d*))?)?)"
      R"( *(?:[Zz]|UTC|([-+])(\d\d?):?(\d\d)?)?)?$)");
  const auto groups = timestamp.find(trim(text));
  if (!groups) return text;
  const auto number = [&](std::size_t at) { return static_cast<int>(parse_integer((*groups)[at]).value_or(0)); };
  namespace chrono = std::chrono;
  const auto date = chrono::year(number(1)) / number(2) / number(3);
  if (!date.ok()) return text;
  const auto offset = (chrono::hours(number(9)) + chrono::minutes(number(10))) * ((*groups)[8] == "-" ? -1 : 1);
  const auto minute = chrono::sys_days(date) + chrono::hours(number(4)) + chrono::minutes(number(5)) - offset;
  const auto midnight = chrono::floor<chrono::days>(minute);
  const chrono::year_month_day day(midnight);
  const auto minutes = (minute - midnight).count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:0<6.6}Z", int{day.year()}, unsigned{day.month()},
                     unsigned{day.day()}, minutes / 60, minutes % 60, number(6), (*groups)[7]);
}

}  // namespace korun
