#include "ops/operation.hpp"

#include "ops/tickets/ticket_edits.hpp"
#include "util/formats/yaml.hpp"

namespace korun::ops {

std::string OperationCall::success(std::string_view line) const {
  return fmt::format("{} {}\n", layout.paint(Tone::good, "✓"), journal::one_line(line));
}

OperationResult records_result(const OperationCall& call, Json records) {
  if (call.wants_json()) return {.json = std::move(records)};
  return {.text = printable(emit_yaml(records))};
}

Result<OperationResult> changed_ticket_result(const OperationCall& call, const std::string& id, std::string_view line) {
  OperationResult result{.text = call.success(line), .ticket = id};
  if (call.wants_json()) result.json = TRY(store_near(call.caller).get_record(id));
  return result;
}

std::vector<std::pair<const Operation*, const Endpoint*>> endpoints_on(Face face, const Operations& operations) {
  std::vector<std::pair<const Operation*, const Endpoint*>> found;
  for (const auto& operation : operations) {
    for (const auto& endpoint : operation.endpoints) {
      if (endpoint.face == face) found.emplace_back(&operation, &endpoint);
    }
  }
  return found;
}

const std::string& endpoint_help(const Operation& operation, const Endpoint& endpoint) {
  return endpoint.options.help.empty() ? operation.help : endpoint.options.help;
}

}  // namespace korun::ops
