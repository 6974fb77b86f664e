#pragma once

#include "util/os/environment.hpp"

namespace korun {

// Each NAME=VALUE line in order, unquoted. A name may come twice.
std::vector<std::pair<std::string, std::string>> parse_dotenv(std::string_view text);

}  // namespace korun
