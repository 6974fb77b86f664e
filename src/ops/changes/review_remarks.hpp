#pragma once

#include "journal/remarks.hpp"
#include "ops/changes/review.hpp"

namespace korun::ops {

// Each finding, then the summary.
std::vector<Remark> remarks_on(const ReviewResult& result);

}  // namespace korun::ops
