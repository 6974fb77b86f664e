#pragma once

#include "agent/rpc/peer.hpp"
#include "util/net/http.hpp"
#include "util/process/process.hpp"

namespace korun::rpc {

// Carries a peer's messages, and hands it those that arrive. The peer must outlive it.
class RpcTransport {
 public:
  virtual ~RpcTransport() = default;
  // Starts to listen. Nothing is sent before this.
  virtual void start() {}
  virtual Result<> send(const Json& message, Duration timeout, const Scope& scope) = 0;
};

// Runs a program to its end, with that descriptor as its input, and hands on its output but not its errors.
using RunProgram =
    std::function<Result<Exit>(int input, const std::function<void(std::string_view)>& on_output, const Scope&)>;

// A line for each message, on the program's input and output. It ends with the transport, or with korun.
Result<std::unique_ptr<RpcTransport>> program_transport(RunProgram run, RpcPeer& peer, const Scope& scope);
Result<std::unique_ptr<RpcTransport>> program_transport(Command command, RpcPeer& peer, const Scope& scope);
using HeadersOfCall = std::function<HttpHeaders(const std::string& tool, const Json& arguments)>;
// A POST for each message, with the headers that each generation of MCP wants. Fault::conflict means that the
// server has ended the session, and has not acted on the message.
std::unique_ptr<RpcTransport> mcp_http_transport(std::string url, HttpHeaders headers, HeadersOfCall headers_of_call,
                                                 RpcPeer& peer);

constexpr const char* mcp_version_key = "io.modelcontextprotocol/protocolVersion";

}  // namespace korun::rpc
