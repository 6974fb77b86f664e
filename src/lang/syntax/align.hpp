#pragma once

#include "lang/syntax/node.hpp"

namespace korun::lang {

// Places in an old and a new list.
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

// Which old node became which new one, sorted by the old. Only functions and types may have changed places. Unlike
// edits_between, it pairs changed nodes only if they are alike, so that a removal beside an addition stays two edits.
Pairs align(const SyntaxNodes& before, const SyntaxNodes& after);

}  // namespace korun::lang
