#include "journal/trace.hpp"
#include "journal/trace_words.hpp"
#include "util/core/pattern.hpp"

namespace korun::journal {
namespace {

// Whether koru's reader or this one would take the bare text for another type.
bool passes_for_another_type(const std::string& text) {
  if (text.starts_with('[') || text.starts_with('{')) return parse_json(text, "").has_value();
  if (text == "true" || text == "false") return true;
  if (text.find_first_not_of("0123456789+-._eEiInNfFaAtTyY") != std::string::npos) return false;
  static const Pattern number(
      R"((?i)^[+-]?(inf|infinity|nan|(\d(_?\d)*(\.(\d(_?\d)*)?)?|\.\d(_?\d)*)(e[+-]?\d(_?\d)*)?)$)");
  return number.found_in(text);
}

// Takes KEY=VALUE pairs off the front of one line.
class DslLine {
 public:
  explicit DslLine(std::string_view line) : rest_(line) {}

  // A JSON string, or what comes before a space or one of `ends`.
  Result<std::string> text(std::string_view ends = " \t") {
    static const Pattern quoted(R"(^"(?:[^"\\]|\\.)*")");
    if (!rest_.starts_with('"')) return std::string(take(rest_.find_first_of(ends)));
    const auto found = quoted.find(rest_);
    const auto value = parse_json(found ? take((*found)[0].size()) : "", "");
    if (!value) return fail("a quoted value is not a JSON string");
    return value->get<std::string>();
  }

  // The header's values are all text.
  Result<Json> pairs(bool typed) {
    Json all = Json::object();
    while (!(rest_ = trim(rest_)).empty()) {
      const std::string key = TRY(text("= \t"));
      if (take(1) != "=") return fail("'{}' is not followed by = and a value", key);
      Json read = typed ? TRY(value()) : Json(TRY(text()));
      all[key] = std::move(read);
    }
    return all;
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // The length of the JSON object or array that the rest may start with.
  std::size_t bracketed_size() const {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      const char letter = rest_[at];
      if (in_string && letter == '\\') ++at;
      if (letter == '"') in_string = !in_string;
      if (in_string) continue;
      if (letter == '[' || letter == '{') ++depth;
      if (letter == ']' || letter == '}') --depth;
      if (depth == 0) return at + 1 == rest_.size() || rest_[at + 1] == ' ' ? at + 1 : 0;
    }
    return 0;
  }

  Result<Json> value() {
    static const Pattern single_quoted(R"(^'((?:[^']|'"'"')*)')");
    if (const auto found = rest_.starts_with('\'') ? single_quoted.find(rest_) : std::nullopt) {
      take((*found)[0].size());
      const std::string inner = replace_all((*found)[1], R"('"'"')", "'");
      return parse_json(inner, "").value_or(Json(inner));
    }
    if (rest_.starts_with('"')) return Json(TRY(text()));
    if (rest_.starts_with('[') || rest_.starts_with('{')) {
      const std::size_t size = bracketed_size();
      if (auto structure = parse_json(rest_.substr(0, size), "")) {
        take(size);
        return structure;
      }
    }
    const std::string word = TRY(text());
    Json scalar = passes_for_another_type(word) ? parse_json(word, "").value_or(Json()) : Json();
    return scalar.is_null() ? Json(word) : scalar;
  }

  std::string_view rest_;
};

Result<TraceRecord> read_dsl_record(std::string_view first, std::string_view second) {
  if (!first.starts_with('@')) return fail("a record must start with @ and its time");
  if (second.empty() || second.starts_with('@')) return fail("the record has no second line");
  DslLine header(first.substr(1));
  DslLine statement(second);
  const std::string time = TRY(header.text());
  const Json fields = TRY(header.pairs(false));
  const std::string keyword = TRY(statement.text());
  Json data = TRY(statement.pairs(true));
  return TraceRecord{.time = time == "-" && first[1] == '-' ? "" : time,
                     .corr = text_at(fields, "corr"),
                     .session = text_at(fields, "session"),
                     .cycle = parse_integer(text_at(fields, "cycle")),
                     .ticket = text_at(fields, "ticket"),
                     .component = text_at(fields, "component"),
                     .actor = text_at(fields, "actor"),
                     .severity = text_at(fields, "severity"),
                     .kind = fields.contains("kind") ? text_at(fields, "kind") : kind_of_keyword(keyword),
                     .data = std::move(data)};
}

}  // namespace

std::string to_dsl(const TraceRecord& record) {
  const std::string time = record.time == "-" ? R"("-")" : trace_text(record.time);
  std::string text = fmt::format("@{} version=koru.obs.v1", record.time.empty() ? "-" : time);
  const auto add = [&](std::string_view key, const std::string& value, bool always = false) {
    if (always || !value.empty()) text += fmt::format(" {}={}", key, trace_text(value));
  };
  add("corr", record.corr, true);
  add("session", record.session);
  add("cycle", record.cycle ? std::to_string(*record.cycle) : "");
  add("ticket", record.ticket);
  add("component", record.component, true);
  add("actor", record.actor);
  add("severity", record.severity);
  const std::string keyword = keyword_of_kind(record.kind);
  // koru's reader passes over this key.
  if (kind_of_keyword(keyword) != record.kind) add("kind", record.kind, true);
  text.append("\n").append(keyword);
  std::map<std::string_view, const Json*> sorted;
  for (const auto& each : record.data.items()) sorted.emplace(each.key(), &each.value());
  for (const auto& [key, value] : sorted) {
    if (value->is_null()) continue;
    const bool misleads = value->is_string() && passes_for_another_type(value->get_ref<const std::string&>());
    text += fmt::format(" {}={}", trace_text(std::string(key)), misleads ? dump_json(*value) : trace_value(*value));
  }
  return text;
}

Result<std::vector<TraceRecord>> parse_dsl(std::string_view text, std::string_view name) {
  std::vector<std::pair<std::size_t, std::string_view>> lines;
  std::size_t number = 0;
  for (const auto line : split_lines(without_bom(text))) {
    ++number;
    if (!trim(line).empty()) lines.emplace_back(number, trim(line));
  }
  std::vector<TraceRecord> records;
  for (std::size_t at = 0; at < lines.size(); at += 2) {
    auto record = read_dsl_record(lines[at].second, at + 1 < lines.size() ? lines[at + 1].second : "");
    if (!record) return fail(Fault::bad_input, "{}:{}: {}", name, lines[at].first, record.error().message);
    records.push_back(*std::move(record));
  }
  return records;
}

}  // namespace korun::journal
