#pragma once

#include "agent/tools/tool.hpp"

// Each runs the caller's hooks for one point, in the sandbox and in order, and gives the first objection, worded for
// the model; empty if there is none. A hook that fails in any other way is a notice.
namespace korun::tools {

Result<std::string> objection_before(const ToolUse& use);
Result<std::string> objection_after(const ToolUse& use, const std::string& result);
Result<std::string> objection_at_stop(const ToolKit& kit, const ToolCaller& caller, const Json& facts,
                                      const Context& context);

}  // namespace korun::tools
