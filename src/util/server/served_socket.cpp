#include "util/server/served_socket.hpp"

#include <deque>

namespace korun {
namespace {

// Its members belong to the server's one network thread, except `handlers_`, which the workers take in turn.
class ServedSocket : public std::enable_shared_from_this<ServedSocket> {
 public:
  ServedSocket(beast::tcp_stream stream, const WebSite& site, asio::thread_pool& workers, std::shared_ptr<void> place)
      : socket_(std::move(stream)), site_(site), workers_(workers), place_(std::move(place)) {}

  void open(beast::http::request<beast::http::string_body> handshake, WebRequest request);
  asio::any_io_executor executor() { return socket_.get_executor(); }

  void queue(std::shared_ptr<const std::string> text) {
    queued_bytes_ += text->size();
    outbox_.push_back(std::move(text));
    if (queued_bytes_ > site_.limits.backlog) socket_.next_layer().close();
    if (outbox_.size() == 1) write();
  }

 private:
  // Runs `work` in a worker, and then reads on.
  void hand_over(std::function<void()> work) {
    asio::post(workers_, [self = shared_from_this(), work = std::move(work)]() mutable {
      work();
      const auto network = self->executor();
      asio::post(network, [socket = std::move(self)] { socket->read(); });
    });
  }

  void read() {
    inbox_.clear();
    socket_.async_read(inbox_, [this, self = shared_from_this()](NetError error, std::size_t) {
      if (error) {
        socket_.next_layer().close();
        if (handlers_.on_close) asio::post(workers_, std::move(handlers_.on_close));
        return;
      }
      hand_over([this] {
        if (handlers_.on_message) handlers_.on_message({static_cast<const char*>(inbox_.data().data()), inbox_.size()});
      });
    });
  }

  void write() {
    socket_.async_write(asio::buffer(*outbox_.front()), [this, self = shared_from_this()](NetError error, std::size_t) {
      queued_bytes_ -= outbox_.front()->size();
      outbox_.pop_front();
      if (error) socket_.next_layer().close();
      if (!outbox_.empty()) write();
    });
  }

  BeastSocket socket_;
  const WebSite& site_;
  asio::thread_pool& workers_;
  std::shared_ptr<void> place_;
  SocketHandlers handlers_;
  beast::http::request<beast::http::string_body> handshake_;
  beast::flat_buffer inbox_;
  std::deque<std::shared_ptr<const std::string>> outbox_;
  std::size_t queued_bytes_ = 0;
};

// Whoever keeps a link does not keep its connection.
class WeakLink final : public SocketLink {
 public:
  explicit WeakLink(std::weak_ptr<ServedSocket> socket) : socket_(std::move(socket)) {}

  void send(std::shared_ptr<const std::string> text) override {
    auto socket = socket_.lock();
    if (!socket) return;
    const auto network = socket->executor();
    asio::post(network, [socket = std::move(socket), text = std::move(text)] { socket->queue(text); });
  }

 private:
  std::weak_ptr<ServedSocket> socket_;
};

void ServedSocket::open(beast::http::request<beast::http::string_body> handshake, WebRequest request) {
  handshake_ = std::move(handshake);
  socket_.next_layer().expires_never();
  socket_.set_option(beast::websocket::stream_base::timeout{site_.limits.patience, std::chrono::minutes(2), true});
  socket_.read_message_max(site_.limits.body);
  socket_.auto_fragment(false);
  socket_.async_accept(handshake_, [this, self = shared_from_this(), request = std::move(request)](NetError error) {
    if (error) return;
    hand_over(
        [this, request] { handlers_ = site_.open_socket(request, std::make_shared<WeakLink>(weak_from_this())); });
  });
}

}  // namespace

void serve_socket(beast::tcp_stream stream, beast::http::request<beast::http::string_body> handshake,
                  WebRequest request, const WebSite& site, asio::thread_pool& workers, std::shared_ptr<void> place) {
  std::make_shared<ServedSocket>(std::move(stream), site, workers, std::move(place))
      ->open(std::move(handshake), std::move(request));
}

}  // namespace korun
