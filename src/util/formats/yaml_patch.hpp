#pragma once

#include "util/formats/yaml.hpp"

namespace korun {

// The document `text`, changed to mean `wanted`, whose strings must be valid UTF-8. Values that stay the same keep
// their bytes and their comments; an alias of a value that changes is written out. The result has been read back.
Result<std::string> patch_yaml(std::string_view text, std::string_view name, const Json& wanted);

// Equal but for the order of keys. Unlike ==, it tells 1 from 1.0 and finds NaN equal to itself.
bool same_yaml_value(const Json& a, const Json& b);

// `addition` with the line ends that `text` uses.
std::string with_line_ends_of(std::string_view text, std::string_view addition);

}  // namespace korun
