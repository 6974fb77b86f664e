#pragma once

#include <string>
#include <string_view>

namespace korun {

// In lower case, in any alphabet. Bytes that are not UTF-8 stay as they are.
std::string fold_case(std::string_view text);

}  // namespace korun
