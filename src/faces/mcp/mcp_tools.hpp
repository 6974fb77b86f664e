#pragma once

#include "ops/operation.hpp"

namespace korun::mcp {

// As tools/list shows them.
const Json& list_mcp_tools();

// Both are null if there is no such tool.
std::pair<const ops::Operation*, const ops::Endpoint*> find_mcp_tool(const std::string& name);

// Gives an object, or a text that is shown as it is. The caller's folder must be the one that `project_root` names.
Result<Json> call_mcp_tool(const ops::Operation& operation, const ops::Endpoint& tool, Json arguments,
                           const ops::OperationCall& call);

}  // namespace korun::mcp
