#pragma once

#include "journal/remarks.hpp"

namespace korun::ops {

// What the place that shows a text can do. The default is a pipe.
struct TextLayout {
  std::size_t width = 0;  // zero if it is no terminal
  bool colours = false;

  // `text` must be printable already.
  std::string paint(Tone tone, std::string_view text) const;
  // Makes it printable too.
  std::string paint_diff(const std::string& diff) const;
};

std::string cut_to_width(const std::string& text, std::size_t width);

// Columns two spaces apart, the last as long as it likes.
std::string columns(const std::vector<Strings>& rows, std::string_view indent = "");

}  // namespace korun::ops
