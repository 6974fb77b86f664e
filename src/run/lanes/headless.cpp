// Reads what an agent prints as it works, by the rules of its row.

#include "agent/llm/stream.hpp"
#include "run/lanes/agent_run.hpp"

namespace korun::lanes {
namespace {

constexpr std::size_t longest_agent_line = std::size_t{16} << 20U;

// `path` is dotted, and a * in it stands for each element of a list.
std::vector<const Json*> values_at(const Json& json, std::string_view path) {
  std::vector<const Json*> values{&json};
  for (const auto key : split(path, '.')) {
    std::vector<const Json*> inner;
    for (const Json* value : values) {
      if (key != "*" && !field(*value, key).is_null()) inner.push_back(&field(*value, key));
      if (key != "*" || !value->is_array()) continue;
      for (const auto& each : *value) inner.push_back(&each);
    }
    values = std::move(inner);
  }
  return values;
}

std::string text_by(const Json& event, const Strings& paths) {
  Strings parts;
  for (const auto& path : paths) {
    for (const Json* value : values_at(event, path))
      parts.push_back(value->is_string() ? value->get<std::string>() : dump_json(*value));
  }
  return join(parts, " ");
}

double sum_by(const Json& event, const Strings& paths) {
  double sum = 0;
  for (const auto& path : paths) {
    for (const Json* value : values_at(event, path)) sum += value->is_number() ? value->get<double>() : 0;
  }
  return sum;
}

void take_agent_event(const Json& event, const Json& rules, AgentAccount& account) {
  for (const auto& rule : rules) {
    bool applies = true;
    for (const auto& [path, wanted] : field(rule, "when").items()) {
      const auto values = values_at(event, path);
      applies = applies && values.size() == 1 && *values[0] == wanted;
    }
    if (!applies) continue;
    account.show(text_by(event, strings_at(rule, "shows")));
    if (rule.contains("tokens")) {
      account.spend(sum_by(event, strings_at(rule, "tokens")), sum_by(event, strings_at(rule, "cost")));
      account.note_error("");
    }
    if (rule.contains("error")) account.note_error(text_by(event, strings_at(rule, "error")));
  }
}

// "1.2k".
double rounded_number(std::string_view text) {
  return std::strtod(std::string(text).c_str(), nullptr) * (text.ends_with('k') ? 1000 : 1);
}

Pattern pattern_at(const Json& row, std::string_view key) {
  return row.contains(key) ? Pattern(text_at(row, key)) : Pattern();
}

}  // namespace

Result<> run_headless(workspace::SlotCommand command, const Json& row, const workspace::Slot& slot,
                      AgentAccount& account, const Scope& scope) {
  const Pattern error_line = pattern_at(row, "error_line");
  const Pattern usage_line = pattern_at(row, "usage_line");
  const auto take = [&](std::string_view line) {
    const Json event = line.starts_with('{') ? parse_json(line, "").value_or(Json()) : Json();
    if (event.is_object()) return take_agent_event(event, field(row, "events"), account);
    account.show(line);
    if (error_line.found_in(line)) account.note_error(std::string(line));
    if (const auto usage = usage_line.find(line)) {
      account.spend(rounded_number((*usage)[1]) + rounded_number((*usage)[2]), rounded_number((*usage)[3]));
      account.note_error("");
    }
  };
  std::string unfinished;
  command.streams = Command::Streams::separate;
  command.output_limit = 8192;
  command.on_output = [&](std::string_view bytes) {
    account.note_sign_of_life();
    llm::take_lines(bytes, unfinished, take);
    if (unfinished.size() > longest_agent_line) unfinished.clear();
  };
  const Exit exit = TRY(slot.run(command, scope));
  take(unfinished);
  if (exit.code == 126 || exit.code == 127 || (exit.code == 1 && exit.err.starts_with("bwrap: ")))
    return fail(Fault::bad_input, "it cannot start in the sandbox ({}). List what it needs under the lane's `read`.",
                first_line(exit.err));
  if (exit.code != 0 && account.error().empty())
    account.note_error(fmt::format("it exited with {}. {}", exit.code, head_and_tail(trim(exit.err), 600)));
  return {};
}

}  // namespace korun::lanes
