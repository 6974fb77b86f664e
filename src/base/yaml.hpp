#pragma once

#include "base/json.hpp"

namespace korun {

// One YAML 1.1 document as JSON; an empty one is null. Errors start "NAME:LINE: ". A repeated key is an error.
Result<Json> parse_yaml(std::string_view text, std::string_view name);

// Block style that parse_yaml and PyYAML read back as the same value, every line indented by `indent`.
std::string emit_yaml(const Json& value, int indent = 0);

}  // namespace korun
