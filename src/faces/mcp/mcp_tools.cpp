#include "faces/mcp/mcp_tools.hpp"

#include "compat/operation_list.hpp"
#include "ops/operation_request.hpp"

namespace korun {

Json list_mcp_tools() {
  Json tools = Json::array();
  for (const auto& [operation, tool] : endpoints_on(Face::mcp, all_operations())) {
    Json schema = OperationRequest(*operation, *tool).schema();
    schema["properties"]["project_root"] = {
        {"type", "string"}, {"description", "The project's folder; by default, the one that the server started in"}};
    tools.push_back({{"name", tool->name},
                     {"description", endpoint_help(*operation, *tool) + "."},
                     {"inputSchema", schema},
                     {"annotations", {{"readOnlyHint", operation->impact == Impact::reads}}}});
  }
  return tools;
}

std::pair<const Operation*, const Endpoint*> find_mcp_tool(const std::string& name) {
  for (const auto& found : endpoints_on(Face::mcp, all_operations())) {
    if (found.second->name == name) return found;
  }
  return {};
}

Result<Json> call_mcp_tool(const Operation& operation, const Endpoint& tool, Json arguments,
                           const OperationCall& call) {
  const Json& root = field(arguments, "project_root");
  if (!root.is_null() && !root.is_string())
    return fail(Fault::bad_input, "{}.project_root must be of the type \"string\"", tool.name);
  if (arguments.is_object()) arguments.erase("project_root");
  OperationRequest request(operation, tool);
  TRY(request.read_json(arguments));
  if (!is_folder(call.caller.folder))
    return fail(Fault::bad_input, "project_root {} is not a folder", call.caller.folder.string());
  OperationResult result = TRY(request.run(call));
  if (request.format() != "json") return Json(std::move(result.text));
  return json_of(std::move(result));
}

}  // namespace korun
