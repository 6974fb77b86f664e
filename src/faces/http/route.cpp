#include "faces/http/route.hpp"

#include "util/formats/json_schema.hpp"
#include "util/formats/sent_json.hpp"

namespace korun::http {
namespace {

std::vector<std::string_view> segments_of(const Route& route) {
  return split(std::string_view(route.path).substr(1), '/');
}

// Text that is not of the wanted type stays text, which the check then names.
Json typed_query_value(const std::string& text, const Route& route, const std::string& name) {
  using Type = RouteParameter::Type;
  const auto parameter = std::ranges::find(route.parameters, name, &RouteParameter::name);
  const Type type = parameter == route.parameters.end() ? Type::text : parameter->type;
  if (const auto number = parse_integer(text); number && type == Type::integer) return *number;
  if (type == Type::flag && has(split("1 true yes on", ' '), lower(text))) return true;
  if (type == Type::flag && has(split("0 false no off", ' '), lower(text))) return false;
  return type == Type::list ? Json(split(text, ',')) : Json(text);
}

Result<Json> gather_input(const Route& route, const WebRequest& request) {
  Json input =
      trim(request.body).empty() ? Json::object() : TRY(parse_sent_json(without_bom(request.body), "the body"));
  if (!input.is_object()) return fail(Fault::bad_input, "the body must be a JSON object");
  for (auto each = input.begin(); each != input.end();) each = each->is_null() ? input.erase(each) : std::next(each);
  for (const auto& [name, text] : request.query) {
    if (!text.empty() && name != "token" && !input.contains(name)) input[name] = typed_query_value(text, route, name);
  }
  const auto segments = segments_of(route);
  for (std::size_t at = 0; at < segments.size(); ++at) {
    if (segments[at].starts_with('{')) input[segments[at].substr(1, segments[at].size() - 2)] = request.segments[at];
  }
  return input;
}

}  // namespace

WebResponse json_reply(const Json& value, int status) {
  return {status, "application/json; charset=utf-8", dump_json(with_sorted_keys(value), 2) + "\n"};
}

WebResponse compact_reply(const Json& value) { return text_reply(dump_json(value), "application/json"); }

WebResponse text_reply(std::string text, std::string_view type) {
  return {200, fmt::format("{}; charset=utf-8", type), std::move(text)};
}

WebResponse error_reply(int status, const std::string& reason) {
  return json_reply({{"ok", false}, {"error", reason}, {"detail", reason}}, status);
}

const Route* find_route(const Routes& routes, const WebRequest& request) {
  const auto fits = [](std::string_view wanted, std::string_view given) {
    return wanted == given || wanted.starts_with('{');
  };
  const auto found = std::ranges::find_if(routes, [&](const Route& route) {
    return route.method == request.method && std::ranges::equal(segments_of(route), request.segments, fits);
  });
  return found == routes.end() ? nullptr : &*found;
}

Json schema_of(RouteParameter::Type type) {
  using Type = RouteParameter::Type;
  static const std::map<Type, Json> schemas = {
      {Type::text, {{"type", "string"}}},  {Type::integer, {{"type", "integer"}, {"minimum", 0}, {"maximum", INT_MAX}}},
      {Type::flag, {{"type", "boolean"}}}, {Type::list, {{"type", "array"}, {"items", Json::object()}}},
      {Type::map, {{"type", "object"}}},   {Type::any, Json::object()}};
  return schemas.at(type);
}

Result<WebResponse> call_route(const Route& route, const WebRequest& request, const project::Caller& caller,
                               bool has_token, const ReaderMask& mask) {
  Json input = TRY(gather_input(route, request));
  Strings wrong;
  for (const auto& parameter : route.parameters) {
    if (input.contains(parameter.name))
      append(wrong, schema_violations(schema_of(parameter.type), input[parameter.name], parameter.name));
    if (!input.contains(parameter.name) && parameter.required) wrong.push_back(parameter.name + " is required");
  }
  if (!wrong.empty()) return fail(Fault::bad_input, "{}", join(wrong, "; "));
  for (const char* key : {"project", "project_root"}) {
    for (const auto& named : strings_at(input, key)) {
      if (!named.empty() && real_path(caller.folder / named / "") != real_path(caller.folder / ""))
        return error_reply(403, "this server has one project only; run `korun serve` in the other one");
    }
  }
  return route.answer({caller, request, std::move(input), has_token, mask});
}

}  // namespace korun::http
