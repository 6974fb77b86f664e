#include "agent/llm/wire.hpp"

namespace korun {
namespace {

Result<Url> openai_base(const std::string& written) {
  // No default: code goes to a hosted model only when the user has named it.
  if (trim(written).empty()) return fail(Fault::bad_input, "not set");
  Url url = TRY(Url::parse(std::string(trim(written))));
  for (const std::string_view ending : {"/", "/chat/completions"}) {
    if (url.path.ends_with(ending)) url.path.erase(url.path.size() - ending.size());
  }
  // A longer path is the vendor's own, such as Gemini's /v1beta/openai or an Azure deployment.
  if (url.path.empty() || url.path == "/api" || url.path == "/openai") url.path += "/v1";
  return url;
}

bool seems_local(const Url& url, const ProviderSettings& provider) {
  return url.scheme == "http" || provider.is_llama_server;
}

Json openai_message(const ChatMessage& message, const ProviderSettings& provider) {
  Json sent{{"role", role_name(message.role)}, {"content", message.text}};
  for (const auto& call : message.calls) {
    if (message.role == ChatMessage::Role::tool) {
      sent["tool_call_id"] = call.id;
      continue;
    }
    const Json function{{"name", call.name}, {"arguments", dump_json(arguments_to_send(call))}};
    Json entry{{"id", call.id}, {"type", "function"}, {"function", function}};
    if (!call.echo.is_null()) entry["extra_content"] = call.echo;
    sent["tool_calls"].push_back(std::move(entry));
  }
  if (const Json& details = field(message.echo, "reasoning_details"); !details.is_null()) {
    sent["reasoning_details"] = details;
  }
  const bool demanded =
      message.role == ChatMessage::Role::assistant && has(provider.refused_fields, refused_bare_replies);
  if ((demanded || message.echo.contains("reasoning_content")) && takes_reasoning_back(provider)) {
    sent["reasoning_content"] = text_at(message.echo, "reasoning_content");
  }
  return sent;
}

bool is_azure(const Url& url) { return url.host.ends_with(".azure.com") || url.path.contains("/openai/deployments/"); }

HttpHeaders openai_headers(const Url& url, const std::string& key) {
  return is_azure(url) && !key.empty() ? HttpHeaders{{"api-key", key}} : bearer_header(url, key);
}

void ask_for_thinking(Json& body, const Url& url, const ProviderSettings& provider, const ChatRequest& request) {
  const std::string& effort = provider.reasoning_effort;
  if (url.host == "openrouter.ai") {
    if (!request.think) return;
    body["reasoning"] = effort.empty() ? Json{{"max_tokens", request.thinking_tokens}} : Json{{"effort", effort}};
    return;
  }
  if (!effort.empty()) body["reasoning_effort"] = effort;
  // To leave it out is not enough, as some models reason by default.
  if (!request.tools.empty() && has(provider.refused_fields, refused_effort_with_tools))
    body["reasoning_effort"] = "none";
  // llama-server and vLLM pass this to the chat template. Hosted services refuse it.
  if (seems_local(url, provider)) {
    body["chat_template_kwargs"] = {{"enable_thinking", request.think}};
  }
}

// Under tool_choice, llama-server lets any amount of prose come before the call. A schema does not, and leaves the
// prompt as it was.
void force_a_call(Json& body, const ProviderSettings& provider, const ChatRequest& request) {
  if (request.tools.empty() || (provider.is_llama_server && !has(provider.refused_fields, "response_format"))) {
    const Json format{{"name", "call"}, {"schema", forced_call_schema(request)}};
    body["response_format"] = {{"type", "json_schema"}, {"json_schema", format}};
  } else {
    // Only the string: LM Studio refuses an object here.
    body["tool_choice"] = "required";
  }
}

Json openai_body(const ProviderSettings& provider, const ChatRequest& request) {
  const Url url = openai_base(provider.base_url).value_or(Url{});
  Json body{{"model", provider.model}, {"stream", true}, {"stream_options", {{"include_usage", true}}}};
  // OpenAI's reasoning models refuse the old name, and many other servers know no other.
  const bool new_name =
      url.host.ends_with(".openai.com") || is_azure(url) || has(provider.refused_fields, "max_tokens");
  body[new_name ? "max_completion_tokens" : "max_tokens"] = request.max_output_tokens;
  if (provider.temperature) body["temperature"] = *provider.temperature;
  ask_for_thinking(body, url, provider, request);
  if (!request.must_call.empty()) force_a_call(body, provider, request);
  if (!request.tools.empty()) body["tools"] = function_list(request.tools);
  for (const auto& message : request.messages) body["messages"].push_back(openai_message(message, provider));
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

// OpenRouter streams each block of reasoning in pieces, and wants it back whole.
void absorb_reasoning_detail(Json piece, Json& details) {
  const auto same = [&](std::string_view key) { return field(details.back(), key) == field(piece, key); };
  if (details.empty() || piece.contains("data") || !same("type") || !same("index")) {
    details.push_back(std::move(piece));
    return;
  }
  for (const char* key : {"text", "summary"}) {
    if (piece.contains(key)) piece[key] = text_at(details.back(), key) + text_at(piece, key);
  }
  details.back().update(piece);
}

// Mistral's content may be a list of chunks, and its thinking is a list of chunks in turn.
std::string text_of_chunks(const Json& content) {
  if (content.is_string()) return content.get<std::string>();
  std::string text;
  for (const auto& chunk : content) text += text_at(chunk, "text");
  return text;
}

void absorb_openai_usage(const Json& usage, ChatReply& reply) {
  reply.input_tokens = token_count(usage, "prompt_tokens");
  // Gemini counts thinking only in the total.
  reply.output_tokens =
      std::max(token_count(usage, "completion_tokens"), token_count(usage, "total_tokens") - reply.input_tokens);
  reply.cached_tokens = token_count(field(usage, "prompt_tokens_details"), "cached_tokens");
  reply.billed = std::max(number_at(usage, "cost"), 0.0);
  // With the user's own key for the vendor, OpenRouter's cost is only its fee. Without, it includes the vendor's.
  if (field(usage, "is_byok") == true) {
    reply.billed += std::max(number_at(field(usage, "cost_details"), "upstream_inference_cost"), 0.0);
  }
}

void absorb_openai_event(const Json& event, ReplyDraft& draft) {
  if (event.contains("timings")) draft.reply.from_llama_server = true;
  if (const Json& usage = field(event, "usage"); usage.is_object()) absorb_openai_usage(usage, draft.reply);
  for (const auto& choice : field(event, "choices")) {
    const Json& delta = field(choice, "delta");
    const Json& content = field(delta, "content");
    draft.reply.text += text_of_chunks(content) + text_at(delta, "refusal");
    for (const auto& chunk : content) draft.reply.thinking += text_of_chunks(field(chunk, "thinking"));
    const std::string thinking = text_at(delta, "reasoning_content");
    draft.reply.thinking += thinking.empty() ? text_at(delta, "reasoning") : thinking;
    if (field(delta, "reasoning_content").is_string()) {
      draft.reply.echo.emplace("reasoning_content", "").first->get_ref<std::string&>() += thinking;
    }
    for (const auto& fragment : field(delta, "tool_calls")) absorb_call_fragment(fragment, draft.calls);
    for (const auto& piece : field(delta, "reasoning_details")) {
      if (piece.is_object()) absorb_reasoning_detail(piece, draft.reply.echo["reasoning_details"]);
    }
    const std::string reason = text_at(choice, "finish_reason");
    if (!reason.empty()) draft.finished = true;
    if (reason == "length" || reason == "content_filter") draft.reply.ending = ChatReply::Ending::cut_off;
  }
}

}  // namespace

bool takes_reasoning_back(const ProviderSettings& provider) {
  if (has(provider.refused_fields, "reasoning_content")) return false;
  return has(provider.refused_fields, refused_bare_replies) ||
         !seems_local(openai_base(provider.base_url).value_or(Url{}), provider);
}

const WireFormat openai_wire{"/chat/completions", openai_base, openai_body, absorb_openai_event, openai_headers};

}  // namespace korun
