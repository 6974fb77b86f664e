#include "compat/koru/scan_json.hpp"
#include "compat/semcod/scan_signals.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/runs/scanning.hpp"
#include "util/os/switch_variable.hpp"

namespace korun {
namespace {

struct ScanArguments {
  ScanRequest request;
  int limit = -1;  // not given
  bool skips_gates = false;
  bool only_gates = false;
  SemcodScan semcod;
  Strings reports;
  std::string format = "text";
};

Result<ScanRequest> scan_request_from(const ScanArguments& given) {
  ScanRequest request = given.request;
  if (given.limit >= 0) request.limit = given.limit;
  request.runs_gates = !given.skips_gates;
  if (!given.only_gates) {
    SemcodScan semcod = given.semcod;
    semcod.artifacts = semcod.artifacts || switch_variable("KORU_SCAN_SEMCOD_ARTIFACTS", false);
    request.signals = {.sources = semcod_signal_sources(semcod),
                       .reports = {given.reports.begin(), given.reports.end()}};
  } else if (given.skips_gates || given.semcod.artifacts || given.semcod.gates || !given.reports.empty()) {
    return fail(Fault::bad_input, "--gates-only cannot go with --skip-pytest, --report or a --semcod flag");
  }
  return request;
}

std::string scan_markdown(const Json& scan) {
  std::string text = "# koru scan\n\n";
  text += scan["suggestions"].empty() ? "Nothing was found.\n" : "| priority | signal | title |\n| --- | --- | --- |\n";
  for (const auto& each : scan["suggestions"]) {
    text += fmt::format("| `{}` | `{}` | {} |\n", text_at(each, "priority"), text_at(each, "signal"),
                        replace_all(one_line(text_at(each, "title")), "|", "\\|"));
  }
  for (const std::string heading : {"Applied", "Skipped"}) {
    const Strings titles = strings_at(scan, lower(heading));
    if (!titles.empty()) text += fmt::format("\n## {} ({})\n", heading, titles.size());
    for (const auto& title : titles) text += fmt::format("- {}\n", one_line(title));
  }
  return text;
}

std::string scan_text(const Filing& filing, const ScanRequest& request) {
  std::vector<Strings> rows;
  rows.reserve(filing.fresh.size());
  for (const auto& ticket : filing.filed) rows.push_back({one_line(ticket.id), ticket.priority, one_line(ticket.name)});
  for (const auto& each : filing.fresh) {
    if (!request.apply && std::ssize(rows) < request.limit) rows.push_back({each.priority, one_line(each.title)});
  }
  std::string text = "\n";
  if (!rows.empty()) text += paint(Tone::strong, request.apply ? "Filed" : "Found") + "\n" + columns(rows, "  ");
  if (filing.fresh.empty()) text += "Nothing new to file.\n";
  if (filing.fresh.size() > rows.size())
    text += fmt::format("{} remain; --limit takes more at once.\n",
                        count_of(filing.fresh.size() - rows.size(), "more problem"));
  if (!filing.known.empty()) text += fmt::format("Already filed: {}.\n", count_of(filing.known.size(), "problem"));
  if (!rows.empty()) text += request.apply ? "Next: korun --queue --loop\n" : "Next: korun scan --apply\n";
  return text;
}

}  // namespace

CommandSpec scan_command() {
  const auto given = std::make_shared<ScanArguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const ScanRequest request = TRY(scan_request_from(*given));
    Console console(invocation, given->format == "text" ? stdout : stderr);
    const Filing filing = TRY(scan_project(console.caller(), request));
    console.finish();
    if (given->format == "json") write_json(scan_json(filing, given->limit));
    if (given->format == "markdown") write_out(scan_markdown(scan_json(filing, given->limit)));
    if (given->format == "text") write_out(scan_text(filing, request));
    return 0;
  };
  return {"scan",
          "Run the gates, and list what is broken or untidy",
          {{"--apply", &given->request.apply, "File a ticket for each cause"},
           {"--limit", &given->limit, fmt::format("At most this many (default: {})", default_scan_limit)},
           {"--path", &given->request.paths, "Only what concerns this file or folder; repeatable"},
           {"--skip-pytest,--skip-gates", &given->skips_gates, "Run no gate, and so nothing of the project's"},
           {"--gates-only", &given->only_gates, "Leave out TODO markers and other signals"},
           {"--semcod-artifacts", &given->semcod.artifacts, "Also read the reports that semcod tools have left"},
           {"--semcod-gates", &given->semcod.gates, "Also run regix, wup, testql, redup and redsl, if set up"},
           {"--report", &given->reports, "Also read this SARIF or JUnit file; repeatable"},
           {"--source", &given->request.source, "The tickets' source (default: koru-scan)"},
           {"--format", &given->format, "How to print them (default: text)", {"text", "json", "markdown"}}},
          run};
}

}  // namespace korun
