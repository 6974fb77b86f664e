#pragma once

#include <string_view>
#include <vector>

namespace korun::lang {

// Each command of a CMake script, from its name to its closing bracket. One that is never closed has all the rest.
std::vector<std::string_view> cmake_commands(std::string_view text);

}  // namespace korun::lang
