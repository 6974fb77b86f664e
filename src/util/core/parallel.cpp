#include "util/core/parallel.hpp"

#include <atomic>
#include <thread>
#include <vector>

namespace korun {

Result<> in_parallel(std::size_t count, const std::function<Result<>(std::size_t)>& work, std::size_t worth_a_thread) {
  static const std::size_t cores = std::min(8U, std::thread::hardware_concurrency());
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  Result<> outcome;
  const auto take_turns = [&] {
    for (std::size_t each = next++; each < count && !failed; each = next++) {
      if (auto done = work(each); !done && !failed.exchange(true)) outcome = std::move(done);
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min(cores, count / worth_a_thread)) helpers.emplace_back(take_turns);
    take_turns();
  }
  return outcome;
}

}  // namespace korun
