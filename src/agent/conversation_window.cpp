// The part of a Conversation that fits requests into the model's window and accounts for them.

#include "agent/compaction.hpp"
#include "agent/conversation.hpp"
#include "agent/llm/chat.hpp"
#include "agent/llm/wire.hpp"
#include "util/secrets/masked_stream.hpp"

namespace korun::agent {

bool Conversation::thinks() const {
  return settings_.think || (!provider_.reasoning_effort.empty() && provider_.reasoning_effort != "none");
}

int Conversation::thinking_tokens() const { return std::min(settings_.max_thinking_tokens, provider_.window() / 4); }

int Conversation::reply_tokens() const {
  return std::clamp(provider_.window() / 4, 256, 16384) + (thinks() ? thinking_tokens() : 0);
}

std::size_t Conversation::request_bytes() const { return prompt_bytes(offered_) + prompt_bytes(history_.messages()); }

ContextUse Conversation::context_use() const { return {gauge_.tokens_in(request_bytes()), provider_.window()}; }

Result<bool> Conversation::compact(const Context& context) {
  TRY(answer_open_calls());
  const std::int64_t before = context_use().tokens;
  const std::int64_t room = std::min<std::int64_t>(provider_.window() - reply_tokens(), before);
  auto shorter = compacted(history_.messages(), history_.turn().prompt,
                           gauge_.bytes_for(room - gauge_.tokens_in(prompt_bytes(offered_))));
  if (!shorter) return false;
  TRY(history_.replace(*std::move(shorter)));
  gauge_.forget_last_count();
  context.emit(events::AgentCompacted{before, context_use().tokens});
  return true;
}

Result<llm::ChatReply> Conversation::ask(const Steering& steering, const Context& context) {
  MaskedStream prose(secrets_, [&](const std::string& text) { context.emit(events::AgentText{text}); });
  llm::ChatRequest request{.messages = history_.messages(),
                           .tools = offered_,
                           .callable = callable_,
                           .max_output_tokens = reply_tokens(),
                           .think = thinks() && steering.may_think(),
                           .thinking_tokens = thinking_tokens(),
                           .must_call = steering.must_call(offered_),
                           .on_text = [&](std::string_view piece) { prose.add(piece); }};
  context.progress(fmt::format("waiting for {}", provider_.model));
  auto answer = llm::ask_model(provider_, request, context);
  // A masked secret, or other tools since the conversation was saved, breaks the signatures too.
  if (!answer && answer.error().fault == Fault::conflict) {
    TRY(history_.replace(without_bound_thinking(history_.messages())));
    request.messages = history_.messages();
    answer = llm::ask_model(provider_, request, context);
  }
  llm::ChatReply reply = TRY(std::move(answer));
  if (reply.ending == llm::ChatReply::Ending::complete) prose.finish();
  if (reply.ending == llm::ChatReply::Ending::overflow) return reply;

  const std::size_t bytes = request_bytes();
  if (llm::wire_of(provider_).chat.may_truncate &&
      gauge_.shows_truncation(bytes, reply.input_tokens, provider_.window())) {
    reply.ending = llm::ChatReply::Ending::overflow;
  } else if (reply.input_tokens > 0) {
    gauge_.calibrate(bytes, reply.input_tokens);
  } else {
    reply.input_tokens = gauge_.tokens_in(bytes);
  }
  const Spend spend = llm::spend_of(reply, provider_);
  if (on_spend_) on_spend_(spend);
  context.emit(events::AgentUsage{.input = reply.input_tokens,
                                  .cached = reply.cached_tokens,
                                  .output = reply.output_tokens,
                                  .cost = spend.cost,
                                  .context = context_use().tokens + reply.output_tokens,
                                  .window = provider_.window()});
  return reply;
}

Result<std::optional<AgentEnd>> Conversation::after_overflow(int assumed_window, Steering& steering,
                                                             const Context& context) {
  const auto [tokens, window] = context_use();
  // Some servers count the cap on output too, which is lower now that the window is known.
  if (window < assumed_window && tokens + reply_tokens() <= window) return std::nullopt;
  // Either the estimate is too low, or the window is smaller than the server has let on.
  if (provider_.served_context == 0 && tokens < window / 2) {
    provider_.served_context = static_cast<int>(tokens);
  } else {
    gauge_.raise(request_bytes(), window);
  }
  if (!settings_.auto_compact || !TRY(compact(context))) return out_of_room();
  steering.forget_results();
  return std::nullopt;
}

AgentEnd Conversation::out_of_room() const {
  const std::string_view cause = history_.messages().size() <= 2 ? "the task alone does not fit"
                                 : settings_.auto_compact        ? "the task and a summary of the work do not fit"
                                                          : "with agent.auto_compact off, the conversation outgrew";
  return {fmt::format("{} the model's window of {} tokens; raise context_size, or the server's own limit", cause,
                      provider_.window())};
}

}  // namespace korun::agent
