#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/changes/review_remarks.hpp"

namespace korun::cli {
namespace {

struct ReviewArguments {
  ops::ReviewRequest request;
  config::SettingOverrides overrides;
  std::string format = "text";
  bool files_tickets = false;
};

Json review_to_json(const ops::ReviewResult& result, const std::vector<tickets::Ticket>& filed) {
  Json json{{"version", 1},
            {"files", result.files},
            {"deleted", result.deleted},
            {"findings", Json::array()},
            {"failures", result.failures},
            {"asked", result.asked},
            {"cached", result.cached},
            {"dropped", result.dropped},
            {"tickets", Json::array()}};
  for (const auto& finding : result.findings) json["findings"].push_back(agent::finding_to_json(finding));
  for (const auto& ticket : filed) json["tickets"].push_back(ticket.id);
  return json;
}

Result<int> run_review(ReviewArguments& given, const Invocation& invocation) {
  Console console(invocation, stderr);
  const auto project = TRY(project::Project::open(console.caller(), given.overrides));
  if (given.files_tickets && !project->store.initialised())
    return fail(Fault::bad_input, "--tickets needs a project that is set up; run `korun --init`");
  for (auto& path : given.request.paths)
    path = (invocation.folder / path).lexically_normal().lexically_relative(project->folder);
  const config::Settings& settings = project->settings;
  const auto named =
      given.overrides.model.empty() && settings.thinking_provider ? settings.thinking_provider : settings.provider;
  const ops::ReviewResult result = TRY(ops::review_code(*project, named, given.request, project->context));
  const auto filed =
      given.files_tickets ? TRY(ops::file_findings(project->store, result.findings)) : std::vector<tickets::Ticket>();
  for (const auto& ticket : filed) project->context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  console.finish();
  if (given.format == "text") write_out(paint(ops::remarks_on(result)));
  if (given.format == "plan") write_out(printable(agent::plan_as_markdown(agent::plan_for_findings(result.findings))));
  if (given.format == "json") write_json(review_to_json(result, filed));
  if (given.format == "sarif") write_json(agent::findings_to_sarif(result.findings));
  if (!result.failures.empty()) return fail("not reviewed: {}", join(result.failures, "; "));
  const auto matters = [](const agent::Finding& finding) {
    return finding.severity != agent::Finding::Severity::minor;
  };
  return std::ranges::any_of(result.findings, matters) ? 1 : 0;
}

}  // namespace

CommandSpec review_command() {
  const auto given = std::make_shared<ReviewArguments>();
  return {
      "review",
      "Have a model review what is uncommitted, or all since a commit",
      {{"ref", &given->request.base, "A commit, branch or tag to compare with (default: HEAD)"},
       {"--all", &given->request.whole, "Every file, changed or not"},
       {"--path,--package", &given->request.paths, "Only this file or folder"},
       {"--tickets", &given->files_tickets, "File a ticket for each new finding"},
       {"--model", &given->overrides.model, "Use this model in place of the configured one"},
       {"--format", &given->format, "How to print the findings (default: text)", {"text", "plan", "json", "sarif"}}},
      [given](const Invocation& invocation) { return run_review(*given, invocation); }};
}

}  // namespace korun::cli
