#pragma once

#include <stop_token>

#include "util/os/files.hpp"

namespace korun::mcp {

// Serves korun's tools over MCP, in either generation, until the input ends. `folder` is the project of the calls that
// name none. Nobody is asked for trust: a call that needs it fails, and names `korun trust`.
Result<> serve_mcp(const Path& folder, const std::stop_token& stop);

}  // namespace korun::mcp
