#pragma once

#include "project/project.hpp"

namespace korun {

class TicketJobs;

struct ServedCall {
  Caller caller;   // in the folder that project_root names
  Json arguments;  // they fit the tool's schema, and have its defaults
  TicketJobs& jobs;

  std::string text(std::string_view name) const { return text_at(arguments, name); }
  Strings list(std::string_view name) const { return strings_at(arguments, name); }
  bool flag(std::string_view name) const { return field(arguments, name) == true; }
};

// Gives an object, or a text that is shown as it is.
using ToolHandler = Result<Json> (*)(const ServedCall&);
using ToolHandlers = std::map<std::string, ToolHandler>;

// A row of mcp_tools.yaml.
struct ServedTool {
  std::string name;
  Json listing;   // as tools/list shows it
  Json unheeded;  // for each parameter that has no effect, the reason
  bool slow = false;
  ToolHandler run = nullptr;

  // Fills in the defaults, or names all that is wrong.
  Result<Json> checked(const Json& given) const;
};

const std::vector<ServedTool>& served_tools();

ToolHandlers ticket_tool_handlers();
ToolHandlers work_tool_handlers();
ToolHandlers ide_tool_handlers();

}  // namespace korun
