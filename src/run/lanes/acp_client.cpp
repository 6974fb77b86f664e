// The client's side of the Agent Client Protocol, version 1, for one task.

#include "agent/rpc/transport.hpp"
#include "agent/tools/permissions.hpp"
#include "config/version.hpp"
#include "run/lanes/agent_run.hpp"
#include "run/lanes/command.hpp"
#include "util/core/words.hpp"

namespace korun::lanes {
namespace {

constexpr int acp_version = 1;
// The watchdog sets the real limits.
constexpr Duration acp_patience = std::chrono::days(30);

constexpr int most_acp_prompts = 4;

// But for take_refusal, it is called by the transport's thread alone.
class AcpListener {
 public:
  AcpListener(const config::ToolSettings& tools, const Assignment& assignment, AgentAccount& account)
      : tool_context_{assignment.slot.project_files(), assignment.slot.seen_project(), {}, assignment.policy, tools},
        rules_(assignment.policy, tools),
        permissions_(tool_context_),
        account_(account) {}

  Result<Json> serve(const std::string& method, const Json& params) {
    if (method == "session/request_permission") return answer(params);
    if (method != "session/update") return fail(Fault::missing, "korun does not offer {}", method);
    const Json& update = field(params, "update");
    const std::string kind = text_at(update, "sessionUpdate");
    if (kind == "agent_message_chunk") prose_ += text_at(field(update, "content"), "text");
    if (kind == "tool_call" || prose_.ends_with('\n') || prose_.size() > 2000) show_prose();
    if (kind == "tool_call") account_.show(text_at(update, "title"));
    if (kind == "tool_call" || kind == "tool_call_update") note_call(update);
    // Qwen Code counts here.
    account_.spend(number_at(field(field(update, "_meta"), "usage"), "totalTokens"), 0);
    if (kind == "usage_update") {
      const double cost = std::max(number_at(field(update, "cost"), "amount"), cost_);
      account_.spend(0, cost - std::exchange(cost_, cost));
    }
    return Json();
  }

  void show_prose() { account_.show(std::exchange(prose_, "")); }
  // Why the latest request for permission was refused; empty if it was not.
  std::string take_refusal() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(refusal_, "");
  }

 private:
  // A call is told in parts, and a request for permission may give only its id.
  Json note_call(const Json& part) {
    const std::string id = text_at(part, "toolCallId");
    Json& known = calls_[id];
    for (const char* key : {"kind", "title", "rawInput", "locations"}) {
      if (!field(part, key).empty()) known[key] = part[key];
    }
    Json whole = known;
    if (text_at(part, "status") == "completed" || text_at(part, "status") == "failed") calls_.erase(id);
    return whole;
  }

  Result<> check_paths(const Json& call, bool changes) {
    Strings written;
    for (const auto& location : field(call, "locations")) written.push_back(text_at(location, "path"));
    for (const char* key : {"path", "file_path", "filePath", "filepath"})
      append(written, strings_at(field(call, "rawInput"), key));
    for (const auto& each : written) {
      const std::string path =
          (tool_context_.shown_folder / each).lexically_normal().lexically_relative(tool_context_.shown_folder);
      if (rules_.hidden(path) || (changes && rules_.read_only(path))) return fail("{} is protected", path);
    }
    return {};
  }

  // The sandbox holds whatever this lets through.
  Result<> check(const Json& call) {
    const std::string kind = text_at(call, "kind");
    if (kind == "fetch" && permissions_.bars("web_fetch")) return fail("a deny rule forbids web_fetch");
    if (kind != "execute") return check_paths(call, kind == "edit" || kind == "delete" || kind == "move");
    const Json& input = field(call, "rawInput");
    const Strings words = strings_at(input, input.contains("cmd") ? "cmd" : "command");
    const std::string script = words.empty()       ? text_at(call, "title")
                               : words.size() == 1 ? words[0]
                                                   : quote_words(words);
    return permissions_.require("bash",
                                {.kind = tools::ToolAction::Kind::command, .subject = script, .script = script});
  }

  Json answer(const Json& request) {
    const Json call = note_call(field(request, "toolCall"));
    const auto allowed = check(call);
    const std::scoped_lock lock(mutex_);
    refusal_ = allowed ? "" : fmt::format("`{}` was refused. {}", text_at(call, "title"), allowed.error().message);
    account_.show(refusal_);
    // Never "always": each call is to be checked.
    for (const auto& option : field(request, "options")) {
      if (text_at(option, "kind") == (allowed ? "allow_once" : "reject_once"))
        return {{"outcome", {{"outcome", "selected"}, {"optionId", field(option, "optionId")}}}};
    }
    return {{"outcome", {{"outcome", "cancelled"}}}};
  }

  tools::ToolContext tool_context_;
  config::PathRules rules_;
  tools::Permissions permissions_;
  AgentAccount& account_;
  std::map<std::string, Json> calls_;  // those under way
  std::string prose_;
  double cost_ = 0;   // the agent gives the total so far
  std::mutex mutex_;  // guards the one below
  std::string refusal_;
};

// Gives why the last turn ended.
Result<std::string> prompt_over_acp(rpc::RpcPeer& peer, AcpListener& listener, const Assignment& assignment,
                                    AgentAccount& account, const Scope& scope) {
  const auto hello = peer.call("initialize",
                               {{"protocolVersion", acp_version},
                                {"clientCapabilities", Json::object()},
                                {"clientInfo", {{"name", "korun"}, {"version", config::korun_version()}}}},
                               acp_patience, scope);
  if (!hello && hello.error().fault == Fault::cancelled) return std::unexpected(hello.error());
  if (!hello) return fail(Fault::bad_input, "it does not start as an ACP agent: {}", hello.error().message);
  if (field(*hello, "protocolVersion") != acp_version) {
    return fail(Fault::bad_input, "it speaks version {} of ACP, and korun version {}",
                number_at(*hello, "protocolVersion"), acp_version);
  }
  const Json session = TRY(peer.call(
      "session/new", {{"cwd", assignment.slot.seen_project()}, {"mcpServers", Json::array()}}, acp_patience, scope));
  std::string prompt = lane_prompt(assignment);
  for (int turn = 1;; ++turn) {
    const Json blocks = Json::array({{{"type", "text"}, {"text", prompt}}});
    const Json ended = TRY(peer.call("session/prompt", {{"sessionId", field(session, "sessionId")}, {"prompt", blocks}},
                                     acp_patience, scope));
    // The schema says both "this turn" and "across session"; the adapters of Claude and Codex count each turn afresh.
    account.spend(number_at(field(ended, "usage"), "totalTokens"), 0);
    // A refusal carries no reason, and agents take it as the user's wish to stop.
    prompt = listener.take_refusal();
    if (prompt.empty() || turn == most_acp_prompts) return text_at(ended, "stopReason");
    prompt += " Go on with the task.";
  }
}

}  // namespace

Result<> run_over_acp(workspace::SlotCommand command, const config::ToolSettings& tools, const Assignment& assignment,
                      AgentAccount& account, const Scope& scope) {
  command.input.clear();
  command.streams = Command::Streams::separate;
  command.output_limit = 4096;
  const rpc::RunProgram run = [&](int input, const std::function<void(std::string_view)>& on_output, const Scope& own) {
    command.input_fd = input;
    command.on_output = [&](std::string_view bytes) {
      account.note_sign_of_life();
      on_output(bytes);
    };
    return assignment.slot.run(command, own);
  };
  AcpListener listener(tools, assignment, account);
  rpc::RpcTransport* carrier = nullptr;
  rpc::RpcPeer peer(
      [&](const Json& message, Duration timeout, const Scope& own) { return carrier->send(message, timeout, own); },
      std::bind_front(&AcpListener::serve, &listener), "$/cancel_request");
  auto transport = TRY(rpc::program_transport(run, peer, scope));
  carrier = transport.get();
  transport->start();
  const auto ended = prompt_over_acp(peer, listener, assignment, account, scope);
  transport.reset();
  listener.show_prose();
  if (!ended && (ended.error().fault == Fault::cancelled || ended.error().fault == Fault::bad_input))
    return std::unexpected(ended.error());
  if (ended != "end_turn") account.note_error(ended ? "its turn ended as " + *ended : ended.error().message);
  return {};
}

}  // namespace korun::lanes
