#pragma once

#include <future>

#include "agent/conversation.hpp"
#include "chat/conversations.hpp"
#include "chat/failures.hpp"
#include "chat/in_place_work.hpp"

namespace korun::chat {

struct AgentSessionRequest {
  config::SettingOverrides overrides;
  std::string conversation;  // its name; it is resumed if it exists
  bool resumes_latest = false;
  std::function<tools::PermissionAnswer(const tools::PermissionQuestion&)> ask;  // empty where nobody can be asked
  std::vector<config::McpServerSettings> servers;  // beside those of the settings, which keep their names
};

struct TurnRequest {
  Concern concern;  // with neither a command nor a task, a turn that was broken off goes on
  std::string verify;
  config::Mode mode = config::Mode::edit;
  bool fixes = true;                 // false only reports what fails, and what is wrong with a change
  std::string attachments;           // sent after the task
  std::optional<std::string> typed;  // what a resumed conversation shows for this turn, if not the task
  std::string undo = "korun undo";   // how the user would take the change back
};

struct TurnResult {
  agent::AgentEnd end{.finished = true};
  bool has_target = false;
  std::string failures;  // set if they were found, and left as they are
  Candidate candidate;   // without a verdict's code if there was nothing to judge
  Strings files;         // changed, from the project's folder
  Spend spend;

  bool succeeded() const;
};

// One conversation with the built-in agent, which works in the user's checkout. For one thread at a time.
class AgentSession {
 public:
  static Result<std::unique_ptr<AgentSession>> open(const project::Caller& caller, AgentSessionRequest request);
  AgentSession(std::unique_ptr<project::Project> project, AgentSessionRequest request, config::AgentSettings settings);

  // Whatever ends it, what the agent has changed by then stays, and can be undone.
  Result<TurnResult> take_turn(const TurnRequest& request, const std::stop_token& stop);

  // False if the conversation cannot be made shorter.
  Result<bool> compact(config::Mode mode, const Context& context);
  // Leaves this conversation for the one of that name, which need not exist.
  Result<> switch_conversation(const std::string& name);
  // The profile that serves a mode; empty if none is named, and a local model will be looked for.
  std::optional<config::ProviderSettings> provider_for(config::Mode mode) const;
  // It serves every mode from the next turn on.
  void choose_provider(config::ProviderSettings provider) { chosen_ = std::move(provider); }

  // Reads the project's rules, skills and commands again. Their index is left as it is.
  Result<> reload_knowledge();
  const std::shared_ptr<const knowledge::Knowledge>& knowledge() const { return knowledge_; }

  project::Project& project() { return *project_; }
  const project::Project& project() const { return *project_; }
  const config::AgentSettings& settings() const { return settings_; }
  const std::string& conversation_name() const { return request_.conversation; }
  Result<SavedConversation> saved() const;

 private:
  Result<> prepare_turn(const Concern& concern, const Context& context);
  Result<> work(const TurnRequest& request, TurnResult& result, const Context& context);
  Result<std::string> first_prompt(const TurnRequest& request, verify::Job& job, TurnResult& result,
                                   const Context& context);
  Result<bool> fix_by_drafts(const verify::Job& job, const verify::Baseline& baseline, const Context& context);
  Result<agent::Conversation*> conversation(config::Mode mode, const Context& context);

  std::unique_ptr<project::Project> project_;
  AgentSessionRequest request_;
  config::AgentSettings settings_;
  std::shared_ptr<const knowledge::Knowledge> knowledge_;
  std::optional<config::ProviderSettings> chosen_;
  std::optional<config::ProviderSettings> serving_;  // what `conversation_` was last given, as it was named
  Spend spend_;                                      // of this turn
  std::unique_ptr<InPlaceWork> place_;
  std::shared_future<Result<>> prepared_;  // `place_` may be used only once this is ready
  std::optional<agent::Conversation> conversation_;
};

// `korun undo` and `korun redo` for the agent's own changes. Gives the change's title and the files.
Result<std::pair<std::string, Strings>> undo_or_redo_agent(const project::Caller& caller, land::Direction direction);

}  // namespace korun::chat
