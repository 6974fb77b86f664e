#include "faces/acp/acp_updates.hpp"

#include "faces/acp/acp_content.hpp"
#include "faces/mcp/event_text.hpp"
#include "run/lanes/excerpts.hpp"
#include "util/core/hash.hpp"

namespace korun {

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
  const std::string& kind = event.kind;
  const std::string text = text_at(event.data, "text");
  const std::scoped_lock lock(mutex_);
  status_.note(event);
  if (kind == "agent.call" || kind == "agent.result" || kind == "agent.edit" || event.data.contains("call"))
    return show_call(event);
  // The prose of a ticket or a step is not meant for the user.
  if (kind.starts_with("agent.") && !event.ticket.empty()) return;
  if (kind == "agent.text" && streaming_) {
    send("agent_message_chunk", {{"content", acp_text(text)}});
  } else if (kind == "agent.text" || kind == "agent.message") {
    say(text);
    streaming_ = kind == "agent.text";
  } else if (kind == "agent.diff" || kind == "agent.output") {
    say(fenced(text, kind == "agent.diff" ? "diff" : ""));
  } else if (kind == "agent.prompt") {
    end_open_calls();
    send("user_message_chunk", {{"content", acp_text(text)}});
  } else if (kind == "agent.usage") {
    streaming_ = false;
    Json usage = {{"used", std::llround(status_.context)}, {"size", std::llround(status_.window)}};
    if (status_.cost > 0) usage["cost"] = {{"amount", status_.cost}, {"currency", "USD"}};
    send("usage_update", usage);
  } else {
    say(join(remark_lines(event), "  \n"));
  }
}

std::string AcpUpdates::announce(const std::string& title, std::string_view kind) {
  // Unique even beside those of a session that the client has kept from an earlier process.
  std::string id = "call-" + random_hex(6);
  send("tool_call", {{"toolCallId", id}, {"title", one_line(title)}, {"kind", kind}, {"status", "pending"}});
  after_prose_ = streaming_ = false;
  return id;
}

void AcpUpdates::show_call(const Event& event) {
  const Json& data = event.data;
  const std::string whose(trim(event.ticket + " " + text_at(data, "agent")));
  auto& calls = open_[whose];
  OpenCall* const running = call_of_this_thread();
  if (event.kind == "agent.call") {
    const std::string title = text_at(data, "summary") + (whose.empty() ? "" : " (" + whose + ")");
    calls.push_back({announce(title, acp_kind_of(text_at(data, "tool")))});
  } else if (event.kind == "agent.edit" && running != nullptr) {
    Json update = acp_edit(text_at(data, "text"), project_);
    update["toolCallId"] = running->id;
    running->has_diff = true;
    send("tool_call_update", update);
  } else if (event.kind == "agent.result" && !calls.empty()) {
    const bool succeeded = field(data, "ok") == true;
    Json update = {{"toolCallId", calls.front().id}, {"status", succeeded ? "completed" : "failed"}};
    if (data.contains("text") && !(succeeded && calls.front().has_diff))
      update["content"] = Json::array({acp_call_text(fenced(text_at(data, "text")))});
    calls.pop_front();
    send("tool_call_update", update);
  } else if (const auto place = static_cast<std::size_t>(number_at(data, "call"));
             event.kind == "progress" && place < calls.size()) {
    if (running != nullptr) running->runner = {};
    calls[place].runner = std::this_thread::get_id();
    send("tool_call_update", {{"toolCallId", calls[place].id}, {"status", "in_progress"}});
  }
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

}  // namespace korun
