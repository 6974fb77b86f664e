#pragma once

#include <map>

#include "util/formats/json.hpp"

namespace korun::ops {

// `api` is `korun api invoke`, and the same over HTTP at /api/v1/invoke.
enum class Face { cli, http, mcp, api };

// The headings of `korun help --all`, in their order.
enum class Subject { setup, work, tickets, changes, agent, servers, screens, help, compat };

// How one endpoint differs from its operation. Most of it is for the protocols of koru and planfile.
struct EndpointOptions {
  std::string help;
  std::string format;  // its default; otherwise the operation's first on the command line, and json elsewhere
  Json defaults;       // by parameter
  Strings omits;       // parameters that it does not take
  std::map<std::string, std::string> renames;  // from a parameter's name to its key here
  std::string wrapper;                         // the JSON result becomes {ok, WRAPPER: result}
  std::string ticket_event;      // http: the action under which the changed ticket is pushed to WebSockets
  std::string body_parameter;    // api: a body that lacks this parameter is taken as its value
  std::string similar_command;   // api: the command to name in its listing, if the operation has none
  bool events_are_text = false;  // cli: in the format text, its events go to stdout with the result
  bool ignores_unknown_keys = false;
};

// One place where an operation is offered.
struct Endpoint {
  Face face = Face::cli;
  std::string name;    // the command's words, the route's path, the tool's name or the integration's id
  std::string method;  // of a route or an integration
  EndpointOptions options;
  Subject subject = Subject::compat;  // of a command
};

// `words` is such as "reject", "ticket show" or "--init"; it is empty for bare `korun`.
inline Endpoint on_cli(Subject subject, std::string words, EndpointOptions options = {}) {
  return {Face::cli, std::move(words), "", std::move(options), subject};
}

// A part of `path` such as {id} gives the parameter of that name.
inline Endpoint on_http(std::string method, std::string path, EndpointOptions options = {}) {
  return {Face::http, std::move(path), std::move(method), std::move(options)};
}

inline Endpoint on_mcp(std::string tool, EndpointOptions options = {}) {
  return {Face::mcp, std::move(tool), "", std::move(options)};
}

// The first method that is declared for an id is its default.
inline Endpoint on_api(std::string id, std::string method, EndpointOptions options = {}) {
  return {Face::api, std::move(id), std::move(method), std::move(options)};
}

}  // namespace korun::ops
