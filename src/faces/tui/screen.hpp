#pragma once

#include <memory>

#include "faces/tui/cells.hpp"
#include "util/os/files.hpp"

namespace korun::tui {

// Whether standard input and output are a terminal that can be drawn on.
bool has_full_screen();

// The terminal, taken over. It is given back at any exit but SIGKILL. There can be one, used by one thread.
class FullScreen {
 public:
  // `wake` is an eventfd, written to when the window changes its size. It must outlive this.
  static Result<std::unique_ptr<FullScreen>> open(const Fd& wake);
  FullScreen() = default;
  FullScreen(const FullScreen&) = delete;
  ~FullScreen();

  // The width and the height, as they are now.
  std::pair<int, int> size();
  // Sends only what differs from the last.
  void draw(const Panel& frame);
  // The next frame is sent whole.
  void forget();
  void report_wheel(bool reports);
  // Returns when the shell brings the program back.
  void suspend();

 private:
  bool colours_ = false;
  bool reports_wheel_ = false;
  bool shows_cursor_ = true;
};

}  // namespace korun::tui
