#pragma once

#include "util/os/files.hpp"

namespace korun::lang {

// Writes the scripts that the toolchains' commands expect in $KORUN_FILES.
Result<> write_support_files(const Path& folder);

}  // namespace korun::lang
