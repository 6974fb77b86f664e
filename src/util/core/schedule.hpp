#pragma once

#include "util/core/result.hpp"
#include "util/core/time.hpp"

namespace korun {

// The first time after `after` of "@every 10m", or of cron's five fields in local time. Fault::bad_input if the
// schedule cannot be read, or never comes.
Result<Time> next_time_of(std::string_view schedule, Time after);

}  // namespace korun
