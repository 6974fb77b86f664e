#pragma once

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun {

struct Url {
  std::string scheme;
  std::string credentials;  // "user" or "user:password"
  std::string host;         // in lower case; an IPv6 address keeps its brackets
  std::string port;         // empty when not written
  std::string path;         // starts with a slash
  std::string query;

  // Only http and https; the first is assumed when no scheme is written. An error never quotes the text.
  static Result<Url> parse(const std::string& text);

  // Where a Location header leads from here.
  Result<Url> follow(const std::string& location) const;
  std::string text() const;
  std::string origin() const;  // the scheme, the host and any unusual port
  // Fit for logs and messages: without credentials or the values of secret parameters.
  std::string shown() const;
  bool is_loopback() const;
};

// Whether a header or query parameter of this name is likely to hold a secret.
bool is_secret_name(std::string_view name);

// For a segment of a path, or a name or value of a query.
std::string percent_encoded(std::string_view text);

}  // namespace korun
