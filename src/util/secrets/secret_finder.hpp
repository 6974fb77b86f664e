#pragma once

#include "util/secrets/secrets.hpp"

// Tells secrets from the other values of a file or of the environment. Each is given in every spelling that output is
// likely to have, and one may come twice.
namespace korun {

// Whether the file's name says that it is kept for credentials, as `secrets.yml`, `id_rsa` and `.env` do.
bool is_named_for_secrets(std::string_view path);
// Whether it says that, or that the file holds settings.
bool is_named_for_settings(std::string_view path);
bool is_named_as_code(std::string_view path);

// In a file of any format: the values that are named like a password or a key, passwords in URLs, and private keys. If
// the file is kept for credentials, by its name or by `is_private`, also the other values that may be secrets.
std::vector<Secret> secrets_in_file(std::string_view path, std::string_view bytes, bool is_private = false);
std::vector<Secret> secrets_in_json(const Json& value);
std::vector<Secret> secrets_in_environment();
// For a value that is known to be a key. None if it is under eight bytes or an everyday word.
std::vector<Secret> secrets_of_key(std::string_view value);

}  // namespace korun
