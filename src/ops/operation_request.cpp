#include "ops/operation_request.hpp"

#include "util/formats/json_schema.hpp"

namespace korun::ops {
namespace {

std::string default_format(const Operation& operation, const Endpoint& endpoint) {
  if (!endpoint.options.format.empty()) return endpoint.options.format;
  if (endpoint.face != Face::cli) return "json";
  return operation.formats.empty() ? "text" : operation.formats.front();
}

Result<> require_declared_trust(TrustNeed need, const project::Caller& caller) {
  if (need == TrustNeed::none) return {};
  const bool for_commands = need == TrustNeed::commands;
  return TRY(for_commands ? project::Project::open_initialised(caller) : project::Project::open(caller))
      ->require_trust(for_commands);
}

}  // namespace

OperationRequest::OperationRequest(const Operation& operation, const Endpoint& endpoint)
    : operation_(operation),
      endpoint_(endpoint),
      arguments_(operation.make_arguments()),
      format_(default_format(operation, endpoint)) {
  const EndpointOptions& options = endpoint.options;
  const bool is_command = endpoint.face == Face::cli;
  for (auto& parameter : arguments_.parameters) {
    if (options.defaults.contains(parameter.name)) set_value(parameter, options.defaults[parameter.name]);
    if (has(options.omits, parameter.name) || (is_command && parameter.flags.empty())) continue;
    if (options.renames.contains(parameter.name)) parameter.name = options.renames.at(parameter.name);
    parameters_.push_back(std::move(parameter));
  }
  if (is_command && !operation.formats.empty())
    parameters_.push_back({"format", &format_, "--format", "How to print it", operation.formats});
  if (endpoint.face == Face::mcp && format_ != "json")
    parameters_.push_back({"format", &format_, "", "The form of the result", {format_, "json"}});
}

Json OperationRequest::schema() const {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  for (const auto& parameter : parameters_) {
    schema["properties"][parameter.name] = parameter_schema(parameter);
    if (parameter.required) schema["required"].push_back(parameter.name);
  }
  if (!endpoint_.options.ignores_unknown_keys) schema["additionalProperties"] = false;
  return schema;
}

Json OperationRequest::normalised(const Json& given) const {
  Json arguments = Json::object();
  // Models write null for a parameter that they mean to leave out.
  for (const auto& [key, value] : given.items()) {
    if (!value.is_null()) arguments[key] = value;
  }
  if (endpoint_.face == Face::mcp) return arguments;
  // koru's clients also use aliases, write a choice in any case, and send an empty one for none.
  for (const auto& parameter : parameters_) {
    if (!parameter.alias.empty() && arguments.contains(parameter.alias)) {
      if (text_at(arguments, parameter.name).empty()) arguments[parameter.name] = Json(arguments[parameter.alias]);
      arguments.erase(parameter.alias);
    }
    if (parameter.choices.empty() || !field(arguments, parameter.name).is_string()) continue;
    const std::string choice = lower(trim(text_at(arguments, parameter.name)));
    arguments[parameter.name] = choice;
    if (choice.empty()) arguments.erase(parameter.name);
  }
  return arguments;
}

Result<> OperationRequest::read_json(const Json& given) {
  if (!given.is_object() && !given.is_null()) return fail(Fault::bad_input, "the arguments must be an object");
  const std::string& whole = endpoint_.options.body_parameter;
  const Json arguments = normalised(whole.empty() || given.contains(whole) ? given : Json{{whole, given}});
  const Strings wrong =
      schema_violations(schema(), arguments, endpoint_.face == Face::http ? "request" : endpoint_.name);
  if (!wrong.empty()) return fail(Fault::bad_input, "{}", shorten(join(wrong, "\n"), 2000));
  for (const auto& parameter : parameters_) {
    if (!arguments.contains(parameter.name)) continue;
    set_value(parameter, arguments[parameter.name]);
    if (!parameter.no_effect.empty())
      notices_.push_back(fmt::format("{} has no effect: {}", parameter.name, parameter.no_effect));
  }
  return {};
}

Result<OperationResult> OperationRequest::run(OperationCall call) {
  if (operation_.impact == Impact::needs_person && endpoint_.face == Face::mcp)
    return fail(Fault::bad_input, "{} is for a person to decide, not for an agent", operation_.name);
  TRY(require_declared_trust(operation_.trust, call.caller));
  for (const auto& text : notices_) {
    if (call.caller.sink) call.caller.sink({events::Notice{text}});
  }
  call.face = endpoint_.face;
  call.format = format_;
  OperationResult result = TRY(arguments_.run(call));
  const std::string& wrapper = endpoint_.options.wrapper;
  if (wrapper.empty()) return result;
  OperationResult wrapped{.json = {{"ok", result.exit_code == 0}}, .exit_code = result.exit_code};
  wrapped.json[wrapper] = TRY(json_of(std::move(result)));
  return wrapped;
}

Result<Json> json_of(OperationResult result) {
  if (result.json_text.empty()) return std::move(result.json);
  return parse_json(result.json_text, "the result");
}

}  // namespace korun::ops
