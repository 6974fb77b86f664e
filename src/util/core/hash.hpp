#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

namespace korun {

using Sha1 = std::array<char, 20>;

// Of the parts joined together.
Sha1 sha1(std::initializer_list<std::string_view> parts);
std::string sha256_hex(std::string_view bytes);

std::string to_hex(std::string_view bytes);
// Stops at the first pair that is not hexadecimal.
std::string from_hex(std::string_view hex);
std::string random_hex(std::size_t bytes);

}  // namespace korun
