// The part of a Conversation that brings in the project's knowledge, its stop hooks and its sub-agents.

#include "agent/briefing.hpp"
#include "agent/conversation.hpp"
#include "agent/llm/discovery.hpp"
#include "config/trust.hpp"

namespace korun::agent {
namespace {

constexpr std::string_view agent_system_prompt =
#include "agent/system_prompt.md.inc"
    ;

constexpr int largest_briefing = 32 << 10;
constexpr int most_stop_objections = 3;

// A stranger's file must not choose which of the user's servers sees the code.
Result<std::optional<config::ProviderSettings>> own_provider_of(const knowledge::SubAgent& agent,
                                                                const knowledge::Knowledge& knowledge,
                                                                const Context& context) {
  const auto profile = knowledge.settings.profiles.find(agent.profile);
  if (profile == knowledge.settings.profiles.end()) return std::nullopt;
  if (Path(agent.file).is_absolute() || TRY(config::check_trust(knowledge.project, Json::object())).granted)
    return TRY(llm::provider_for_task(profile->second, context));
  context.notice(fmt::format("{} gets the model {} only after `korun trust`", agent.file, agent.profile));
  return std::nullopt;
}

// Its prose is a report to the other agent, and its window is not the one that the user watches.
Context context_of_sub_agent(const Context& context, const std::string& name, ContextUse outer) {
  const auto sink = [onward = context.sink, name, outer](Event event) {
    if (!onward || event.is<events::AgentText, events::AgentCompacted>()) return;
    if (auto* usage = event.as<events::AgentUsage>())
      std::tie(usage->context, usage->window) = std::pair(outer.tokens, outer.window);
    if (auto* call = event.as<events::ToolCalled>()) call->agent = name;
    if (auto* answer = event.as<events::ToolAnswered>()) answer->agent = name;
    if (auto* progress = event.as<events::Progress>()) progress->agent = name;
    onward(event);
  };
  return Context::of(sink, context.stop, context.ticket);
}

}  // namespace

// A token is about four bytes, so this is a quarter of the window.
Briefing Conversation::briefing() const {
  return {*caller_.knowledge, scopes_, static_cast<std::size_t>(std::min(provider_.window(), largest_briefing))};
}

std::string Conversation::system_prompt() const {
  std::string text(trim(role_.empty() ? agent_system_prompt : role_));
  if (!settings_.language.empty()) text += fmt::format(" Reply in {}.", settings_.language);
  return caller_.knowledge ? text + unheard(briefing().standing(role_.empty())) : text;
}

// Asking the history also covers a conversation that was resumed or compacted.
std::string Conversation::unheard(const Strings& parts) const {
  std::string text;
  for (const auto& part : parts) {
    const std::string masked = secrets_.mask(part);
    const auto holds_it = [&](const llm::ChatMessage& message) { return message.text.contains(masked); };
    if (std::ranges::none_of(history_.messages(), holds_it)) text += "\n\n" + masked;
  }
  return text;
}

Result<std::string> Conversation::briefing_for_prompt(const std::string& prompt, bool searches,
                                                      const Context& context) const {
  if (!caller_.knowledge) return "";
  // The system prompt cannot change, so what has changed since it was written comes here.
  Strings parts = history_.messages().size() == 1 ? Strings() : briefing().standing(role_.empty());
  append(parts, TRY(briefing().for_prompt(prompt, searches, context)));
  return unheard(parts);
}

std::string Conversation::briefing_for_result(const tools::ToolOutcome& outcome) const {
  if (!caller_.knowledge || outcome.file.empty()) return "";
  const std::string text = unheard(briefing().for_files({outcome.file}));
  return text.empty() ? "" : "\n\n[The project has more to say about this file. Keep to it.]" + text;
}

Result<bool> Conversation::may_stop(const llm::ChatReply& reply, const Context& context) {
  if (!role_.empty() || !caller_.knowledge ||
      std::ranges::count(caller_.knowledge->settings.hooks, config::HookPoint::stop, &config::Hook::point) == 0)
    return true;
  TRY(open_toolbox(context));
  const std::string objection =
      TRY(toolbox_->objection_to_stopping(caller_, reply.text, stop_objections_ > 0, context));
  if (objection.empty()) return true;
  const bool gives_up = stop_objections_++ == most_stop_objections;
  context.notice(for_user(objection, 300) + (gives_up ? " The turn ends all the same." : ""));
  if (!gives_up) TRY(record({llm::ChatMessage::Role::user, objection}));
  return gives_up;
}

Result<std::string> Conversation::delegate(const knowledge::SubAgent& agent, const std::string& task,
                                           const Context& context) {
  Setup setup{.settings = settings_,
              .secrets = secrets_,
              .on_spend = on_spend_,
              .knowledge = caller_.knowledge,
              .scopes = scopes_,
              .role = agent.body.empty() ? std::string(agent_system_prompt) : agent.body};
  setup.provider = TRY(own_provider_of(agent, *caller_.knowledge, context)).value_or(provider_);
  if (agent.most_steps > 0) setup.settings.max_iterations = std::min(agent.most_steps, settings_.max_iterations);
  Conversation inner = TRY(open(std::move(setup)));
  inner.toolbox_ = toolbox_;
  inner.callable_ = callable_;
  inner.mode_ = agent.read_only && mode_ == config::Mode::edit ? config::Mode::chat : mode_;
  inner.caller_.read_only = agent.read_only;
  inner.caller_.only = agent.tools;
  // What a skill has ruled out cannot be had by way of another agent.
  inner.caller_.barred = agent.barred_tools;
  for (const auto& tool : callable_) {
    if (!caller_.may_use(tool.name)) inner.caller_.barred.push_back(lower(tool.name));
  }
  std::erase_if(inner.offered_, [&](const llm::ToolSpec& tool) { return !inner.caller_.may_use(tool.name); });
  const AgentEnd end = TRY(inner.send(task, false, context_of_sub_agent(context, agent.name, context_use())));
  if (!end.question.empty()) return fmt::format("{} could not finish, and asks: {}", agent.name, end.question);
  if (!end.finished) return fmt::format("{} was stopped, as {}. What it had changed stays.", agent.name, end.summary);
  return inner.history_.messages().back().text;
}

}  // namespace korun::agent
