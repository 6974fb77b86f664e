#pragma once

#include <nlohmann/json.hpp>

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun {

// Keeps keys in order. Looking one up takes linear time, so large maps belong in other containers.
using Json = nlohmann::ordered_json;

// `name` says in an error where the text came from. Refuses nesting deeper than 200 levels.
Result<Json> parse_json(std::string_view text, std::string_view name);
// ASCII only; bytes that are not UTF-8 become U+FFFD. On one line unless `indent` is given.
std::string dump_json(const Json& value, int indent = -1);
Json with_sorted_keys(const Json& value);

// Readers for data of uncertain shape: a missing key or a wrong type gives null, empty or zero.
const Json& field(const Json& object, std::string_view key);
std::string text_at(const Json& object, std::string_view key);
double number_at(const Json& object, std::string_view key);
Strings strings_at(const Json& object, std::string_view key);  // a lone string counts as a list of one
// A number from outside as a count: never negative, and small enough to be added up.
std::int64_t to_count(double number);

}  // namespace korun
