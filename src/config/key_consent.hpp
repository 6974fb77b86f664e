#pragma once

#include "config/settings.hpp"

// A key of the user's goes to an address that a project names only if the user's own file lists that address under
// `send_keys_to`. Trusting the project is not enough: trust is given to many settings at once, or by --init.
namespace korun::config {

// `settings` holds `send_keys_to`. Only the scheme, the host and the port are compared.
bool user_sends_keys_to(const Json& settings, const std::string& address);
bool is_same_server(const std::string& address, const std::string& other);
// Says that `key` is withheld from `address`, and how to allow it.
std::string withheld_key_notice(std::string_view key, const std::string& address);

// `users` is the user's own files alone. Takes their keys out of `settings.merged` wherever the project has put another
// address beside them, with a notice.
Result<> withhold_users_keys(const Json& users, Settings& settings);
// Adds the address to `send_keys_to` in the user's own file.
Result<> agree_to_send_keys(const std::string& address);

}  // namespace korun::config
