#include "util/server/socket_client.hpp"

#include "util/formats/url.hpp"
#include "util/server/beast.hpp"

namespace korun {
namespace {

class BeastClient final : public SocketClient {
 public:
  BeastClient(std::string shown, std::stop_token stop) : shown_(std::move(shown)), stop_(std::move(stop)) {}

  Result<> open(const Url& url) {
    const std::string host = url.host.starts_with('[') ? url.host.substr(1, url.host.size() - 2) : url.host;
    NetError error;
    const auto addresses = Tcp::resolver(network_).resolve(host, url.port.empty() ? "80" : url.port, error);
    if (error) return lost(error);
    TRY(finish([&](auto done) { socket_.next_layer().async_connect(addresses, done); }));
    socket_.read_message_max(std::size_t{32} << 20U);
    socket_.auto_fragment(false);
    const std::string authority = url.port.empty() ? url.host : url.host + ":" + url.port;
    const std::string target = url.query.empty() ? url.path : url.path + "?" + url.query;
    beast::websocket::response_type reply;
    const auto shaken = finish([&](auto done) { socket_.async_handshake(reply, authority, target, done); });
    // With no reply at all, Beast leaves one of its own, which has no headers.
    if (shaken || reply.result_int() < 400 || reply.begin() == reply.end()) return shaken;
    const std::string reason = text_at(parse_json(reply.body(), "").value_or(Json()), "error");
    return fail(Fault::unavailable, "{} answered {}: {}", shown_, reply.result_int(),
                reason.empty() ? std::string(reply.reason()) : shorten(reason, 300));
  }

  Result<> send(std::string_view text) override {
    return finish([&](auto done) { socket_.async_write(asio::buffer(text), done); });
  }

  Result<std::optional<std::string>> receive(Duration longest) override {
    // A read outlives a call that runs out of time, as cancelling it would end the connection.
    if (!std::exchange(reading_, true))
      socket_.async_read(inbox_, [this](NetError error, std::size_t) { read_ = error; });
    TRY(wait_for(read_, longest));
    if (!read_) return std::nullopt;
    if (*read_) return lost(*read_);
    std::string text = beast::buffers_to_string(inbox_.data());
    inbox_.clear();
    read_.reset();
    reading_ = false;
    return text;
  }

 private:
  std::unexpected<Error> lost(NetError error) const {
    return fail(Fault::unavailable, "no connection to {}: {}", shown_, error.message());
  }

  Result<> wait_for(const std::optional<NetError>& outcome, Duration longest) {
    network_.restart();
    const std::stop_callback on_stop(stop_, [this] { network_.stop(); });
    const auto deadline = std::chrono::steady_clock::now() + longest;
    while (!outcome && network_.run_one_until(deadline) > 0) {
    }
    return stop_.stop_requested() ? fail(Fault::cancelled, "stopped") : Result<>();
  }

  // Starts an operation and waits for its end. After a failure the connection is closed.
  template <class Start>
  Result<> finish(const Start& start) {
    std::optional<NetError> outcome;
    start([&outcome](NetError error, auto&&...) { outcome = error; });
    const auto waited = wait_for(outcome, std::chrono::seconds(20));
    if (outcome) return *outcome ? lost(*outcome) : Result<>();
    socket_.next_layer().close();
    network_.restart();
    network_.run();
    return waited ? lost(asio::error::timed_out) : waited;
  }

  std::string shown_;
  std::stop_token stop_;
  asio::io_context network_{1};
  beast::flat_buffer inbox_;
  BeastSocket socket_{network_};
  bool reading_ = false;
  std::optional<NetError> read_;
};

}  // namespace

Result<std::unique_ptr<SocketClient>> SocketClient::connect(const std::string& url, const Scope& scope) {
  const auto parsed = Url::parse("http" + url.substr(std::min<std::size_t>(2, url.size())));
  if (!lower(url).starts_with("ws://") || !parsed)
    return fail(Fault::bad_input, "the address must look like ws://HOST:PORT/PATH; for wss://, use a tunnel");
  scope.announce({Effect::Kind::http, "GET " + parsed->path, {{"url", parsed->shown()}}});
  auto client = std::make_unique<BeastClient>("ws" + parsed->shown().substr(4), scope.stop);
  TRY(client->open(*parsed));
  return client;
}

}  // namespace korun
