#include "agent/llm/catalogue.hpp"

#include <array>

#include "agent/llm/chat.hpp"
#include "agent/llm/wire.hpp"

namespace korun::llm {

Result<std::vector<OfferedModel>> offered_models(const ServerProbe& probe) {
  return TRY(wire_of(probe.provider).discovery.models(probe)).value_or(std::vector<OfferedModel>());
}

Result<Calling> try_tool_call(config::ProviderSettings& provider, const Scope& scope) {
  const Json parameters{
      {"type", "object"}, {"properties", {{"path", {{"type", "string"}}}}}, {"required", Json::array({"path"})}};
  const std::array tools{ToolSpec{"read_file", "Show a file.", parameters}};
  const std::array messages{ChatMessage{ChatMessage::Role::system, "You work by calling tools."},
                            ChatMessage{ChatMessage::Role::user, "Read the file notes.txt."}};
  for (const bool forced : {false, true}) {
    const ChatRequest request{.messages = messages,
                              .tools = tools,
                              .callable = tools,
                              .max_output_tokens = 1024,
                              .must_call = forced ? Strings{"read_file"} : Strings()};
    const ChatReply reply = TRY(ask_model(provider, request, scope));
    const auto is_right = [](const ToolCall& call) {
      return call.name == "read_file" && text_at(call.arguments, "path").ends_with("notes.txt");
    };
    if (std::ranges::none_of(reply.calls, is_right)) continue;
    if (forced) return Calling::when_forced;
    return reply.calls_were_text ? Calling::as_text : Calling::native;
  }
  return Calling::never;
}

}  // namespace korun::llm
