#include "loop/desk.hpp"

#include <ranges>

#include "loop/discovery.hpp"
#include "loop/koru_inputs.hpp"
#include "loop/waiver.hpp"
#include "workspace/merge.hpp"

namespace korun {
namespace {

std::string text_for_lane(const Ticket& ticket) {
  Strings parts;
  // The description of a gate's finding is the failure as it was then; the prompt shows it as it is now.
  const bool as_filed =
      !target_of(ticket).empty() && own_prompt(ticket).empty() &&
      sha256_hex(ticket.description).substr(0, 8) == text_at(ticket.source.context, "description_hash");
  if (const std::string request = request_of(ticket); !as_filed && request != ticket.name) parts.push_back(request);
  if (!ticket.acceptance_criteria.empty())
    parts.push_back("It is done when:\n- " + join(ticket.acceptance_criteria, "\n- "));
  std::erase(parts, "");
  return join(parts, "\n\n");
}

Latitude latitude_of(const Desk& desk, const Ticket& ticket) {
  Latitude latitude{.accept = desk.settings.accept, .edits_tests = has(ticket.labels, "edits-tests")};
  if (field(ticket.source.context, "fault_in_test") == true) latitude.test_files = ticket.files;
  const auto waiver = desk.trusted ? waiver_of(ticket) : std::nullopt;
  if (!waiver) return latitude;
  latitude.needs_person = waiver->mode == "mandatory_human";
  for (const auto& gate : desk.workshop.checks.gates) {
    const bool named = has(waiver->skipped, gate.name) || has(waiver->skipped, gate.tool);
    if (named || waiver->skipped.empty()) latitude.waived_gates.push_back(gate.name);
  }
  return latitude;
}

Result<std::vector<Job::Earlier>> recent_failures(const Site& site, const Ticket& ticket, const Scope& scope) {
  constexpr std::size_t most = 2;
  std::vector<Job::Earlier> earlier;
  const WorkHistory history = WorkHistory::of(ticket);
  for (const auto& attempt : history.attempts | std::views::reverse) {
    using enum AttemptRecord::Outcome;
    const bool failed = attempt.outcome == refused || attempt.outcome == rejected || attempt.outcome == review ||
                        attempt.outcome == undone || (attempt.outcome == excused && attempt.code == "checkout-moved");
    if (earlier.size() == most || !failed || attempt.candidates.empty() || attempt.lane == "fixers") continue;
    const Shelved shelved = load_shelved(site.state, attempt.candidates.front()).value_or(Shelved());
    std::string diff = TRY(patch_text(site.objects, shelved.candidate.patch, scope));
    earlier.insert(earlier.begin(), {std::move(diff),
                                     {.reason = attempt.outcome == undone ? "the user took it back" : attempt.reason,
                                      .detail = shelved.candidate.verdict.detail}});
  }
  return earlier;
}

}  // namespace

Target target_of(const Ticket& ticket) { return target_from_json(field(ticket.source.context, "target")); }

Result<Job> Desk::job_for(const Ticket& ticket, const Context& context) const {
  Job job{.ticket = ticket.id,
          .title = ticket.name,
          .text = text_for_lane(ticket),
          .files = ticket.files,
          .notes = dialogue_of(ticket),
          .target = target_of(ticket),
          .latitude = latitude_of(*this, ticket),
          .limits = limits_of(ticket, settings, workshop.site.repository.project)};
  const auto verify = verify_script_of(ticket, settings);
  job.verify = verify.value_or("");
  if (!verify) job.limits.no_change = verify.error().message;
  job.urgent = TRY(store.is_urgent(ticket));
  job.discovers = is_discovery(ticket);
  job.earlier = TRY(recent_failures(workshop.site, ticket, context));
  job.snapshot = TRY(checkout.recent_snapshot(context));
  return job;
}

}  // namespace korun
