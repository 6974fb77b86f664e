#pragma once

#include "util/core/result.hpp"

namespace korun {

// A text file's bytes as UTF-8 with LF line ends and no byte order mark. They must be UTF-8, or UTF-16 with such a
// mark.
Result<std::string> decode_text(std::string bytes, std::string_view name);

}  // namespace korun
