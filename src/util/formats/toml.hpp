#pragma once

#include "util/formats/json.hpp"

namespace korun {

// Keys come sorted, and dates and times as text. `name` says in an error where the text came from.
Result<Json> parse_toml(std::string_view text, std::string_view name);
// `table` must be an object. Nulls are left out.
std::string dump_toml(const Json& table);

}  // namespace korun
