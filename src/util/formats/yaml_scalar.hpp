#pragma once

#include "util/formats/json.hpp"

namespace korun {

// What an unquoted YAML 1.1 scalar means to PyYAML. Empty when it is just text.
std::optional<Json> resolve_plain_scalar(std::string_view text);

}  // namespace korun
