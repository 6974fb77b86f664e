#include "faces/mcp/mcp_tools.hpp"

#include "util/formats/json_schema.hpp"
#include "util/formats/yaml.hpp"

namespace korun {
namespace {

constexpr std::string_view served_tool_table =
#include "faces/mcp/mcp_tools.yaml.inc"
    ;

ServedTool served_tool_from(const std::string& name, const Json& row, ToolHandler run) {
  ServedTool tool{.name = name, .slow = field(row, "slow") == true, .run = run};
  Json schema = {{"type", "object"}, {"properties", row["properties"]}, {"additionalProperties", false}};
  if (row.contains("required")) schema["required"] = row["required"];
  for (const auto& [key, property] : schema["properties"].items()) {
    if (!property.contains("unheeded")) continue;
    tool.unheeded[key] = property["unheeded"];
    property.erase("unheeded");
    property["description"] = "No effect: " + text_at(tool.unheeded, key);
  }
  tool.listing = {{"name", name},
                  {"description", row["description"]},
                  {"inputSchema", schema},
                  {"annotations", {{"readOnlyHint", field(row, "reads") == true}}}};
  return tool;
}

}  // namespace

Result<Json> ServedTool::checked(const Json& given) const {
  if (!given.is_object() && !given.is_null()) return fail(Fault::bad_input, "the arguments must be an object");
  const Json& schema = listing["inputSchema"];
  Json arguments = Json::object();
  for (const auto& [key, property] : schema["properties"].items()) {
    if (property.contains("default")) arguments[key] = property["default"];
  }
  // Models write null for a parameter that they mean to leave out.
  for (const auto& [key, value] : given.items()) {
    if (!value.is_null()) arguments[key] = value;
  }
  const Strings wrong = schema_violations(schema, arguments, name);
  if (!wrong.empty()) return fail(Fault::bad_input, "{}", shorten(join(wrong, "\n"), 2000));
  return arguments;
}

const std::vector<ServedTool>& served_tools() {
  static const std::vector<ServedTool> all = [] {
    ToolHandlers handlers = ticket_tool_handlers();
    handlers.merge(work_tool_handlers());
    handlers.merge(ide_tool_handlers());
    const Json table = parse_yaml(served_tool_table, "mcp_tools.yaml").value();
    std::vector<ServedTool> tools;
    for (const auto& [name, row] : table["tools"].items())
      tools.push_back(served_tool_from(name, row, handlers.at(name)));
    return tools;
  }();
  return all;
}

}  // namespace korun
