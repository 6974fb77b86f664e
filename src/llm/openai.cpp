#include "llm/wire.hpp"

namespace korun {
namespace {

Result<Url> openai_base(const std::string& written) {
  // No default: code goes to a hosted model only when the user has named it.
  if (trim(written).empty()) return fail(Fault::bad_input, "not set");
  Url url = TRY(Url::parse(std::string(trim(written))));
  for (const std::string_view ending : {"/", "/chat/completions"}) {
    if (url.path.ends_with(ending)) url.path.resize(url.path.size() - ending.size());
  }
  // A longer path is the vendor's own, such as Gemini's /v1beta/openai or an Azure deployment.
  if (url.path.empty() || url.path == "/api" || url.path == "/openai") url.path += "/v1";
  return url;
}

Json openai_message(const ChatMessage& message) {
  Json sent{{"role", role_name(message.role)}, {"content", message.text}};
  for (const auto& call : message.calls) {
    if (message.role == ChatMessage::Role::tool) {
      sent["tool_call_id"] = call.id;
      continue;
    }
    const Json function{{"name", call.name}, {"arguments", dump_json(arguments_to_send(call))}};
    Json entry{{"id", call.id}, {"type", "function"}, {"function", function}};
    if (!call.echo.is_null()) entry["extra_content"] = call.echo;
    sent["tool_calls"].push_back(entry);
  }
  return sent;
}

// OpenAI's reasoning models refuse the old name, and many other servers know no other.
const char* output_cap_name(const ProviderSettings& provider) {
  const std::string host = Url::parse(provider.base_url).value_or(Url{}).host;
  return host.ends_with(".openai.com") || host.ends_with(".azure.com") ? "max_completion_tokens" : "max_tokens";
}

Json openai_body(const ProviderSettings& provider, const ChatRequest& request) {
  Json body{{"model", provider.model}, {"stream", true}, {"stream_options", {{"include_usage", true}}}};
  body[output_cap_name(provider)] = request.max_output_tokens;
  if (provider.temperature) body["temperature"] = *provider.temperature;
  if (!request.tools.empty()) body["tools"] = function_list(request.tools);
  for (const auto& message : request.messages) body["messages"].push_back(openai_message(message));
  return body;
}

// Fragments name their call by index. Some servers give none, or the same one to every call.
ReplyDraft::Call& call_of_fragment(const Json& fragment, std::vector<ReplyDraft::Call>& calls) {
  const std::string id = text_at(fragment, "id");
  const bool named = !text_at(field(fragment, "function"), "name").empty();
  std::optional<double> index;
  if (field(fragment, "index").is_number()) index = number_at(fragment, "index");
  const auto known = std::find_if(calls.rbegin(), calls.rend(), [&](const auto& each) { return each.index == index; });
  const bool other_id = known != calls.rend() && !id.empty() && !known->call.id.empty() && id != known->call.id;
  const bool starts_call = known == calls.rend() || (named && (other_id || (!index && id.empty())));
  return starts_call ? calls.emplace_back(ReplyDraft::Call{.index = index}) : *known;
}

void absorb_call_fragment(const Json& fragment, std::vector<ReplyDraft::Call>& calls) {
  auto& [call, index, argument_text] = call_of_fragment(fragment, calls);
  const Json& function = field(fragment, "function");
  if (call.id.empty()) call.id = text_at(fragment, "id");
  if (call.name.empty()) call.name = text_at(function, "name");
  if (call.echo.is_null()) call.echo = field(fragment, "extra_content");
  if (field(function, "arguments").is_object()) call.arguments = field(function, "arguments");
  argument_text += text_at(function, "arguments");
}

void absorb_openai_event(const Json& event, ReplyDraft& draft) {
  if (const Json& usage = field(event, "usage"); usage.is_object()) {
    draft.reply.input_tokens = token_count(usage, "prompt_tokens");
    draft.reply.output_tokens = token_count(usage, "completion_tokens");
  }
  for (const auto& choice : field(event, "choices")) {
    const Json& delta = field(choice, "delta");
    draft.reply.text += text_at(delta, "content") + text_at(delta, "refusal");
    const std::string thinking = text_at(delta, "reasoning_content");
    draft.reply.thinking += thinking.empty() ? text_at(delta, "reasoning") : thinking;
    for (const auto& fragment : field(delta, "tool_calls")) absorb_call_fragment(fragment, draft.calls);
    const std::string reason = text_at(choice, "finish_reason");
    if (!reason.empty()) draft.finished = true;
    if (reason == "length" || reason == "content_filter") draft.reply.ending = ChatReply::Ending::cut_off;
  }
}

}  // namespace

const WireFormat openai_wire{"/chat/completions", openai_base, openai_body, absorb_openai_event};

}  // namespace korun
