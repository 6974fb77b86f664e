#pragma once

#include "project/project.hpp"

// What an agent is told at the start of a session: its ticket, the policy, the rules and the commands it may use.
// Making one writes nothing, and needs no trust.
namespace korun::ops {

constexpr std::string_view telemetry_file = ".planfile/.koru/autonomy-telemetry.json";

struct BriefRequest {
  std::string ticket;  // empty for the next one
  std::string queue;
  bool includes_fixtures = false;
};

// In koru's keys, but for the two lists of tickets.
Result<Json> make_brief(const project::Project& project, const BriefRequest& request);
// All of it, as indented JSON, with the keys of `more`.
Result<std::string> brief_as_json(const project::Project& project, const BriefRequest& request,
                                  const Json& more = Json::object());
// Printable Markdown.
std::string brief_as_markdown(const Json& brief);
// Only its sections on the ticket and the rules.
std::string ticket_and_rules_as_markdown(const Json& brief);

}  // namespace korun::ops
