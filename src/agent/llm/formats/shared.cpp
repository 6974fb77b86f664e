#include "agent/llm/formats/shared.hpp"

#include <array>

namespace korun::llm {

std::string_view role_name(ChatMessage::Role role) {
  constexpr std::array<std::string_view, 4> names{"system", "user", "assistant", "tool"};
  return names.at(static_cast<std::size_t>(role));
}

Json forced_call_schema(const ChatRequest& request) {
  Json choices = Json::array();
  for (const auto& tool : request.callable) {
    if (!has(request.must_call, tool.name)) continue;
    const Json properties{{"name", {{"enum", Json::array({tool.name})}}}, {"arguments", tool.parameters}};
    choices.push_back(
        {{"type", "object"}, {"properties", properties}, {"required", Json::array({"name", "arguments"})}});
  }
  return {{"anyOf", choices}};
}

Json function_list(std::span<const ToolSpec> tools) {
  Json list = Json::array();
  for (const auto& tool : tools) {
    const Json function{{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}};
    list.push_back({{"type", "function"}, {"function", function}});
  }
  return list;
}

// Servers refuse a history in which arguments are not an object.
Json arguments_to_send(const ToolCall& call) { return call.arguments.is_object() ? call.arguments : Json::object(); }

void narrow_window(config::ProviderSettings& provider, std::int64_t tokens) {
  if (tokens > 0 && tokens < provider.context_size) provider.context_size = static_cast<int>(tokens);
}

std::string some_names(Strings names) {
  constexpr std::size_t shown = 8;
  if (names.size() > shown) {
    names[shown] = fmt::format("and {} more", names.size() - shown);
    names.resize(shown + 1);
  }
  return names.empty() ? "none" : printable(join(names, ", "));
}

}  // namespace korun::llm
