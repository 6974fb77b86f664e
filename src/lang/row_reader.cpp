#include "lang/row_reader.hpp"

namespace korun::lang {

void RowReader::complain(std::string_view key, std::string_view problem) {
  if (problem_.empty()) problem_ = fmt::format("{}.{} {}", name_, key, problem);
}

const Json& RowReader::value(const char* key, Json::value_t type) {
  static const Json nothing;
  read_.emplace(key);
  const Json& found = field(row_, key);
  if (found.type() == type || (found.is_number_integer() && type == Json::value_t::number_integer)) return found;
  if (has(key)) complain(key, fmt::format("must be of the type {}", Json(type).type_name()));
  return nothing;
}

std::string RowReader::text(const char* key) {
  return value(key, Json::value_t::string).is_null() ? "" : text_at(row_, key);
}

std::string RowReader::required(const char* key) {
  if (!has(key)) complain(key, "is missing");
  return text(key);
}

bool RowReader::flag(const char* key) { return value(key, Json::value_t::boolean) == true; }

int RowReader::number(const char* key) {
  return value(key, Json::value_t::number_integer).is_null() ? 0 : static_cast<int>(number_at(row_, key));
}

Strings RowReader::list(const char* key) {
  if (!std::ranges::all_of(value(key, Json::value_t::array), &Json::is_string)) complain(key, "must list only text");
  return strings_at(row_, key);
}

Strings RowReader::glob_list(const char* key) {
  Strings all = list(key);
  for (const auto& glob : all) {
    if (const auto checked = Globs::check(glob); !checked) complain(key, "has a mistake: " + checked.error().message);
  }
  return all;
}

std::optional<Pattern> RowReader::pattern(const char* key) {
  if (!has(key)) return std::nullopt;
  const auto compiled = Pattern::compile(replace_all(text(key), "| ", "|"));
  if (!compiled) complain(key, "has a mistake: " + compiled.error().message);
  return compiled.value_or(Pattern());
}

std::vector<std::pair<std::string, std::string>> RowReader::pairs(const char* key) {
  std::vector<std::pair<std::string, std::string>> all;
  for (const auto& [name, text] : value(key, Json::value_t::object).items()) {
    if (!text.is_string()) complain(key, "must map names to text");
    if (text.is_string()) all.emplace_back(name, text);
  }
  return all;
}

Result<> RowReader::finish() {
  for (const auto& each : row_.items()) {
    if (!read_.contains(each.key())) complain(each.key(), "is not a known key");
  }
  return problem_.empty() ? Result<>() : fail("{}", problem_);
}

}  // namespace korun::lang
