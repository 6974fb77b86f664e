#pragma once

#include "util/formats/json.hpp"

// JSON as editors keep their settings: with comments, trailing commas and perhaps a BOM. `name` is for errors.
namespace korun {

// Null if it holds nothing but comments and space.
Result<Json> parse_jsonc(std::string_view text, std::string_view name);

// These change only the bytes of the member at `path`, and its comma. A new member comes first in its object, laid
// out like its neighbours, and the objects on its way are made if missing. Of repeated keys the last counts.
Result<std::string> with_jsonc_member(std::string text, const Strings& path, const Json& value, std::string_view name);
Result<std::string> without_jsonc_member(std::string text, const Strings& path, std::string_view name);

}  // namespace korun
