#include "ops/chat/chat.hpp"

#include "chat/turn_remarks.hpp"
#include "ops/chat/loops.hpp"
#include "ops/chat/orchestration.hpp"

namespace korun::ops {

Chat::Chat(const project::Caller& caller, ChatSetup setup)
    : setup_(std::move(setup)), face_(caller.sink), caller_(caller) {
  caller_.sink = [this](const Event& event) { hear(event); };
  setup_.session.ask = std::bind_front(&Chat::ask_permission, this);
  if (!caller.confirm) return;
  // Until the chat is open, its face is not up.
  caller_.confirm = [this, early = caller.confirm](const std::string& question) {
    return files_ ? user_agrees(*this, question) : early(question);
  };
}

Result<std::unique_ptr<Chat>> Chat::open(const project::Caller& caller, ChatSetup setup) {
  auto chat = std::make_unique<Chat>(caller, std::move(setup));
  chat->session_ = TRY(chat::AgentSession::open(chat->caller_, chat->setup_.session));
  chat->set_mode(chat->session_->settings().default_mode);
  TRY(chat->show_saved());
  if (chat->setup_.mode) chat->set_mode(*chat->setup_.mode);
  chat->note_models();
  chat->gather_commands();
  if (!has(chat->setup_.lacks, "loop")) TRY(resume_loops(*chat));
  chat->files_ = TRY(chat::ChatFiles::open(chat->project()));
  return chat;
}

void Chat::gather_commands() {
  std::vector<ChatCommand> gathered;
  const auto add = [&](const std::vector<ChatCommand>& more) {
    for (const auto& command : more) {
      if (std::ranges::count(gathered, command.name, &ChatCommand::name) == 0) gathered.push_back(command);
    }
  };
  add(chat_commands());
  add(workflow_commands());
  add(knowledge_commands());
  add(custom_commands(*session_->knowledge()));
  std::erase_if(gathered, [this](const ChatCommand& command) { return has(setup_.lacks, command.name); });
  std::ranges::sort(gathered, {}, &ChatCommand::name);
  const std::scoped_lock lock(mutex_);
  commands_ = std::move(gathered);
}

Result<> Chat::work_line(const std::string& line, const std::stop_token& stop) {
  const std::stop_source work;
  {
    const std::scoped_lock lock(mutex_);
    work_ = work;
  }
  const std::stop_callback when_stopped(stop, [&] { work.request_stop(); });
  const Context context = project().context.until(work.get_token());
  typed_ = line;
  auto done = perform(line, context);
  note_models();
  files_->forget_list();
  return done;
}

void Chat::submit(const std::string& line, const std::stop_token& stop) {
  const auto done = work_line(line, stop);
  if (done) return;
  const Context& context = project().context;
  const std::string& message = done.error().message;
  if (done.error().fault != Fault::cancelled)
    return journal::emit_remark(context, journal::labelled(Tone::bad, "✗", message));
  // The first line only says that it was stopped.
  const std::size_t line_end = std::min(message.find('\n'), message.size());
  journal::emit_remark(
      context, journal::labelled(Tone::caution, "Interrupted.", trim(std::string_view(message).substr(line_end))));
}

void Chat::submit_scheduled(const std::stop_token& stop) {
  const auto due = scheduled();
  if (!due) return;
  schedule(std::nullopt);
  project().context.emit(events::ChatPrompt{due->line});
  submit(due->line, stop);
}

Result<> Chat::perform(const std::string& line, const Context& context) {
  // "/etc/hosts is wrong" is a prompt.
  static const Pattern command(R"(^/[^\s/]*(?:\s|$))");
  const std::string text(trim(line));
  if (text.starts_with('!') && !has(setup_.lacks, "!"))
    return run_users_command(*this, std::string(trim(text.substr(1))), context);
  if (command.found_in(text)) return run_command(std::string_view(text).substr(1), context);
  if (text.empty()) return {};
  if (status().mode == config::Mode::plan && session_->settings().orchestrator)
    return orchestrate(*this, text, context);
  TRY(send(text, context));
  return {};
}

Result<> Chat::run_command(std::string_view line, const Context& context) {
  const std::string name(line.substr(0, line.find_first_of(" \t\r\n")));
  const std::string arguments(trim(line.substr(name.size())));
  Strings names;
  for (const auto& command : commands()) {
    names.push_back(command.name);
    if (command.name != name) continue;
    if (command.usage.empty() && !arguments.empty()) return fail(Fault::bad_input, "/{} takes no argument", name);
    return command.run(*this, arguments, context);
  }
  const auto meant = closest(name, names);
  return fail(Fault::bad_input, "there is no command /{}. {}", shorten(name, 40),
              meant ? "Did you mean /" + *meant + "?" : "/help lists them.");
}

Result<chat::TurnResult> Chat::send(const std::string& prompt, const Context& context) {
  return take_turn({.concern = {.task = prompt}, .mode = status().mode}, context);
}

Result<chat::TurnResult> Chat::take_turn(chat::TurnRequest request, const Context& context) {
  request.fixes = request.fixes && setup_.fixes && session_->settings().auto_fix;
  request.attachments += files_->attachments_for(request.concern.task, context) + for_model_;
  request.typed = std::exchange(typed_, "");
  request.undo = "/undo";
  auto result = session_->take_turn(request, context.stop);
  if (result || result.error().fault == Fault::cancelled) for_model_.clear();
  if (!result) return result;
  for (const auto& remark : chat::remarks_on(*result, request)) journal::emit_remark(context, remark);
  return result;
}

void Chat::say(std::string_view markdown) const {
  session_->project().context.emit(events::ChatMessage{std::string(markdown)});
}

std::optional<UserAnswer> Chat::ask(const UserQuestion& question) {
  const std::scoped_lock one_at_a_time(asking_);
  std::unique_lock lock(mutex_);
  const std::stop_token stop = work_.get_token();
  lock.unlock();
  return stop.stop_requested() ? std::nullopt : setup_.ask(question, stop);
}

tools::PermissionAnswer Chat::ask_permission(const tools::PermissionQuestion& question) {
  using enum tools::PermissionAnswer::Kind;
  // An escape sequence would be dropped on the way to the screen, and the user must see all that they allow.
  const auto shown = [secrets = project().secrets()](const std::string& text) {
    return replace_all(secrets.mask(text), "\x1b", "␛");
  };
  const auto answer = ask({.text = fmt::format("Allow {}? It asks because {}.", question.tool, question.reason),
                           .choices = {"Yes, once", "Always, in this conversation", "No"},
                           .free_text = "Say what to do instead",
                           .keys = "yan",
                           .subject = question.diff.empty() ? shown(question.subject) : "",
                           .diff = shown(question.diff),
                           .tool = question.tool});
  if (answer && !answer->choice) return {amend, answer->text};
  if (answer) return {std::array{once, always, deny}.at(*answer->choice)};
  std::unique_lock lock(mutex_);
  const std::stop_source work = work_;
  lock.unlock();
  work.request_stop();
  return {deny};
}

Result<> Chat::switch_conversation(const std::string& name) {
  TRY(session_->switch_conversation(name));
  for_model_.clear();
  project().context.emit(events::ChatReset());
  return show_saved();
}

Result<> Chat::show_saved() {
  const chat::SavedConversation saved = TRY(session_->saved());
  if (saved.mode) set_mode(*saved.mode);
  for (const auto& event : saved.events) face_(event);
  return {};
}

project::Caller Chat::caller(const Context& context) const {
  project::Caller inner = caller_;
  inner.stop = context.stop;
  return inner;
}

void Chat::note_models() {
  const std::scoped_lock lock(mutex_);
  for (const config::Mode mode : {config::Mode::plan, config::Mode::edit, config::Mode::chat}) {
    const auto provider = session_->provider_for(mode);
    models_[mode] = provider ? provider->model : "";
  }
}

void Chat::hear(const Event& event) {
  {
    const std::scoped_lock lock(mutex_);
    status_.note(event);
  }
  face_(event);
}

chat::ChatStatus Chat::status() const {
  const std::scoped_lock lock(mutex_);
  chat::ChatStatus status = status_;
  if (const std::string& named = models_.at(status.mode); !named.empty()) status.model = named;
  return status;
}

void Chat::set_mode(config::Mode mode) {
  const std::scoped_lock lock(mutex_);
  status_.mode = mode;
}

std::vector<ChatCommand> Chat::commands() const {
  const std::scoped_lock lock(mutex_);
  return commands_;
}

std::optional<ScheduledLine> Chat::scheduled() const {
  const std::scoped_lock lock(mutex_);
  return scheduled_;
}

void Chat::schedule(std::optional<ScheduledLine> next) {
  const std::scoped_lock lock(mutex_);
  scheduled_ = std::move(next);
}

std::vector<ChatSuggestion> Chat::suggestions(std::string_view word) const {
  std::vector<ChatSuggestion> found;
  if (word.starts_with('@')) {
    for (auto& mention : files_->mentions_like(word.substr(1))) found.push_back({std::move(mention)});
  } else if (word.starts_with('/')) {
    for (const auto& command : commands()) {
      if (command.name.contains(word.substr(1))) found.push_back({"/" + command.name, command.usage, command.help});
    }
    std::ranges::stable_partition(found, [&](const ChatSuggestion& each) { return each.word.starts_with(word); });
  }
  return found;
}

}  // namespace korun::ops
