#include "ide/plugin_router.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "util/core/deadline.hpp"

namespace korun::ide {
namespace {

constexpr std::size_t most_peers = 128;
constexpr std::size_t most_unsent_bytes = std::size_t{4} << 20U;
constexpr int most_lines_in_a_second = 1000;

}  // namespace

PluginRouter::PluginRouter(const SocketListener& listener, Handlers handlers)
    : listener_(listener), handlers_(std::move(handlers)), bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void PluginRouter::post(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  posted_.push_back(std::move(work));
  eventfd_write(bell_.get(), 1);
}

void PluginRouter::send(PeerId id, std::string_view bytes) {
  const auto found = lines_.find(id);
  if (found == lines_.end() || found->second.is_cut) return;
  Line& line = found->second;
  line.unsent += bytes;
  flush(line);
  line.is_cut = line.is_cut || line.unsent.size() > most_unsent_bytes;
}

void PluginRouter::hang_up(PeerId id) {
  if (const auto found = lines_.find(id); found != lines_.end()) found->second.is_cut = true;
}

void PluginRouter::set_standing(PeerId id, Standing standing) {
  const auto found = lines_.find(id);
  if (found != lines_.end() && found->second.standing != Standing::resident) found->second.standing = standing;
}

void PluginRouter::flush(Line& line) {
  if (line.unsent.empty()) return;
  const auto sent = ::send(line.socket.get(), line.unsent.data(), line.unsent.size(), MSG_NOSIGNAL);
  // One that can no longer be written to may still have said something, and is closed once that has been read.
  line.unsent.erase(0, sent >= 0 ? sent : errno == EAGAIN ? 0 : line.unsent.size());
}

void PluginRouter::admit() {
  Fd socket(accept4(listener_.socket().get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!socket || !is_same_user(socket)) return;
  if (lines_.size() >= most_peers) {
    const auto oldest =
        std::ranges::find(lines_, Standing::idle, [](const auto& each) { return each.second.standing; });
    if (oldest == lines_.end()) return;
    oldest->second.is_cut = true;
  }
  lines_[++last_id_].socket = std::move(socket);
  handlers_.connected(last_id_);
}

void PluginRouter::receive(PeerId id, Line& line) {
  std::string bytes(std::size_t{1} << 16U, '\0');
  const auto count = recv(line.socket.get(), bytes.data(), bytes.size(), 0);
  if (count < 0 && errno == EAGAIN) return;
  // After its end, only a hang-up leads here.
  line.is_cut = line.has_ended || count < 0;
  line.has_ended = count <= 0;
  if (line.has_ended) return;
  bytes.resize(count);
  if (line.second.elapsed() >= std::chrono::seconds(1)) {
    line.second = {};
    line.lines_this_second = 0;
  }
  for (const auto& text : line.cutter.feed(bytes)) {
    if (line.is_cut || ++line.lines_this_second > most_lines_in_a_second) break;
    handlers_.received(id, text);
  }
  if (!line.cutter.has_overflowed() && line.lines_this_second <= most_lines_in_a_second) return;
  handlers_.overstepped(id, line.cutter.has_overflowed()
                                ? "line too large"
                                : fmt::format("more than {} messages in a second", most_lines_in_a_second));
  line.is_cut = true;
}

void PluginRouter::turn(std::optional<Time> deadline) {
  std::vector<pollfd> waiting = {{listener_.socket().get(), POLLIN, 0}, {bell_.get(), POLLIN, 0}};
  for (const auto& [id, line] : lines_) {
    const int events = (line.has_ended ? 0 : POLLIN) | (line.unsent.empty() ? 0 : POLLOUT);
    waiting.push_back({line.socket.get(), static_cast<short>(events), 0});
  }
  poll(waiting.data(), waiting.size(), milliseconds_until(deadline));
  auto polled = waiting.begin() + 2;
  for (auto& [id, line] : lines_) {
    const int happened = (polled++)->revents;
    if ((happened & POLLOUT) != 0) flush(line);
    if ((happened & ~POLLOUT) != 0 && !line.is_cut) receive(id, line);
  }
  if (waiting[0].revents != 0) admit();
  if (eventfd_t rung = 0; eventfd_read(bell_.get(), &rung) == 0) {
    std::unique_lock lock(mutex_);
    const auto due = std::exchange(posted_, {});
    lock.unlock();
    for (const auto& work : due) work();
  }
  for (auto each = lines_.begin(); each != lines_.end();) {
    const PeerId id = each->first;
    const Line& line = each->second;
    const bool is_over = line.is_cut || (line.has_ended && line.unsent.empty() && line.standing != Standing::waiting);
    each = is_over ? lines_.erase(each) : std::next(each);
    if (is_over) handlers_.closed(id);
  }
}

}  // namespace korun::ide
