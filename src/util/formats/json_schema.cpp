#include "util/formats/json_schema.hpp"

#include <cmath>

namespace korun {
namespace {

bool is_of_schema_type(const Json& value, const std::string& type) {
  if (type == "integer") return value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
  return type.empty() || type == value.type_name();
}

Strings member_violations(const Json& schema, const Json& object, const std::string& name) {
  const Json& properties = field(schema, "properties");
  Strings known;
  for (const auto& [key, property] : properties.items()) known.push_back(key);
  Strings found;
  for (const auto& key : strings_at(schema, "required")) {
    if (!object.contains(key)) found.push_back(fmt::format("{} lacks {}", name, key));
  }
  for (const auto& [key, value] : object.items()) {
    if (has(known, key)) {
      append(found, schema_violations(field(properties, key), value, fmt::format("{}.{}", name, key)));
    } else if (field(schema, "additionalProperties") == false) {
      found.push_back(fmt::format("{} has no '{}'; it takes {}", name, shorten(key, 60),
                                  known.empty() ? "nothing" : join(known, ", ")));
    }
  }
  return found;
}

}  // namespace

Strings schema_violations(const Json& schema, const Json& value, const std::string& name) {
  const auto must_be = [&](std::string_view what, const Json& which) {
    return Strings{fmt::format("{} must be {}{}", name, what, dump_json(which))};
  };
  if (!is_of_schema_type(value, text_at(schema, "type"))) return must_be("of the type ", schema["type"]);
  if (schema.contains("const") && value != schema["const"]) return must_be("", schema["const"]);
  if (schema.contains("enum") && !has(schema["enum"], value)) return must_be("one of ", schema["enum"]);
  if (value.is_object()) return member_violations(schema, value, name);
  if (value.is_number() && schema.contains("minimum") && value.get<double>() < number_at(schema, "minimum"))
    return must_be("at least ", schema["minimum"]);
  if (value.is_number() && schema.contains("maximum") && value.get<double>() > number_at(schema, "maximum"))
    return must_be("at most ", schema["maximum"]);
  if (!value.is_array()) return {};
  if (static_cast<double>(value.size()) < number_at(schema, "minItems"))
    return must_be("a list of at least ", schema["minItems"]);
  Strings found;
  for (std::size_t at = 0; at < value.size(); ++at)
    append(found, schema_violations(field(schema, "items"), value[at], fmt::format("{}[{}]", name, at + 1)));
  return found;
}

}  // namespace korun
