#include "util/core/case_fold.hpp"

#include <utf8proc.h>

#include <array>

#include "util/core/text.hpp"

namespace korun {

std::string fold_case(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return lower(text);
  std::string folded;
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &letter);
    std::array<utf8proc_uint8_t, 4> bytes{static_cast<utf8proc_uint8_t>(text.front())};
    const auto written = length < 0 ? 1 : utf8proc_encode_char(utf8proc_tolower(letter), bytes.data());
    folded.append(bytes.begin(), bytes.begin() + written);
    text.remove_prefix(length < 0 ? 1 : static_cast<std::size_t>(length));
  }
  return folded;
}

}  // namespace korun
