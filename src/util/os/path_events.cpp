#include "util/os/path_events.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace korun {

void PathEvents::add(const Path& folder) {
  constexpr std::size_t most_folders = 8192;
  constexpr std::uint32_t changes = IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;
  if (!events_) events_ = Fd(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  const int number = folders_.size() < most_folders ? inotify_add_watch(events_.get(), folder.c_str(), changes) : -1;
  if (number >= 0) folders_[number] = folder;
}

std::vector<Path> PathEvents::wait(Duration longest, const std::stop_token& stop) {
  const Fd stopped(eventfd(0, EFD_CLOEXEC));
  const std::stop_callback wake(stop, [&] { eventfd_write(stopped.get(), 1); });
  std::array<pollfd, 2> watched = {{{events_.get(), POLLIN, 0}, {stopped.get(), POLLIN, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(std::clamp<Duration::rep>(longest.count(), 0, INT_MAX)));
  std::vector<Path> touched;
  alignas(inotify_event) std::array<char, 65536> buffer;
  const ssize_t size = stop.stop_requested() ? 0 : read(events_.get(), buffer.data(), buffer.size());
  for (ssize_t at = 0; at < size;) {
    const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + at);
    at += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
    const auto folder = folders_.find(event->wd);
    if (folder == folders_.end()) {
      touched.emplace_back();
    } else if ((event->mask & IN_IGNORED) != 0) {
      folders_.erase(folder);
    } else if (event->len > 0) {
      touched.push_back(folder->second / event->name);
    }
  }
  return touched;
}

}  // namespace korun
