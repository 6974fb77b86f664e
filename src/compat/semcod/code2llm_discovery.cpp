#include "compat/semcod/code2llm_discovery.hpp"

#include "run/queue/discovery.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/walk.hpp"
#include "util/process/process.hpp"

namespace korun::compat {
namespace {

struct Code2llmRun {
  bool ran = false;
  std::string skipped_because;
  queue::Intake intake;
};

Result<std::vector<lanes::Proposal>> code2llm_proposals(const Path& file) {
  const Json report = TRY(parse_yaml(TRY(read_file_if_present(file, max_yaml_bytes)).value_or(""), file.native()));
  std::vector<lanes::Proposal> proposals;
  for (const auto& item : field(report, "tickets")) {
    lanes::Proposal proposal = lanes::proposal_from_json(item);
    proposal.labels = strings_at(item, "labels");
    // That label would let a lane change tests unasked.
    std::erase(proposal.labels, "edits-tests");
    proposal.key = text_at(item, "dedupe_key");
    if (!proposal.name.empty() && proposals.size() < lanes::max_proposals) proposals.push_back(std::move(proposal));
  }
  return proposals;
}

Result<Code2llmRun> run_code2llm(const Path& project, const tickets::Store& store, const Context& context) {
  if (!find_program("code2llm", variable("PATH"))) return Code2llmRun{.skipped_because = "code2llm is not installed"};
  const Path output = project / "project";
  const std::chrono::nanoseconds written(stamp_of(output / "analysis.toon.yaml").value_or(Stamp()).modified_ns);
  Code2llmRun run{.ran = now() - Time(written) > std::chrono::hours(1)};
  if (run.ran) {
    context.progress("running code2llm");
    const Command command{.argv = {"code2llm", project, "-f", "all", "-o", output, "--no-chunk", "--exclude", "*.md"},
                          .cwd = project,
                          .timeout = std::chrono::minutes(15)};
    const Exit exit = TRY(run_process(command, context));
    if (!exit.succeeded()) return fail("code2llm exited with {}: {}", exit.code, head_and_tail(trim(exit.out), 500));
  } else {
    run.skipped_because = "its report is under an hour old";
  }
  run.intake = TRY(queue::file_proposals(store, TRY(code2llm_proposals(output / "planfile-tickets.yaml")), context));
  return run;
}

Strings names_of_tickets(const std::vector<tickets::Ticket>& tickets) {
  Strings names;
  names.reserve(tickets.size());
  for (const auto& ticket : tickets) names.push_back(ticket.name);
  return names;
}

}  // namespace

Result<> discover_with_code2llm(const ops::CycleContext& cycle, LoopReport& report) {
  const project::Project& project = cycle.project;
  const auto run = project.trusted() ? run_code2llm(project.folder, project.store, project.context)
                                     : Code2llmRun{.skipped_because = "the project is not trusted"};
  const Code2llmRun outcome = run.value_or(Code2llmRun{.ran = true});
  report.send("Code2llmDiscoveryCompleted",
              {{"ran", outcome.ran},
               {"applied", names_of_tickets(outcome.intake.filed)},
               {"skipped", names_of_tickets(outcome.intake.known)},
               {"skipped_reason", outcome.skipped_because.empty() ? Json() : Json(outcome.skipped_because)},
               {"error", run ? Json() : Json(run.error().message)}});
  TRY(run);
  cycle.outcome.discovered_work = !outcome.intake.filed.empty();
  return {};
}

}  // namespace korun::compat
