#pragma once

#include "util/core/time.hpp"

namespace korun::tickets {

// A date and time as iso_time spells it; one with no zone is UTC. Text that is not a time, or that could be two
// (01/02/2027), comes back as it is.
std::string uniform_time(const std::string& text);
// Times for which this holds sort as text.
bool is_uniform_time(std::string_view text);
inline bool is_future(std::string_view time) { return is_uniform_time(time) && time > iso_time(now()); }
// Days from a time as uniform_time gives it until now; empty if it is not one.
std::optional<double> days_since(std::string_view time);

}  // namespace korun::tickets
