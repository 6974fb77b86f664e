#include "agent/rpc/peer.hpp"

namespace korun::rpc {
namespace {

constexpr Duration patience_for_notices = std::chrono::seconds(5);
constexpr Duration patience_for_cancelling = std::chrono::milliseconds(300);

Json rpc_message(const std::string& method, const Json& params) {
  return {{"jsonrpc", "2.0"}, {"method", method}, {"params", params}};
}

RpcCode rpc_code_of(Fault fault) {
  if (fault == Fault::missing) return RpcCode::unknown_method;
  if (fault == Fault::bad_input) return RpcCode::bad_parameters;
  return fault == Fault::cancelled ? RpcCode::cancelled : RpcCode::internal;
}

}  // namespace

RpcReply::RpcReply(Result<Json> result) {
  if (result) {
    answer["result"] = *std::move(result);
  } else {
    answer = refusal(rpc_code_of(result.error().fault), result.error().message).answer;
  }
}

RpcReply RpcReply::refusal(RpcCode code, std::string_view message, const Json& data) {
  RpcReply reply;
  reply.answer["error"] = {{"code", std::to_underlying(code)}, {"message", message}};
  if (!data.is_null()) reply.answer["error"]["data"] = data;
  return reply;
}

RpcReply RpcReply::later(Work work) {
  RpcReply reply;
  reply.work = std::move(work);
  return reply;
}

Result<Json> RpcPeer::call(const std::string& method, const Json& params, Duration timeout, const Scope& scope) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  std::unique_lock lock(mutex_);
  if (!closed_because_.empty()) return fail(Fault::unavailable, "{}", closed_because_);
  const std::int64_t id = ++last_id_;
  const Json& awaited = awaited_[id];
  lock.unlock();

  Json request = rpc_message(method, params);
  request["id"] = id;
  const auto sent = send_(request, timeout, scope);

  lock.lock();
  if (sent)
    answered_.wait_until(lock, scope.stop, deadline, [&] { return !awaited.is_null() || !closed_because_.empty(); });
  const Json answer = std::move(awaited_.extract(id).mapped());
  const std::string closed_because = closed_because_;
  lock.unlock();

  if (const Json& error = field(answer, "error"); !error.is_null())
    return fail("{} (error {})", shorten(printable(text_at(error, "message")), 1000), number_at(error, "code"));
  if (!answer.is_null()) return field(answer, "result");
  if (!closed_because.empty()) return fail(Fault::unavailable, "{}", closed_because);
  const bool stopped = scope.stop.stop_requested();
  // curl's clock may run out a moment before ours.
  if (!sent && !stopped && std::chrono::steady_clock::now() + Duration(5) < deadline)
    return std::unexpected(sent.error());
  std::ignore = send_(rpc_message(cancellation_, {{"requestId", id}}), patience_for_cancelling, {{}, scope.observer});
  if (stopped) return fail(Fault::cancelled, "stopped");
  return fail(Fault::unavailable, "it did not answer {} within {}", method, format_duration(timeout));
}

Result<> RpcPeer::notify(const std::string& method, const Json& params, const Scope& scope) {
  return send_(rpc_message(method, params), patience_for_notices, scope);
}

void RpcPeer::receive(const Json& message) {
  if (!message.contains("method")) return take_answer(message);
  const Json& id = field(message, "id");
  const std::string method = text_at(message, "method");
  const Json& params = field(message, "params");
  if (method == cancellation_) return stop_work(&field(params, "requestId"));
  RpcReply served = serve_(method, params);
  if (id.is_null()) return;
  if (served.work) return start_work(id, std::move(served.work));
  reply(id, served);
}

void RpcPeer::take_answer(const Json& message) {
  const Json& id = field(message, "id");
  std::unique_lock lock(mutex_);
  const auto found = id.is_number_integer() ? awaited_.find(id.get<std::int64_t>()) : awaited_.end();
  if (found != awaited_.end()) {
    found->second = message;
    answered_.notify_all();
  } else if (!id.is_null() && !message.contains("result") && !message.contains("error")) {
    lock.unlock();
    reply(id, RpcReply::refusal(RpcCode::not_a_request, "the message has no method"));
  }
}

void RpcPeer::reply(const Json& id, const RpcReply& reply) {
  if (reply.answer.is_null()) return;
  Json message = {{"jsonrpc", "2.0"}, {"id", id}};
  message.update(reply.answer);
  // If this is lost, so is the connection, which the calls under way will report.
  std::ignore = send_(message, patience_for_notices, {});
  if (reply.afterwards) reply.afterwards();
}

void RpcPeer::start_work(const Json& id, RpcReply::Work work) {
  std::unique_lock lock(mutex_);
  served_.remove_if([](const Served& each) { return each.ended; });
  if (served_.size() == most_requests_at_once) {
    lock.unlock();
    const auto text = fmt::format("{} requests are under way; wait for one, or cancel it", most_requests_at_once);
    return reply(id, RpcReply::refusal(RpcCode::internal, text));
  }
  Served& served = served_.emplace_back();
  served.id = id;
  served.thread = std::jthread([this, &served, work = std::move(work)]() mutable {
    // What the work holds must be gone by the time that it counts as ended.
    reply(served.id, std::exchange(work, {})(served.stop.get_token()));
    const std::scoped_lock ending(mutex_);
    served.ended = true;
    answered_.notify_all();
  });
}

void RpcPeer::stop_work(const Json* id) {
  std::vector<std::stop_source> stops;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& each : served_) {
      if (id == nullptr || each.id == *id) stops.push_back(each.stop);
    }
  }
  // Not under the lock, as a stop runs the work's own callbacks.
  for (auto& stop : stops) stop.request_stop();
}

void RpcPeer::await_work() {
  std::unique_lock lock(mutex_);
  answered_.wait(lock, [this] { return std::ranges::all_of(served_, &Served::ended); });
}

void RpcPeer::close(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (closed_because_.empty()) closed_because_ = reason;
  answered_.notify_all();
}

bool RpcPeer::closed() const {
  const std::scoped_lock lock(mutex_);
  return !closed_because_.empty();
}

}  // namespace korun::rpc
