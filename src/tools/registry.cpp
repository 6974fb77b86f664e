#include "tools/registry.hpp"

#include "tools/tool.hpp"

namespace korun {
namespace {

Result<std::string> ask_user_tool(const ToolUse& use) {
  std::string question = text_at(use.arguments, "question");
  if (trim(question).empty()) return fail(Fault::bad_input, "The question is empty. Say what you need to know.");
  return question;
}

const std::vector<Tool>& tool_table() {
  using enum ToolParameter::Type;
  using enum ToolParameter::Need;
  using enum ToolOutcome::Kind;
  static const std::vector<Tool> table{
      {"read_file",
       "Show a file with line numbers, or list a folder.",
       {{"path"}, {"offset", "Lines to skip", integer, optional}, {"limit", "Lines to show", integer, optional}},
       answered,
       "reading",
       read_file_tool},
      {"edit_file",
       "Replace one piece of text in a file.",
       {{"path"}, {"old_str", "Exact text now in the file, without line numbers"}, {"new_str", "Text to put there"}},
       edited,
       "editing",
       edit_file_tool},
      {"write_file",
       "Create a file, or replace all of it.",
       {{"path"}, {"content"}},
       edited,
       "writing",
       write_file_tool},
      {"grep",
       "Search files for a regular expression.",
       {{"pattern"}, {"path", "File or folder", string, optional}, {"recursive", "Default true", boolean, optional}},
       answered,
       "searching for",
       grep_tool},
      {"bash", "Run a shell command in the project's root.", {{"command"}}, ran, "running", bash_tool},
      {"ask_user",
       "Give up, and tell the user what you need. Only if the task cannot be done.",
       {{"question"}},
       asked,
       "asking:",
       ask_user_tool},
  };
  return table;
}

const Tool* tool_named(std::string_view name) {
  const auto found = std::ranges::find(tool_table(), name, &Tool::name);
  return found == tool_table().end() ? nullptr : &*found;
}

std::string_view type_name(ToolParameter::Type type) {
  if (type == ToolParameter::Type::string) return "string";
  return type == ToolParameter::Type::integer ? "integer" : "boolean";
}

// Null if it is not of that type. Models quote numbers and booleans as often as not.
Json as_type(const Json& value, ToolParameter::Type type) {
  if (type == ToolParameter::Type::string) return value.is_string() ? value : Json();
  const Json bare = value.is_string() ? parse_json(lower(value.get<std::string>()), "").value_or(Json()) : value;
  return (type == ToolParameter::Type::integer ? bare.is_number() : bare.is_boolean()) ? bare : Json();
}

Result<Json> checked_arguments(const Tool& tool, const Json& given) {
  if (!given.is_object()) return fail("The arguments are not a valid JSON object. Call {} again.", tool.name);
  Strings names;
  for (const auto& parameter : tool.parameters) names.push_back(parameter.name);
  Json arguments = Json::object();
  for (const auto& parameter : tool.parameters) {
    const Json& value = field(given, parameter.name);
    const bool absent = value.is_null() || (value.is_string() && text_at(given, parameter.name).empty());
    if (absent && parameter.need == ToolParameter::Need::optional) continue;
    arguments[parameter.name] = as_type(value, parameter.type);
    if (!arguments[parameter.name].is_null()) continue;
    return fail("{} needs the {} argument '{}'. Its arguments are: {}.", tool.name, type_name(parameter.type),
                parameter.name, join(names, ", "));
  }
  return arguments;
}

Result<ToolOutcome> try_tool(const ToolCall& call, ToolUse use) {
  const Tool* tool = tool_named(call.name);
  if (tool == nullptr) {
    Strings names;
    for (const auto& each : tool_table()) names.push_back(each.name);
    return fail("There is no tool '{}'. The tools are: {}.", call.name, join(names, ", "));
  }
  use.arguments = TRY(checked_arguments(*tool, call.arguments));
  std::string text = TRY(tool->run(use));
  return ToolOutcome{tool->on_success, std::move(text)};
}

}  // namespace

std::vector<ToolSpec> tool_specs() {
  std::vector<ToolSpec> specs;
  for (const auto& tool : tool_table()) {
    Json schema{{"type", "object"}, {"properties", Json::object()}, {"required", Json::array()}};
    for (const auto& parameter : tool.parameters) {
      Json& property = schema["properties"][parameter.name];
      property["type"] = type_name(parameter.type);
      if (!parameter.description.empty()) property["description"] = parameter.description;
      if (parameter.need == ToolParameter::Need::required) schema["required"].push_back(parameter.name);
    }
    specs.push_back({tool.name, tool.description, schema});
  }
  return specs;
}

std::string describe_call(const ToolCall& call) {
  const Tool* tool = tool_named(call.name);
  if (tool == nullptr) return "calling an unknown tool";
  const std::string subject = printable(text_at(call.arguments, tool->parameters.front().name));
  return fmt::format("{} {}", tool->activity, shorten(first_line(subject), 80));
}

Result<ToolOutcome> run_tool(const ToolCall& call, const Workbench& workbench, const Scope& scope) {
  if (scope.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  const ReachableFiles files = TRY(ReachableFiles::open(workbench));
  auto outcome = try_tool(call, {workbench, files, scope});
  if (!outcome && outcome.error().fault == Fault::cancelled) return outcome;
  if (!outcome) outcome = ToolOutcome{ToolOutcome::Kind::refused, "Error: " + outcome.error().message};
  outcome->text = head_and_tail(outcome->text, tool_result_limit);
  return outcome;
}

}  // namespace korun
