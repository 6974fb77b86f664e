#pragma once

#include "agent/rpc/transport.hpp"
#include "config/tool_settings.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::rpc {

struct McpTool {
  std::string name;
  std::string description;
  Json schema;
};

struct McpAnswer {
  std::string text;
  Json structured;
  bool is_error = false;
};

// A connection to one MCP server, of either generation. Threads may share it, and a server that it started ends with
// it. Errors name the server, and the keys that it was given are masked in all that comes back.
class McpClient {
 public:
  // Succeeds only if the server's whole list of tools is valid. A command runs in `folder`, outside the sandbox.
  static Result<std::unique_ptr<McpClient>> connect(const config::McpServerSettings& server, const Path& folder,
                                                    const Scope& scope);
  explicit McpClient(config::McpServerSettings server) : server_(std::move(server)) {}

  const std::vector<McpTool>& tools() const { return tools_; }
  Result<McpAnswer> call(const std::string& tool, const Json& arguments, const Scope& scope);

 private:
  Result<> open_transport(const Path& folder, const Scope& scope);
  HttpHeaders headers_of_call(const std::string& tool, const Json& arguments) const;
  Result<Json> discover(Duration timeout, const Scope& scope);
  Result<Json> initialize(const Scope& scope);
  Result<> load(const Path& folder, const Scope& scope);
  Result<> list_tools(const Scope& scope);
  Result<Json> call_in_session(const std::string& method, const Json& params, const Scope& scope);
  Result<Json> request(const std::string& method, Json params, const Scope& scope);
  std::unexpected<Error> blamed(const Error& error) const;

  config::McpServerSettings server_;
  Secrets secrets_;
  bool stateless_ = false;  // the generation without a handshake
  std::vector<McpTool> tools_;
  std::mutex session_mutex_;  // held while a session is renewed
  int renewals_ = 0;          // under session_mutex_
  std::unique_ptr<RpcPeer> peer_;
  std::unique_ptr<RpcTransport> transport_;  // after the peer, so that it ends first
};

}  // namespace korun::rpc
