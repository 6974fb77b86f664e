#include "ops/tickets/completion_gate.hpp"

#include "config/state_folder.hpp"
#include "land/in_place.hpp"
#include "run/queue/discovery.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/session.hpp"
#include "run/queue/ticket_job.hpp"
#include "tickets/waiver.hpp"
#include "util/process/process.hpp"
#include "verify/baseline.hpp"
#include "verify/verifier.hpp"

namespace korun::ops {
namespace {

bool is_gated(const project::Project& project, const tickets::Ticket& ticket) {
  return project.policy.require_ci && tickets::is_for_lanes(ticket) && !queue::is_discovery(ticket) &&
         !tickets::is_finished(ticket.status);
}

std::unexpected<Error> refuse_to_close(const tickets::Ticket& ticket, const std::string& reason,
                                       const std::string& detail) {
  return fail(
      "{0} is not done: {1}{2}\nFix that and try again. A person can waive the gates with: korun gate "
      "authorize {0} --mode advisory --reason WHY",
      ticket.id, reason, detail.empty() ? "" : "\n" + head_and_tail(trim(detail), 3000));
}

// With no repository there is no "before", so only the policy's own command can speak.
Result<Receipt> check_without_repository(project::Project& project, const tickets::Ticket& ticket) {
  const config::Policy& policy = project.policy;
  if (policy.ci_command.empty())
    return Receipt{Receipt::Status::unverified, "the project is no git repository, so no gate was run"};
  TRY(project.require_trust(true));
  const Command command{.argv = {"sh", "-c", policy.ci_command}, .cwd = project.folder, .timeout = policy.ci_timeout};
  const Exit exit = TRY(run_process(command, project.context));
  if (exit.succeeded()) return Receipt{Receipt::Status::unverified, "ci.command passes, but nothing proves the change"};
  return refuse_to_close(ticket, fmt::format("ci.command exits with {}", exit.code), project.secrets().mask(exit.out));
}

Result<Receipt> judge_ticket(project::Project& project, const tickets::Ticket& ticket) {
  const auto session = TRY(queue::Session::open(project));
  const land::RunEnv& run_env = session->run_env();
  const Context context = project.context.about(ticket.id);
  TRY(queue::exchange_flaky_tests(run_env));
  const verify::Job job = TRY(queue::job_for(run_env, ticket, context));
  const workspace::Tree before = TRY(land::tree_at_start(run_env, ticket.id, job.snapshot.tree, context));
  Candidate candidate = TRY(verify::Verifier(run_env.env, context).judge_in_place(job, before, Requester::ticket_done));
  candidate.lane = "in-place";
  const Verdict& verdict = candidate.verdict;
  const Permit permit = verdict.permit(Requester::ticket_done);
  if (permit == Permit::hold || permit == Permit::reject)
    return refuse_to_close(ticket, verdict.reason, verdict.detail);
  // It gives no results by test, so failing as it did before may hide anything.
  if (!project.policy.ci_command.empty() && !has(job.rules.waived_gates, "ci")) {
    const Reports reports = TRY(verify::run_all_gates(run_env.env, job.snapshot, context));
    for (const auto& item : report_of(reports, "ci").items) {
      if (item.red())
        return refuse_to_close(ticket, "the policy's ci.command fails", job.snapshot.secrets.mask(item.message));
    }
  }
  const std::string judged = verdict.is_done() ? "is proved" : "is not verified";
  context.notice(fmt::format("{} {}: {}", ticket.id, judged, verdict.reason));
  Receipt receipt = land::receipt_of({.candidate = candidate}, job, run_env.env.site.repository);
  if (permit == Permit::unverified) receipt.status = Receipt::Status::unverified;
  return receipt;
}

}  // namespace

Result<> prepare_completion_check(project::Project& project, const tickets::Ticket& ticket) {
  if (!is_gated(project, ticket)) return {};
  const auto session = queue::Session::open(project, queue::Session::Purpose::to_undo);
  // Without a snapshot, the work is compared with HEAD.
  return session ? land::note_start((*session)->run_env(), ticket.id, project.context) : Result<>();
}

Result<Receipt> check_completion(project::Project& project, const tickets::Ticket& ticket) {
  if (!is_gated(project, ticket)) return Receipt{Receipt::Status::unverified, "it was closed by hand"};
  TRY(project.require_trust());
  const auto waiver = project.trusted() ? tickets::waiver_of(ticket) : std::nullopt;
  if (waiver && waiver->mode == "mandatory_human")
    return fail(
        "{0} needs a person's approval. They give it with: korun gate authorize {0} --mode advisory --reason WHY",
        ticket.id);
  Receipt receipt;
  if (waiver && waiver->skipped.empty()) {
    receipt = Receipt{Receipt::Status::unverified, "its gates were waived: " + waiver->reason};
  } else if (const auto repository = workspace::find_repository(project.folder);
             !repository && repository.error().fault == Fault::bad_input) {
    receipt = TRY(check_without_repository(project, ticket));
  } else {
    receipt = TRY(judge_ticket(project, ticket));
  }
  TRY(land::forget_start(config::state_folder_of(project.folder), ticket.id));
  return receipt;
}

}  // namespace korun::ops
