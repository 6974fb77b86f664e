#include "util/secrets/secret_list.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/percent_decoding.hpp"
#include "util/formats/url.hpp"
#include "util/os/files.hpp"
#include "util/secrets/secret_words.hpp"

namespace korun {
namespace {

constexpr std::size_t longest_secret = 8192;

// It says where the secret comes from, or that one is still to be filled in.
bool is_reference(std::string_view value) {
  static const Pattern reference(
      R"(^(\$\{.*\}|\$\(.*\)|\$[A-Z_]+|\{\{.*\}\}|\{\w*\}|<.*>|%\(?\w+(\)s|%)|[*x.]+|[|>][+-]?|-----.*-----)$)");
  return reference.found_in(value);
}

bool is_path(std::string_view value) {
  static const Pattern path(R"(^(~|\.\.?)?(/[\w. -]+)+/?$)");
  return path.found_in(value) && (!value.starts_with('/') || value.size() < 20 || path_exists(value) ||
                                  is_made_of_words(value.substr(value.find_first_not_of("/."))));
}

// As a URL, JSON and Python's repr write it.
Strings other_spellings(std::string_view value) {
  static const Pattern plain(R"(^[\w.~-]*$)");
  if (plain.found_in(value)) return {};
  const std::string in_url = percent_encoded(value);
  const std::string doubled = replace_all(value, "\\", "\\\\");
  Strings forms = {in_url,  replace_all(in_url, "%2F", "/"),  replace_all(in_url, "%20", "+"),
                   doubled, replace_all(doubled, "'", "\\'"), ""};
  for (const unsigned char byte : doubled)
    forms.back() += byte > 127 ? fmt::format("\\x{:02x}", byte) : std::string(1, static_cast<char>(byte));
  for (const bool as_ascii : {false, true}) {
    const std::string quoted = Json(value).dump(-1, ' ', as_ascii, Json::error_handler_t::replace);
    forms.push_back(quoted.substr(1, quoted.size() - 2));
  }
  std::erase(forms, value);
  return forms;
}

// As opposed to a number, a date, a format, a version or a plain name.
bool is_spelled_like_password(std::string_view value) {
  static const Pattern setting(
      R"(^[^A-Za-z]*$|^[\d:.T+-]+Z?$|^[\w./-]+:v?\d[\w.-]*$|%[A-Za-z(]|\s|^[^@]+@[\w-]+\.[a-z.]+$)");
  return !setting.found_in(value) &&
         (value.find_first_of("0123456789") != std::string_view::npos || !is_made_of_words(value));
}

}  // namespace

void SecretList::keep(std::string_view value, bool may_be_ordinary) {
  if (value.size() > longest_secret || is_stock_value(value) || is_reference(value)) return;
  found_.push_back({std::string(value), may_be_ordinary});
  for (auto& form : other_spellings(value)) found_.push_back({std::move(form), may_be_ordinary});
}

void SecretList::add_password(std::string_view value) {
  for (const auto line : split_lines(value)) {
    const std::string_view text = trim(line);
    const std::size_t shortest = parse_integer(text) ? 6 : has_only_letters(text) ? 5 : 4;
    if (text.size() >= shortest) keep(text, text.size() < shortest_embedded_secret || !looks_random(text));
  }
}

void SecretList::add_named(std::string_view name, std::string_view value) {
  static const Pattern after_scheme(R"((?i)^(?:bearer|basic|token) +(\S+)$)");
  static const Pattern plain_address(R"(^[\w+]+://([^/?#]*@)?[\w.:-]*(/[\w.-]{0,19})*$)");
  static const Pattern long_run("[A-Za-z0-9]{16}|^[A-Za-z0-9]+$");
  value = trim(value);
  const NameSays says = value.size() < 4 ? NameSays::harmless : meaning_of_name(name);
  if (says == NameSays::secret) {
    if (value.rfind('/') > 0 && is_path(value)) return;
    const auto credentials = after_scheme.find(value);
    return add_password(credentials ? (*credentials)[1] : value);
  }
  if (purpose_ == Purpose::any && says != NameSays::maybe) return;
  for (const auto line : split_lines(value)) {
    const std::string_view text = trim(line);
    if (text.size() < shortest_embedded_secret || is_path(text) || plain_address.found_in(text)) continue;
    if (says == NameSays::harmless && !long_run.found_in(text)) continue;
    if (says != NameSays::maybe && purpose_ == Purpose::environment && !is_spelled_like_password(text)) continue;
    const bool is_words = is_made_of_words(text);
    const bool is_one_word = is_words && has_only_letters(text) && text.size() < 16;
    if (is_words &&
        (purpose_ == Purpose::any || says == NameSays::harmless || (is_one_word && says != NameSays::maybe)))
      continue;
    keep(text, !looks_random(text) || says != NameSays::maybe);
  }
}

void SecretList::add_from_urls(std::string_view text) {
  static const Pattern in_address(R"re(://[^/\s:@"']*:([^/\s"']+)@|\w:([^\s"':]+)@(?:tcp|unix)\(|://(\w{20,})@)re");
  for (const auto& found : in_address.find_all(text)) {
    const std::string password = fmt::format("{}{}{}", found[1], found[2], found[3]);
    add_password(password);
    if (password.contains('%')) add_password(percent_decoded(password));
  }
}

void SecretList::add_json(const Json& value, std::string_view name) {
  if (value.is_string() || value.is_number_integer()) {
    const std::string text = value.is_string() ? value.get<std::string>() : dump_json(value);
    add_named(name, text);
    add_from_urls(text);
  }
  if (!value.is_structured()) return;
  const bool is_under_secret = !name.empty() && meaning_of_name(name) == NameSays::secret;
  for (const auto& [key, each] : value.items()) {
    // Kubernetes lists variables as {name, value}, and Postman as {key, value}.
    const std::string listed = key == "value" ? text_at(value, "name") + text_at(value, "key") : "";
    const std::string own = listed.empty() ? key : listed;
    const bool inherits = value.is_array() || (is_under_secret && meaning_of_name(own) != NameSays::harmless);
    add_json(each, inherits ? name : own);
  }
}

}  // namespace korun
