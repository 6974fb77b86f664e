#pragma once

#include "util/core/text.hpp"

// What a name, or a value's own spelling, says about whether the value is a secret.
namespace korun {

enum class NameSays {
  secret,    // DB_PASSWORD, apiKey, client-secret
  maybe,     // key, auth, salt: as often something else
  nothing,   // STRIPE
  harmless,  // HOST, PASSWORD_FILE, token_url
};

NameSays meaning_of_name(std::string_view name);
// A stock value such as `password`, `postgres` or `true`, which protects nothing and stands in all kinds of code.
bool is_stock_value(std::string_view value);
// Words and short numbers, as in `test-key` or `Summer2024`, as opposed to random characters.
bool is_made_of_words(std::string_view value);
// Not words, and nothing that an expression or a sentence would be.
bool looks_random(std::string_view value);
bool has_only_letters(std::string_view value);

}  // namespace korun
