#pragma once

#include "chat/agent_session.hpp"
#include "chat/chat_files.hpp"
#include "chat/chat_status.hpp"

namespace korun::ops {

class Chat;

struct ChatCommand {
  std::string name;   // without the slash
  std::string usage;  // of its arguments, such as "[NAME]"; if empty, it is refused any
  std::string help;
  // An error is shown to the user. The context stops when they interrupt.
  std::function<Result<>(Chat&, const std::string& arguments, const Context&)> run;
};

// Faces make all of its text printable.
struct UserQuestion {
  std::string text;  // a line or two; say anything longer first
  Strings choices;
  std::string free_text;  // what a typed answer is for, such as "Revise it"; empty if none is taken
  std::string keys;       // if set, a letter for each choice
  std::string subject;    // shown as it is, such as a command
  std::string diff;
  std::string tool;  // set if it asks to allow a call of this tool: once, always or not
};

struct UserAnswer {
  std::optional<std::size_t> choice;  // empty if they typed `text` instead
  std::string text;
};

struct ChatSetup {
  chat::AgentSessionRequest session;
  std::optional<config::Mode> mode;  // else a resumed conversation's, or agent.default_mode
  bool fixes = true;
  // Waits for the answer; empty if the user dismisses the question, or on a stop. Any thread, one at a time.
  std::function<std::optional<UserAnswer>(const UserQuestion&, const std::stop_token&)> ask;
  std::vector<std::pair<std::string, std::string>> keys;  // the face's own, and what each does, for /help
  Strings lacks;  // commands that the face cannot have; with "!" among them, a line that starts so is a prompt
};

struct ChatSuggestion {
  std::string word;  // takes the place of the one that was typed
  std::string usage;
  std::string help;
};

struct ScheduledLine {
  std::string line;
  Time at;
};

// A conversation as the user has it, whatever the face: prompts, /commands and !commands. All that it shows is an
// event to the caller's sink. Beside a Conversation's, there are, each with {text}: agent.prompt (a line that the user
// did not type just now), agent.message (Markdown), agent.diff, agent.edit (the diff of one edit) and agent.output (as
// it is, in whole lines); agent.remark; and agent.reset, when another conversation begins.
class Chat {
 public:
  // A resumed conversation is shown again before this returns.
  static Result<std::unique_ptr<Chat>> open(const project::Caller& caller, ChatSetup setup);
  Chat(const project::Caller& caller, ChatSetup setup);

  // For the face, one at a time. A failure is shown, and the chat goes on.
  void submit(const std::string& line, const std::stop_token& stop);
  // The same, but a failure is returned. Dismissing a request for permission gives Fault::cancelled.
  Result<> work_line(const std::string& line, const std::stop_token& stop);
  // To be called once it is idle and the time of `scheduled` has come.
  void submit_scheduled(const std::stop_token& stop);

  // Any thread may call these at any time. A mode holds from the next turn on.
  chat::ChatStatus status() const;
  void set_mode(config::Mode mode);
  // For a word that starts with / or @, the best first. Never waits: agent.files_listed says when to ask again.
  std::vector<ChatSuggestion> suggestions(std::string_view word) const;
  std::vector<ChatCommand> commands() const;
  std::optional<ScheduledLine> scheduled() const;
  // There is one such line; this replaces it. Set it from a command: an idle face does not look again.
  void schedule(std::optional<ScheduledLine> next);
  bool has_ended() const { return ended_; }

  // For commands. Any of their threads may say and ask.
  void say(std::string_view markdown) const;
  // Empty if the user dismisses it, or interrupts.
  std::optional<UserAnswer> ask(const UserQuestion& question);
  // For ToolContext::ask. Dismissing it interrupts the work.
  tools::PermissionAnswer ask_permission(const tools::PermissionQuestion& question);
  // As if the user had typed it.
  Result<> perform(const std::string& line, const Context& context);
  // One turn in the present mode, with its @files attached and its outcome shown. The text is never a command.
  Result<chat::TurnResult> send(const std::string& prompt, const Context& context);
  // The same in any mode, or with a check to pass.
  Result<chat::TurnResult> take_turn(chat::TurnRequest request, const Context& context);
  // The model gets it with the next prompt.
  void tell_model(const std::string& text) { for_model_ += "\n\n" + text; }
  // Shows it, and takes its mode, if it exists.
  Result<> switch_conversation(const std::string& name);
  // After the project's own commands have changed.
  void gather_commands();
  void end() { ended_ = true; }

  chat::AgentSession& session() { return *session_; }
  project::Project& project() { return session_->project(); }
  const chat::ChatFiles& files() const { return *files_; }
  const ChatSetup& setup() const { return setup_; }
  // For the operations of app/: they show their events and ask their questions in this chat.
  project::Caller caller(const Context& context) const;

 private:
  Result<> run_command(std::string_view line, const Context& context);
  Result<> show_saved();
  void note_models();
  void hear(const Event& event);

  ChatSetup setup_;
  Sink face_;
  project::Caller caller_;
  std::string typed_;  // the line being worked, until a turn has taken it
  std::string for_model_;
  std::atomic<bool> ended_ = false;
  std::mutex asking_;

  mutable std::mutex mutex_;  // guards the five below
  chat::ChatStatus status_;
  std::map<config::Mode, std::string> models_;
  std::vector<ChatCommand> commands_;
  std::optional<ScheduledLine> scheduled_;
  std::stop_source work_;  // of the line being worked

  // Last, as their threads may emit events until they end.
  std::unique_ptr<chat::AgentSession> session_;
  std::unique_ptr<chat::ChatFiles> files_;
};

// Where two have one name, the first that Chat::gather_commands lists wins.
std::vector<ChatCommand> chat_commands();
std::vector<ChatCommand> workflow_commands();
std::vector<ChatCommand> knowledge_commands();
std::vector<ChatCommand> custom_commands(const knowledge::Knowledge& knowledge);

// Runs the user's own command, outside the sandbox. They see its output at once, and the model with the next prompt.
Result<> run_users_command(Chat& chat, const std::string& script, const Context& context);

// Ends a command with a tick and these words.
Result<> say_done(const Context& context, std::string_view text);

}  // namespace korun::ops
