#pragma once

#include <vector>

#include "util/core/result.hpp"

namespace korun::observe {

struct PictureArea {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<unsigned char> rgb;

  // Of at most 150 million pixels.
  static Result<Picture> from_png(std::string_view bytes);
  Result<std::string> png() const;
  bool holds(const PictureArea& area) const;
  // An area that it holds, shrunk by `scale`, which is at most 1.
  Picture part(const PictureArea& area, double scale) const;
};

}  // namespace korun::observe
