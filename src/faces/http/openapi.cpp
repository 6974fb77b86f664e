#include "faces/http/openapi.hpp"

#include "config/version.hpp"

namespace korun::http {
namespace {

Json json_content(Json schema) { return {{"application/json", {{"schema", std::move(schema)}}}}; }

Json describe_route(const Route& route, bool on_loopback) {
  Json operation = {{"summary", route.summary}, {"parameters", Json::array()}};
  for (const auto segment : split(route.path, '/')) {
    if (!segment.starts_with('{')) continue;
    operation["parameters"].push_back({{"name", segment.substr(1, segment.size() - 2)},
                                       {"in", "path"},
                                       {"required", true},
                                       {"schema", schema_of(RouteParameter::Type::text)}});
  }
  Json body = {{"type", "object"}};
  for (const auto& each : route.parameters) {
    if (route.path.contains("{" + each.name + "}")) continue;
    const Json schema = each.schema.is_null() ? schema_of(each.type) : each.schema;
    if (route.method == "GET") {
      operation["parameters"].push_back(
          {{"name", each.name}, {"in", "query"}, {"required", each.required}, {"explode", false}, {"schema", schema}});
    } else {
      body["properties"][each.name] = schema;
      if (each.required) body["required"].push_back(each.name);
    }
  }
  if (body.contains("properties"))
    operation["requestBody"] = {{"required", body.contains("required")}, {"content", json_content(body)}};
  const Json refusal = {{"description", "Refused or failed"},
                        {"content", json_content({{"$ref", "#/components/schemas/Error"}})}};
  operation["responses"] = {{"2XX", {{"description", "Done"}}}, {"default", refusal}};
  if (route.needs_token(on_loopback)) operation["security"] = Json::array({{{"token", Json::array()}}});
  return operation;
}

}  // namespace

Json describe_routes(const Routes& routes, bool on_loopback) {
  Json paths = Json::object();
  for (const auto& route : routes) paths[route.path][lower(route.method)] = describe_route(route, on_loopback);
  const Json error = {
      {"type", "object"}, {"required", {"error"}}, {"properties", {{"error", schema_of(RouteParameter::Type::text)}}}};
  return {
      {"openapi", "3.1.0"},
      {"info", {{"title", "korun"}, {"version", config::korun_version()}}},
      {"paths", paths},
      {"components",
       {{"schemas", {{"Error", error}}}, {"securitySchemes", {{"token", {{"type", "http"}, {"scheme", "bearer"}}}}}}}};
}

}  // namespace korun::http
