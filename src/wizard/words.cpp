#include "wizard/words.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/environment.hpp"

namespace korun::wizard {
namespace {

const Json& wizard_words() {
  static const Json words = *parse_yaml(
#include "wizard/words.yaml.inc"
      , "words.yaml");
  return words;
}

std::string in_language(const Json& text, const std::string& code) {
  if (text.is_string()) return text;
  for (const auto& each : {code, std::string("pl"), std::string("en")}) {
    if (std::string found = text_at(text, each); !found.empty()) return found;
  }
  return text.is_object() && !text.empty() && text.front().is_string() ? text.front().get<std::string>() : "";
}

}  // namespace

Result<Languages> Languages::named(std::string_view list, const std::string& usual) {
  static const Pattern code_form("^[a-z]{2,3}$");
  const std::string wanted = lower(trim(list).empty() ? usual : list);
  Languages languages;
  languages.codes_.clear();
  for (const auto part : split(wanted, ',')) {
    const std::string code(trim(part));
    if (!code_form.found_in(code))
      return fail(Fault::bad_input, "'{}' is not a language; write en, pl or pl,en", shorten(wanted, 40));
    if (!has(languages.codes_, code)) languages.codes_.push_back(code);
  }
  return languages;
}

std::string Languages::of_locale() {
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (!variable(name).empty()) return variable(name).starts_with("pl") ? "pl" : "en";
  }
  return "en";
}

std::string Languages::first(const Json& text) const { return in_language(text, codes_.front()); }

std::string Languages::all(const Json& text) const {
  Strings versions;
  for (const auto& code : codes_) {
    if (std::string version = in_language(text, code); !has(versions, version)) versions.push_back(std::move(version));
  }
  return join(versions, " · ");
}

std::string Languages::say(std::string_view key, std::string_view value) const {
  const Json& row = field(wizard_words(), key);
  Json text = Json::object();
  for (const auto& code : codes_) text[code] = text_at(row, row.contains(code) ? code : "en");
  return replace_all(all(text), "{}", value);
}

Json Languages::all_words() const {
  Json words = Json::object();
  for (const auto& [key, row] : wizard_words().items()) words[key] = say(key);
  return words;
}

}  // namespace korun::wizard
