#include "compat/scenario.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::compat {
namespace {

struct ScenarioWord {
  std::string_view word;
  const char* list;
  const char* type;
  const char* key;
};

constexpr auto scenario_words = std::to_array<ScenarioWord>({
    {"SET", "steps", "set", "instruction"},  // keeps its whole line
    {"WAIT", "steps", "wait", "duration"},
    {"GET", "steps", "get", "variable"},
    {"SAVE", "steps", "save", "key"},
    {"IF", "steps", "if", "condition"},
    {"ERROR", "objectives", "error", "message"},
    {"CORRECT", "objectives", "success", "message"},
});

Json empty_library() { return {{"goals", Json::array()}, {"objects", Json::object()}, {"functions", Json::object()}}; }

std::string_view without_quotes(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

Result<std::string> scenario_line(const Json& entry) {
  const std::string type = replace_all(lower(text_at(entry, "type")), "correct", "success");
  const auto* row = std::ranges::find(scenario_words, type, &ScenarioWord::type);
  if (row == scenario_words.end()) return fail(Fault::bad_input, "the language has no word for {}", dump_json(entry));
  const Json& value = field(entry, row->key);
  std::string text = value.is_string() || value.is_null() ? text_at(entry, row->key) : dump_json(value);
  if (type == "set" && text.starts_with("SET")) return text;
  return fmt::format(fmt::runtime(std::string_view(row->key) == "message" ? "{} \"{}\"" : "{} {}"), row->word, text);
}

}  // namespace

Scenario read_scenario(std::string_view text) {
  static const Pattern statement(R"(^(?:(GOAL|FUNC):\s*|([A-Z]+)\s+)(.+))");
  Scenario scenario{empty_library()};
  Json& goals = scenario.library["goals"];
  std::size_t number = 0;
  const std::string lines = replace_all(replace_all(without_bom(text), "\r\n", "\n"), "\r", "\n");
  for (const auto raw : split_lines(lines)) {
    ++number;
    const std::string_view line = trim(raw);
    if (line.empty() || line.starts_with('#')) continue;
    const auto groups = statement.find(line).value_or(Pattern::Groups(4));
    const auto* row = std::ranges::find(scenario_words, groups[2], &ScenarioWord::word);
    if (groups[1] == "GOAL") {
      goals.push_back({{"name", groups[3]}, {"steps", Json::array()}, {"objectives", Json::array()}});
    } else if (groups[1] == "FUNC") {
      scenario.library["functions"][std::string(groups[3])] = {{"type", "function"}, {"code", line}};
    } else if (row == scenario_words.end() || goals.empty()) {
      scenario.ignored.push_back(fmt::format(
          "line {} {}: {}", number, row == scenario_words.end() ? "is no statement" : "is outside a goal", line));
    } else {
      const bool is_message = std::string_view(row->key) == "message";
      const std::string_view value = row->word == "SET" ? line : is_message ? without_quotes(groups[3]) : groups[3];
      goals.back()[row->list].push_back({{"type", row->type}, {row->key, value}});
    }
  }
  return scenario;
}

Result<Json> read_library(std::string_view text, std::string_view name) {
  const auto read = parse_json(without_bom(text), name);
  if (!read) return fail(Fault::bad_input, "{}", read.error().message);
  Json library = empty_library();
  if (read->is_array()) library["goals"] = *read;
  if (read->is_object()) library.update(*read);
  const bool has_part =
      read->is_array() || read->contains("goals") || read->contains("functions") || read->contains("objects");
  if (has_part && library["goals"].is_array() && library["functions"].is_object()) return library;
  return fail(Fault::bad_input, "{} is neither a library with `goals` nor a list of goals", name);
}

Result<std::string> write_scenario(const Json& library) {
  Strings lines;
  const Json functions = with_sorted_keys(field(library, "functions"));
  for (const auto& [name, function] : functions.items())
    lines.push_back(text_at(function, "code").empty() ? "FUNC: " + name : text_at(function, "code"));
  for (const auto& goal : field(library, "goals")) {
    lines.push_back("GOAL: " + (text_at(goal, "name").empty() ? "unnamed" : text_at(goal, "name")));
    for (const char* list : {"steps", "objectives"}) {
      for (const auto& entry : field(goal, list)) lines.push_back(TRY(scenario_line(entry)));
    }
    lines.emplace_back();
  }
  for (const auto& line : lines) {
    if (line.contains('\n')) return fail(Fault::bad_input, "a statement cannot span lines: {}", dump_json(line));
  }
  if (!lines.empty() && !lines.back().empty()) lines.emplace_back();
  return join(lines, "\n");
}

Result<Json> scenario_round_trip(const Json& library) {
  const std::string text = TRY(write_scenario(library));
  const Json second = read_scenario(text).library;
  return Json{{"ok", same_yaml_value(library, second)},
              {"goals_in", library["goals"].size()},
              {"goals_out", second["goals"].size()},
              {"regenerated_dsl", text},
              {"library", library}};
}

}  // namespace korun::compat
