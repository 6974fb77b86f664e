#include "verify/run.hpp"

#include "config/places.hpp"
#include "lang/reports/formats.hpp"
#include "lang/support_files.hpp"

namespace korun::verify {
namespace {

constexpr std::size_t max_message_size = 6000;

struct Format {
  lang::ReportFormat name;
  lang::FormatReader read;
  bool from_file;  // $KORUN_REPORT, as opposed to the command's output
};

constexpr auto formats = std::to_array<Format>({{lang::ReportFormat::junit, lang::read_junit, true},
                                                {lang::ReportFormat::jest, lang::read_jest, true},
                                                {lang::ReportFormat::go, lang::read_go, false},
                                                {lang::ReportFormat::cargo, lang::read_cargo, false},
                                                {lang::ReportFormat::ruff, lang::read_ruff, true},
                                                {lang::ReportFormat::eslint, lang::read_eslint, true},
                                                {lang::ReportFormat::lines, lang::read_lines, false},
                                                {lang::ReportFormat::files, lang::read_files, false}});

// Gates that use one service of this machine would disturb each other.
Result<std::vector<FileLock>> take_turn_at_ports(const lang::Gate& gate, const Scope& scope) {
  std::vector<FileLock> locks;
  for (const int port : std::set(gate.access.ports.begin(), gate.access.ports.end())) {
    locks.push_back(TRY(FileLock::acquire(config::user_state_folder() / "ports" / std::to_string(port), scope.stop)));
  }
  return locks;
}

Report::Ending ending_of(const Exit& exit, const lang::Gate& gate) {
  static const Pattern runner_absent(R"(^(bwrap: |\S+: No module named pytest\s*$))");
  if (exit.timed_out || !exit.over_limit.empty()) return Report::Ending::timed_out;
  const bool absent = exit.code == 126 || exit.code == 127 || (exit.code == 1 && runner_absent.found_in(exit.out));
  return absent && gate.name != "verify" ? Report::Ending::not_started : Report::Ending::finished;
}

Report read_report(const Exit& exit, const std::string& written, const lang::ReportSource& source) {
  const lang::Gate& gate = source.gate;
  Report report{.gate = gate.name,
                .ending = ending_of(exit, gate),
                .took = exit.took,
                .lists_tests = gate.lists_tests(),
                .over_limit = exit.over_limit};
  const auto* format = std::ranges::find(formats, gate.report, &Format::name);
  const bool has_format = format != formats.end();
  const bool understood = has_format && format->read(format->from_file ? written : exit.out, source, report);
  const bool exit_good = exit.code == 0 || exit.code == gate.no_tests_code;
  const bool crashed = gate.red_tests_code != 0 && exit.code != gate.red_tests_code;
  // A linter's findings may all lie in files that do not count.
  const bool explained = (std::ranges::any_of(report.items, &Item::red) && !crashed) ||
                         (understood && gate.lists_findings() && (format->from_file || !trim(exit.out).empty()));
  std::string problem;
  if (report.ending == Report::Ending::timed_out) {
    problem = exit.timed_out ? "stopped after " + format_duration(gate.timeout) : "stopped at a limit";
  } else if (!exit_good && (!explained || report.ending == Report::Ending::not_started)) {
    problem = fmt::format("exit code {}", exit.code);
  } else if (exit_good && has_format && !understood && (format->from_file || gate.lists_tests())) {
    problem = fmt::format("exit code {}, but no {} report", exit.code, name_of(gate.report));
  }
  if (!problem.empty()) {
    report.items.push_back({.kind = Item::Kind::unit,
                            .errored = true,
                            .message = fmt::format("{}\n({})", trim(source.relative(exit.out)), problem)});
  } else if (!has_format) {
    report.items.push_back({.kind = Item::Kind::unit, .outcome = Outcome::passed});
  }
  for (const auto& item : report.items) {
    const bool stopped_early =
        item.kind == Item::Kind::unit && item.red() && !(item.is_whole_gate() && report.has_tests());
    if (stopped_early) report.cut_short.insert(item.unit);
  }
  return report;
}

}  // namespace

Strings script_with_paths(const std::string& script, const Strings& arguments) {
  Strings argv = {"sh", "-c", script, "sh"};
  for (const auto& path : arguments) argv.push_back(path == "." || path.starts_with("./") ? path : "./" + path);
  return argv;
}

Result<Report> run_gate(const workspace::Slot& slot, const GateRun& run, const Scope& scope) {
  const lang::Gate& gate = run.gate;
  const auto turns = TRY(take_turn_at_ports(gate, scope));
  const Path report_file = slot.exchange() / "report";
  TRY(remove_tree(report_file));
  if (gate.run.contains("KORUN_FILES")) TRY(lang::write_support_files(slot.exchange()));
  workspace::SlotCommand command{
      .argv = script_with_paths(gate.run, run.units),
      .environment = run.command_env.environment,
      .access = gate.access,
      .timeout = gate.timeout,
      .output_limit = gate.report == lang::ReportFormat::exit ? std::size_t{1} << 20U : std::size_t{256} << 20U,
      .mounts = run.command_env.mounts};
  command.environment["KORUN_REPORT"] = "{exchange}/report";
  command.environment["KORUN_FILES"] = "{exchange}";
  const Exit exit = TRY(slot.run(command, scope));
  const auto written = workspace::read_content(report_file).value_or(std::nullopt);
  const std::string_view complaint = exit.succeeded() ? std::string_view() : exit.out;
  Report report = read_report(exit, written ? written->bytes : "", {gate, run.files, slot.seen_project(), complaint});
  for (auto& item : report.items) {
    item.message =
        item.red() ? printable(head_and_tail(run.secrets.mask(std::move(item.message)), max_message_size)) : "";
    item.id = printable(run.secrets.mask(std::move(item.id)));
    if (item.kind == Item::Kind::test) item.name = printable(item.name);
  }
  return report;
}

}  // namespace korun::verify
