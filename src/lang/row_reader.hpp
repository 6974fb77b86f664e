#pragma once

#include <set>

#include "util/core/enum_names.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/json.hpp"

namespace korun::lang {

// Reads a row of one of korun's own tables. A key that is missing gives an empty value; `finish` reports the first
// value of the wrong form, or key that was not read.
class RowReader {
 public:
  // `row` must outlive it. `name` is for errors.
  RowReader(const Json& row, std::string name) : row_(row), name_(std::move(name)) {}

  bool has(const char* key) const { return row_.contains(key); }
  std::string text(const char* key);
  std::string required(const char* key);
  bool flag(const char* key);
  int number(const char* key);
  Strings list(const char* key);
  Strings glob_list(const char* key);
  Globs globs(const char* key) { return Globs(glob_list(key)); }
  // A long one may be folded over lines after a bar.
  std::optional<Pattern> pattern(const char* key);
  std::vector<std::pair<std::string, std::string>> pairs(const char* key);

  template <NamedEnum Enum>
  Enum choice(const char* key) {
    const auto value = has(key) ? enum_named<Enum>(text(key)) : Enum();
    if (!value) complain(key, "is none of its choices");
    return value.value_or(Enum());
  }

  // Empty if the key is missing.
  template <class T>
  std::optional<T> row(const char* key, T (*read)(RowReader&)) {
    if (!has(key)) return std::nullopt;
    return inner(key, value(key, Json::value_t::object), read);
  }

  template <class T>
  std::vector<T> rows(const char* key, T (*read)(RowReader&)) {
    std::vector<T> all;
    for (const auto& each : value(key, Json::value_t::array)) all.push_back(inner(key, each, read));
    return all;
  }

  void complain(std::string_view key, std::string_view problem);
  Result<> finish();

 private:
  const Json& value(const char* key, Json::value_t type);

  template <class T>
  T inner(const char* key, const Json& json, T (*read)(RowReader&)) {
    RowReader reader(json, name_ + "." + key);
    T result = read(reader);
    if (const auto done = reader.finish(); !done && problem_.empty()) problem_ = done.error().message;
    return result;
  }

  const Json& row_;
  std::string name_;
  std::set<std::string> read_;
  std::string problem_;
};

}  // namespace korun::lang
