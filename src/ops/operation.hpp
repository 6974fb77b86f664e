#pragma once

#include "ops/endpoint.hpp"
#include "ops/parameter.hpp"
#include "ops/text_layout.hpp"
#include "project/project.hpp"

namespace korun::ops {

class TicketJobs;

// What an operation runs with, besides its arguments.
struct OperationCall {
  project::Caller caller;
  TextLayout layout;
  std::string queue;           // the --queue-name of the server that was asked
  TicketJobs* jobs = nullptr;  // null where a job could not outlive the call
  Face face = Face::cli;       // this and the format come from the endpoint
  std::string format;

  bool wants_json() const { return format == "json"; }
  // "✓ LINE", as a line of text.
  std::string success(std::string_view line) const;
};

// An operation may leave out a form that the call does not want.
struct OperationResult {
  Json json;
  std::string text;  // in the format that was asked for; safe for a terminal
  int exit_code = 0;
  std::string json_text;  // in place of `json`, if that is large and already written out
  std::string ticket;     // the one that was made or changed
  bool created = false;   // over HTTP, the status is then 201
};

enum class Impact {
  reads,  // it changes no file of the project
  changes,
  needs_person,  // it accepts, trusts, waives or can give a ticket a command, so an agent may never call it
};

// What must be trusted before it starts. Code that needs more for some arguments asks for that itself.
enum class TrustNeed {
  none,
  settings,  // the sensitive settings, if the project has any
  commands,  // the project itself, which must be set up
};

// The arguments of one call, and the function that uses and owns them.
struct OperationArguments {
  Parameters parameters;
  std::function<Result<OperationResult>(const OperationCall&)> run;
};

// Something that a user can ask of korun. Commands, routes, OpenAPI, tools and the reference all come from this.
struct Operation {
  std::string name;
  std::string help;
  OperationArguments (*make_arguments)() = nullptr;
  Impact impact = Impact::changes;
  TrustNeed trust = TrustNeed::none;
  bool slow = false;  // over MCP it runs beside other calls, and can be cancelled
  Strings formats;    // the choices of --format, the default first; with none, the command prints only text
  std::vector<Endpoint> endpoints;
};

using Operations = std::vector<Operation>;

// For `make_arguments`. The members of `Arguments` are the operation's arguments, at their defaults. It also has
//   Parameters parameters();
//   Result<OperationResult> run(const OperationCall& call);
template <class Arguments>
OperationArguments arguments_of() {
  auto given = std::make_shared<Arguments>();
  return {given->parameters(), [given](const OperationCall& call) { return given->run(call); }};
}

// Records as JSON, or as YAML in any other format.
OperationResult records_result(const OperationCall& call, Json records);
// A line of success, or the ticket's record for a call that wants JSON.
Result<OperationResult> changed_ticket_result(const OperationCall& call, const std::string& id, std::string_view line);

// The endpoints of one face, in the order of their declarations.
std::vector<std::pair<const Operation*, const Endpoint*>> endpoints_on(Face face, const Operations& operations);
const std::string& endpoint_help(const Operation& operation, const Endpoint& endpoint);

}  // namespace korun::ops
