#pragma once

#include <map>

#include "util/os/files.hpp"

namespace korun {

using Environment = std::map<std::string, std::string>;

// As it was when the program started.
const Environment& own_environment();
// Empty when unset.
std::string variable(const std::string& name);
Path home_folder();
std::string host_name();
// Where `name` is found in a list of folders such as PATH.
std::optional<Path> find_program(const std::string& name, std::string_view search_path);

}  // namespace korun
