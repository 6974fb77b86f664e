#pragma once

#include "agent/gauge.hpp"
#include "agent/history.hpp"
#include "agent/knowledge/entries.hpp"
#include "agent/steering.hpp"
#include "config/agent_settings.hpp"
#include "config/providers/provider.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::agent {

struct AgentEnd {
  std::string summary;    // the model's last words, or why it was stopped
  std::string question;   // set if it gave up or asked
  bool finished = false;  // the model ended the work itself, by a reply or a question; else it was stopped
};

struct Briefing;

struct ContextUse {
  std::int64_t tokens = 0;  // estimated, for the next request
  int window = 0;
};

// A model, its tools and what they have said so far. The history only grows, except at a compaction, so a server can
// reuse its work on all earlier messages. For one thread at a time.
//
// Emits agent.text {text}, agent.call {tool, summary}, agent.result {tool, ok, summary, text}, agent.compacted {before,
// after} and agent.usage {input, cached, output, cost, context, window}; `input` includes `cached`.
class Conversation {
 public:
  struct Setup {
    config::ProviderSettings provider;
    config::AgentSettings settings;
    Path transcript;  // if set, the conversation is saved there as it goes, and resumed from there
    // Called when the first tool is to be run, so that the first request does not wait for it.
    std::function<Result<tools::ToolContext>()> tool_context;
    Secrets secrets;                             // masked, with the provider's key, in all that is sent, shown or saved
    std::function<void(const Spend&)> on_spend;  // after each call of the model
    std::shared_ptr<const knowledge::Knowledge>
        knowledge;  // the project's rules, skills, sub-agents and hooks; may be null
    knowledge::RuleScopes scopes{knowledge::RuleScope::coding};
    // If set, it takes the place of the system prompt. Such an agent cannot delegate, and no stop hook holds it.
    std::string role;
  };

  // Sends nothing to the model. It starts in edit mode.
  static Result<Conversation> open(Setup setup);

  // Lets the model work until it has no more calls to make; an empty prompt takes up a turn that was broken off.
  // Running out of steps or context, or going in circles, is an ending too. Errors are those of the model and the
  // tools; after any of them, a stop included, the conversation can go on.
  Result<AgentEnd> send(const std::string& prompt, bool wants_change, const Context& context,
                        const std::string& typed = "");

  // The model is told with the next prompt.
  void set_mode(config::Mode mode);
  void set_provider(config::ProviderSettings provider);
  // What is new in it goes with the next prompt.
  void set_knowledge(std::shared_ptr<const knowledge::Knowledge> knowledge) {
    caller_.knowledge = std::move(knowledge);
  }
  void set_scopes(knowledge::RuleScopes scopes) { scopes_ = std::move(scopes); }
  // False if the history cannot be made shorter.
  Result<bool> compact(const Context& context);
  ContextUse context_use() const;

 private:
  Conversation(Setup setup, History history);

  Result<> begin_turn(const std::string& prompt, const std::string& typed, const Context& context);
  Result<> answer_open_calls();
  Result<> open_toolbox(const Context& context);
  // These give an ending if the turn is over.
  Result<std::optional<AgentEnd>> step(Steering& steering, const Context& context);
  Result<std::optional<AgentEnd>> run_calls(const llm::ChatReply& reply, Steering& steering, const Context& context);
  Result<std::optional<AgentEnd>> after_overflow(int assumed_window, Steering& steering, const Context& context);
  Result<llm::ChatReply> ask(const Steering& steering, const Context& context);
  Result<> record(llm::ChatMessage message);
  Briefing briefing() const;
  std::string system_prompt() const;
  // These give text to add to a message; usually none.
  Result<std::string> briefing_for_prompt(const std::string& prompt, bool searches, const Context& context) const;
  std::string briefing_for_result(const tools::ToolOutcome& outcome) const;
  std::string unheard(const Strings& parts) const;
  // False if a stop hook has sent the model back to work.
  Result<bool> may_stop(const llm::ChatReply& reply, const Context& context);
  Result<std::string> delegate(const knowledge::SubAgent& agent, const std::string& task, const Context& context);
  AgentEnd out_of_room() const;
  std::string for_user(std::string_view text, std::size_t limit) const;
  std::size_t request_bytes() const;
  int thinking_tokens() const;
  int reply_tokens() const;
  bool thinks() const;

  config::ProviderSettings provider_;
  config::AgentSettings settings_;
  Secrets secrets_;
  std::function<void(const Spend&)> on_spend_;
  History history_;
  std::function<Result<tools::ToolContext>()> tool_context_;
  std::shared_ptr<tools::Toolbox> toolbox_;  // null until the first call; sub-agents share it
  tools::ToolCaller caller_;
  knowledge::RuleScopes scopes_;
  std::string role_;
  int stop_objections_ = 0;  // in this turn
  std::vector<llm::ToolSpec> offered_;
  std::vector<llm::ToolSpec> callable_;
  TokenGauge gauge_;
  config::Mode mode_ = config::Mode::edit;
};

}  // namespace korun::agent
