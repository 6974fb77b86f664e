#include "faces/acp/acp_session.hpp"

#include "config/agent_settings.hpp"
#include "faces/acp/acp_content.hpp"
#include "run/lanes/excerpts.hpp"

namespace korun::acp {
namespace {

constexpr Duration patience_for_the_user = std::chrono::days(30);

// An option's id is the place of its choice. One past the last dismisses the question.
Json acp_options(const ops::UserQuestion& question) {
  Json options = Json::array();
  const auto add = [&](std::string_view name, std::string_view kind) {
    options.push_back(
        {{"optionId", std::to_string(options.size())}, {"name", journal::one_line(name)}, {"kind", kind}});
  };
  for (std::size_t at = 0; at < question.choices.size(); ++at) {
    const char key = at < question.keys.size() ? question.keys[at] : ' ';
    add(question.choices[at], key == 'n' ? "reject_once" : key == 'a' ? "allow_always" : "allow_once");
  }
  if (!question.keys.contains('n')) add("Cancel", "reject_once");
  return options;
}

Json acp_call_in_question(const ops::UserQuestion& question, const Path& project) {
  Json call = question.diff.empty() ? Json::object() : acp_edit(question.diff, project);
  if (!question.subject.empty()) call["content"].push_back(acp_call_text(lanes::fenced(question.subject)));
  call["content"].push_back(acp_call_text(question.text));
  if (question.tool == "bash") call["rawInput"]["command"] = question.subject;
  return call;
}

}  // namespace

Result<std::shared_ptr<AcpSession>> AcpSession::open(rpc::RpcPeer& peer, const Path& folder, ops::ChatSetup setup,
                                                     const std::stop_token& stop) {
  auto session =
      std::make_shared<AcpSession>(peer, setup.session.conversation, tickets::find_project(folder).value_or(folder));
  setup.ask = std::bind_front(&AcpSession::ask, session.get());
  // The client chooses the conversation and starts every turn, and its text may come from a ticket.
  setup.lacks = {"clear", "resume", "sessions", "exit", "loop", "!"};
  const project::Caller caller{folder, stop, std::bind_front(&AcpUpdates::show, &session->updates_)};
  session->chat_ = TRY(ops::Chat::open(caller, std::move(setup)));
  session->updates_.end_turn();
  return session;
}

Json AcpSession::modes() const {
  Json available = Json::array();
  for (const auto& [mode, name, description] :
       {std::tuple{config::Mode::plan, "Plan", "Read, and propose a plan"},
        std::tuple{config::Mode::edit, "Edit", "Change files and run commands; each change is judged"},
        std::tuple{config::Mode::chat, "Chat", "Read, and answer"}})
    available.push_back({{"id", config::name_of(mode)}, {"name", name}, {"description", description}});
  return {{"currentModeId", config::name_of(chat_->status().mode)}, {"availableModes", available}};
}

Result<> AcpSession::set_mode(const std::string& name) {
  const auto mode = config::mode_named(name);
  if (!mode) return fail(Fault::bad_input, "there is no mode '{}'; use plan, edit or chat", shorten(name, 40));
  chat_->set_mode(*mode);
  tell_state();
  return {};
}

void AcpSession::tell_state() {
  updates_.tell_state("current_mode_update", {{"currentModeId", config::name_of(chat_->status().mode)}});
  Json commands = Json::array();
  for (const auto& command : chat_->commands()) {
    commands.push_back({{"name", command.name}, {"description", journal::one_line(command.help)}});
    if (!command.usage.empty()) commands.back()["input"]["hint"] = journal::one_line(command.usage);
  }
  updates_.tell_state("available_commands_update", {{"availableCommands", commands}});
}

std::stop_token AcpSession::cancellation() const {
  const std::scoped_lock lock(mutex_);
  return cancel_.get_token();
}

void AcpSession::cancel() {
  std::unique_lock lock(mutex_);
  const std::stop_source earlier = std::exchange(cancel_, {});
  lock.unlock();
  earlier.request_stop();
}

void AcpSession::close() {
  const std::scoped_lock lock(prompting_);
  chat_.reset();
}

Result<Json> AcpSession::prompt(const Json& blocks, const std::stop_token& stop) {
  const AcpPrompt given = TRY(read_acp_prompt(blocks, project_));
  const std::scoped_lock lock(prompting_);
  if (stop.stop_requested() || !chat_) return Json{{"stopReason", "cancelled"}};
  if (!given.embedded.empty()) chat_->tell_model(given.embedded);
  const auto done = chat_->work_line(given.line, stop);
  const bool cancelled = stop.stop_requested() || (!done && done.error().fault == Fault::cancelled);
  // After its first line, the error says what the agent had changed.
  if (const std::size_t rest = done ? std::string::npos : done.error().message.find('\n');
      cancelled && rest != std::string::npos)
    chat_->say(done.error().message.substr(rest + 1));
  updates_.end_turn();
  tell_state();
  if (!done && !cancelled) return fail("{}", printable(chat_->project().secrets().mask(done.error().message)));
  return Json{{"stopReason", cancelled ? "cancelled" : "end_turn"}};
}

std::optional<ops::UserAnswer> AcpSession::ask(const ops::UserQuestion& question, const std::stop_token& stop) {
  const std::string running = question.tool.empty() ? "" : updates_.running_call();
  const std::string id = running.empty() ? updates_.begin_call(question.text) : running;
  Json call = acp_call_in_question(question, project_);
  call["toolCallId"] = id;
  const auto answer = peer_.call("session/request_permission",
                                 {{"sessionId", id_}, {"toolCall", call}, {"options", acp_options(question)}},
                                 patience_for_the_user, {stop});
  const Json outcome = answer ? field(*answer, "outcome") : Json();
  const std::int64_t place = parse_integer(text_at(outcome, "optionId")).value_or(-1);
  const bool chose = text_at(outcome, "outcome") == "selected" && place >= 0 && place < std::ssize(question.choices);
  if (running.empty()) updates_.end_call(id, chose);
  if (!chose) return std::nullopt;
  return ops::UserAnswer{static_cast<std::size_t>(place)};
}

}  // namespace korun::acp
