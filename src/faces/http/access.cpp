#include "faces/http/access.hpp"

#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"

namespace korun::http {

bool ServerAccess::is_shown_token(const WebRequest& request) const {
  const std::string header = request.header("authorization");
  const auto in_query = request.query.find("token");
  const std::string shown = lower(header).starts_with("bearer ") ? std::string(trim(header.substr(7)))
                            : in_query != request.query.end()    ? in_query->second
                                                                 : "";
  // Hashed, so that the time taken tells nothing of the token.
  const std::string hash = sha256_hex(shown);
  return !shown.empty() && (hash == sha256_hex(token) || (request.is_from_owner && hash == sha256_hex(owners_token)));
}

std::string ServerAccess::foreign_sign(const WebRequest& request) const {
  static const Pattern name_and_port(R"(^([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?$)");
  static const Pattern loopback(R"(^(localhost|127(\.\d{1,3}){3}|\[::1\])$)");
  // No other site can be reached under an address, so only names allow DNS rebinding.
  static const Pattern address(R"(^(\d{1,3}(\.\d{1,3}){3}|\[.*\])$)");
  const std::string host = lower(request.header("host"));
  const auto parts = name_and_port.find(host);
  const std::string name = parts ? std::string((*parts)[1]) : "";
  if (!loopback.found_in(name) && !has(host_names, name) && (on_loopback || !address.found_in(name)))
    return "the Host is not one of this server's. If it should be, start the server with --allow-host NAME";
  const std::string origin = lower(request.header("origin"));
  if (request.headers.contains("origin") && origin != "http://" + host && origin != "https://" + host)
    return "the request comes from another site's page";
  return "";
}

}  // namespace korun::http
