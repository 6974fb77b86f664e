#include "llm/leaked_calls.hpp"

#include "base/pattern.hpp"

namespace korun {
namespace {

constexpr std::size_t max_leaked_calls = 16;

struct LeakedCall {
  ToolCall call;
  std::size_t length;  // of its text
};

void move_thinking_out(ChatReply& reply) {
  static const Pattern thinking(R"((?s)^\s*(?:<think>|\[THINK\])(.*?)(?:</think>|\[/THINK\]|$)\s*)");
  const auto found = thinking.find(reply.text);
  if (!found) return;
  reply.thinking += (*found)[1];
  reply.text.erase(0, (*found)[0].size());
}

// The object that `text` starts with. Models often leave line breaks and tabs unescaped inside its strings.
std::optional<LeakedCall> json_call(std::string_view text) {
  std::string json;
  int depth = 0;
  bool quoted = false;
  std::size_t length = 0;
  do {
    if (length == text.size()) return std::nullopt;
    const char letter = text[length++];
    const bool control = quoted && static_cast<unsigned char>(letter) < 0x20;
    json += control ? fmt::format("\\u{:04x}", static_cast<int>(letter)) : std::string(1, letter);
    if (letter == '\\' && length < text.size()) json += text[length++];
    if (letter == '"') quoted = !quoted;
    if (!quoted) depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
  } while (depth > 0);

  const Json object = parse_json(json, "a call").value_or(Json());
  Json arguments = field(object, object.contains("arguments") ? "arguments" : "parameters");
  if (arguments.is_string()) arguments = parse_json(arguments.get<std::string>(), "arguments").value_or(Json());
  if (!arguments.is_object()) return std::nullopt;
  return LeakedCall{{.name = text_at(object, "name"), .arguments = arguments}, length};
}

// Values stay strings, which the tools accept for numbers too.
std::optional<LeakedCall> xml_call(std::string_view text) {
  static const Pattern function(R"((?s)^<function=([\w-]+)>\s*((?:<parameter=.*?</parameter>\s*)*?)</function>)");
  static const Pattern parameter(R"((?s)<parameter=([\w-]+)>\n?(.*?)\n?</parameter>)");
  const auto found = function.find(text);
  if (!found) return std::nullopt;
  ToolCall call{.name = std::string((*found)[1]), .arguments = Json::object()};
  for (const auto& each : parameter.find_all((*found)[2])) call.arguments[std::string(each[1])] = each[2];
  return LeakedCall{call, (*found)[0].size()};
}

// Where a call seems to start. An object counts only by a tool's name or by its shape: text may hold other JSON.
Pattern start_of_call(const std::vector<ToolSpec>& tools) {
  Strings names;
  for (const auto& tool : tools) names.push_back(tool.name);
  return Pattern(fmt::format(R"(<function=|\{{\s*["']name["']\s*:\s*["'](?:(?:{})["']|[\w.-]+",\s*"arguments"))",
                             join(names, "|")));
}

}  // namespace

void recover_leaked_calls(ChatReply& reply, const std::vector<ToolSpec>& tools) {
  static const Pattern marker(R"(<\|?tool_call|\[TOOL_(?:CALLS|REQUEST)\]|<\|python_tag\|>|to=functions\.)");
  static const Pattern wrapping(R"((?:\s|```\w*|<[^<>\s]+>|\[TOOL_\w+\]|\[)*$)");
  move_thinking_out(reply);
  if (reply.ending != ChatReply::Ending::complete || !reply.calls.empty() || tools.empty()) return;

  const Pattern start = start_of_call(tools);
  const std::string_view text = reply.text;
  std::size_t prose_end = text.size();
  bool tried = marker.found_in(text);
  for (std::size_t at = 0; const auto found = start.find(text, at);) {
    tried = true;
    at = static_cast<std::size_t>(found->front().data() - text.data());
    auto leaked = text[at] == '{' ? json_call(text.substr(at)) : xml_call(text.substr(at));
    // What follows a broken call may be a part of it.
    if (!leaked || reply.calls.size() == max_leaked_calls) break;
    reply.calls.push_back(std::move(leaked->call));
    prose_end = std::min(prose_end, at);
    at += leaked->length;
  }
  // Text after a call tells of results that the model has not seen, so it is dropped.
  if (!reply.calls.empty()) reply.text = wrapping.replace_all(text.substr(0, prose_end), "");
  if (reply.calls.empty() && tried) reply.ending = ChatReply::Ending::garbled;
}

}  // namespace korun
