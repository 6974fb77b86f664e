#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace korun {

// The standard alphabet, padded, on one line.
std::string to_base64(std::string_view bytes);
// Of that form alone.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace korun
