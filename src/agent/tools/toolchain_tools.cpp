#include "agent/tools/tool.hpp"
#include "project/checks.hpp"
#include "util/core/words.hpp"

namespace korun::tools {
namespace {

// Quoted, so that whatever the model wrote stays text.
Result<std::string> words_for(const lang::ToolRow::Parameter& parameter, const ToolUse& use) {
  std::string given = use.text(parameter.name);
  if (given.empty()) given = parameter.fallback;
  if (given.empty()) return "";
  return quote_words(parameter.flag.empty() ? TRY(split_words(given)) : Strings{parameter.flag, given});
}

Result<std::string> run_row(const lang::ToolRow& row, const ToolUse& use) {
  Strings parts;
  Strings given;
  for (const auto word : split(row.run, ' ')) {
    std::string part(word);
    for (const auto& parameter : row.parameters) {
      if (word != "{" + parameter.name + "}") continue;
      part = TRY(words_for(parameter, use));
      if (!part.empty()) given.push_back(part);
    }
    if (!part.empty()) parts.push_back(part);
  }
  const ShellCall call{.script = join(parts, " "), .read_only = row.reads, .network = row.network};
  const auto kind = call.network ? ToolAction::Kind::install : ToolAction::Kind::command;
  TRY(use.require({.kind = kind, .subject = join(given, " "), .script = call.script, .approved = row.reads}));
  return run_for_model(use, call);
}

Tool tool_of_row(const lang::ToolRow& row) {
  llm::ToolSpec spec{row.name, row.description};
  if (!row.same_as.empty()) {
    Tool tool = *find_tool(builtin_tools(), row.same_as);
    spec.parameters = tool.spec.parameters;
    tool.spec = std::move(spec);
    return tool;
  }
  Strings parameters;
  for (const auto& each : row.parameters) parameters.push_back(each.name + (each.required ? "" : "?"));
  spec.parameters = parameters_of(parameters);
  return {std::move(spec), row.reads ? Tool::Nature::reads : Tool::Nature::runs, "",
          std::bind_front(run_row, std::cref(row))};
}

}  // namespace

ToolList toolchain_tools(const ToolContext* tool_context) {
  ToolList tools;
  for (const lang::Toolchain& toolchain : lang::all_toolchains()) {
    const bool wanted = tool_context == nullptr || tool_context->settings.language == toolchain.name ||
                        (tool_context->checks != nullptr && has(tool_context->checks->toolchains, &toolchain));
    if (!wanted) continue;
    for (const auto& row : toolchain.tools) tools.push_back(tool_of_row(row));
  }
  return tools;
}

}  // namespace korun::tools
