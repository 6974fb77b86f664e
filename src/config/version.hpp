#pragma once

#include <string_view>

namespace korun::config {

std::string_view korun_version();

}  // namespace korun::config
