#pragma once

#include "util/os/files.hpp"

namespace korun {

// Differs once the file has been replaced or written to, as far as the file system's clock can tell. Empty if missing.
std::string file_version(const Path& path);
// Stays the same for as long as this very file or folder exists, and is not carried over by a copy, a clone or an
// archive. Empty if it is missing, or the file system keeps no time of creation.
std::string file_birth(const Path& path);
bool is_link(const Path& path);

}  // namespace korun
