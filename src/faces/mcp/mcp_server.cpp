#include "faces/mcp/mcp_server.hpp"

#include "agent/rpc/mcp_versions.hpp"
#include "agent/rpc/transport.hpp"
#include "config/version.hpp"
#include "faces/mcp/mcp_tools.hpp"
#include "faces/mcp/stdio_server.hpp"
#include "ops/event_text.hpp"
#include "ops/tickets/ticket_jobs.hpp"

namespace korun::mcp {
namespace {

constexpr std::size_t most_call_notices = 20;
constexpr int listing_lasts_ms = 3'600'000;
constexpr const char* mcp_instructions =
    "korun keeps this project's tickets and accepts only work that it has verified. Read koru_brief, set the ticket "
    "to in_progress with koru_update_ticket, make the change, check it with koru_judge_working_tree, then set it done.";

// Editors show this name, and koru's users have it in their prompts.
Json server_information() { return {{"name", "koru"}, {"title", "korun"}, {"version", config::korun_version()}}; }

Json mcp_capabilities() { return {{"capabilities", {{"tools", Json::object()}}}, {"instructions", mcp_instructions}}; }

// Collects the events of one call, from any thread: notices for its result, and progress if the client wants that.
class CallListener {
 public:
  CallListener(rpc::RpcPeer& peer, Json token) : peer_(peer), token_(std::move(token)) {}

  void on_event(const Event& event) {
    const std::scoped_lock lock(mutex_);
    if (const auto* notice = event.as<events::Notice>(); notice != nullptr && notices_.size() < most_call_notices)
      add_missing_notice(notice->text);
    const std::string message =
        event.is<events::Progress>() ? ops::activity_in(event) : join(journal::remark_lines(event), "\n");
    if (token_.is_null() || message.empty()) return;
    std::ignore = peer_.notify("notifications/progress",
                               {{"progressToken", token_}, {"progress", ++steps_}, {"message", message}}, {});
  }

  // Once the call has ended.
  const Strings& notices() const { return notices_; }

 private:
  void add_missing_notice(const std::string& text) {
    if (!has(notices_, text)) notices_.push_back(text);
  }

  rpc::RpcPeer& peer_;
  Json token_;
  std::mutex mutex_;  // guards the rest, and keeps the steps in order
  Strings notices_;
  int steps_ = 0;
};

Json tool_result(const Result<Json>& outcome, const Strings& notices, const Secrets& secrets) {
  Json body = outcome ? *outcome : Json(printable(outcome.error().message));
  if (body.is_object() && !notices.empty()) body["notices"] = notices;
  for (const auto& notice : body.is_string() ? notices : Strings()) body.get_ref<std::string&>() += "\nnote: " + notice;
  secrets.mask_strings_in(body);
  const Json block = {{"type", "text"}, {"text", body.is_string() ? body : Json(dump_json(body))}};
  return {{"content", Json::array({block})}, {"isError", !outcome}};
}

class McpServer {
 public:
  McpServer(Path folder, rpc::RpcPeer& peer, std::stop_token stop)
      : folder_(std::move(folder)), peer_(peer), stop_(std::move(stop)) {}

  rpc::RpcReply serve(const std::string& method, const Json& params) {
    const std::string version = text_at(field(params, "_meta"), rpc::mcp_version_key);
    if (!version.empty() && version != rpc::stateless_version && !has(rpc::handshake_versions, version)) {
      return rpc::RpcReply::refusal(rpc::RpcCode::unknown_version, "korun does not speak this version of MCP",
                                    {{"supported", Json::array({rpc::stateless_version})}, {"requested", version}});
    }
    const bool stateless = version == rpc::stateless_version || method == "server/discover";
    if (method == "tools/call") return start_call(params, stateless);
    if (method == "ping") return finished(Json::object(), stateless);
    Json result = mcp_capabilities();
    if (method == "initialize") {
      const std::string asked = text_at(params, "protocolVersion");
      result["protocolVersion"] = has(rpc::handshake_versions, asked) ? asked : rpc::handshake_versions[0];
      result["serverInfo"] = server_information();
      return finished(result, false);
    }
    if (method == "server/discover") {
      result["supportedVersions"] = Json::array({rpc::stateless_version});
    } else if (method == "tools/list") {
      result = {{"tools", list_mcp_tools()}};
    } else {
      return fail(Fault::missing, "korun does not offer '{}'", shorten(method, 100));
    }
    if (stateless) result.update({{"ttlMs", listing_lasts_ms}, {"cacheScope", "public"}});
    return finished(std::move(result), stateless);
  }

 private:
  static Result<Json> finished(Json result, bool stateless) {
    if (!stateless) return result;
    result["resultType"] = "complete";
    result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_information();
    return result;
  }

  rpc::RpcReply start_call(const Json& params, bool stateless) {
    const std::string name = text_at(params, "name");
    const auto found = find_mcp_tool(name);
    if (found.first == nullptr) {
      const auto unknown = fail("there is no tool '{}'; tools/list names them", shorten(name, 100));
      return finished(tool_result(unknown, {}, {}), stateless);
    }
    if (!found.first->slow) return finished(call(*found.first, *found.second, params, stop_), stateless);
    return rpc::RpcReply::later([this, found, params, stateless](const std::stop_token& stop) {
      Json result = call(*found.first, *found.second, params, stop);
      // MCP wants no answer to a request that was cancelled.
      return stop.stop_requested() ? rpc::RpcReply() : rpc::RpcReply(finished(std::move(result), stateless));
    });
  }

  Json call(const ops::Operation& operation, const ops::Endpoint& tool, const Json& params,
            const std::stop_token& stop) {
    const Json& given = field(params, "arguments");
    const Path folder = real_path(folder_ / text_at(given, "project_root"));
    CallListener listener(peer_, field(field(params, "_meta"), "progressToken"));
    const project::Caller caller{folder, stop, std::bind_front(&CallListener::on_event, &listener)};
    const auto outcome = call_mcp_tool(operation, tool, given, {.caller = caller, .jobs = &jobs_});
    const auto project = project::Project::open({folder});
    return tool_result(outcome, listener.notices(), project ? (*project)->secrets() : Secrets::from_environment());
  }

  Path folder_;
  rpc::RpcPeer& peer_;
  std::stop_token stop_;
  ops::TicketJobs jobs_;
};

}  // namespace

Result<> serve_mcp(const Path& folder, const std::stop_token& stop) {
  StdioServer stdio("notifications/cancelled", stop);
  McpServer server(folder, stdio.peer(), stop);
  return stdio.run(std::bind_front(&McpServer::serve, &server), StdioServer::AtEnd::finish_work);
}

}  // namespace korun::mcp
