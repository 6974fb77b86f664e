#include "util/formats/percent_decoding.hpp"

#include "util/core/hash.hpp"

namespace korun {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string byte = text[at] == '%' ? from_hex(text.substr(at + 1, 2)) : "";
    decoded += byte.empty() ? text[at] : byte[0];
    at += 2 * byte.size();
  }
  return decoded;
}

}  // namespace korun
