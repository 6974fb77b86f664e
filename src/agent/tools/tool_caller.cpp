#include "agent/tools/tool_caller.hpp"

#include "agent/tools/rules.hpp"

namespace korun::tools {

bool ToolCaller::may_use(const std::string& tool) const {
  const auto names_it = [&](const Strings& names) {
    return std::ranges::any_of(names, [&](const auto& name) { return config::names_tool({.tool = name}, tool); });
  };
  if (tool == "more_tools" || tool == "ask_user") return true;
  return (only.empty() || names_it(only)) && !names_it(barred) &&
         (of_skills.empty() || tool == "get_skill" || names_it(of_skills));
}

}  // namespace korun::tools
