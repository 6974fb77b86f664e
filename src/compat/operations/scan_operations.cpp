// `korun scan`. It is here because its JSON and several of its flags are koru's.
#include "compat/koru/scan_json.hpp"
#include "compat/operation_list.hpp"
#include "compat/semcod/scan_signals.hpp"
#include "ops/runs/scanning.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::compat {
namespace {

std::string scan_markdown(const Json& scan) {
  std::string text = "# koru scan\n\n";
  text += scan["suggestions"].empty() ? "Nothing was found.\n" : "| priority | signal | title |\n| --- | --- | --- |\n";
  for (const auto& each : scan["suggestions"]) {
    text += fmt::format("| `{}` | `{}` | {} |\n", text_at(each, "priority"), text_at(each, "signal"),
                        replace_all(journal::one_line(text_at(each, "title")), "|", "\\|"));
  }
  for (const std::string heading : {"Applied", "Skipped"}) {
    const Strings titles = strings_at(scan, lower(heading));
    if (!titles.empty()) text += fmt::format("\n## {} ({})\n", heading, titles.size());
    for (const auto& title : titles) text += fmt::format("- {}\n", journal::one_line(title));
  }
  return text;
}

std::string scan_text(const queue::Filing& filing, const ops::ScanRequest& request, const ops::TextLayout& layout) {
  std::vector<Strings> rows;
  rows.reserve(filing.fresh.size());
  for (const auto& ticket : filing.filed)
    rows.push_back({journal::one_line(ticket.id), ticket.priority, journal::one_line(ticket.name)});
  for (const auto& each : filing.fresh) {
    if (!request.apply && std::ssize(rows) < request.limit)
      rows.push_back({each.priority, journal::one_line(each.title)});
  }
  std::string text = "\n";
  if (!rows.empty())
    text += layout.paint(Tone::strong, request.apply ? "Filed" : "Found") + "\n" + ops::columns(rows, "  ");
  if (filing.fresh.empty()) text += "Nothing new to file.\n";
  if (filing.fresh.size() > rows.size())
    text += fmt::format("{} remain; --limit takes more at once.\n",
                        count_of(filing.fresh.size() - rows.size(), "more problem"));
  if (!filing.known.empty()) text += fmt::format("Already filed: {}.\n", count_of(filing.known.size(), "problem"));
  if (!rows.empty()) text += request.apply ? "Next: korun --queue --loop\n" : "Next: korun scan --apply\n";
  return text;
}

struct ScanArguments {
  ops::ScanRequest request;
  std::optional<int> limit;
  bool skips_gates = false;
  bool only_gates = false;
  SemcodScan semcod;
  Strings reports;

  ops::Parameters parameters() {
    return {
        {"apply", &request.apply, "--apply", "File a ticket for each cause"},
        {"limit", &limit, "--limit", fmt::format("At most this many (default: {})", ops::default_scan_limit)},
        {"paths", &request.paths, "--path", "Only what concerns this file or folder; repeatable"},
        {"skip_gates", &skips_gates, "--skip-pytest,--skip-gates", "Run no gate, and so nothing of the project's"},
        {"gates_only", &only_gates, "--gates-only", "Leave out TODO markers and other signals"},
        {"semcod_artifacts", &semcod.artifacts, "--semcod-artifacts",
         "Also read the reports that semcod tools have left"},
        {"semcod_gates", &semcod.gates, "--semcod-gates", "Also run regix, wup, testql, redup and redsl, if set up"},
        {"reports", &reports, "--report", "Also read this SARIF or JUnit file; repeatable"},
        {"source", &request.source, "--source", "The tickets' source"}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) {
    if (only_gates && (skips_gates || semcod.artifacts || semcod.gates || !reports.empty()))
      return fail(Fault::bad_input, "--gates-only cannot go with --skip-pytest, --report or a --semcod flag");
    if (call.face == ops::Face::cli && switch_variable("KORU_SCAN_SEMCOD_ARTIFACTS", false)) semcod.artifacts = true;
    request.limit = limit.value_or(ops::default_scan_limit);
    request.runs_gates = !skips_gates;
    if (!only_gates)
      request.signals = {.sources = semcod_signal_sources(semcod), .reports = {reports.begin(), reports.end()}};
    const queue::Filing filing = TRY(ops::scan_project(call.caller, request));
    if (call.format == "text") return ops::OperationResult{.text = scan_text(filing, request, call.layout)};
    ops::OperationResult result{scan_json(filing, limit.value_or(-1))};
    if (call.format == "markdown") result.text = scan_markdown(result.json);
    return result;
  }
};

// The method alone says whether tickets are filed.
ops::Endpoint scan_integration(const std::string& method) {
  return ops::on_api(
      "scan.apply", method,
      {.help = "Scan, and file tickets unless it is a dry run",
       .defaults = {{"apply", method == "apply"}},
       .omits = {"apply", "limit", "paths", "skip_gates", "gates_only", "semcod_gates", "reports", "source"},
       .wrapper = "result",
       .similar_command = "scan --apply",
       .ignores_unknown_keys = true});
}

}  // namespace

ops::Operations scan_operations() {
  return {{.name = "scan",
           .help = "Run the gates, and list what is broken or untidy",
           .make_arguments = ops::arguments_of<ScanArguments>,
           .formats = {"text", "json", "markdown"},
           .endpoints = {ops::on_cli(ops::Subject::work, "scan", {.events_are_text = true}), scan_integration("apply"),
                         scan_integration("dry_run")}}};
}

}  // namespace korun::compat
