#pragma once

#include <string>
#include <vector>

namespace korun {

// The values are the terminal's own codes.
enum class Tone { plain, strong = 1, dim = 2, bad = 31, good = 32, caution = 33, special = 35, accent = 36 };

struct Phrase {
  Tone tone = Tone::plain;
  std::string text;  // printable
};

// One line for the user, which each face paints in its own way.
using Remark = std::vector<Phrase>;

}  // namespace korun
