#include "agent/conversation.hpp"

#include "util/core/pattern.hpp"

namespace korun::agent {
namespace {

using Role = llm::ChatMessage::Role;

constexpr std::size_t longest_last_words = 2000;
constexpr std::size_t longest_result_summary = 120;

// It comes with the prompt, because a change to the system prompt would cost the server its cache.
std::string_view mode_notice(config::Mode mode, config::Mode before) {
  if (mode == config::Mode::plan)
    return "[Plan mode: you cannot change files. Read what you need, then reply with a plan.]\n";
  if (mode == config::Mode::chat) return "[Chat mode: you cannot change files. Read what you need, then answer.]\n";
  return before == config::Mode::edit ? "" : "[Edit mode: you can change files now.]\n";
}

bool is_question(const std::string& prompt) {
  static const Pattern question(R"((?i)^\s*(?:what|why|how|where|which|who|when|explain|describe|show|tell)\b)");
  return question.found_in(prompt);
}

// What stands in the history for a reply without calls. A runaway one would fill the window, and some servers refuse
// an empty one.
std::string kept_text(const llm::ChatReply& reply) {
  if (reply.ending == llm::ChatReply::Ending::overthought)
    return "My thoughts so far: " + head_and_tail(reply.thinking, 1200);
  if (trim(reply.text).empty()) return "...";
  return reply.ending == llm::ChatReply::Ending::complete ? reply.text : shorten(reply.text, longest_last_words);
}

std::string why_unfinished(llm::ChatReply::Ending ending) {
  if (ending == llm::ChatReply::Ending::cut_off) return "the model's replies kept running past the output limit";
  if (ending == llm::ChatReply::Ending::garbled) return "the model's tool calls could not be read";
  return "the model kept thinking past agent.max_thinking_tokens";
}

}  // namespace

Conversation::Conversation(Setup setup, History history)
    : settings_(std::move(setup.settings)),
      secrets_(std::move(setup.secrets)),
      on_spend_(std::move(setup.on_spend)),
      history_(std::move(history)),
      tool_context_(std::move(setup.tool_context)),
      caller_{.knowledge = std::move(setup.knowledge)},
      scopes_(std::move(setup.scopes)),
      role_(std::move(setup.role)),
      offered_(tools::Toolbox::offered()),
      callable_(offered_) {
  set_provider(std::move(setup.provider));
}

Result<Conversation> Conversation::open(Setup setup) {
  History history = TRY(History::open(setup.transcript));
  return Conversation(std::move(setup), std::move(history));
}

Result<> Conversation::open_toolbox(const Context& context) {
  if (toolbox_) return {};
  toolbox_ = TRY(tools::Toolbox::open(TRY(tool_context_()), context));
  toolbox_->set_mode(mode_);
  callable_ = toolbox_->callable();
  return {};
}

void Conversation::set_mode(config::Mode mode) {
  mode_ = mode;
  if (toolbox_) toolbox_->set_mode(mode);
}

void Conversation::set_provider(config::ProviderSettings provider) {
  provider_ = std::move(provider);
  secrets_.add(provider_.api_key);
  gauge_ = {};
}

Result<AgentEnd> Conversation::send(const std::string& prompt, bool wants_change, const Context& context,
                                    const std::string& typed) {
  TRY(answer_open_calls());
  caller_.of_skills.clear();
  stop_objections_ = 0;
  const auto& messages = history_.messages();
  if (!trim(prompt).empty()) {
    TRY(begin_turn(prompt, typed, context));
  } else if (messages.size() < 2) {
    return fail(Fault::bad_input, "there is no task, and no conversation to go on with");
  } else if (mode_ != history_.turn().mode) {
    TRY(begin_turn("Go on.", "", context));
  } else if (messages.back().role == Role::assistant) {
    return AgentEnd{for_user(messages.back().text, longest_last_words), "", true};
  }
  const bool answers = mode_ != config::Mode::edit || (!wants_change && is_question(prompt));
  // A turn that is taken up again may have made its change already.
  Steering steering(answers                                 ? TurnGoal::answer
                    : wants_change && !trim(prompt).empty() ? TurnGoal::change
                                                            : TurnGoal::either);
  for (int steps = 0; steps < settings_.max_iterations; ++steps) {
    if (auto end = TRY(step(steering, context))) return *std::move(end);
  }
  return AgentEnd{fmt::format("the model used all of its {} steps (agent.max_iterations)", settings_.max_iterations)};
}

Result<> Conversation::begin_turn(const std::string& prompt, const std::string& typed, const Context& context) {
  if (history_.messages().empty()) {
    TRY(record({Role::system, system_prompt()}));
  } else if (const Role last = history_.messages().back().role; last == Role::user || last == Role::tool) {
    // Many templates demand that the roles alternate.
    TRY(record({Role::assistant, "(I stopped here.)"}));
  }
  const std::string masked = secrets_.mask(prompt);
  // A later round of the same task has no words of the user's to search for.
  const bool searches = role_.empty() && (!typed.empty() || history_.messages().size() == 1);
  const std::string more = TRY(briefing_for_prompt(masked, searches, context));
  return history_.begin_turn(
      {fmt::format("{}{}{}", mode_notice(mode_, history_.turn().mode), masked, more), mode_, secrets_.mask(typed)});
}

Result<> Conversation::answer_open_calls() {
  for (const auto& call : history_.unanswered()) {
    TRY(record({Role::tool,
                "This call was interrupted. It may have taken effect in whole, in part or not at all; check before "
                "you repeat it.",
                {{call.id, call.name}}}));
  }
  return {};
}

Result<std::optional<AgentEnd>> Conversation::step(Steering& steering, const Context& context) {
  if (settings_.auto_compact && context_use().tokens + reply_tokens() > provider_.window()) {
    if (TRY(compact(context))) steering.forget_results();
  }
  const int window = provider_.window();
  const auto encoding = provider_.tool_encoding;
  const llm::ChatReply reply = TRY(ask(steering, context));
  if (reply.ending == llm::ChatReply::Ending::overflow) return after_overflow(window, steering, context);
  if (!reply.calls.empty()) return run_calls(reply, steering, context);
  // The chat template had dropped the tools, so the model never saw them.
  const bool never_saw_tools = encoding != provider_.tool_encoding && provider_.is_llama_server &&
                               provider_.tool_encoding == config::ToolEncoding::all_as_text;
  if (never_saw_tools) return std::nullopt;

  const bool complete = reply.ending == llm::ChatReply::Ending::complete;
  TRY(record({Role::assistant, kept_text(reply), {}, complete ? reply.echo : Json()}));
  if (const auto nudge = steering.nudge_after(reply)) {
    TRY(record({Role::user, *nudge}));
    return std::nullopt;
  }
  if (complete && !TRY(may_stop(reply, context))) return std::nullopt;
  if (complete) return AgentEnd{for_user(reply.text, longest_last_words), "", true};
  return AgentEnd{why_unfinished(reply.ending)};
}

Result<std::optional<AgentEnd>> Conversation::run_calls(const llm::ChatReply& reply, Steering& steering,
                                                        const Context& context) {
  TRY(open_toolbox(context));
  // On disk before any of them runs, so that a crash cannot hide what was done.
  TRY(record({Role::assistant, reply.text, reply.calls, reply.echo}));
  for (const auto& call : history_.messages().back().calls)
    context.emit(events::ToolCalled{call.name, tools::describe_call(call)});
  if (role_.empty()) caller_.delegate = std::bind_front(&Conversation::delegate, this);
  const auto outcomes = TRY(toolbox_->run(reply.calls, caller_, context));
  std::optional<AgentEnd> end;
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    const llm::ToolCall& call = reply.calls.at(at);
    const tools::ToolOutcome& outcome = outcomes[at];
    const bool asked = outcome.kind == tools::ToolOutcome::Kind::asked;
    if (asked) end = {for_user(reply.text, longest_last_words), for_user(outcome.text, longest_last_words), true};
    const std::string text = asked ? "The question was put to the user."
                                   : outcome.text + steering.remark_on(call, outcome) + briefing_for_result(outcome);
    TRY(record({Role::tool, text, {{call.id, call.name}}}));
    // A command's verdict is its last line.
    const std::string_view whole = trim(outcome.text);
    const auto gist =
        outcome.kind == tools::ToolOutcome::Kind::ran ? whole.substr(whole.rfind('\n') + 1) : first_line(whole);
    context.emit(events::ToolAnswered{.tool = secrets_.mask(call.name),
                                      .ok = outcome.kind != tools::ToolOutcome::Kind::refused,
                                      .summary = for_user(gist, longest_result_summary),
                                      .text = secrets_.mask(outcome.text)});
  }
  if (!end && steering.going_in_circles()) end = {"the model kept repeating the same call"};
  return end;
}

Result<> Conversation::record(llm::ChatMessage message) {
  message.text = secrets_.mask(std::move(message.text));
  secrets_.mask_strings_in(message.echo);
  for (auto& call : message.calls) {
    call.name = secrets_.mask(std::move(call.name));
    secrets_.mask_strings_in(call.arguments);
  }
  return history_.add(std::move(message));
}

std::string Conversation::for_user(std::string_view text, std::size_t limit) const {
  return shorten(trim(secrets_.mask(printable(text))), limit);
}

}  // namespace korun::agent
