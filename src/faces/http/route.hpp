#pragma once

#include "project/project.hpp"
#include "util/server/message.hpp"

namespace korun::http {

// A value that a route takes: from its path, its query or its JSON body.
struct RouteParameter {
  enum class Type { text, integer, flag, list, map, any };

  std::string name;
  Type type = Type::text;
  bool required = false;
  Json schema;  // for OpenAPI, if there is more to say than the type
};

// Hides keys from a reader without the token.
using ReaderMask = std::function<std::string(std::string)>;

struct RouteCall {
  const project::Caller& caller;  // in the project that is served; its events reach the WebSocket
  const WebRequest& request;
  // The path's, the query's and the body's values in one map, checked against the parameters. A null counts as absent.
  Json input;
  bool has_token = false;
  ReaderMask mask;  // may be empty. Replies are masked anyway; this is for a route that searches

  std::string text(std::string_view name) const { return text_at(input, name); }
  Strings list(std::string_view name) const { return strings_at(input, name); }
  bool flag(std::string_view name, bool fallback = false) const { return input.value(name, fallback); }
  // Never negative.
  std::size_t count(std::string_view name, std::size_t fallback) const { return input.value(name, fallback); }
};

// The same row is routed, checked and described in OpenAPI.
struct Route {
  // For the server's own user, on loopback. Anyone else needs the token for every route.
  enum class Token { for_changes, always, never };

  std::string method;  // any but GET is a change
  std::string path;    // "/tickets/{id}"; the first row that matches is taken
  std::string summary;
  std::vector<RouteParameter> parameters;
  // An error's Fault gives the status.
  std::function<Result<WebResponse>(const RouteCall&)> answer;
  Token token = Token::for_changes;

  bool needs_token(bool is_local_owner) const {
    return !is_local_owner || token == Token::always || (token == Token::for_changes && method != "GET");
  }
};

using Routes = std::vector<Route>;

// With sorted keys, indented.
WebResponse json_reply(const Json& value, int status = 200);
// On one line: for large replies that only a program reads.
WebResponse compact_reply(const Json& value);
WebResponse text_reply(std::string text, std::string_view type = "text/plain");
// {error}, and the same under planfile's key.
WebResponse error_reply(int status, const std::string& reason);

// Null if there is none.
const Route* find_route(const Routes& routes, const WebRequest& request);
Json schema_of(RouteParameter::Type type);
// Gathers and checks the input, and calls the route. A `project` that is not the caller's is refused.
Result<WebResponse> call_route(const Route& route, const WebRequest& request, const project::Caller& caller,
                               bool has_token, const ReaderMask& mask = {});

}  // namespace korun::http
