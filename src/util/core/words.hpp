#pragma once

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun {

// Splits at spaces and takes quotes off as a POSIX shell does. Nothing is expanded, and no character is an operator.
Result<Strings> split_words(std::string_view text);
// The reverse.
std::string quote_words(const Strings& words);

}  // namespace korun
