#include "util/formats/toml.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "util/core/pattern.hpp"

namespace korun {
namespace {

constexpr int deepest_toml = 200;

// toml++ limits how deeply values nest, but not the parts of a key, and overflows the stack on very many.
bool has_overlong_key(std::string_view text) {
  if (std::ranges::count(text, '.') < 1000) return false;
  static const Pattern key(R"((?:\.[ \t]*(?:[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){30})");
  return key.found_in(text);
}

std::string text_of_toml(const toml::node& node) {
  std::ostringstream text;
  text << toml::toml_formatter(node);
  return text.str();
}

Result<Json> json_of_toml(const toml::node& node, int depth) {
  if (depth > deepest_toml) return fail(Fault::bad_input, "tables are nested over {} deep", deepest_toml);
  Json json = node.is_array() ? Json::array() : Json::object();
  if (const toml::table* table = node.as_table()) {
    // Unlike Json's own insertion, this does not search for the key first.
    auto& members = json.get_ref<Json::object_t&>();
    for (const auto& [key, value] : *table) members.emplace_back(key.str(), TRY(json_of_toml(value, depth + 1)));
    return json;
  }
  if (const toml::array* array = node.as_array()) {
    for (const auto& value : *array) json.push_back(TRY(json_of_toml(value, depth + 1)));
    return json;
  }
  if (node.is_string()) return Json(node.as_string()->get());
  if (node.is_boolean()) return Json(node.as_boolean()->get());
  if (node.is_integer()) return Json(node.as_integer()->get());
  if (node.is_floating_point()) return Json(node.as_floating_point()->get());
  return Json(text_of_toml(node));
}

void add_as_toml(const Json& json, toml::array& to) {
  if (json.is_string()) to.push_back(json.get<std::string>());
  if (json.is_boolean()) to.push_back(json.get<bool>());
  if (json.is_number_integer()) to.push_back(json.get<std::int64_t>());
  if (json.is_number_float()) to.push_back(json.get<double>());
  if (json.is_array()) {
    toml::array array;
    for (const auto& each : json) add_as_toml(each, array);
    to.push_back(std::move(array));
  }
  if (json.is_object()) {
    toml::table table;
    for (const auto& [key, value] : json.items()) {
      toml::array one;
      add_as_toml(value, one);
      if (!one.empty()) table.insert(key, std::move(one.front()));
    }
    to.push_back(std::move(table));
  }
}

}  // namespace

Result<Json> parse_toml(std::string_view text, std::string_view name) {
  if (has_overlong_key(text)) return fail(Fault::bad_input, "{} has a key of over 30 parts", name);
  try {
    return json_of_toml(toml::parse(text), 0);
  } catch (const toml::parse_error& error) {
    return fail(Fault::bad_input, "{}:{}: {}", name, error.source().begin.line, error.description());
  }
}

std::string dump_toml(const Json& table) {
  toml::array one;
  add_as_toml(table, one);
  return text_of_toml(one.front()) + "\n";
}

}  // namespace korun
