#include "config/schema.hpp"

#include <cmath>

#include "util/core/pattern.hpp"
#include "util/core/time.hpp"
#include "util/formats/yaml.hpp"

namespace korun::config {
namespace {

using KeyType = KeyRule::Type;

std::string spelled(const Json& scalar) { return scalar.is_string() ? scalar.get<std::string>() : dump_json(scalar); }

// "1500", "200k", "1.5M", "2 GB".
std::optional<double> parse_quantity(const std::string& text, double step) {
  static const Pattern quantity(R"(^\$?(\d{1,15}(?:\.\d{1,15})?(?:e-\d\d?)?) ?([kmg]?)(?:i?b)?$)");
  const auto groups = quantity.find(text);
  if (!groups) return std::nullopt;
  const auto power = (*groups)[2].empty() ? 0 : std::string_view("kmg").find((*groups)[2]) + 1;
  return std::stod(std::string((*groups)[1])) * std::pow(step, power);
}

Result<Json> read_scalar(KeyType type, const KeyRule& rule, const Json& value) {
  if (value.is_structured()) return fail("must be a single value");
  const std::string word = lower(trim(spelled(value)));
  if (type == KeyType::text) return spelled(value);
  if (type == KeyType::choice) {
    // YAML reads a bare on or off as a boolean.
    std::string chosen = word == "true" ? "on" : word == "false" ? "off" : word;
    if (has(split(rule.choices, ' '), chosen)) return chosen;
    return fail("must be one of: {}", replace_all(rule.choices, " ", ", "));
  }
  if (type == KeyType::flag) {
    if (word == "true" || word == "false") return word == "true";
    return fail("must be true or false");
  }
  if (type == KeyType::duration) {
    const auto duration = parse_duration(word);
    if (duration && *duration > Duration::zero()) return to_seconds(*duration);
    return fail("must be a duration such as 90s, 10m or 2h");
  }
  if (type == KeyType::amount || type == KeyType::size) {
    if (const auto amount = parse_quantity(word, type == KeyType::size ? 1024 : 1000)) return *amount;
    return fail("must be {}", type == KeyType::size ? "a size such as 500MB or 2GB" : "a number such as 2.5 or 200k");
  }
  const int most = type == KeyType::ports ? 65535 : 10'000'000;
  const auto count = parse_integer(word);
  if (count && rule.most > 0 && *count > rule.most) return fail("can be at most {}", rule.most);
  if (count && *count >= 1 && *count <= most) return *count;
  return fail("must be a whole number from 1 to {}", most);
}

Result<Json> read_value(const KeyRule& rule, const Json& value) {
  if (rule.type == KeyType::command && value.is_string()) return Json{"sh", "-c", value};
  const bool has_globs = rule.type == KeyType::globs || rule.type == KeyType::variables;
  if (!has_globs && rule.type != KeyType::list && rule.type != KeyType::command && rule.type != KeyType::ports) {
    return read_scalar(rule.type, rule, value);
  }
  if (value.is_object()) return fail("must be a list");
  Json list = Json::array();
  for (const auto& each : value) {
    if (each.is_structured()) return fail("must be a list of plain values; quote any that holds ': ' or brackets");
    list.push_back(TRY(read_scalar(rule.type == KeyType::ports ? KeyType::ports : KeyType::text, rule, each)));
    if (rule.type == KeyType::variables && spelled(each).contains('='))
      return fail("takes only the names of variables. Export the value, or put NAME=value before the command");
    const auto understood = has_globs ? Globs::check(spelled(each)) : Result<>();
    if (!understood) return fail("has a mistake: {}", understood.error().message);
  }
  return list;
}

class Checker {
 public:
  Checker(std::span<const KeyRule> rules, Strings& other_sections) : rules_(rules), other_sections_(other_sections) {}

  // `pattern` is the place in the rules, and `shown` the same place as the user named it.
  Result<Json> read_map(const Json& map, const std::string& pattern, const std::string& shown) {
    if (!map.is_object()) {
      return fail("{} must be a map of keys to values", shown.empty() ? "the file" : shown.substr(0, shown.size() - 1));
    }
    const Strings known = keys_under(pattern);
    Json checked = Json::object();
    for (const auto& [written, value] : map.items()) {
      const bool free_name = has(known, "*");
      const std::string key = free_name ? written : lower(written);
      if (!free_name && !has(known, key)) {
        if (const auto meant = closest(key, known))
          return fail("unknown key {}{}; did you mean {}?", shown, written, *meant);
        if (!shown.empty()) return fail("unknown key {}{}; known there: {}", shown, written, join(known, ", "));
        other_sections_.push_back(key);
      } else if (const auto rule = std::ranges::find(rules_, pattern + key, &KeyRule::path);
                 rule != rules_.end() && rule->type == KeyType::unused) {
        other_sections_.push_back(shown + key);
      } else if (checked.contains(key)) {
        return fail("{}{} is set twice", shown, key);
      } else if (!value.is_null()) {
        checked[key] = TRY(read_key(value, pattern + (free_name ? "*" : key), shown + key));
      }
    }
    return checked;
  }

 private:
  Result<Json> read_key(const Json& value, const std::string& pattern, const std::string& shown) {
    const auto rule = std::ranges::find(rules_, pattern, &KeyRule::path);
    if (rule == rules_.end() || (value.is_object() && !keys_under(pattern + ".").empty())) {
      return read_map(value, pattern + ".", shown + ".");
    }
    auto read = read_value(*rule, value);
    if (!read) return fail("{} {}", shown, read.error().message);
    return read;
  }

  Strings keys_under(std::string_view pattern) const {
    Strings keys;
    for (const auto& rule : rules_) {
      if (!rule.path.starts_with(pattern)) continue;
      const auto key = split(rule.path.substr(pattern.size()), '.').front();
      if (!has(keys, key)) keys.emplace_back(key);
    }
    return keys;
  }

  std::span<const KeyRule> rules_;
  Strings& other_sections_;
};

}  // namespace

Result<Json> read_written_value(const KeyRule& rule, std::string_view written) {
  if (!written.starts_with('[')) return read_value(rule, written);
  return read_value(rule, TRY(parse_yaml(written, rule.path)));
}

Result<Json> read_checked(const Path& file, std::span<const KeyRule> rules, Strings& other_sections) {
  const auto text = TRY(read_file_if_present(file, std::size_t{1} << 20U));
  const auto document = parse_yaml(text.value_or(""), file.string());
  if (!document) return fail(Fault::bad_input, "{}", document.error().message);
  if (document->is_null()) return Json::object();
  auto checked = Checker(rules, other_sections).read_map(*document, "", "");
  if (!checked) return fail(Fault::bad_input, "{}: {}", file.string(), checked.error().message);
  return checked;
}

}  // namespace korun::config
