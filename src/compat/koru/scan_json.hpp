#pragma once

#include "run/queue/filing.hpp"

namespace korun {

// A scan in koru's shape. A negative `limit` lists every suggestion.
Json scan_json(const Filing& filing, int limit);

}  // namespace korun
