#pragma once

#include "tools/reachable_files.hpp"
#include "tools/registry.hpp"

namespace korun {

// About as many bytes as any tool returns.
constexpr std::size_t tool_result_limit = std::size_t{16} << 10U;

struct ToolUse {
  const Workbench& workbench;
  const ReachableFiles& files;
  const Scope& scope;
  Json arguments;  // checked against the tool's parameters, and of their types
};

struct ToolParameter {
  enum class Type { string, integer, boolean };
  enum class Need { required, optional };

  std::string name;
  std::string description;
  Type type = Type::string;
  Need need = Need::required;
};

struct Tool {
  std::string name;
  std::string description;
  std::vector<ToolParameter> parameters;
  ToolOutcome::Kind on_success;
  std::string activity;  // shown to the user, before the first argument
  // The text and the error both go to the model.
  Result<std::string> (*run)(const ToolUse& use);
};

Result<std::string> read_file_tool(const ToolUse& use);
Result<std::string> edit_file_tool(const ToolUse& use);
Result<std::string> write_file_tool(const ToolUse& use);
Result<std::string> grep_tool(const ToolUse& use);
Result<std::string> bash_tool(const ToolUse& use);

}  // namespace korun
