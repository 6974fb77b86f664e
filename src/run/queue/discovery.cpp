#include "run/queue/discovery.hpp"

#include "run/queue/filing.hpp"
#include "tickets/lifecycle.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/walk.hpp"
#include "util/process/process.hpp"

namespace korun {
namespace {

const std::string discovery_source = "koru-project-discovery";
constexpr std::string_view discovery_signal = "project_discovery";

Result<std::vector<Proposal>> code2llm_proposals(const Path& file) {
  const Json report = TRY(parse_yaml(TRY(read_file_if_present(file, max_yaml_bytes)).value_or(""), file.native()));
  std::vector<Proposal> proposals;
  for (const auto& item : field(report, "tickets")) {
    Proposal proposal = proposal_from_json(item);
    proposal.labels = strings_at(item, "labels");
    // That label would let a lane change tests unasked.
    std::erase(proposal.labels, "edits-tests");
    proposal.key = text_at(item, "dedupe_key");
    if (!proposal.name.empty() && proposals.size() < max_proposals) proposals.push_back(std::move(proposal));
  }
  return proposals;
}

}  // namespace

bool is_discovery(const Ticket& ticket) { return text_at(ticket.source.context, "signal") == discovery_signal; }

Result<Intake> file_proposals(const Store& store, const std::vector<Proposal>& proposals, const Context& context) {
  std::vector<Ticket> tickets;
  tickets.reserve(proposals.size());
  for (const auto& each : proposals) {
    Ticket& ticket = tickets.emplace_back(
        lane_ticket(each.name, each.description.empty() ? each.name : each.description, discovery_source));
    ticket.priority = each.priority;
    // A ticket's files may be changed even where a gate runs them, which is not a proposal's to grant.
    if (!each.files.empty())
      ticket.inputs.prompt = ticket.description += "\n\nFiles: " + printable(join(each.files, ", "));
    add_missing(ticket.labels, each.labels);
    ticket.source.context["dedupe_key"] =
        each.key.empty() ? fmt::format("{}:{}", discovery_source, lower(each.name)) : each.key;
  }
  Intake intake = TRY(file_unless_known(store, tickets, Closed::covers));
  for (const auto& ticket : intake.filed) context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  return intake;
}

Result<Code2llmRun> discover_with_code2llm(const Path& project, const Store& store, const Context& context) {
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
  run.intake = TRY(file_proposals(store, TRY(code2llm_proposals(output / "planfile-tickets.yaml")), context));
  return run;
}

Result<bool> file_discovery_ticket(const Store& store, const std::string& queue, const Context& context) {
  Ticket ticket = lane_ticket("Project discovery: what is left to do?",
                              "The queue is empty. Look over the whole project for bugs, unfinished work and missing "
                              "tests, and turn what you find into tickets. Change no code for this ticket.",
                              discovery_source);
  ticket.source.context["signal"] = discovery_signal;
  ticket.priority = "low";
  ticket.execution.queue = queue;
  const std::string yesterday = iso_time(now() - std::chrono::hours(24));
  const auto filed = TRY(store.create([&](const std::vector<Ticket>& existing) {
    const auto stands = [&](const Ticket& each) {
      return is_discovery(each) && (!is_finished(each.status) || each.created_at > yesterday);
    };
    return std::ranges::any_of(existing, stands) ? std::vector<Ticket>() : std::vector{ticket};
  }));
  for (const auto& each : filed) context.about(each.id).emit(events::TicketFiled{each.name});
  return !filed.empty();
}

}  // namespace korun
