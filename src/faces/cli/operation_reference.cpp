#include "faces/cli/operation_reference.hpp"

#include "ops/operation_request.hpp"

namespace korun::cli {
namespace {

// Each is in the order of its enum.
constexpr std::array face_names = {"cli", "http", "mcp", "api"};
constexpr std::array impact_names = {"reads", "changes", "needs_person"};
constexpr std::array trust_names = {"none", "settings", "commands"};

std::string endpoint_in_words(const ops::Endpoint& endpoint) {
  switch (endpoint.face) {
    case ops::Face::cli:
      return std::string(trim("korun " + endpoint.name));
    case ops::Face::http:
      return endpoint.method + " " + endpoint.name;
    case ops::Face::mcp:
      return "MCP " + endpoint.name;
    case ops::Face::api:
      return fmt::format("api {} {}", endpoint.name, endpoint.method);
  }
  std::unreachable();
}

std::string keys_in_words(const ops::Operation& operation, const ops::Endpoint& endpoint) {
  if (endpoint.face == ops::Face::cli) return "See its entry under Commands";
  const ops::OperationRequest request(operation, endpoint);
  Strings keys;
  for (const auto& parameter : request.parameters()) {
    if (!parameter.help.empty()) keys.push_back("`" + parameter.name + (parameter.required ? "` (required)" : "`"));
  }
  return keys.empty() ? "Takes nothing" : "Takes " + join(keys, ", ");
}

}  // namespace

std::vector<ReferenceEntry> operation_entries(const ops::Operations& operations) {
  std::vector<ReferenceEntry> entries;
  for (const auto& operation : operations) {
    if (std::ranges::all_of(operation.endpoints, [](const ops::Endpoint& each) { return each.face == ops::Face::cli; }))
      continue;
    ReferenceEntry entry{operation.name, operation.help + "."};
    if (operation.impact == ops::Impact::reads) entry.text += " It only reads.";
    if (operation.trust != ops::TrustNeed::none) entry.text += " It needs trust.";
    for (const auto& endpoint : operation.endpoints)
      entry.terms.emplace_back(endpoint_in_words(endpoint), keys_in_words(operation, endpoint));
    entries.push_back(std::move(entry));
  }
  return entries;
}

Json operations_json(const ops::Operations& operations) {
  Json all = Json::array();
  for (const auto& operation : operations) {
    Json endpoints = Json::array();
    for (const auto& endpoint : operation.endpoints) {
      const ops::OperationRequest request(operation, endpoint);
      Json& entry = endpoints.emplace_back(Json{{"face", face_names.at(std::to_underlying(endpoint.face))},
                                                {"name", endpoint.name},
                                                {"schema", request.schema()}});
      if (!endpoint.method.empty()) entry["method"] = endpoint.method;
      if (endpoint.face != ops::Face::cli) continue;
      entry["flags"] = Json::object();
      for (const auto& parameter : request.parameters()) entry["flags"][parameter.name] = parameter.flags;
    }
    all.push_back({{"name", operation.name},
                   {"help", operation.help},
                   {"impact", impact_names.at(std::to_underlying(operation.impact))},
                   {"trust", trust_names.at(std::to_underlying(operation.trust))},
                   {"endpoints", endpoints}});
  }
  return {{"version", 1}, {"operations", all}};
}

}  // namespace korun::cli
