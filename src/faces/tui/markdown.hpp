#pragma once

#include "faces/tui/cells.hpp"

namespace korun::tui {

// GitHub's Markdown, with its tables. HTML stays text, and so does each line break.
StyledLines markdown_lines(std::string_view text, int width);

// A place where a long text can be parted, so that what comes before need never be read again.
struct MarkdownCut {
  std::size_t at = 0;
  std::string fence;       // the line that opened a code block which goes on
  bool mid_block = false;  // no blank line belongs here
};

// The first such place; none in a short text. `fence` is that of the cut before.
std::optional<MarkdownCut> markdown_cut(std::string_view text, std::string_view fence);

}  // namespace korun::tui
