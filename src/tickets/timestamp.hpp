#pragma once

#include <string>
#include <string_view>

namespace korun {

// A date and time as iso_time spells it; one with no zone is UTC. Text that is not a time, or that could be two
// (01/02/2027), comes back as it is.
std::string uniform_time(const std::string& text);
// Times for which this holds sort as text.
bool is_uniform_time(std::string_view text);

}  // namespace korun
