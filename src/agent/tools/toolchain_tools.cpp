#include "agent/tools/tool.hpp"
#include "lang/gate.hpp"
#include "util/core/words.hpp"

namespace korun {
namespace {

// Quoted, so that whatever the model wrote stays text.
Result<std::string> words_for(const Json& parameter, const ToolUse& use) {
  std::string given = use.text(text_at(parameter, "name"));
  if (given.empty()) given = text_at(parameter, "default");
  if (given.empty()) return "";
  return quote_words(parameter.contains("flag") ? Strings{text_at(parameter, "flag"), given} : TRY(split_words(given)));
}

Result<std::string> run_row(const Json& row, const ToolUse& use) {
  Strings parts;
  Strings given;
  const std::string pattern = text_at(row, "run");
  for (const auto word : split(pattern, ' ')) {
    std::string part(word);
    for (const auto& parameter : field(row, "parameters")) {
      if (word != "{" + text_at(parameter, "name") + "}") continue;
      part = TRY(words_for(parameter, use));
      if (!part.empty()) given.push_back(part);
    }
    if (!part.empty()) parts.push_back(part);
  }
  const bool reads = row.contains("reads");
  const ShellCall call{.script = join(parts, " "), .read_only = reads, .network = row.contains("network")};
  const auto kind = call.network ? ToolAction::Kind::install : ToolAction::Kind::command;
  TRY(use.require({.kind = kind, .subject = join(given, " "), .script = call.script, .approved = reads}));
  return run_for_model(use, call);
}

Tool tool_of_row(const Json& row) {
  ToolSpec spec{text_at(row, "name"), text_at(row, "description")};
  if (row.contains("same_as")) {
    Tool tool = *find_tool(builtin_tools(), text_at(row, "same_as"));
    spec.parameters = tool.spec.parameters;
    tool.spec = std::move(spec);
    return tool;
  }
  Strings parameters;
  for (const auto& each : field(row, "parameters"))
    parameters.push_back(text_at(each, "name") + (each.contains("required") ? "" : "?"));
  spec.parameters = parameters_of(parameters);
  return {std::move(spec), row.contains("reads") ? Tool::Nature::reads : Tool::Nature::runs, "",
          std::bind_front(run_row, std::cref(row))};
}

}  // namespace

ToolList toolchain_tools(const ToolContext* tool_context) {
  ToolList tools;
  for (const Toolchain& toolchain : all_toolchains()) {
    const bool wanted = tool_context == nullptr || tool_context->settings.language == toolchain.name ||
                        (tool_context->checks != nullptr && has(tool_context->checks->toolchains, &toolchain));
    if (!wanted) continue;
    for (const auto& row : field(toolchain.row, "tools")) tools.push_back(tool_of_row(row));
  }
  return tools;
}

}  // namespace korun
