#include "util/os/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

namespace korun {
namespace {

std::mutex diversion_mutex;
std::function<bool()> interrupt_diversion;
std::atomic<void (*)()> forced_exit_tidier = nullptr;

int await_signal(const sigset_t& signals) {
  for (int received = 0;;) {
    sigwait(&signals, &received);
    const std::scoped_lock lock(diversion_mutex);
    if (received != SIGINT || !interrupt_diversion || !interrupt_diversion()) return received;
  }
}

}  // namespace

void divert_interrupts(std::function<bool()> take) {
  const std::scoped_lock lock(diversion_mutex);
  interrupt_diversion = std::move(take);
}

void before_forced_exit(void (*tidy)()) { forced_exit_tidier = tidy; }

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
    await_signal(signals);
    source.request_stop();
    const int received = await_signal(signals);
    if (const auto tidy = forced_exit_tidier.load()) tidy();
    _exit(128 + received);
  }).detach();
  return source.get_token();
}

}  // namespace korun
