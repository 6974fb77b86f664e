#pragma once

#include "util/formats/json.hpp"
#include "util/os/environment.hpp"

// The agents, editors and model services around a project. Nothing here runs any of them.
namespace korun::lanes {

struct ToolRegistry {
  std::string path;  // empty for korun's own
  Json tools;

  // `file`, else KORU_TOOL_REGISTRY, else korun's own.
  static Result<ToolRegistry> load(const std::string& file = "");
  // Fault::bad_input, with a hint, if there is none.
  Result<Json> find(const std::string& id) const;
};

// These two give lists in the shape that koru prints.
Json detect_tools(const ToolRegistry& registry, const Path& project);
Result<Json> detect_agents(const Path& project);
// The first that can be launched, else the first that is available; else null.
Json recommended_agent(const Json& agents);

// The variables that keep one agent's sockets and tickets apart from another's. The lane "auto" goes by the editors'
// folders in the project, and "none" gives none.
Result<Environment> lane_variables(const std::string& lane, const Path& project);
std::string as_exports(const Environment& variables);

}  // namespace korun::lanes
