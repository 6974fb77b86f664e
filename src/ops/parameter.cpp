#include "ops/parameter.hpp"

namespace korun::ops {
namespace {

template <class T, class... Types>
constexpr bool is_one_of = (std::is_same_v<T, Types> || ...);

// Empty if it takes any value.
template <class T>
constexpr std::string_view json_type_name = std::is_same_v<T, bool>                                 ? "boolean"
                                            : is_one_of<T, int, std::optional<int>>                 ? "integer"
                                            : std::is_same_v<T, double>                             ? "number"
                                            : is_one_of<T, std::string, std::optional<std::string>> ? "string"
                                            : is_one_of<T, Strings, std::optional<Strings>>         ? "array"
                                            : std::is_same_v<T, JsonObject>                         ? "object"
                                                                                                    : "";

}  // namespace

Json current_value(const Parameter& parameter) {
  return std::visit(
      []<class T>(const T* member) -> Json {
        if constexpr (is_one_of<T, bool, int, double, std::string, Strings>) {
          if (*member != T()) return *member;
        }
        return nullptr;
      },
      parameter.member);
}

void set_value(const Parameter& parameter, const Json& value) {
  std::visit(
      [&]<class T>(T* member) {
        if constexpr (std::is_same_v<T, JsonObject>) {
          member->value = value;
        } else if constexpr (is_one_of<T, bool, int, double, std::string, Strings, Json>) {
          *member = value.get<T>();
        } else {
          *member = value.get<typename T::value_type>();
        }
      },
      parameter.member);
}

Json parameter_schema(const Parameter& parameter) {
  const std::string_view type = std::visit([]<class T>(const T*) { return json_type_name<T>; }, parameter.member);
  Json schema = Json::object();
  if (!type.empty()) schema["type"] = type;
  if (type == "array") schema["items"] = {{"type", "string"}};
  if (type == "integer" || type == "number")
    schema.update({{"minimum", parameter.minimum}, {"maximum", parameter.maximum}});
  if (!parameter.choices.empty()) schema["enum"] = parameter.choices;
  if (const Json value = current_value(parameter); !value.is_null()) schema["default"] = value;
  const std::string help = parameter.no_effect.empty() ? parameter.help : "No effect: " + parameter.no_effect;
  if (!help.empty()) schema["description"] = help;
  return schema;
}

std::string help_with_default(const Parameter& parameter) {
  const Json value = current_value(parameter);
  if (value.is_null() || value.is_boolean() || parameter.help.empty() || parameter.help.contains("(default"))
    return parameter.help;
  return fmt::format("{} (default: {})", parameter.help,
                     value.is_string() ? value.get<std::string>() : dump_json(value));
}

Parameter ticket_id_parameter(std::string* id) { return {"id", id, "id", "The ticket, such as PLF-001", {}, true}; }

Parameter sprint_parameter(std::string* sprint) { return {"sprint", sprint, "-s,--sprint", "The sprint"}; }

}  // namespace korun::ops
