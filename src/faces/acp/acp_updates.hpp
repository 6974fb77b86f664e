#pragma once

#include <deque>

#include "agent/rpc/peer.hpp"
#include "chat/chat_status.hpp"

namespace korun::acp {

// Shows a chat's events to an ACP client, as the updates of one session. Threads may share it.
class AcpUpdates {
 public:
  // Updates wait until `release`, as a client knows a new session only from the answer that names it.
  AcpUpdates(rpc::RpcPeer& peer, std::string session, Path project)
      : peer_(peer), session_(std::move(session)), project_(std::move(project)) {}

  void release();
  void show(const Event& event);
  // Sends it unless it is what was last sent of that kind.
  void tell_state(const std::string& kind, const Json& state);
  // The calls that have no result will get none.
  void end_turn();

  // The tool call that this thread is running; empty if there is none.
  std::string running_call();
  // For a question that belongs to no call.
  std::string begin_call(const std::string& title);
  void end_call(const std::string& id, bool succeeded);

 private:
  struct OpenCall {
    std::string id;
    std::thread::id runner;
    bool has_diff = false;
  };

  // All of these need `mutex_`.
  void send(const std::string& kind, Json update);
  void say(std::string_view paragraph);
  std::string announce(const std::string& title, std::string_view kind);
  // False if the event is not about a call.
  bool show_call(const Event& event);
  void end_open_calls();
  OpenCall* call_of_this_thread();

  rpc::RpcPeer& peer_;
  const std::string session_;
  const Path project_;

  std::mutex mutex_;  // guards the rest, and keeps the updates in order
  std::optional<std::vector<Json>> held_ = std::vector<Json>();
  std::map<std::string, Json> told_;
  std::map<std::string, std::deque<OpenCall>> open_;  // by whose they are, in the order of their results
  chat::ChatStatus status_;
  bool after_prose_ = false;  // more prose needs a blank line before it
  bool streaming_ = false;
};

}  // namespace korun::acp
