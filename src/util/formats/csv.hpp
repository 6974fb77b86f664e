#pragma once

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun {

struct CsvRow {
  std::size_t line;  // on which it starts
  Strings cells;
};

// RFC 4180 with any separator, for text whose lines end in LF. A quote inside an unquoted cell is text. An error names
// the line; `first_line` is the number of the text's first.
Result<std::vector<CsvRow>> parse_csv(std::string_view text, char separator, std::size_t first_line = 1);

}  // namespace korun
