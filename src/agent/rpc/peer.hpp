#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "util/core/scope.hpp"
#include "util/core/time.hpp"

namespace korun::rpc {

enum class RpcCode {
  not_json = -32700,
  not_a_request = -32600,
  unknown_method = -32601,
  bad_parameters = -32602,
  internal = -32603,
  cancelled = -32800,
  not_found = -32002,
  unknown_version = -32022,
};

// What becomes of a request from the other end. One made with no argument sends nothing.
struct RpcReply {
  using Work = std::function<RpcReply(const std::stop_token&)>;

  RpcReply() = default;
  // Fault::missing stands for a method that is unknown.
  RpcReply(Result<Json> result);            // NOLINT(google-explicit-constructor)
  RpcReply(std::unexpected<Error> failure)  // NOLINT(google-explicit-constructor): for TRY
      : RpcReply(Result<Json>(std::move(failure))) {}
  static RpcReply refusal(RpcCode code, std::string_view message, const Json& data = {});
  // The work gets a thread of its own, and is stopped if the other end cancels the request.
  static RpcReply later(Work work);

  Json answer;  // {result} or {error}
  Work work;
  std::function<void()> afterwards;  // called once the answer is sent
};

constexpr std::size_t most_requests_at_once = 16;

// One end of a JSON-RPC 2.0 conversation, over any transport. Threads may share it.
class RpcPeer {
 public:
  // Delivers one message within the time given. It may itself pass the answer to `receive`.
  using Send = std::function<Result<>(const Json& message, Duration timeout, const Scope&)>;
  // Is given the other end's requests and notifications in their order, and holds up those that follow.
  using Serve = std::function<RpcReply(const std::string& method, const Json& params)>;

  // `cancellation` is the notification by which either end gives up a call.
  RpcPeer(Send send, Serve serve, std::string cancellation)
      : send_(std::move(send)), serve_(std::move(serve)), cancellation_(std::move(cancellation)) {}

  // Fault::failed if the other end answers with an error, Fault::unavailable if it does not answer.
  Result<Json> call(const std::string& method, const Json& params, Duration timeout, const Scope& scope);
  Result<> notify(const std::string& method, const Json& params, const Scope& scope);

  // The rest is for the transport. After `close`, every call fails with the reason.
  void receive(const Json& message);
  void reply(const Json& id, const RpcReply& reply);
  void close(const std::string& reason);
  bool closed() const;
  // Stops the work for that request, or for all.
  void stop_work(const Json* id = nullptr);
  // Until all work has ended. Nothing may be received meanwhile.
  void await_work();

 private:
  struct Served {
    Json id;
    bool ended = false;
    std::stop_source stop;
    std::jthread thread;
  };

  void take_answer(const Json& message);
  void start_work(const Json& id, RpcReply::Work work);

  Send send_;
  Serve serve_;
  std::string cancellation_;

  mutable std::mutex mutex_;  // guards the rest
  std::condition_variable_any answered_;
  std::map<std::int64_t, Json> awaited_;  // null until the answer comes
  std::int64_t last_id_ = 0;
  std::string closed_because_;
  std::list<Served> served_;
};

}  // namespace korun::rpc
