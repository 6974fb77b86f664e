#pragma once

#include "util/formats/json.hpp"

namespace korun {

constexpr std::size_t max_yaml_bytes = std::size_t{64} << 20U;
constexpr std::size_t max_yaml_depth = 100;
// What anchors and aliases may copy in one document. Each 64 bytes of text count as one more value.
constexpr std::size_t max_yaml_copies = 1'000'000;

// One YAML 1.1 document as JSON; an empty one is null. Errors start "NAME:LINE: ". A repeated key is an error.
// Keys, timestamps and integers beyond 64 bits stay text.
Result<Json> parse_yaml(std::string_view text, std::string_view name);

// Block style that parse_yaml and PyYAML read back as the same value, every line indented by `indent`.
// Bytes that are not UTF-8 become U+FFFD.
std::string emit_yaml(const Json& value, int indent = 0);
// The same in flow style: one line, with no line end.
std::string emit_flow_yaml(const Json& value);

}  // namespace korun
