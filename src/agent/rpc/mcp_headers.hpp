#pragma once

#include "util/formats/json.hpp"
#include "util/net/http.hpp"

namespace korun::rpc {

// The Mcp-Param headers for the arguments that a tool's schema marks with x-mcp-header. No value can break out of its
// header. Empty if a mark is no header's name, or is used twice, whatever the arguments.
std::optional<HttpHeaders> mirrored_arguments(const Json& schema, const Json& arguments);

}  // namespace korun::rpc
