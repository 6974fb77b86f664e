#include "agent/llm/leaked_calls.hpp"

#include "agent/llm/literal.hpp"
#include "util/core/pattern.hpp"

namespace korun::llm {
namespace {

constexpr std::size_t max_leaked_calls = 16;

// Reads calls off the front of a text. Each form's reader gives false if the call is broken, and true if it is whole
// or turns out to be no call at all.
struct LeakReader {
  std::span<const ToolSpec> tools;
  std::string_view rest;
  std::vector<ToolCall> calls;

  const ToolSpec* tool_named(std::string_view name) const {
    const auto found = std::ranges::find(tools, name, &ToolSpec::name);
    return found == tools.end() ? nullptr : &*found;
  }

  std::optional<Pattern::Groups> take(const Pattern& anchored) {
    auto found = anchored.find(rest);
    if (found) rest.remove_prefix(found->front().size());
    return found;
  }

  bool add(std::string_view name, const Json& arguments) {
    if (arguments.is_object()) calls.push_back({.name = std::string(name), .arguments = arguments});
    return arguments.is_object();
  }

  bool literal_arguments(std::string_view name) { return add(name, take_literal(rest).value_or(Json())); }

  // Raw values are typed by the tool's schema.
  bool tagged_arguments(std::string_view name, const Pattern& argument, const Pattern& end) {
    if (trim(rest).starts_with('{')) return literal_arguments(name);
    const ToolSpec* tool = tool_named(name);
    Json arguments = Json::object();
    while (const auto found = take(argument)) {
      const std::string key((*found)[1]);
      const std::string type = tool ? text_at(field(field(tool->parameters, "properties"), key), "type") : "";
      std::string_view raw = (*found)[2];
      const auto typed = type.empty() || type == "string" ? std::nullopt : take_literal(raw);
      arguments[key] = typed && trim(raw).empty() ? *typed : Json((*found)[2]);
    }
    return take(end) && add(name, arguments);
  }

  bool function_tag(std::string_view name) {
    static const Pattern parameter(R"((?s)^\s*<parameter=([\w-]+)>\n?(.*?)\n?</parameter>)");
    static const Pattern end(R"(^\s*</function>)");
    return tagged_arguments(name, parameter, end);
  }

  bool glm_call(std::string_view name) {
    static const Pattern pair(R"((?s)^\s*<arg_key>([\w-]+)</arg_key>\s*<arg_value>(.*?)</arg_value>)");
    static const Pattern end(R"(^\s*</tool_call>)");
    return rest.starts_with('(') ? literal_arguments(name) : tagged_arguments(name, pair, end);
  }

  bool python_list(std::string_view name) {
    static const Pattern next(R"(^\s*,\s*([\w-]+))");
    if (tool_named(name) == nullptr) return true;
    while (literal_arguments(name)) {
      const auto found = take(next);
      if (!found) return true;
      name = (*found)[1];
    }
    return false;
  }

  // An object counts only by a tool's name or by its shape: text may hold other JSON.
  bool json_object() {
    static const Pattern start(R"(^\{\s*["']name["']\s*:\s*["']([\w.-]+)["'](\s*,\s*["']arguments)?)");
    const auto named = start.find(rest);
    const bool is_call = named && (tool_named((*named)[1]) != nullptr || !(*named)[2].empty());
    const auto object = take_literal(rest);
    if (!object) rest.remove_prefix(1);
    const Json call =
        object && field(*object, "function").is_object() ? field(*object, "function") : object.value_or(Json());
    const std::string name = text_at(call, "name");
    if (!is_call && tool_named(name) == nullptr) return true;
    Json arguments = field(call, call.contains("arguments") ? "arguments" : "parameters");
    if (arguments.is_string()) arguments = parse_json(arguments.get<std::string>(), "arguments").value_or(Json());
    return add(name, call.size() == 1 ? Json::object() : arguments);
  }

  // The last value runs to the end of the reply.
  bool plain_keys(std::string_view name) {
    static const Pattern writing(R"((?s)^\s*path: *([^\n]+)\ncontent:[ \n]?(.*?)$)");
    static const Pattern editing(R"((?s)^\s*path: *([^\n]+)\nold_str:[ \n]?(.*?)\nnew_str:[ \n]?(.*?)\n?$)");
    static const Pattern unclear(R"((?m)```|^(?:content|old_str|new_str): *[|>]-?$|^(?:write|edit)_file$)");
    if (!trim(rest).starts_with("path:")) return true;
    if (unclear.found_in(rest)) return false;
    const auto found = take(name == "write_file" ? writing : editing);
    if (!found) return false;
    const std::string_view path = trim((*found)[1]);
    if (name == "write_file") return add(name, {{"path", path}, {"content", (*found)[2]}});
    return add(name, {{"path", path}, {"old_str", (*found)[2]}, {"new_str", (*found)[3]}});
  }

  // `start` is a match of start_of_call, and `rest` begins with it.
  bool read(const Pattern::Groups& start) {
    if (rest.starts_with('{')) return json_object();
    const bool is_list = !start[6].empty();
    rest.remove_prefix(start[0].size() - (is_list ? 1 : 0));
    if (!start[1].empty()) return function_tag(start[1]);
    if (!start[5].empty()) return glm_call(start[5]);
    if (is_list) return python_list(start[6]);
    if (!start[7].empty()) return plain_keys(start[7]);
    return literal_arguments(fmt::format("{}{}{}", start[2], start[3], start[4]));
  }
};

const Pattern& start_of_call() {
  static const Pattern start(join({R"(<function=([\w-]+)>)",                                // Qwen3-Coder, Llama
                                   R"(\[TOOL_CALLS\]([\w-]+)(?:\[CALL_ID\]\w+)?\[ARGS\])",  // Mistral
                                   R"(to=functions\.([\w-]+)[^{]{0,80}?<\|message\|>)",     // gpt-oss
                                   R"(<\|tool_call>call:([\w-]+))",                         // Gemma
                                   R"(<tool_call>\s*([\w-]+))",                             // GLM
                                   R"(\[\s*([\w-]+)\()",                                    // LFM2, Llama
                                   R"((?m:^)(write_file|edit_file) *\n)",                   // plain keys
                                   R"(\{\s*["'](?:name|arguments|parameters|type|function)["']\s*:)"},
                                  "|"));
  return start;
}

}  // namespace

void recover_leaked_calls(ChatReply& reply, std::span<const ToolSpec> tools) {
  const std::string_view text = reply.text;
  if (reply.ending != ChatReply::Ending::complete || !reply.calls.empty() || tools.empty()) return;
  if (text.find_first_of("<{[_") == std::string_view::npos) return;
  static const Pattern marker(R"(<\|?tool_call|<function=|\[TOOL_(?:CALLS|REQUEST)\]|<\|python_tag\|>|to=functions\.)");
  static const Pattern wrapping(
      R"((?:\s|```\w*|<\|start\|>assistant|<\|channel\|>commentary|<\|\w+\|>|<(?:tool|function)\w*>|\[TOOL_\w+\]|\[)*$)");

  LeakReader reader{tools, text};
  std::size_t prose_end = text.size();
  bool whole = true;
  // What follows a broken call may be a part of it.
  while (whole && reader.calls.size() < max_leaked_calls) {
    const auto start = start_of_call().find(text, text.size() - reader.rest.size());
    if (!start) break;
    const auto at = static_cast<std::size_t>(start->front().data() - text.data());
    if (reader.calls.empty()) prose_end = at;
    reader.rest = text.substr(at);
    whole = reader.read(*start);
  }
  if (reader.calls.empty()) {
    if (!whole || marker.found_in(text)) reply.ending = ChatReply::Ending::garbled;
    return;
  }
  reply.calls = std::move(reader.calls);
  reply.calls_were_text = true;
  // Text after a call tells of results that the model has not seen, so it is dropped.
  reply.text = wrapping.replace_all(text.substr(0, prose_end), "");
}

}  // namespace korun::llm
