#include "util/formats/json.hpp"

#include <map>

namespace korun {
namespace {

constexpr int max_json_depth = 200;

// Copying and printing a value recurse, so depth is checked before one exists.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && depth <= max_json_depth; ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (!quoted && (letter == '[' || letter == '{')) ++depth;
    if (!quoted && (letter == ']' || letter == '}')) --depth;
  }
  return depth > max_json_depth;
}

}  // namespace

Result<Json> parse_json(std::string_view text, std::string_view name) {
  if (nests_too_deep(text)) return fail(Fault::bad_input, "{} nests deeper than {} levels", name, max_json_depth);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view detail = error.what();
    return fail(Fault::bad_input, "{} is not valid JSON: {}", name, shorten(detail.substr(detail.find(']') + 2), 300));
  }
}

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json with_sorted_keys(const Json& value) {
  if (!value.is_structured()) return value;
  Json sorted(value.type());
  if (value.is_array()) {
    for (const auto& each : value) sorted.push_back(with_sorted_keys(each));
    return sorted;
  }
  std::map<std::string_view, const Json*> by_key;
  for (const auto& [key, each] : value.get_ref<const Json::object_t&>()) by_key[key] = &each;
  for (const auto& [key, each] : by_key) sorted.get_ref<Json::object_t&>().emplace_back(key, with_sorted_keys(*each));
  return sorted;
}

const Json& field(const Json& object, std::string_view key) {
  static const Json absent;
  if (!object.is_object()) return absent;
  for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
    if (name == key) return value;
  }
  return absent;
}

std::string text_at(const Json& object, std::string_view key) {
  const Json& value = field(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

double number_at(const Json& object, std::string_view key) {
  const Json& value = field(object, key);
  return value.is_number() ? value.get<double>() : 0;
}

std::int64_t to_count(double number) { return static_cast<std::int64_t>(std::clamp(number, 0.0, 1e15)); }

Strings strings_at(const Json& object, std::string_view key) {
  Strings strings;
  for (const auto& each : field(object, key)) {
    if (each.is_string()) strings.push_back(each.get<std::string>());
  }
  return strings;
}

}  // namespace korun
