#include "faces/acp/acp_server.hpp"

#include "config/state_folder.hpp"
#include "config/version.hpp"
#include "faces/acp/acp_content.hpp"
#include "faces/acp/acp_session.hpp"
#include "faces/mcp/stdio_server.hpp"

namespace korun::acp {
namespace {

constexpr std::size_t most_acp_sessions = 32;

Result<Json> acp_capabilities() {
  const Json capabilities = {{"loadSession", true},
                             {"promptCapabilities", {{"embeddedContext", true}}},
                             {"mcpCapabilities", {{"http", true}}},
                             {"sessionCapabilities", {{"list", Json::object()}, {"close", Json::object()}}}};
  return Json{{"protocolVersion", 1},
              {"agentCapabilities", capabilities},
              {"authMethods", Json::array()},
              {"agentInfo", {{"name", "korun"}, {"version", config::korun_version()}}}};
}

Result<Path> folder_of_session(const Json& params) {
  const Path folder = text_at(params, "cwd");
  if (!folder.is_absolute() || !is_folder(folder))
    return fail(Fault::bad_input, "cwd must be the absolute path of a folder, and '{}' is not", folder.string());
  return real_path(folder);
}

rpc::RpcReply no_such_session(const std::string& id) {
  return rpc::RpcReply::refusal(rpc::RpcCode::not_found, fmt::format("there is no session '{}'", shorten(id, 80)));
}

class AcpServer {
 public:
  AcpServer(Path folder, ops::ChatSetup setup, rpc::RpcPeer& peer, std::stop_token stop)
      : folder_(std::move(folder)), setup_(std::move(setup)), peer_(peer), stop_(std::move(stop)) {}

  rpc::RpcReply serve(const std::string& method, const Json& params) {
    if (method == "initialize") return acp_capabilities();
    if (method == "session/new") return open_later(chat::new_conversation_name(), params, false);
    if (method == "session/list") return rpc::RpcReply::later([this, params](const auto&) { return list(params); });
    const std::string id = text_at(params, "sessionId");
    if (method == "session/load") return open_later(id, params, true);
    if (!has(Strings{"session/prompt", "session/cancel", "session/set_mode", "session/close"}, method))
      return fail(Fault::missing, "korun does not offer '{}'", shorten(method, 100));
    const auto session = method == "session/close" ? take_out(id) : find(id);
    if (!session) return no_such_session(id);
    if (method == "session/prompt") return prompt_later(session, field(params, "prompt"));
    if (method == "session/close") {
      return rpc::RpcReply::later([session](const auto&) -> Result<Json> {
        session->close();
        return Json::object();
      });
    }
    if (method == "session/cancel") session->cancel();
    if (method == "session/set_mode") TRY(session->set_mode(text_at(params, "modeId")));
    return Result<Json>(Json::object());
  }

 private:
  using Shared = std::shared_ptr<AcpSession>;

  Shared find(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return sessions_.contains(id) ? sessions_[id] : nullptr;
  }

  // Its prompts are cancelled, and no more reach it.
  Shared take_out(const std::string& id) {
    std::unique_lock lock(mutex_);
    const auto node = sessions_.extract(id);
    lock.unlock();
    if (node.empty()) return nullptr;
    node.mapped()->cancel();
    return node.mapped();
  }

  // The token is taken now, so that a cancellation right behind the prompt is not lost.
  static rpc::RpcReply prompt_later(const Shared& session, const Json& blocks) {
    return rpc::RpcReply::later([session, blocks, cancelled = session->cancellation()](const std::stop_token& stop) {
      const std::stop_source either;
      const auto halt = [&] { either.request_stop(); };
      const std::stop_callback by_session(cancelled, halt);
      const std::stop_callback by_request(stop, halt);
      return session->prompt(blocks, either.get_token());
    });
  }

  rpc::RpcReply open_later(const std::string& id, const Json& params, bool loads) {
    const Path folder = TRY(folder_of_session(params));
    if (!field(params, "additionalDirectories").empty())
      return fail(Fault::bad_input, "korun works in one project, and takes no additionalDirectories");
    ops::ChatSetup setup = setup_;
    setup.session.conversation = id;
    setup.session.servers = TRY(read_acp_servers(field(params, "mcpServers")));
    if (loads) setup.mode.reset();
    const Shared earlier = take_out(id);
    if (loads && !earlier &&
        !has(chat::saved_conversations(config::state_folder_of(tickets::find_project(folder).value_or(folder))), id))
      return no_such_session(id);
    return rpc::RpcReply::later([this, earlier, folder, setup, loads](const auto&) {
      if (earlier) earlier->close();
      return open(folder, setup, loads);
    });
  }

  rpc::RpcReply open(const Path& folder, const ops::ChatSetup& setup, bool loads) {
    const auto opened = AcpSession::open(peer_, folder, setup, stop_);
    if (!opened) return fail("{}", printable(opened.error().message));
    const Shared& session = *opened;
    const std::string& id = setup.session.conversation;
    session->tell_state();
    Json result = {{"modes", session->modes()}};
    if (!loads) result["sessionId"] = id;
    {
      const std::scoped_lock lock(mutex_);
      if (sessions_.size() == most_acp_sessions) return fail("{} sessions are open; close one", most_acp_sessions);
      if (!sessions_.emplace(id, session).second) return fail("the session {} is being loaded already", id);
    }
    if (loads) session->release_updates();
    rpc::RpcReply reply = Result<Json>(result);
    reply.afterwards = [session] { session->release_updates(); };
    return reply;
  }

  Result<Json> list(const Json& params) const {
    const Path folder = field(params, "cwd").is_null() ? folder_ : TRY(folder_of_session(params));
    const std::string shown = field(params, "cwd").is_null() ? folder.string() : text_at(params, "cwd");
    Json listed = Json::array();
    for (const auto& [name, title, changed] :
         TRY(chat::recent_conversations(tickets::find_project(folder).value_or(folder))))
      listed.push_back(
          {{"sessionId", name}, {"cwd", shown}, {"title", journal::one_line(title)}, {"updatedAt", iso_time(changed)}});
    return Json{{"sessions", listed}};
  }

  Path folder_;
  ops::ChatSetup setup_;
  rpc::RpcPeer& peer_;
  std::stop_token stop_;
  std::mutex mutex_;  // guards `sessions_`
  std::map<std::string, Shared> sessions_;
};

}  // namespace

Result<> serve_acp(const Path& folder, const ops::ChatSetup& setup, const std::stop_token& stop) {
  mcp::StdioServer stdio("$/cancel_request", stop);
  AcpServer server(folder, setup, stdio.peer(), stop);
  return stdio.run(std::bind_front(&AcpServer::serve, &server), mcp::StdioServer::AtEnd::stop_work);
}

}  // namespace korun::acp
