#include "tickets/worker_kind.hpp"

#include "tickets/fields.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::tickets {
namespace {

// Whether an llm ticket is for a change to the files, by koru's rules, and not for an answer in words.
bool expects_change(const Ticket& ticket) {
  const Json& said = ticket.inputs.expect_files_changed;
  if (!said.is_null()) return parse_switch(scalar_as_text(said)).value_or(true);
  const auto means_edits = [](const std::string& label) {
    return has(Strings{"refactor", "todo2code", "code-change", "bootstrap", "gates"}, lower(label));
  };
  return ticket.executor.mode == "patch" || !verify_command_of(ticket).empty() ||
         !ticket.inputs.verify_profile.empty() || std::ranges::any_of(ticket.labels, means_edits);
}

}  // namespace

std::string verify_command_of(const Ticket& ticket) {
  const std::string own(trim(text_at(ticket.source.context, "verify")));
  return own.empty() ? std::string(trim(ticket.inputs.verify_command)) : own;
}

bool is_for_lanes(const Ticket& ticket) {
  if (ticket.executor.kind == "llm") return expects_change(ticket);
  return ticket.executor.kind == "agent" || (ticket.executor.kind == "human" && has(ticket.labels, "llm-ready"));
}

bool runs_outside_sandbox(const Ticket& ticket) {
  return !is_for_lanes(ticket) && has(Strings{"shell", "api", "llm", "mcp"}, ticket.executor.kind);
}

}  // namespace korun::tickets
