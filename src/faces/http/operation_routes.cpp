// A route for each operation that declares one.
#include "compat/operation_list.hpp"
#include "faces/http/routes.hpp"
#include "ops/operation_request.hpp"

namespace korun::http {
namespace {

RouteParameter route_parameter_for(const ops::Parameter& parameter) {
  using enum RouteParameter::Type;
  static const std::map<std::string, RouteParameter::Type> types = {
      {"string", text}, {"integer", integer}, {"boolean", flag}, {"array", list}, {"object", map}};
  Json schema = ops::parameter_schema(parameter);
  const auto found = types.find(text_at(schema, "type"));
  return {parameter.name, found == types.end() ? any : found->second, parameter.required, std::move(schema)};
}

// The input without the keys that are the server's own.
Result<Json> operation_input(const ops::Endpoint& route, const ops::Parameters& parameters, Json input) {
  for (const char* key : {"project", "project_root"}) input.erase(key);
  Json known = Json::object();
  for (const auto& parameter : parameters) {
    if (route.name.contains("{" + parameter.name + "}") && text_at(input, parameter.name).empty())
      return fail(Fault::missing, "the path has no {}", parameter.name);
    if (input.contains(parameter.name)) known[parameter.name] = input[parameter.name];
  }
  // Clients add keys to a query to get past caches.
  return route.method == "GET" ? known : input;
}

Result<ops::OperationResult> run_and_publish(ops::OperationRequest& request, const std::string& action,
                                             const ServerContext& server, const RouteCall& call) {
  const ops::OperationCall operation_call{.caller = call.caller, .queue = server.queue};
  if (action.empty()) return request.run(operation_call);
  const bool is_edit = has(Strings{"create", "update", "delete", "move"}, action);
  const std::string id = action == "create" ? "" : call.text(call.input.contains("id") ? "id" : "ticket_id");
  ops::OperationResult result;
  TRY(server.ticket_events.make_change(is_edit ? "ticket.changed" : "ticket.execution.changed", action, id,
                                       [&]() -> Result<std::string> {
                                         result = TRY(request.run(operation_call));
                                         return result.ticket;
                                       }));
  return result;
}

Result<WebResponse> answer_with_operation(const ops::Operation* operation, const ops::Endpoint* route,
                                          const ServerContext& server, const RouteCall& call) {
  ops::OperationRequest request(*operation, *route);
  TRY(request.read_json(TRY(operation_input(*route, request.parameters(), call.input))));
  ops::OperationResult result = TRY(run_and_publish(request, route->options.ticket_event, server, call));
  if (route->method == "DELETE") return WebResponse{204};
  if (request.format() != "json")
    return text_reply(std::move(result.text), request.format() == "markdown" ? "text/markdown" : "text/plain");
  WebResponse reply = result.json_text.empty() ? compact_reply(result.json)
                                               : text_reply(std::move(result.json_text), "application/json");
  if (result.created) reply.status = 201;
  return reply;
}

}  // namespace

Routes operation_routes(const ServerContext& server) {
  Routes routes;
  for (const auto& [operation, endpoint] : ops::endpoints_on(ops::Face::http, compat::all_operations())) {
    Route route{endpoint->method, endpoint->name, ops::endpoint_help(*operation, *endpoint)};
    const ops::OperationRequest request(*operation, *endpoint);
    for (const auto& parameter : request.parameters()) route.parameters.push_back(route_parameter_for(parameter));
    route.answer = std::bind_front(answer_with_operation, operation, endpoint, server);
    if (operation->impact != ops::Impact::reads) route.token = Route::Token::always;
    routes.push_back(std::move(route));
  }
  // The first route that matches is taken, and /tickets/{id} would match /tickets/next.
  std::ranges::stable_partition(routes, [](const Route& route) { return !route.path.contains('{'); });
  return routes;
}

}  // namespace korun::http
