#pragma once

#include <string>
#include <string_view>

namespace korun {

// Each %XX becomes its byte, once. A % without two hex digits stays, and so does a +.
std::string percent_decoded(std::string_view text);

}  // namespace korun
