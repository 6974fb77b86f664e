#include "agent/llm/calls_as_text.hpp"

#include "agent/llm/formats/shared.hpp"

namespace korun::llm {
namespace {

// A model reads and copies other scripts better than their escapes.
std::string readable_json(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string tools_as_text(std::span<const ToolSpec> tools) {
  std::string text = "\n\n# Tools\n\nYou can call these functions:\n<tools>\n";
  for (const auto& entry : function_list(tools)) text += readable_json(field(entry, "function")) + "\n";
  return text +
         "</tools>\n\nFor each call, write a JSON object inside <tool_call></tool_call> tags:\n"
         "<tool_call>\n{\"name\": <function-name>, \"arguments\": <args-json-object>}\n</tool_call>";
}

}  // namespace

std::vector<ChatMessage> with_calls_as_text(const ChatRequest& request, config::ToolEncoding encoding) {
  using Role = ChatMessage::Role;
  std::vector<ChatMessage> messages;
  for (const auto& message : request.messages) {
    if (message.role == Role::tool) {
      if (messages.empty() || messages.back().role != Role::user) messages.push_back({Role::user});
      std::string& text = messages.back().text;
      text += fmt::format("{}<tool_response>\n{}\n</tool_response>", text.empty() ? "" : "\n", message.text);
      continue;
    }
    std::string text = message.text;
    if (message.role == Role::system && encoding == config::ToolEncoding::all_as_text) {
      text += tools_as_text(request.tools);
    }
    for (const auto& call : message.calls) {
      text += fmt::format("{}<tool_call>\n{{\"name\": {}, \"arguments\": {}}}\n</tool_call>", text.empty() ? "" : "\n",
                          readable_json(call.name), readable_json(arguments_to_send(call)));
    }
    messages.push_back({message.role, std::move(text), {}, message.echo});
  }
  return messages;
}

}  // namespace korun::llm
