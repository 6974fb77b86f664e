#pragma once

#include "base/secrets.hpp"

namespace korun {

// Takes the names and values of one file, and keeps the values that are secrets.
class SecretList {
 public:
  // With `is_private`, a value counts unless its name or spelling speaks against that.
  explicit SecretList(bool is_private = false) : is_private_(is_private) {}

  void add_named(std::string_view name, std::string_view value);
  // For a value whose place shows it to be a password.
  void add_password(std::string_view value);
  // The passwords of the URLs in any text.
  void add_from_urls(std::string_view text);
  // All that lies under a name such as `passwords` counts as named so.
  void add_json(const Json& value, std::string_view name = "");

  std::vector<Secret> take() { return std::move(found_); }

 private:
  void keep(std::string_view value, bool may_be_ordinary);

  bool is_private_;
  std::vector<Secret> found_;
};

}  // namespace korun
