#pragma once

#include <functional>

#include "util/core/result.hpp"

namespace korun {

// Calls `work` with 0 to count - 1, on several cores if there is enough to do. Stops at the first error.
Result<> in_parallel(std::size_t count, const std::function<Result<>(std::size_t)>& work,
                     std::size_t worth_a_thread = 8);

}  // namespace korun
