#include "agent/tools/arguments.hpp"

namespace korun::tools {
namespace {

// Case, underscores and hyphens mean nothing.
std::string bare_name(std::string_view name) { return replace_all(replace_all(lower(name), "_", ""), "-", ""); }

// The parameter that `given` stands for; itself if there is none.
std::string parameter_meant(const Json& properties, const std::string& given) {
  static constexpr auto spellings = std::to_array<std::pair<const char*, const char*>>({
      {"path", "filepath file filename dir directory folder root"},
      {"root", "path dir directory folder"},
      {"old_str", "oldstring oldtext old oldcontent search find"},
      {"new_str", "newstring newtext new newcontent replace replacement"},
      {"content", "contents text filetext newcontent code"},
      {"command", "cmd script"},
      {"background", "runinbackground"},
      {"pattern", "query regex search glob text"},
      {"question", "message prompt text"},
      {"message", "msg commitmessage"},
      {"from", "source src oldpath"},
      {"to", "destination dest dst target newpath"},
      {"args", "arguments"},
      {"shell_id", "id job jobid"},
      {"name", "tool toolname"},
      {"arguments", "args parameters input"},
  });
  if (properties.contains(given)) return given;
  const std::string bare = bare_name(given);
  for (const auto& [name, property] : properties.items()) {
    if (bare_name(name) == bare) return name;
  }
  for (const auto& [name, others] : spellings) {
    if (properties.contains(name) && has(split(others, ' '), bare)) return name;
  }
  return given;
}

// Null if it is not of that type. Models quote numbers and booleans as often as not.
Json as_type(const Json& value, const std::string& name, const std::string& type) {
  if (type == "string") {
    if (value.is_number_integer()) return dump_json(value);
    const bool takes_words = has(Strings{"args", "flags", "packages"}, name);
    if (!value.is_array() || !takes_words) return value.is_string() ? value : Json();
    Strings words;
    for (const auto& each : value)
      words.push_back(shell_quote(each.is_string() ? each.get<std::string>() : dump_json(each)));
    return join(words, " ");
  }
  if (type.empty()) return value;
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  Json bare = value.is_string() ? parse_json(type == "boolean" ? lower(text) : text, "").value_or(value) : value;
  if (type == "array") return bare.is_array() ? bare : Json::array({value});
  const bool fits = type == "boolean" ? bare.is_boolean() : type == "object" ? bare.is_object() : bare.is_number();
  return fits ? bare : Json();
}

// A range of lines counted from 1, as other agents' tools take it.
void translate_line_range(Json& values) {
  const auto take = [&](const char* name) {
    const Json number = as_type(field(values, name), name, "integer");
    if (!number.is_null()) values.erase(name);
    return number.is_null() ? 0 : number.get<double>();
  };
  const double first = std::max(take("start_line"), 1.0);
  const double last = take("end_line");
  if (first > 1) values["offset"] = first - 1;
  if (last >= first) values["limit"] = last - first + 1;
}

}  // namespace

Result<CheckedArguments> check_arguments(const llm::ToolSpec& tool, const Json& given) {
  if (!given.is_object()) return fail("The arguments are not a valid JSON object. Call {} again.", signature_of(tool));
  const Json& properties = field(tool.parameters, "properties");
  Json values = Json::object();
  for (const auto& [name, value] : given.items()) {
    const std::string meant = parameter_meant(properties, name);
    values[given.contains(meant) || values.contains(meant) ? name : meant] = value;
  }
  if (tool.name == "read_file") translate_line_range(values);
  const Strings required = strings_at(tool.parameters, "required");
  for (const auto& [name, property] : properties.items()) {
    const Json& value = field(values, name);
    if (!has(required, name) && (value.is_null() || (value.is_string() && text_at(values, name).empty()))) {
      values.erase(name);
      continue;
    }
    const std::string type = text_at(property, "type");
    Json typed = value.is_null() ? value : as_type(value, name, type);
    if (typed.is_null())
      return fail("{} needs the {} argument '{}'. Call it as {}.", tool.name, type.empty() ? "JSON" : type, name,
                  signature_of(tool));
    values[name] = std::move(typed);
  }
  Strings unknown;
  for (const auto& [name, value] : values.items()) {
    if (!properties.contains(name)) unknown.push_back(name);
  }
  return CheckedArguments{std::move(values), std::move(unknown)};
}

std::string signature_of(const llm::ToolSpec& tool) {
  const Strings required = strings_at(tool.parameters, "required");
  Strings parts;
  for (const auto& [name, property] : field(tool.parameters, "properties").items()) {
    const std::string type = property.contains("enum") ? dump_json(property["enum"]) : text_at(property, "type");
    parts.push_back(name + (has(required, name) ? "" : "?") + (type.empty() || type == "string" ? "" : ": " + type));
  }
  return fmt::format("{}({})", tool.name, join(parts, ", "));
}

}  // namespace korun::tools
