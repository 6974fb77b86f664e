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
  static const Pattern runner_absent(R"(^(bwrap: |.+: No module named pytest\s*$))");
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

// The runner's exit code would tell of it only while every test passes.
void add_missed_threshold(std::string_view complaint, Report& report) {
  static const Pattern missed(
      R"((?m)^(?:FAIL Required test coverage of|Jest: .*coverage threshold for \w+|ERROR: Coverage for \w+ .*does not meet).*)");
  if (!report.lists_tests ||
      std::ranges::none_of(report.items, [](const Item& item) { return item.red() && !item.is_whole_gate(); }))
    return;
  for (const auto& found : missed.find_all(complaint)) {
    report.items.push_back({.kind = Item::Kind::finding,
                            .id = "threshold",
                            .name = "test coverage",
                            .file = "test coverage",
                            .message = std::string(found[0])});
  }
}

void start_paths_at_top(const std::string& folder, const Path& top, Report& report) {
  const auto moved = [&](const std::string& path) -> std::string {
    if (path.empty() || path.starts_with('/')) return path;
    if (path == "." || path.starts_with("./")) return "./" + folder.substr(0, folder.size() - 1) + path.substr(1);
    return path.starts_with("../") ? Path(folder + path).lexically_normal().native() : folder + path;
  };
  for (auto& item : report.items) {
    if (!item.is_finding()) item.id = moved(item.id);
    for (std::string* path : {&item.name, &item.unit, &item.file}) *path = moved(*path);
    item.message = replace_all(item.message, (top / "").native(), "");
    item.folder = folder;
  }
  for (const auto& unit : std::exchange(report.cut_short, {})) report.cut_short.insert(moved(unit));
}

}  // namespace

std::string seen_from_gate(const lang::Gate& gate, const std::string& path) {
  if (gate.folder.empty()) return path;
  const std::string inner = Path(path).lexically_normal().lexically_relative(gate.folder);
  return path.starts_with("./") && inner != "." ? "./" + inner : inner;
}

Strings script_with_paths(const lang::Gate& gate, const std::string& script, const Strings& arguments) {
  const std::string enter =
      gate.folder.empty() ? "" : fmt::format("cd {} || exit 1\n", shell_quote("./" + gate.folder));
  Strings argv = {"sh", "-c", enter + script, "sh"};
  for (const auto& argument : arguments) {
    const std::string path = seen_from_gate(gate, argument);
    argv.push_back(path == "." || path.starts_with("./") ? path : "./" + path);
  }
  return argv;
}

Result<Report> run_gate(const workspace::Slot& slot, const GateRun& run, const Scope& scope) {
  const lang::Gate& gate = run.gate;
  const auto turns = TRY(take_turn_at_ports(gate, scope));
  const Path report_file = slot.exchange() / "report";
  TRY(remove_tree(report_file));
  if (gate.run.contains("KORUN_FILES")) TRY(lang::write_support_files(slot.exchange()));
  workspace::SlotCommand command{
      .argv = script_with_paths(gate, gate.run, run.units),
      .environment = run.command_env.environment,
      .access = gate.access,
      .timeout = gate.timeout,
      .output_limit = gate.report == lang::ReportFormat::exit ? std::size_t{1} << 20U : std::size_t{256} << 20U,
      .mounts = run.command_env.mounts};
  command.environment["KORUN_REPORT"] = "{exchange}/report";
  command.environment["KORUN_FILES"] = "{exchange}";
  command.environment["KORUN_GATE_SECONDS"] = fmt::format("{:.0f}", to_seconds(gate.timeout));
  command.as_for_the_user = gate.lists_tests() || gate.kind == "test";
  Exit exit = TRY(slot.run(command, scope));
  static const Pattern colour(R"(\x1b\[[\d;]*m)");
  if (exit.out.contains('\x1b')) exit.out = colour.replace_all(exit.out, "");
  const auto written = workspace::read_content(report_file).value_or(std::nullopt);
  const std::string_view complaint = exit.succeeded() ? std::string_view() : exit.out;
  const workspace::ProjectFiles files = run.files.below(gate.folder);
  const Path folder = (slot.seen_project() / gate.folder / "").parent_path();
  Report report = read_report(exit, written ? written->bytes : "", {gate, files, folder, complaint});
  if (run.units.empty()) add_missed_threshold(complaint, report);
  if (!gate.folder.empty()) start_paths_at_top(gate.folder, slot.seen_project(), report);
  for (auto& item : report.items) {
    item.message =
        item.red() ? printable(head_and_tail(run.secrets.mask(std::move(item.message)), max_message_size)) : "";
    item.id = printable(run.secrets.mask(std::move(item.id)));
    if (item.kind == Item::Kind::test) item.name = printable(item.name);
  }
  return report;
}

}  // namespace korun::verify
