#include "faces/http/integrations.hpp"

#include "compat/operation_list.hpp"
#include "faces/http/routes.hpp"
#include "ops/operation_request.hpp"

namespace korun::http {
namespace {

// Null if there is none.
Json similar_command_of(const ops::Operation& operation, const ops::Endpoint& integration) {
  if (!integration.options.similar_command.empty()) return "korun " + integration.options.similar_command;
  const auto command = std::ranges::find(operation.endpoints, ops::Face::cli, &ops::Endpoint::face);
  return command == operation.endpoints.end() ? Json() : Json("korun " + command->name);
}

Result<WebResponse> serve_invocation(const RouteCall& call) {
  const std::string id = call.text(call.input.contains("integration_id") ? "integration_id" : "id");
  const std::string method = call.input.value("method", "run");
  Json body = call.input.value("body", call.input.value("payload", call.input));
  for (const char* key : {"integration_id", "id", "method"}) body.erase(key);
  const auto result = invoke_integration(call.caller, id, method, body);
  if (!result) return json_reply({{"ok", false}, {"error", "invoke_error"}, {"message", result.error().message}}, 400);
  return json_reply({{"ok", true}, {"integration_id", id}, {"method", method}, {"result", *result}});
}

}  // namespace

Json list_integrations() {
  Json listed = Json::array();
  for (const auto& [operation, integration] : ops::endpoints_on(ops::Face::api, compat::all_operations())) {
    if (listed.empty() || listed.back()["id"] != integration->name) {
      listed.push_back({{"id", integration->name},
                        {"title", ops::endpoint_help(*operation, *integration)},
                        {"methods", Json::array()},
                        {"cli_equivalent", similar_command_of(*operation, *integration)}});
    }
    listed.back()["methods"].push_back(integration->method);
  }
  return listed;
}

Result<Json> invoke_integration(const project::Caller& caller, const std::string& id, const std::string& method,
                                Json body) {
  Strings methods;
  for (const auto& [operation, integration] : ops::endpoints_on(ops::Face::api, compat::all_operations())) {
    if (integration->name != id) continue;
    methods.push_back(integration->method);
    if (method != "run" && method != integration->method) continue;
    if (!body.is_object()) return fail(Fault::bad_input, "the body must be a JSON object");
    // It always works in the caller's project.
    for (const char* key : {"project", "project_root"}) body.erase(key);
    ops::OperationRequest request(*operation, *integration);
    TRY(request.read_json(body));
    return ops::json_of(TRY(request.run({caller})));
  }
  if (methods.empty()) return fail("there is no integration '{}'; `korun api list` names them", id);
  return fail("{} has no method '{}'; it has {}", id, method, join(methods, " and "));
}

Routes integration_routes() {
  using Type = RouteParameter::Type;
  return {{"GET",
           "/api/v1/integrations",
           "The operations that can be invoked",
           {},
           [](const RouteCall&) { return json_reply({{"ok", true}, {"integrations", list_integrations()}}); }},
          {"POST",
           "/api/v1/invoke",
           "Invoke one, and wait for its end",
           {{"integration_id"}, {"method"}, {"body", Type::map}, {"payload", Type::map}},
           serve_invocation}};
}

}  // namespace korun::http
