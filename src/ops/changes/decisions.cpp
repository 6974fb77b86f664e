#include "ops/changes/decisions.hpp"

#include "config/state_folder.hpp"
#include "land/landing.hpp"
#include "project/gate_survey.hpp"
#include "run/queue/claim.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/session.hpp"
#include "run/queue/ticket_job.hpp"

namespace korun {
namespace {

Result<std::unique_ptr<Project>> open_to_change(const Caller& caller) {
  auto project = TRY(Project::open_initialised(caller));
  project->start_journal();
  return project;
}

Result<Acceptance> accept_one(const RunEnv& run_env, const std::string& id, const Context& context) {
  const Ticket ticket = TRY(run_env.store.get(id));
  WorkHistory history = WorkHistory::of(ticket);
  const AttemptRecord* attempt = history.last_with_candidate();
  if (ticket.status != Status::review && ticket.status != Status::blocked) {
    return Acceptance{ticket, fmt::format("it is {}, not in review", name_of(ticket.status))};
  }
  if (attempt == nullptr) return Acceptance{ticket, "no lane has made a change for it"};
  auto stored = load_candidate(run_env.env.site.state, attempt->candidates.front());
  if (!stored) return Acceptance{ticket, stored.error().message};
  if (stored->candidate.patch.empty()) return Acceptance{ticket, "its last attempt changed nothing"};
  const Job job = TRY(job_for(run_env, ticket, context));
  const Landing landing = TRY(land(run_env, ticket, job, *stored, AttemptOutcome::accepted, context));
  if (landing.ending == Landing::Ending::landed) return Acceptance{TRY(run_env.store.get(id))};
  if (landing.ending != Landing::Ending::not_needed) return Acceptance{ticket, landing.reason};
  const auto close = [&](Ticket& each, WorkHistory& current) {
    set_next_status(each, current, NextStatus::done, landing.reason);
  };
  return Acceptance{TRY(update_work(run_env.store, id, close))};
}

Result<> change_ticket(const Caller& caller, const std::string& id,
                       const std::function<Result<>(Ticket&, WorkHistory&)>& edit) {
  const auto project = TRY(open_to_change(caller));
  TRY(release_stale_claims(state_folder_of(project->folder), project->store, project->context));
  TRY(project->store.update(id, [&](Ticket& ticket) -> Result<> {
    WorkHistory history = WorkHistory::of(ticket);
    TRY(edit(ticket, history));
    history.store_in(ticket);
    return {};
  }));
  return {};
}

}  // namespace

Result<std::vector<Acceptance>> accept_changes(const Caller& caller, const Strings& ids) {
  const auto project = TRY(Project::open_initialised(caller));
  Strings chosen = ids;
  for (const auto& id : ids) TRY(project->store.get(id));
  if (ids.empty()) {
    for (const auto& ticket : TRY(project->store.list({.sprint = "all", .status = Status::review}))) {
      if (WorkHistory::of(ticket).last_with_candidate() != nullptr) chosen.push_back(ticket.id);
    }
  }
  const auto session = TRY(Session::open(*project));
  project->start_journal();
  TRY(exchange_flaky_tests(session->run_env()));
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

Result<> reject_change(const Caller& caller, const std::string& id, const std::string& reason) {
  return change_ticket(caller, id, [&](Ticket& ticket, WorkHistory& history) -> Result<> {
    if (ticket.status != Status::review) return fail("{} is {}, not in review", id, name_of(ticket.status));
    const std::string why = reason.empty() ? "the user rejected it" : "the user rejected it: " + reason;
    if (AttemptRecord* attempt = history.last_with_candidate())
      std::tie(attempt->outcome, attempt->reason) = std::pair(AttemptOutcome::rejected, why);
    set_next_status(ticket, history, NextStatus::blocked, why);
    return {};
  });
}

Result<StoredCandidate> undo_change(const Caller& caller, const std::string& id) {
  const auto project = TRY(open_to_change(caller));
  const auto session = TRY(Session::open(*project, Session::Purpose::to_undo));
  return undo_landing(session->run_env(), id, project->context.about(id));
}

Result<> retry_ticket(const Caller& caller, const std::string& id, const std::string& note) {
  return change_ticket(caller, id, [&](Ticket& ticket, WorkHistory& history) -> Result<> {
    if (ticket.status == Status::in_progress)
      return fail("{0} is being worked on. If nobody is, run `korun ticket update {0} --status open`", id);
    if (ticket.status == Status::done) return fail("{0} is done; `korun undo {0}` takes its change back", id);
    add_note(ticket, note);
    history.round_start = history.attempts.size();
    set_next_status(ticket, history, NextStatus::queued, "");
    return {};
  });
}

Result<> authorize_gates(const Caller& caller, const std::string& id, const Waiver& waiver) {
  if (trim(waiver.reason).empty()) return fail(Fault::bad_input, "--reason must say why the gates may be skipped");
  const auto project = TRY(Project::open_initialised(caller));
  if (const auto repository = find_repository(project->folder); repository && !waiver.skipped.empty()) {
    Strings names;
    const Checks checks = TRY(peek_at_gates(*repository, project->settings, project->policy, caller.stop));
    for (const auto& gate : checks.gates) names.push_back(gate.name);
    // koru takes any text here, so this is no error.
    for (const auto& name : waiver.skipped) {
      if (has(names, name) || std::ranges::count(checks.gates, name, &Gate::tool) > 0) continue;
      project->context.notice(fmt::format("'{}' waives nothing; the gates are: {}", name, join(names, ", ")));
    }
  }
  return change_ticket(caller, id, [&](Ticket& ticket, WorkHistory&) -> Result<> {
    ticket.outputs.notes.push_back(waiver.as_note(ticket.id));
    return {};
  });
}

}  // namespace korun
