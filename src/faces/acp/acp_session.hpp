#pragma once

#include "faces/acp/acp_updates.hpp"
#include "ops/chat/chat.hpp"

namespace korun::acp {

// One chat, as an ACP client has it. Its id is the name of its conversation. Threads may share it.
class AcpSession {
 public:
  // A conversation that is saved is shown again, once `release_updates` is called.
  static Result<std::shared_ptr<AcpSession>> open(rpc::RpcPeer& peer, const Path& folder, ops::ChatSetup setup,
                                                  const std::stop_token& stop);
  AcpSession(rpc::RpcPeer& peer, const std::string& id, const Path& project)
      : peer_(peer), id_(id), project_(project), updates_(peer, id, project) {}

  void release_updates() { updates_.release(); }
  // Tells the client of the mode and the commands, where they have changed.
  void tell_state();
  Json modes() const;
  Result<> set_mode(const std::string& name);

  // `cancel` stops the prompts that were given the token before it.
  std::stop_token cancellation() const;
  void cancel();
  // One at a time: a second waits.
  Result<Json> prompt(const Json& blocks, const std::stop_token& stop);
  // Waits for its prompts, and frees the conversation. Only `prompt` may be called afterwards.
  void close();

 private:
  std::optional<ops::UserAnswer> ask(const ops::UserQuestion& question, const std::stop_token& stop);

  rpc::RpcPeer& peer_;
  const std::string id_;
  const Path project_;
  AcpUpdates updates_;
  mutable std::mutex mutex_;  // guards `cancel_`
  std::stop_source cancel_;
  std::mutex prompting_;
  std::unique_ptr<ops::Chat> chat_;  // last, as it emits events until it ends
};

}  // namespace korun::acp
