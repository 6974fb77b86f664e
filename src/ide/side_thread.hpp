#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace korun::ide {

// Does slow work for a thread that must not wait, one piece at a time. What has not started when it ends is dropped.
class SideThread {
 public:
  // False if too much is waiting already.
  bool take(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    if (queue_.size() >= 32) return false;
    queue_.push_back(std::move(work));
    filled_.notify_one();
    return true;
  }

 private:
  void run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (filled_.wait(lock, stop, [&] { return !queue_.empty(); }) && !stop.stop_requested()) {
      const auto work = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      work();
      lock.lock();
    }
  }

  std::mutex mutex_;  // guards queue_
  std::condition_variable_any filled_;
  std::deque<std::function<void()>> queue_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace korun::ide
