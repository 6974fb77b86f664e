#pragma once

#include "agent/rpc/peer.hpp"
#include "util/os/files.hpp"

namespace korun::mcp {

// JSON-RPC on this process's own input and output, a line for each message. It takes the output for itself: whatever
// else is printed from then on goes to the error stream.
class StdioServer {
 public:
  enum class AtEnd { finish_work, stop_work };

  StdioServer(std::string cancellation, std::stop_token stop);

  rpc::RpcPeer& peer() { return peer_; }
  // Until the input and all work have ended. Work is stopped on a stop, and once nobody reads the output.
  Result<> run(rpc::RpcPeer::Serve serve, AtEnd at_end);

 private:
  void read_messages();
  Result<> write_message(const Json& message);

  std::stop_token stop_;
  Fd output_;
  std::mutex writing_;
  rpc::RpcPeer::Serve serve_;
  rpc::RpcPeer peer_;
};

}  // namespace korun::mcp
