#pragma once

#include "util/secrets/secrets.hpp"

namespace korun {

// Takes the names and values of one file, and keeps the values that are secrets.
class SecretList {
 public:
  // What the file is for, which decides about a value whose name says nothing.
  enum class Purpose {
    any,          // it is no secret
    environment,  // it is one if it is spelled like a password
    secrets,      // it is one unless its spelling speaks against that
  };

  explicit SecretList(Purpose purpose = Purpose::any) : purpose_(purpose) {}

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

  Purpose purpose_;
  std::vector<Secret> found_;
};

}  // namespace korun
