#include "ops/changes/self_check.hpp"

#include "land/candidate_store.hpp"
#include "land/in_place.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/session.hpp"
#include "run/queue/ticket_job.hpp"
#include "util/process/process.hpp"
#include "verify/gate_results.hpp"
#include "verify/verifier.hpp"

namespace korun::ops {
namespace {

constexpr std::size_t longest_gate_issues = 4000;

const std::map<std::string, Strings>& koru_gate_commands() {
  static const std::map<std::string, Strings> commands = {
      {"regix", {"regix", "gates"}},
      {"redup", {"redup", "check", "."}},
      {"vallm", {"vallm", "."}},
      {"sumr", {"sumr", "."}},
      {"testql", {"testql", "suite", "--pattern", "*.testql.toon.yaml", "--output", "console"}},
      {"security", {"bandit", "-r", ".", "-f", "json"}}};
  return commands;
}

// A gate that the user has defined under such a name is meant instead.
bool is_koru_gate(const project::Project& project, const std::string& name) {
  return koru_gate_commands().contains(name) &&
         std::ranges::count(project.settings.gates, name, &config::GateSettings::name) == 0;
}

Result<CheckedGate> run_koru_gate(const project::Project& project, const std::string& name) {
  const Strings& argv = koru_gate_commands().at(name);
  if (!find_program(argv[0], variable("PATH"))) return CheckedGate{name, "not_installed", argv[0] + " is not on PATH"};
  project.context.progress("running " + argv[0]);
  const Exit exit = TRY(run_process({.argv = argv, .cwd = project.folder}, project.context));
  if (exit.succeeded()) return CheckedGate{name, "passed", "clean"};
  if (exit.timed_out) return CheckedGate{name, "timeout", "it did not end in time", project.secrets().mask(exit.out)};
  return CheckedGate{name, "failed", fmt::format("it exited with {}", exit.code), project.secrets().mask(exit.out)};
}

Result<CheckedGate> run_project_gate(const queue::Session& session, const lang::Gate& gate, const Context& context) {
  const workspace::Snapshot& snapshot = session.opening();
  const Report report = TRY(verify::GateResults(session.run_env().env, snapshot, "", context).run(gate, snapshot.tree));
  std::vector<const Item*> red;
  for (const auto& item : report.items) {
    if (item.red()) red.push_back(&item);
  }
  const char* status = report.ending == Report::Ending::timed_out     ? "timeout"
                       : report.ending == Report::Ending::not_started ? "not_installed"
                       : red.empty()                                  ? "passed"
                                                                      : "failed";
  return CheckedGate{gate.name, status, report.summary(), snapshot.secrets.mask(verify::failure_text(gate, red))};
}

}  // namespace

Result<Json> judge_working_tree(const project::Caller& caller, const std::string& ticket_id) {
  const auto project = TRY(project::Project::open(caller));
  const tickets::Ticket ticket = ticket_id.empty() ? tickets::Ticket() : TRY(project->store.get(ticket_id));
  const auto session = TRY(queue::Session::open(*project, queue::Session::Purpose::to_work_in_place));
  const land::RunEnv& run_env = session->run_env();
  const Context context = project->context.about(ticket_id);
  if (project->store.initialised()) {
    project->start_journal();
    TRY(queue::exchange_flaky_tests(run_env));
  }
  verify::Job job{.snapshot = session->opening(), .rules = {.accept = project->settings.accept}};
  if (!ticket_id.empty()) job = TRY(queue::job_for(run_env, ticket, context));
  const workspace::Tree before = TRY(land::tree_at_start(run_env, ticket_id, job.snapshot.tree, context));
  const Candidate candidate = TRY(verify::Verifier(run_env.env, context).judge_in_place(job, before, Requester::lane));
  Json receipt = receipt_to_json(land::receipt_of({.candidate = candidate}, job, run_env.env.site.repository));
  receipt.erase("version");
  receipt.update({{"code", name_of(candidate.verdict.code)}, {"detail", candidate.verdict.detail}});
  job.snapshot.secrets.mask_strings_in(receipt);
  return receipt;
}

Result<std::vector<CheckedGate>> run_named_gates(const project::Caller& caller, Strings names,
                                                 AfterFailure after_failure) {
  const auto project = TRY(project::Project::open(caller));
  const auto is_korus = std::bind_front(is_koru_gate, std::cref(*project));
  if (std::ranges::any_of(names, is_korus)) TRY(project->require_trust(true));
  std::unique_ptr<queue::Session> session;
  Strings own;
  if (names.empty() || !std::ranges::all_of(names, is_korus)) {
    session = TRY(queue::Session::open(*project, queue::Session::Purpose::to_work_in_place));
    for (const auto& gate : session->run_env().env.checks.gates) own.push_back(gate.name);
  }
  if (names.empty()) names = own;
  if (names.empty()) return fail("this project has no gate. Add tests, or name a command under gates in koru.yaml.");
  for (const auto& name : names) {
    if (is_korus(name) || has(own, name)) continue;
    for (const auto& [other, argv] : koru_gate_commands()) own.push_back(other);
    return fail(Fault::bad_input, "there is no gate '{}'; there are: {}", shorten(name, 60), join(own, ", "));
  }
  if (project->store.initialised()) project->start_journal();
  std::vector<CheckedGate> runs;
  for (const auto& name : names) {
    CheckedGate run =
        TRY(is_korus(name) ? run_koru_gate(*project, name)
                           : run_project_gate(*session, *session->run_env().env.checks.find(name), project->context));
    run.issues = head_and_tail(trim(printable(run.issues)), longest_gate_issues);
    runs.push_back(std::move(run));
    if (!runs.back().passed() && after_failure == AfterFailure::stop) break;
  }
  return runs;
}

}  // namespace korun::ops
