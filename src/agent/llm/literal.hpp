#pragma once

#include "util/formats/json.hpp"

namespace korun::llm {

// Takes one value off the front of `text`: JSON as models write it, with raw line breaks, Python's quotes and
// constants, Gemma's quotes, bare keys and trailing commas. Keyword arguments in parentheses give an object. Empty,
// with `text` unchanged, if the value is malformed or unfinished: nothing is ever completed.
std::optional<Json> take_literal(std::string_view& text);

}  // namespace korun::llm
