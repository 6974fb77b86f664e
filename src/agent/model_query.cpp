#include "agent/model_query.hpp"

#include "agent/llm/chat.hpp"
#include "agent/llm/wire.hpp"
#include "util/secrets/masked_stream.hpp"

namespace korun::agent {

std::size_t ModelQuery::room_in_bytes() const {
  // Code takes about three bytes for a token, and the answer needs a third of the window.
  return static_cast<std::size_t>(provider.window()) * 2;
}

Result<std::string> ModelQuery::ask(const std::string& question, const Context& context) const {
  config::ProviderSettings learning = provider;
  const std::string language = settings.language.empty() ? "" : fmt::format("\nExplain in {}.", settings.language);
  const std::array messages{llm::ChatMessage{.text = secrets.mask(question) + language}};
  MaskedStream prose(secrets, [&](const std::string& text) { context.emit(events::AgentText{text}); });
  const llm::ChatRequest request{.messages = messages,
                                 .max_output_tokens = std::clamp(provider.window() / 3, 256, 16384),
                                 .think = settings.think,
                                 .thinking_tokens = settings.max_thinking_tokens,
                                 .on_text = [&](std::string_view piece) { prose.add(piece); }};
  const llm::ChatReply reply = TRY(llm::ask_model(learning, request, context));
  prose.finish();
  context.emit(events::AgentUsage{.input = reply.input_tokens,
                                  .cached = reply.cached_tokens,
                                  .output = reply.output_tokens,
                                  .cost = llm::spend_of(reply, provider).cost});
  if (reply.ending == llm::ChatReply::Ending::overflow)
    return fail("it does not fit the window of {} tokens; set the profile's context_size", learning.window());
  if (reply.ending != llm::ChatReply::Ending::complete) return fail("the model's answer ran past its limit");
  return printable(secrets.mask(reply.text));
}

int parallel_tasks(const config::ProviderSettings& provider, const config::AgentSettings& settings) {
  const auto address = llm::wire_of(provider).base(provider.base_url);
  const config::CountSetting& setting = config::AgentSection::max_parallel_tasks;
  const bool is_local = address && address->is_loopback();
  return settings.max_parallel_tasks.value_or(is_local ? setting.special_default() : setting.default_value());
}

}  // namespace korun::agent
