#include <span>

#include "domain/events.hpp"
#include "journal/trace.hpp"
#include "journal/trace_words.hpp"
#include "util/core/pattern.hpp"

namespace korun::journal {
namespace {

std::string spelled_out(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : dump_json(value);
}

std::string utc_clock(const std::string& time) {
  static const Pattern clock(R"([T ](\d\d):(\d\d):(\d\d)[.\d]*(?:([+-])(\d\d):?(\d\d))?)");
  const auto found = clock.find(time);
  if (!found) return "--:--:--";
  const auto part = [&](std::size_t group) { return parse_integer((*found)[group]).value_or(0); };
  constexpr int day = 24 * 60;
  const auto offset = ((part(5) * 60) + part(6)) * ((*found)[4] == "-" ? -1 : 1);
  const auto minute = ((part(1) * 60) + part(2) - offset + (std::int64_t{5} * day)) % day;
  return fmt::format("{:02}:{:02}:{}", minute / 60, minute % 60, (*found)[3]);
}

std::pair<std::string, Json> compact_argument(const Json& args) {
  if (field(args, "argv").is_array()) {
    Strings words;
    for (const auto& each : args["argv"]) {
      const std::string word = spelled_out(each);
      const bool is_plain = !shell_quote(replace_all(word, "=", "_")).starts_with('\'');
      words.push_back(is_plain ? word : shell_quote(word));
    }
    return {"argv_text", join(words, " ")};
  }
  if (field(args, "query").is_object() && !args["query"].empty()) return {"query", args["query"]};
  if (field(args, "commands").is_array()) return {"commands", args["commands"]};
  return {"args", args};
}

Json compact_data(const TraceRecord& record) {
  const TraceKind* row = find_trace_kind(record.kind);
  if (row == nullptr || row->compact_keys.empty()) return record.data;
  Json picked = Json::object();
  for (const auto key : split(row->compact_keys, ' ')) picked[std::string(key)] = field(record.data, key);
  if (const Json& args = field(record.data, "args"); record.kind == events::ControlCommand::kind && args.is_object()) {
    auto [key, value] = compact_argument(args);
    picked[key] = std::move(value);
  }
  return picked;
}

std::string path_step(const TraceKind& row, const Json& data) {
  const auto parts = split(row.step, ' ');
  Strings shown;
  for (const auto part : std::span(parts).subspan(1)) {
    for (const auto key : split(part, '|')) {
      const std::string text = key.starts_with('=') ? std::string(key.substr(1)) : spelled_out(field(data, key));
      if (trim(text).empty()) continue;
      shown.push_back(replace_all(printable(trim(text)), "\n", " "));
      break;
    }
  }
  const std::string interface = text_at(data, "interface_id");
  if (row.kind == events::ControlCommand::kind && shown[0] == "desktop_gui" && interface.starts_with("ide_"))
    shown[0] = trace_text(interface);
  return shown.empty() ? std::string(parts[0]) : fmt::format("{}({})", parts[0], join(shown, " "));
}

}  // namespace

TraceRecord TraceRecord::of(const Json& envelope) {
  const Json& payload = field(envelope, "payload");
  const auto text = [&](std::string_view key, std::string_view otherwise = {}) {
    std::string value = spelled_out(field(payload, key));
    return value.empty() && !otherwise.empty() ? text_at(envelope, otherwise) : value;
  };
  return {.time = text("ts", "occurred_at"),
          .corr = text("corr", "aggregate_id"),
          .session = text("session"),
          .cycle = parse_integer(text("cycle")),
          .ticket = text("ticket"),
          .component = text("component"),
          .actor = text("actor"),
          .severity = text("severity"),
          .kind = text("kind", "event_type"),
          .data = field(payload, "data").is_object() ? payload["data"] : Json::object()};
}

std::string to_compact(const TraceRecord& record) {
  std::string text = fmt::format("[{}] koru ▸ OBS:", utc_clock(record.time));
  const auto add = [&](std::string_view key, const std::string& value, bool always = false) {
    if (always || !value.empty()) text += fmt::format(" {}={}", key, trace_text(value));
  };
  add("session", record.session);
  add("corr", record.corr, true);
  add("cycle", record.cycle ? std::to_string(*record.cycle) : "");
  add("ticket", record.ticket);
  add("component", record.component, true);
  add("severity", record.severity);
  text.append(" ").append(keyword_of_kind(record.kind));
  const Json data = compact_data(record);
  for (const auto& [key, value] : data.items()) {
    if (!value.is_null()) text += fmt::format(" {}={}", trace_text(key), trace_value(value));
  }
  return text;
}

std::string to_path(const std::vector<TraceRecord>& records) {
  Strings steps;
  for (const auto& record : records) {
    if (const TraceKind* row = find_trace_kind(record.kind)) steps.push_back(path_step(*row, record.data));
  }
  return steps.empty() ? "OBS" : "OBS " + join(steps, " -> ");
}

}  // namespace korun::journal
