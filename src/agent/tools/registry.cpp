#include "agent/tools/registry.hpp"

#include "agent/tools/arguments.hpp"
#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

Result<std::string> ask_user(const ToolUse& use) {
  if (trim(use.text("question")).empty()) return fail("The question is empty. Say what you need to know.");
  TRY(use.require({.subject = use.text("question")}));
  return use.text("question");
}

Result<std::string> list_more_tools(const ToolUse& use) {
  TRY(use.require({}));
  const std::string wanted = lower(use.text("about"));
  std::string listing;
  for (const Tool& tool : use.kit.tools) {
    const llm::ToolSpec& spec = tool.spec;
    if (&tool <= &use.tool || use.kit.permissions.bars(spec.name)) continue;
    if (!tool.serves(use.caller) || !use.caller.may_use(spec.name)) continue;
    if (!lower(spec.name + " " + spec.description).contains(wanted)) continue;
    listing += fmt::format("{}: {}\n", signature_of(spec), shorten(first_line(spec.description), 160));
    if (lower(spec.name) == wanted) listing += dump_json(spec.parameters) + "\n";
  }
  if (listing.empty()) return fail("No tool is about that. Call more_tools with no arguments to see them all.");
  return listing + R"(To use one, call more_tools with its "name" and its "arguments".)";
}

}  // namespace

Json parameters_of(const Strings& parameters) {
  Json schema{{"type", "object"}, {"properties", Json::object()}, {"required", Json::array()}};
  for (const std::string& written : parameters) {
    const std::string head = written.substr(0, written.find(' '));
    const std::string name = head.substr(0, head.find_first_of("?:"));
    Json& property = schema["properties"][name];
    property["type"] = head.contains(':') ? head.substr(head.find(':') + 1) : "string";
    if (property["type"] == "array") property["items"]["type"] = "string";
    if (head.size() < written.size()) property["description"] = written.substr(head.size() + 1);
    if (!head.contains('?')) schema["required"].push_back(name);
  }
  return schema;
}

const ToolList& builtin_tools() {
  static const ToolList all = [] {
    ToolList tools = reading_tools();
    for (const ToolList& more : {editing_tools(),
                                 {grep_tool(), outline_tool()},
                                 shell_tools(),
                                 git_tools(),
                                 {web_fetch_tool(), snippets_tool()},
                                 knowledge_tools()})
      append(tools, more);
    tools.push_back({{"ask_user", "Give up, and tell the user what you need. Only if the task cannot be done.",
                      parameters_of({"question"})},
                     Tool::Nature::asks,
                     "asking:",
                     ask_user});
    // Some servers let a model call only what was offered, so this one also passes calls on.
    tools.push_back(
        {{"more_tools", "List the other tools (outline, move, delete, git, web...), or with a name, run one.",
          parameters_of({"about? Word to list by", "name?", "arguments?:object"})},
         Tool::Nature::reads,
         "listing tools",
         list_more_tools});
    const Strings offered = {"read_file", "edit_file", "write_file", "grep", "bash", "ask_user", "more_tools"};
    std::ranges::stable_sort(tools, {}, [&](const Tool& tool) { return std::ranges::find(offered, tool.spec.name); });
    return tools;
  }();
  return all;
}

const Tool* find_tool(const ToolList& tools, std::string_view name) {
  const std::string usual = config::usual_tool_name(name);
  auto found = std::ranges::find_if(tools, [&](const Tool& tool) { return tool.spec.name == name; });
  if (found == tools.end())
    found = std::ranges::find_if(tools, [&](const Tool& tool) { return lower(tool.spec.name) == usual; });
  return found == tools.end() ? nullptr : &*found;
}

llm::ToolCall unwrapped(llm::ToolCall call) {
  if (call.name != "more_tools") return call;
  const auto checked = check_arguments(find_tool(builtin_tools(), call.name)->spec, call.arguments);
  if (!checked || !checked->values.contains("name")) return call;
  call.name = text_at(checked->values, "name");
  call.arguments = checked->values.value("arguments", Json::object());
  // Models also put the arguments beside the name.
  for (const auto& name : checked->unknown) call.arguments[name] = checked->values[name];
  return call;
}

std::string describe_call(const llm::ToolCall& call) {
  const llm::ToolCall inner = unwrapped(call);
  const Tool* tool = find_tool(builtin_tools(), inner.name);
  if (tool == nullptr) return "calling " + shorten(first_line(printable(inner.name)), 80);
  const auto checked = check_arguments(tool->spec, inner.arguments);
  const Json& properties = tool->spec.parameters["properties"];
  const std::string subject = checked && !properties.empty() ? text_at(checked->values, properties.begin().key()) : "";
  return std::string(trim(fmt::format("{} {}", tool->activity, shorten(first_line(printable(subject)), 80))));
}

}  // namespace korun::tools
