#pragma once

#include "workspace/site.hpp"

namespace korun::workspace {

bool is_hidden(const Path& path, const std::vector<Path>& hidden);

// What must stay visible inside the hidden folders for the user's toolchains to run: folders on PATH with the
// installations they belong to, the toolchain table's roots, and what the project's dependency folders link to.
std::vector<Path> find_tool_roots(const Repository& repository, const Needs& needs, const std::vector<Path>& hidden);

}  // namespace korun::workspace
