#include "faces/acp/acp_updates.hpp"

#include "domain/event_codec.hpp"
#include "faces/acp/acp_content.hpp"
#include "ops/event_text.hpp"
#include "run/lanes/excerpts.hpp"
#include "util/core/hash.hpp"

namespace korun::acp {

void AcpUpdates::send(const std::string& kind, Json update) {
  update["sessionUpdate"] = kind;
  Json params = {{"sessionId", session_}, {"update", std::move(update)}};
  if (held_) return held_->push_back(std::move(params));
  // A client that has gone ends the server by closing its input.
  std::ignore = peer_.notify("session/update", params, {});
}

void AcpUpdates::release() {
  const std::scoped_lock lock(mutex_);
  const auto held = std::exchange(held_, std::nullopt);
  for (const auto& params : held.value_or(std::vector<Json>()))
    std::ignore = peer_.notify("session/update", params, {});
}

void AcpUpdates::tell_state(const std::string& kind, const Json& state) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(told_[kind], state) != state) send(kind, state);
}

void AcpUpdates::say(std::string_view paragraph) {
  if (paragraph.empty()) return;
  const std::string_view gap = std::exchange(after_prose_, true) ? "\n\n" : "";
  send("agent_message_chunk", {{"content", acp_text(fmt::format("{}{}", gap, paragraph))}});
  streaming_ = false;
}

void AcpUpdates::show(const Event& event) {
  const std::scoped_lock lock(mutex_);
  status_.note(event);
  // The prose of a ticket or a step is not meant for the user.
  if (show_call(event) || (is_from_agent(event) && !event.ticket.empty())) return;
  if (const auto* prose = event.as<events::AgentText>()) {
    if (streaming_) return send("agent_message_chunk", {{"content", acp_text(prose->text)}});
    say(prose->text);
    streaming_ = true;
  } else if (const auto* message = event.as<events::ChatMessage>()) {
    say(message->text);
    streaming_ = false;
  } else if (const auto* diff = event.as<events::ChatDiff>()) {
    say(lanes::fenced(diff->text, "diff"));
  } else if (const auto* output = event.as<events::ChatOutput>()) {
    say(lanes::fenced(output->text));
  } else if (const auto* prompt = event.as<events::ChatPrompt>()) {
    end_open_calls();
    send("user_message_chunk", {{"content", acp_text(prompt->text)}});
  } else if (event.is<events::AgentUsage>()) {
    streaming_ = false;
    Json usage = {{"used", status_.context}, {"size", status_.window}};
    if (status_.cost > 0) usage["cost"] = {{"amount", status_.cost}, {"currency", "USD"}};
    send("usage_update", usage);
  } else {
    say(join(journal::remark_lines(event), "  \n"));
  }
}

std::string AcpUpdates::announce(const std::string& title, std::string_view kind) {
  // Unique even beside those of a session that the client has kept from an earlier process.
  std::string id = "call-" + random_hex(6);
  send("tool_call", {{"toolCallId", id}, {"title", journal::one_line(title)}, {"kind", kind}, {"status", "pending"}});
  after_prose_ = streaming_ = false;
  return id;
}

bool AcpUpdates::show_call(const Event& event) {
  const auto whose = [&](const std::string& agent) { return std::string(trim(event.ticket + " " + agent)); };
  if (const auto* call = event.as<events::ToolCalled>()) {
    const std::string caller = whose(call->agent);
    const std::string title = call->summary + (caller.empty() ? "" : " (" + caller + ")");
    open_[caller].push_back({announce(title, acp_kind_of(call->tool))});
  } else if (const auto* edit = event.as<events::ChatEdit>()) {
    OpenCall* const running = call_of_this_thread();
    if (running == nullptr) return true;
    Json update = acp_edit(edit->text, project_);
    update["toolCallId"] = running->id;
    running->has_diff = true;
    send("tool_call_update", update);
  } else if (const auto* answer = event.as<events::ToolAnswered>()) {
    auto& calls = open_[whose(answer->agent)];
    if (calls.empty()) return true;
    Json update = {{"toolCallId", calls.front().id}, {"status", answer->ok ? "completed" : "failed"}};
    if (answer->text && !(answer->ok && calls.front().has_diff))
      update["content"] = Json::array({acp_call_text(lanes::fenced(*answer->text))});
    calls.pop_front();
    send("tool_call_update", update);
  } else if (const auto* progress = event.as<events::Progress>(); progress != nullptr && progress->call) {
    auto& calls = open_[whose(progress->agent)];
    if (*progress->call >= calls.size()) return true;
    if (OpenCall* const running = call_of_this_thread()) running->runner = {};
    calls[*progress->call].runner = std::this_thread::get_id();
    send("tool_call_update", {{"toolCallId", calls[*progress->call].id}, {"status", "in_progress"}});
  } else {
    return false;
  }
  return true;
}

AcpUpdates::OpenCall* AcpUpdates::call_of_this_thread() {
  for (auto& [whose, calls] : open_) {
    const auto found = std::ranges::find(calls, std::this_thread::get_id(), &OpenCall::runner);
    if (found != calls.end()) return &*found;
  }
  return nullptr;
}

std::string AcpUpdates::running_call() {
  const std::scoped_lock lock(mutex_);
  const OpenCall* call = call_of_this_thread();
  return call == nullptr ? "" : call->id;
}

std::string AcpUpdates::begin_call(const std::string& title) {
  const std::scoped_lock lock(mutex_);
  return announce(title, "other");
}

void AcpUpdates::end_call(const std::string& id, bool succeeded) {
  const std::scoped_lock lock(mutex_);
  send("tool_call_update", {{"toolCallId", id}, {"status", succeeded ? "completed" : "failed"}});
}

void AcpUpdates::end_open_calls() {
  for (const auto& [whose, calls] : open_) {
    for (const auto& call : calls) send("tool_call_update", {{"toolCallId", call.id}, {"status", "failed"}});
  }
  open_.clear();
  after_prose_ = streaming_ = false;
}

void AcpUpdates::end_turn() {
  const std::scoped_lock lock(mutex_);
  end_open_calls();
}

}  // namespace korun::acp
