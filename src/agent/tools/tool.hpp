#pragma once

#include <set>

#include "agent/tools/background_jobs.hpp"
#include "agent/tools/permissions.hpp"
#include "agent/tools/reachable_files.hpp"
#include "agent/tools/registry.hpp"
#include "agent/tools/tool_caller.hpp"
#include "domain/event.hpp"

namespace korun::tools {

// About as many bytes as any tool returns.
constexpr std::size_t tool_result_limit = std::size_t{16} << 10U;

struct ToolUse;

struct Tool {
  enum class Nature {
    looks,  // at nothing but ToolUse::files, so its result is cached; it runs beside others
    reads,  // changes nothing; it runs beside others
    edits,
    runs,
    asks,
    steers,  // changes what the caller may do, or works through other calls; it runs alone
  };

  llm::ToolSpec spec;
  Nature nature;
  std::string activity;  // shown to the user, before the first argument
  // The text and the error both go to the model. Unless the tool only looks, this must call ToolUse::require before it
  // acts.
  std::function<Result<std::string>(const ToolUse&)> run;
  bool (*is_for)(const ToolCaller&) = nullptr;  // if set, it exists only for these callers

  bool serves(const ToolCaller& caller) const { return is_for == nullptr || is_for(caller); }
};

using ToolList = std::vector<Tool>;

// What the tools of one conversation share.
struct ToolKit {
  ToolKit(ToolContext given, ReachableFiles reachable)
      : tool_context(std::move(given)), files(std::move(reachable)), permissions(tool_context), jobs(tool_context) {}

  ToolContext tool_context;
  ReachableFiles files;
  Permissions permissions;
  BackgroundJobs jobs;
  ResultCache cache;
  std::set<Path> broken_by_edits;  // files with a syntax error that the model brought in
  ToolList tools;
  std::size_t edits = 0;  // the calls that have changed a file
};

struct ToolUse {
  const Tool& tool;
  ToolKit& kit;
  const ReachableFiles& files;
  const Context& context;
  ToolCaller& caller;
  Json arguments;   // checked against the tool's parameters, and of their types
  Strings unknown;  // the names of those that it does not have

  std::string text(std::string_view name) const { return text_at(arguments, name); }
  std::size_t count(std::string_view name) const {
    return static_cast<std::size_t>(std::clamp(number_at(arguments, name), 0.0, 1e9));
  }
  bool flag(std::string_view name) const { return field(arguments, name) == true; }
  Result<> require(const ToolAction& action) const { return kit.permissions.require(tool.spec.name, action); }
};

// "NAME" is a required string; "NAME?" is optional; ":integer" and the like may follow, and then " DESCRIPTION".
Json parameters_of(const Strings& parameters);

// Those that every project has. The offered ones come first, and more_tools is the last of them.
const ToolList& builtin_tools();
const Tool* find_tool(const ToolList& tools, std::string_view name);
// The call that a call of more_tools stands for; any other as it is.
llm::ToolCall unwrapped(llm::ToolCall call);

ToolList reading_tools();
ToolList editing_tools();
Tool grep_tool();
Tool outline_tool();
ToolList shell_tools();
ToolList git_tools();
Tool web_fetch_tool();
Tool snippets_tool();
ToolList knowledge_tools();
// The rows of the toolchain table: for the context's toolchains or, given none, for all.
ToolList toolchain_tools(const ToolContext* tool_context);
// Starts the servers side by side. One that does not load is a notice, and gives no tool.
Result<ToolList> mcp_tools(const ToolContext& tool_context, const Context& context);

// Runs a script that has been permitted, read-only unless the mode is edit. Gives its output and how it ended.
Result<std::string> run_for_model(const ToolUse& use, ShellCall call);
// A warning to add to an edit's result if the file, which held `before`, has lost its valid syntax; else empty.
Result<std::string> syntax_warning(const ToolUse& use, const Path& path, const std::string& before);

}  // namespace korun::tools
