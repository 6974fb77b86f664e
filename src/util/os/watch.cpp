#include "util/os/watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace korun {

void FolderWatch::add(const Path& folder) {
  // The user's editor draws on the same allowance of watches.
  constexpr int most_watches = 4096;
  constexpr std::uint32_t changes = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE;
  if (blind_) return;
  if (!events_) events_ = Fd(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  const int number = inotify_add_watch(events_.get(), folder.c_str(), changes | IN_ONLYDIR | IN_DONT_FOLLOW);
  blind_ = number < 0 || number > most_watches;
  if (blind_) events_ = Fd();
}

bool FolderWatch::take_changed() {
  bool changed = !events_;
  std::array<char, 16384> buffer;
  while (read(events_.get(), buffer.data(), buffer.size()) > 0) changed = true;
  return changed;
}

}  // namespace korun
