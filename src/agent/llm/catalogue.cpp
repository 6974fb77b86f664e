#include "agent/llm/catalogue.hpp"

#include <array>
#include <limits>

#include "agent/llm/chat.hpp"
#include "agent/llm/refusal.hpp"
#include "agent/llm/stream.hpp"

namespace korun {

Result<std::vector<OfferedModel>> offered_models(const ServerProbe& probe) {
  const Json models = TRY(probe.models());
  std::vector<OfferedModel> offered;
  for (const auto& model : models) {
    const double bytes = std::max(number_at(model, "size"), number_at(field(model, "meta"), "size"));
    offered.push_back({text_at(model, model.contains("id") ? "id" : "name"), to_count(bytes), is_cloud_model(model)});
  }
  return offered;
}

Result<Calling> try_tool_call(ProviderSettings& provider, const Scope& scope) {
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

Result<> pull_ollama_model(const ProviderSettings& provider,
                           const std::function<void(const PullProgress&)>& on_progress, const Scope& scope) {
  constexpr std::size_t longest_line = std::size_t{1} << 20U;
  HttpRequest request = TRY(provider_request(provider, "/api/pull", {{"model", provider.model}, {"stream", true}}));
  std::string unfinished;
  Json last;
  const auto take = [&](std::string_view line) {
    if (trim(line).empty() || last.contains("error")) return;
    last = parse_json(line, "a line").value_or(Json());
    on_progress({text_at(last, "status"), number_at(last, "completed"), number_at(last, "total")});
  };
  request.body_limit = std::numeric_limits<std::size_t>::max();
  request.on_body = [&](std::string_view bytes) {
    take_lines(bytes, unfinished, take);
    return unfinished.size() < longest_line;
  };
  const auto response = send_http(request, scope);
  if (!response) return std::unexpected(error_of_transport(response.error(), provider));
  if (!response->succeeded()) return std::unexpected(error_of_refusal(*response, provider));
  take(unfinished);
  if (text_at(last, "status") == "success") return {};
  return fail("Ollama could not pull {}: {}; check the name and Ollama's network, and run this again", provider.model,
              last.contains("error") ? shorten(text_at(last, "error"), 300) : "its answer broke off");
}

}  // namespace korun
