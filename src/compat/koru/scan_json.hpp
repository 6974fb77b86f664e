#pragma once

#include "run/queue/filing.hpp"

namespace korun::compat {

// A scan in koru's shape. A negative `limit` lists every suggestion.
Json scan_json(const queue::Filing& filing, int limit);

}  // namespace korun::compat
