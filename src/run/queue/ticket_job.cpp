#include "run/queue/ticket_job.hpp"

#include <ranges>

#include "run/queue/discovery.hpp"
#include "run/queue/ticket_inputs.hpp"
#include "tickets/waiver.hpp"
#include "workspace/merge.hpp"

namespace korun::queue {
namespace {

std::string text_for_lane(const tickets::Ticket& ticket) {
  Strings parts;
  // The description of a gate's finding is the failure as it was then; the prompt shows it as it is now.
  const bool as_filed =
      !target_of(ticket).empty() && tickets::own_prompt(ticket).empty() &&
      sha256_hex(ticket.description).substr(0, 8) == text_at(ticket.source.context, "description_hash");
  if (const std::string request = tickets::request_of(ticket); !as_filed && request != ticket.name)
    parts.push_back(request);
  if (!ticket.acceptance_criteria.empty())
    parts.push_back("It is done when:\n- " + join(ticket.acceptance_criteria, "\n- "));
  std::erase(parts, "");
  return join(parts, "\n\n");
}

verify::TicketRules rules_of(const land::RunEnv& run_env, const tickets::Ticket& ticket) {
  verify::TicketRules rules{.accept = run_env.settings.accept, .edits_tests = has(ticket.labels, "edits-tests")};
  if (field(ticket.source.context, "fault_in_test") == true) rules.test_files = ticket.files;
  const auto waiver = run_env.trusted ? tickets::waiver_of(ticket) : std::nullopt;
  if (!waiver) return rules;
  rules.needs_person = waiver->mode == "mandatory_human";
  for (const auto& gate : run_env.env.checks.gates) {
    const bool named = has(waiver->skipped, gate.name) || has(waiver->skipped, gate.tool);
    if (named || waiver->skipped.empty()) rules.waived_gates.push_back(gate.name);
  }
  return rules;
}

Result<std::vector<verify::Job::Earlier>> recent_failures(const workspace::Site& site, const tickets::Ticket& ticket,
                                                          const Scope& scope) {
  constexpr std::size_t most = 2;
  std::vector<verify::Job::Earlier> earlier;
  const tickets::WorkHistory history = tickets::WorkHistory::of(ticket);
  for (const auto& attempt : history.attempts | std::views::reverse) {
    using enum AttemptOutcome;
    const bool failed = attempt.outcome == refused || attempt.outcome == rejected || attempt.outcome == review ||
                        attempt.outcome == undone ||
                        (attempt.outcome == excused && attempt.code == VerdictCode::checkout_moved);
    if (earlier.size() == most || !failed || attempt.candidates.empty() || attempt.lane == "fixers") continue;
    const land::StoredCandidate stored =
        land::load_candidate(site.state, attempt.candidates.front()).value_or(land::StoredCandidate());
    std::string diff = TRY(workspace::patch_text(site.objects, stored.candidate.patch, scope));
    earlier.insert(earlier.begin(), {std::move(diff),
                                     {.reason = attempt.outcome == undone ? "the user took it back" : attempt.reason,
                                      .detail = stored.candidate.verdict.detail}});
  }
  return earlier;
}

}  // namespace

Target target_of(const tickets::Ticket& ticket) { return target_from_json(field(ticket.source.context, "target")); }

Result<verify::Job> job_for(const land::RunEnv& run_env, const tickets::Ticket& ticket, const Context& context) {
  const verify::ProjectEnv& env = run_env.env;
  verify::Job job{.ticket = ticket.id,
                  .title = ticket.name,
                  .text = text_for_lane(ticket),
                  .files = ticket.files,
                  .notes = tickets::dialogue_of(ticket),
                  .target = target_of(ticket),
                  .rules = rules_of(run_env, ticket),
                  .limits = limits_of(ticket, run_env.settings, env.site.repository.project)};
  const auto verify = verify_script_of(ticket, run_env.settings);
  job.verify = verify.value_or("");
  if (!verify) job.limits.no_change = verify.error().message;
  job.urgent = TRY(run_env.store.is_urgent(ticket));
  job.discovers = is_discovery(ticket);
  job.earlier = TRY(recent_failures(env.site, ticket, context));
  job.snapshot = TRY(run_env.checkout.recent_snapshot(context));
  return job;
}

}  // namespace korun::queue
