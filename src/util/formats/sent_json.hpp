#pragma once

#include "util/formats/json.hpp"

namespace korun {

constexpr std::size_t most_sent_keys = 1000;

// As parse_json, for text from the network. Reading an object takes time by the square of its keys, so one with more
// than `most_sent_keys` is refused unread.
Result<Json> parse_sent_json(std::string_view text, std::string_view name);

}  // namespace korun
