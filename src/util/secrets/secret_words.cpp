#include "util/secrets/secret_words.hpp"

#include "util/core/pattern.hpp"

namespace korun {

NameSays meaning_of_name(std::string_view name) {
  static const Pattern hump("([a-z0-9])([A-Z])");
  static const Pattern harmless(
      "(^|[^a-z])(env|environment|host|hostname|hosts|port|name|user|username|login|email|level|mode|region|zone|"
      "locale|lang|language|tz|timezone|file|filename|path|dir|folder|root|url|uri|endpoint|origin|origins|domain|type|"
      "driver|adapter|engine|backend|provider|database|schema|model|module|class|version|length|size|count|ttl|timeout|"
      "expiry|lifetime|algorithm|method|header|field|label|prefix|policy|enabled|required|id)$");
  static const Pattern secret(
      "passw(or)?d|passwort|passphrase|secret|credential|(api|access|private|secret)_?key|token($|[^a-z])|"
      "(db|require|user|admin|root|smtp|mail|ssh|key|store)(pass|pwd|pw)($|[^a-z])|masterauth|"
      "(^|[^a-z])(pass|pwd|pw|psk|authorization|bearer)($|[^a-z])|"
      "(app|auth|master|signing|encryption|license|account|client|session|shared)[^a-z]key");
  static const Pattern maybe("(^|[^a-z])(keys?|auth|tokens|salt|pepper|cookie|dsn|webhook|pin|mnemonic)($|[^a-z])");
  const std::string words = lower(hump.replace_all(name, R"(\1_\2)"));
  // These say whose password it is.
  static const Pattern of_whom("(^|[^a-z])(root|user|database|id)$");
  if (harmless.found_in(words) && !(of_whom.found_in(words) && secret.found_in(words))) return NameSays::harmless;
  if (secret.found_in(words)) return NameSays::secret;
  return maybe.found_in(words) ? NameSays::maybe : NameSays::nothing;
}

bool is_stock_value(std::string_view value) {
  static const Pattern stock(
      R"((?i)^(pass|passwd|passwords?|passphrase|secrets?|token|bearer|basic|change_?-?me|admin|administrator|root|)"
      R"(user|username|guest|test|testing|demo|dummy|sample|example|default|placeholder|unused|empty|none|null|true|)"
      R"(false|undefined|string|required|optional|enabled|disabled|local|localhost|127\.0\.0\.1|0\.0\.0\.0|)"
      R"(development|production|staging|database|postgres|postgresql|mysql|mariadb|redis|mongo|mongodb|rabbitmq|)"
      R"(elastic|docker|ollama|redacted|<redacted>)$)");
  return stock.found_in(value);
}

bool is_made_of_words(std::string_view value) {
  static const Pattern words(
      R"(^(?:(?:(?:[a-z]+|[A-Z]+|[a-z]*(?:[A-Z][a-z]{2,})+)\d{0,4}|\d{1,9})(?:[-_. /:@!,]+|$))+$)");
  return words.found_in(value);
}

bool looks_random(std::string_view value) {
  return value.find_first_of("0123456789") != std::string_view::npos &&
         value.find_first_of(" \t()[]{}<>\"'") == std::string_view::npos && !is_made_of_words(value);
}

bool has_only_letters(std::string_view value) {
  return std::ranges::all_of(value, [](unsigned char each) { return std::isalpha(each) != 0; });
}

}  // namespace korun
