#include "base/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace korun {

std::stop_token stop_on_signals() {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGCHLD, SIG_DFL);  // if a parent left it ignored, exit codes would be lost
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Under nohup a hang-up stays ignored.
  if (signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    signal(SIGHUP, SIG_DFL);
    sigaddset(&signals, SIGHUP);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const std::stop_source source;
  std::thread([signals, source] {
    int received = 0;
    sigwait(&signals, &received);
    source.request_stop();
    sigwait(&signals, &received);
    _exit(128 + received);
  }).detach();
  return source.get_token();
}

}  // namespace korun
