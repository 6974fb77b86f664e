#include "faces/mcp/mcp_tools.hpp"

#include "compat/operation_list.hpp"
#include "ops/operation_request.hpp"

namespace korun::mcp {
namespace {

Json describe_tools() {
  Json tools = Json::array();
  for (const auto& [operation, tool] : ops::endpoints_on(ops::Face::mcp, compat::all_operations())) {
    Json schema = ops::OperationRequest(*operation, *tool).schema();
    schema["properties"]["project_root"] = {
        {"type", "string"}, {"description", "The project's folder; by default, the one that the server started in"}};
    tools.push_back({{"name", tool->name},
                     {"description", ops::endpoint_help(*operation, *tool) + "."},
                     {"inputSchema", schema},
                     {"annotations", {{"readOnlyHint", operation->impact == ops::Impact::reads}}}});
  }
  return tools;
}

}  // namespace

const Json& list_mcp_tools() {
  static const Json tools = describe_tools();
  return tools;
}

std::pair<const ops::Operation*, const ops::Endpoint*> find_mcp_tool(const std::string& name) {
  for (const auto& found : ops::endpoints_on(ops::Face::mcp, compat::all_operations())) {
    if (found.second->name == name) return found;
  }
  return {};
}

Result<Json> call_mcp_tool(const ops::Operation& operation, const ops::Endpoint& tool, Json arguments,
                           const ops::OperationCall& call) {
  const Json& root = field(arguments, "project_root");
  if (!root.is_null() && !root.is_string())
    return fail(Fault::bad_input, "{}.project_root must be of the type \"string\"", tool.name);
  if (arguments.is_object()) arguments.erase("project_root");
  ops::OperationRequest request(operation, tool);
  TRY(request.read_json(arguments));
  if (!is_folder(call.caller.folder))
    return fail(Fault::bad_input, "project_root {} is not a folder", call.caller.folder.string());
  ops::OperationResult result = TRY(request.run(call));
  if (request.format() != "json") return Json(std::move(result.text));
  return ops::json_of(std::move(result));
}

}  // namespace korun::mcp
