#include "util/server/web_server.hpp"

#include <list>

#include "util/core/heap.hpp"
#include "util/formats/json.hpp"
#include "util/server/peer_owner.hpp"
#include "util/server/served_socket.hpp"

namespace korun {
namespace {

namespace http = beast::http;

constexpr std::size_t worker_count = 16;
constexpr std::uint32_t head_limit = 32U << 10U;

class Connection;

// What the connections of one server share. Only the network thread touches the last three.
struct Listening {
  const WebSite& site;
  asio::thread_pool& workers;
  std::shared_ptr<void> places = std::make_shared<int>();   // each connection holds a copy, which counts them
  std::shared_ptr<void> sockets = std::make_shared<int>();  // likewise, each WebSocket
  std::list<Connection*> waiting;                           // for their client to speak, the longest first
};

WebResponse refusal_of(int status, const std::string& reason) {
  return {status, "application/json", dump_json({{"error", reason}}) + "\n"};
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Tcp::socket socket, Listening& server)
      : stream_(std::move(socket)),
        server_(server),
        place_(server.places),
        is_from_owner_(is_own_users_connection(stream_.socket().native_handle())) {}

  void read_head() {
    parser_.emplace();
    parser_->header_limit(head_limit);
    parser_->body_limit(server_.site.limits.body);
    begin_waiting();
    http::async_read_header(stream_, buffer_, *parser_, [this, self = shared_from_this()](NetError error, std::size_t) {
      end_waiting();
      error ? give_up(error) : admit();
    });
  }

  void drop() {
    end_waiting();
    stream_.close();
  }

 private:
  void begin_waiting() {
    stream_.expires_after(server_.site.limits.patience);
    turn_ = server_.waiting.insert(server_.waiting.end(), this);
  }

  void end_waiting() {
    if (turn_) server_.waiting.erase(*std::exchange(turn_, std::nullopt));
  }

  void give_up(NetError error) {
    if (error == http::error::body_limit)
      return refuse(refusal_of(413, fmt::format("the body is over {} bytes; send less", server_.site.limits.body)));
    if (error == http::error::header_limit) return refuse(refusal_of(431, "the request's head is over 32 KiB"));
    if (error.category() == NetError(http::error::bad_method).category() && error != http::error::end_of_stream)
      refuse(refusal_of(400, "this is not HTTP: " + error.message()));
  }

  void admit() {
    const auto& head = parser_->get();
    request_ = {.method = head.method() == http::verb::head ? "GET" : std::string(head.method_string()),
                .is_from_owner = is_from_owner_};
    read_target(head.target(), request_);
    for (const auto& each : head) {
      std::string& value = request_.headers[lower(each.name_string())];
      value.append(value.empty() ? "" : ", ").append(each.value());
    }
    if (auto refusal = server_.site.admit(request_)) return refuse(*std::move(refusal));
    if (beast::websocket::is_upgrade(head) && server_.site.open_socket) return upgrade();
    if (lower(request_.header("expect")) == "100-continue") {
      NetError ignored;
      stream_.socket().send(asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")), MSG_DONTWAIT, ignored);
    }
    parser_->is_done() ? answer() : read_body();
  }

  void upgrade() {
    if (std::cmp_greater(server_.sockets.use_count(), server_.site.limits.sockets))
      return refuse(refusal_of(503, "too many WebSockets are open; close one"));
    serve_socket(std::move(stream_), parser_->release(), request_, server_.site, server_.workers,
                 std::make_shared<std::array<std::shared_ptr<void>, 2>>(std::array{place_, server_.sockets}));
  }

  void read_body() {
    begin_waiting();
    http::async_read(stream_, buffer_, *parser_, [this, self = shared_from_this()](NetError error, std::size_t) {
      end_waiting();
      error ? give_up(error) : answer();
    });
  }

  void answer() {
    request_.body = std::move(parser_->get().body());
    asio::post(server_.workers, [this, self = shared_from_this()]() mutable {
      prepare(server_.site.answer(request_), parser_->get().keep_alive());
      asio::post(stream_.get_executor(), [connection = std::move(self)] { connection->write(); });
    });
  }

  void refuse(WebResponse response) {
    prepare(std::move(response), false);
    write();
  }

  void prepare(WebResponse response, bool keep_alive) {
    reply_ = {};
    reply_.result(response.status);
    if (!response.type.empty()) reply_.set(http::field::content_type, response.type);
    reply_.set(http::field::cache_control, "no-store");
    reply_.set("X-Content-Type-Options", "nosniff");
    reply_.set("Referrer-Policy", "no-referrer");
    for (const auto& [name, value] : response.headers) reply_.set(name, value);
    reply_.keep_alive(keep_alive);
    if (response.status != 204) reply_.content_length(response.body.size());
    if (parser_->get().method() != http::verb::head) reply_.body() = std::move(response.body);
    serializer_.emplace(reply_);
  }

  // In parts, so that a large reply may take its time as long as the client keeps reading.
  void write() {
    stream_.expires_after(server_.site.limits.patience);
    http::async_write_some(stream_, *serializer_, [this, self = shared_from_this()](NetError error, std::size_t) {
      if (error) return;
      if (!serializer_->is_done()) return write();
      std::string().swap(reply_.body());
      if (reply_.keep_alive()) return read_head();
      std::ignore = stream_.socket().shutdown(Tcp::socket::shutdown_send, error);
      begin_waiting();
      drain();
    });
  }

  // Closing with bytes unread would reset the connection, and the client would lose the reply.
  void drain() {
    buffer_.clear();
    stream_.async_read_some(
        buffer_.prepare(head_limit),
        [this, self = shared_from_this()](NetError error, std::size_t) { error ? end_waiting() : drain(); });
  }

  beast::tcp_stream stream_;
  Listening& server_;
  std::shared_ptr<void> place_;
  bool is_from_owner_;
  std::optional<std::list<Connection*>::iterator> turn_;
  beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  WebRequest request_;
  http::response<http::string_body> reply_;
  std::optional<http::response_serializer<http::string_body>> serializer_;
};

class BeastServer final : public WebServer {
 public:
  NetError listen(const std::string& host, int port) {
    NetError error;
    const auto found = Tcp::resolver(network_).resolve(host, std::to_string(port), Tcp::resolver::passive, error);
    if (error) return error;
    // For "localhost", clients that know nothing of IPv6 expect 127.0.0.1.
    const auto four = std::ranges::find_if(found, [](const auto& each) { return each.endpoint().address().is_v4(); });
    const Tcp::endpoint address = *(four == found.end() ? found.begin() : four);
    if (acceptor_.open(address.protocol(), error) || acceptor_.set_option(Tcp::acceptor::reuse_address(true), error) ||
        acceptor_.bind(address, error) || acceptor_.listen(Tcp::acceptor::max_listen_connections, error))
      return error;
    address_ = acceptor_.local_endpoint(error);
    return error;
  }

  int port() const override { return address_.port(); }
  bool on_loopback() const override { return address_.address().is_loopback(); }

  void run(const WebSite& site, const std::stop_token& stop) override {
    share_one_heap();
    asio::thread_pool workers(worker_count);
    Listening server{site, workers};
    accept(server);
    const std::stop_callback on_stop(stop, [this] { network_.stop(); });
    network_.run();
    acceptor_.close();
    workers.join();
  }

 private:
  void accept(Listening& server) {
    acceptor_.async_accept([this, &server](NetError error, Tcp::socket socket) {
      const bool full = std::cmp_greater(server.places.use_count(), server.site.limits.connections);
      // Silent clients make way, so they cannot keep the others out.
      const bool makes_way = (error || full) && !server.waiting.empty();
      if (makes_way) server.waiting.front()->drop();
      if (!error && (!full || makes_way)) {
        std::ignore = socket.set_option(Tcp::no_delay(true), error);
        std::make_shared<Connection>(std::move(socket), server)->read_head();
      }
      accept(server);
    });
  }

  asio::io_context network_{1};
  Tcp::acceptor acceptor_{network_};
  Tcp::endpoint address_;
};

}  // namespace

Result<std::unique_ptr<WebServer>> WebServer::bind(const std::string& host, int port) {
  if (port < 0 || port > UINT16_MAX) return fail(Fault::bad_input, "{} is no port; choose one up to 65535", port);
  auto server = std::make_unique<BeastServer>();
  const NetError error = server->listen(host, port);
  if (!error) return server;
  const Fault fault = error == asio::error::address_in_use ? Fault::conflict : Fault::bad_input;
  return fail(fault, "cannot bind {}:{}: {}", host, port, error.message());
}

}  // namespace korun
