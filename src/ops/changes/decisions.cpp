#include "ops/changes/decisions.hpp"

#include "config/state_folder.hpp"
#include "land/landing.hpp"
#include "project/gate_survey.hpp"
#include "run/queue/claim.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/session.hpp"
#include "run/queue/ticket_job.hpp"

namespace korun::ops {
namespace {

Result<std::unique_ptr<project::Project>> open_to_change(const project::Caller& caller) {
  auto project = TRY(project::Project::open_initialised(caller));
  project->start_journal();
  return project;
}

Result<Acceptance> accept_one(const land::RunEnv& run_env, const std::string& id, const Context& context) {
  const tickets::Ticket ticket = TRY(run_env.store.get(id));
  tickets::WorkHistory history = tickets::WorkHistory::of(ticket);
  const tickets::AttemptRecord* attempt = history.last_with_candidate();
  if (ticket.status != tickets::Status::review && ticket.status != tickets::Status::blocked) {
    return Acceptance{ticket, fmt::format("it is {}, not in review", tickets::name_of(ticket.status))};
  }
  if (attempt == nullptr) return Acceptance{ticket, "no lane has made a change for it"};
  auto stored = land::load_candidate(run_env.env.site.state, attempt->candidates.front());
  if (!stored) return Acceptance{ticket, stored.error().message};
  if (stored->candidate.patch.empty()) return Acceptance{ticket, "its last attempt changed nothing"};
  const verify::Job job = TRY(queue::job_for(run_env, ticket, context));
  const land::Landing landing = TRY(land::land(run_env, ticket, job, *stored, AttemptOutcome::accepted, context));
  if (landing.ending == land::Landing::Ending::landed) return Acceptance{TRY(run_env.store.get(id))};
  if (landing.ending != land::Landing::Ending::not_needed) return Acceptance{ticket, landing.reason};
  const auto close = [&](tickets::Ticket& each, tickets::WorkHistory& current) {
    tickets::set_next_status(each, current, tickets::NextStatus::done, landing.reason);
  };
  return Acceptance{TRY(tickets::update_work(run_env.store, id, close))};
}

Result<> change_ticket(const project::Caller& caller, const std::string& id,
                       const std::function<Result<>(tickets::Ticket&, tickets::WorkHistory&)>& edit) {
  const auto project = TRY(open_to_change(caller));
  TRY(queue::release_stale_claims(config::state_folder_of(project->folder), project->store, project->context));
  TRY(project->store.update(id, [&](tickets::Ticket& ticket) -> Result<> {
    tickets::WorkHistory history = tickets::WorkHistory::of(ticket);
    TRY(edit(ticket, history));
    history.store_in(ticket);
    return {};
  }));
  return {};
}

}  // namespace

Result<std::vector<Acceptance>> accept_changes(const project::Caller& caller, const Strings& ids) {
  const auto project = TRY(project::Project::open_initialised(caller));
  Strings chosen = ids;
  for (const auto& id : ids) TRY(project->store.get(id));
  if (ids.empty()) {
    for (const auto& ticket : TRY(project->store.list({.sprint = "all", .status = tickets::Status::review}))) {
      if (tickets::WorkHistory::of(ticket).last_with_candidate() != nullptr) chosen.push_back(ticket.id);
    }
  }
  const auto session = TRY(queue::Session::open(*project));
  project->start_journal();
  TRY(queue::exchange_flaky_tests(session->run_env()));
  std::vector<Acceptance> results;
  for (const auto& id : chosen) {
    const Context context = project->context.about(id);
    const Acceptance& result = results.emplace_back(TRY(accept_one(session->run_env(), id, context)));
    context.emit(
        events::TicketSettled{.name = result.ticket.name,
                              .how = result.obstacle.empty() ? TicketOutcome::landed : TicketOutcome::not_landed,
                              .reason = result.obstacle.empty() ? "you accepted it" : result.obstacle,
                              .result = result.ticket.outputs.result});
  }
  return results;
}

Result<> reject_change(const project::Caller& caller, const std::string& id, const std::string& reason) {
  return change_ticket(caller, id, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) -> Result<> {
    if (ticket.status != tickets::Status::review)
      return fail("{} is {}, not in review", id, tickets::name_of(ticket.status));
    const std::string why = reason.empty() ? "the user rejected it" : "the user rejected it: " + reason;
    if (tickets::AttemptRecord* attempt = history.last_with_candidate())
      std::tie(attempt->outcome, attempt->reason) = std::pair(AttemptOutcome::rejected, why);
    tickets::set_next_status(ticket, history, tickets::NextStatus::blocked, why);
    return {};
  });
}

Result<land::StoredCandidate> undo_change(const project::Caller& caller, const std::string& id) {
  const auto project = TRY(open_to_change(caller));
  const auto session = TRY(queue::Session::open(*project, queue::Session::Purpose::to_undo));
  return land::undo_landing(session->run_env(), id, project->context.about(id));
}

Result<> retry_ticket(const project::Caller& caller, const std::string& id, const std::string& note) {
  return change_ticket(caller, id, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) -> Result<> {
    if (ticket.status == tickets::Status::in_progress)
      return fail("{0} is being worked on. If nobody is, run `korun ticket update {0} --status open`", id);
    if (ticket.status == tickets::Status::done) return fail("{0} is done; `korun undo {0}` takes its change back", id);
    tickets::add_note(ticket, note);
    history.round_start = history.attempts.size();
    tickets::set_next_status(ticket, history, tickets::NextStatus::queued, "");
    return {};
  });
}

Result<> authorize_gates(const project::Caller& caller, const std::string& id, const tickets::Waiver& waiver) {
  if (trim(waiver.reason).empty()) return fail(Fault::bad_input, "--reason must say why the gates may be skipped");
  const auto project = TRY(project::Project::open_initialised(caller));
  if (const auto repository = workspace::find_repository(project->folder); repository && !waiver.skipped.empty()) {
    Strings names;
    const project::Checks checks =
        TRY(project::peek_at_gates(*repository, project->settings, project->policy, caller.stop));
    for (const auto& gate : checks.gates) names.push_back(gate.name);
    // koru takes any text here, so this is no error.
    for (const auto& name : waiver.skipped) {
      if (has(names, name) || std::ranges::count(checks.gates, name, &lang::Gate::tool) > 0) continue;
      project->context.notice(fmt::format("'{}' waives nothing; the gates are: {}", name, join(names, ", ")));
    }
  }
  return change_ticket(caller, id, [&](tickets::Ticket& ticket, tickets::WorkHistory&) -> Result<> {
    ticket.outputs.notes.push_back(waiver.as_note(ticket.id));
    return {};
  });
}

}  // namespace korun::ops
