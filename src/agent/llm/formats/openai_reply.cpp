#include "agent/llm/formats/openai.hpp"

namespace korun::llm {
namespace {

// Fragments name their call by index. Some servers give none, or the same one to every call.
PartialReply::Call& call_of_fragment(const Json& fragment, std::vector<PartialReply::Call>& calls) {
  const std::string id = text_at(fragment, "id");
  const bool named = !text_at(field(fragment, "function"), "name").empty();
  std::optional<double> index;
  if (field(fragment, "index").is_number()) index = number_at(fragment, "index");
  const auto known = std::find_if(calls.rbegin(), calls.rend(), [&](const auto& each) { return each.index == index; });
  const bool other_id = known != calls.rend() && !id.empty() && !known->call.id.empty() && id != known->call.id;
  const bool starts_call = known == calls.rend() || (named && (other_id || (!index && id.empty())));
  return starts_call ? calls.emplace_back(PartialReply::Call{.index = index}) : *known;
}

void read_call_fragment(const Json& fragment, std::vector<PartialReply::Call>& calls) {
  auto& [call, index, argument_text] = call_of_fragment(fragment, calls);
  const Json& function = field(fragment, "function");
  if (call.id.empty()) call.id = text_at(fragment, "id");
  if (call.name.empty()) call.name = text_at(function, "name");
  if (call.echo.is_null()) call.echo = field(fragment, "extra_content");
  if (field(function, "arguments").is_object()) call.arguments = field(function, "arguments");
  argument_text += text_at(function, "arguments");
}

// OpenRouter streams each block of reasoning in pieces, and wants it back whole.
void read_reasoning_detail(Json piece, Json& details) {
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

void read_openai_usage(const Json& usage, ChatReply& reply) {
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

}  // namespace

void read_openai_event(const Json& event, PartialReply& partial) {
  if (event.contains("timings")) partial.reply.from_llama_server = true;
  if (const Json& usage = field(event, "usage"); usage.is_object()) read_openai_usage(usage, partial.reply);
  for (const auto& choice : field(event, "choices")) {
    const Json& delta = field(choice, choice.contains("delta") ? "delta" : "message");
    const Json& content = field(delta, "content");
    partial.reply.text += text_of_chunks(content);
    // A stream's refusal is shown as its text. In a whole answer it would be taken for the result.
    partial.reply.text += text_at(field(choice, "delta"), "refusal");
    for (const auto& chunk : content) partial.reply.thinking += text_of_chunks(field(chunk, "thinking"));
    const std::string thinking = text_at(delta, "reasoning_content");
    partial.reply.thinking += thinking.empty() ? text_at(delta, "reasoning") : thinking;
    if (field(delta, "reasoning_content").is_string()) {
      partial.reply.echo.emplace("reasoning_content", "").first->get_ref<std::string&>() += thinking;
    }
    for (const auto& fragment : field(delta, "tool_calls")) read_call_fragment(fragment, partial.calls);
    for (const auto& piece : field(delta, "reasoning_details")) {
      if (piece.is_object()) read_reasoning_detail(piece, partial.reply.echo["reasoning_details"]);
    }
    const std::string reason = text_at(choice, "finish_reason");
    if (!reason.empty()) partial.finished = true;
    if (reason == "length" || reason == "content_filter") partial.reply.ending = ChatReply::Ending::cut_off;
  }
}

}  // namespace korun::llm
