#include "faces/cli/commands/autopilot_commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/ide/ide_extension.hpp"
#include "ops/ide/ide_host.hpp"
#include "util/core/words.hpp"

namespace korun::cli {
namespace {

struct AutopilotSetupArguments {
  std::shared_ptr<std::string> socket;
  std::string format = "text";
  bool advises = false;
  bool installs_packages = false;
  ops::ExtensionRequest extension;
  ops::CalibrationRequest calibration;
  ops::CalibrationRequest session{.delay = 6};
  std::string ides = "auto";
  std::string unit_file;
  bool prints_unit = false;
  bool forces = false;
  bool dry_run = false;

  int show(const Json& report, const std::string& text) const {
    if (format == "json") return write_autopilot_reply(report);
    write_out(text);
    return report["ok"] == true ? 0 : 1;
  }
};

std::string host_survey_text(const Json& survey, bool advises) {
  std::vector<Strings> rows;
  for (const auto& each : survey["backends"]) {
    rows.push_back({text_at(each, "name"), each["name"] == survey["selected_backend"] ? paint(Tone::good, "in use")
                                           : each["available"] == true                ? "available"
                                                                       : paint(Tone::dim, text_at(each, "reason"))});
  }
  std::string text = fmt::format("Desktop: {}\n{}{}", text_at(survey, "session"), ops::columns(rows, "  "),
                                 running_ides_text(survey["ides"]));
  if (survey.contains("command"))
    text += fmt::format("{}: {}\n", survey["dry_run"] == true ? "Would run" : "Ran", text_at(survey, "command"));
  for (const auto& line : advises ? strings_at(survey, "advice") : Strings()) text += line + '\n';
  return text;
}

std::string installation_text(const Json& done) {
  const bool is_dry = done["status"] == "dry_run";
  std::string text = done["status"] == "already_installed"
                         ? "This version is installed already; --force installs it again.\n"
                         : fmt::format("{}: {}\n", is_dry ? "Would run" : "Ran",
                                       journal::one_line(quote_words(strings_at(done, "command"))));
  for (const auto& [key, value] : done["settings"].items())
    text += fmt::format("Setting: {} = {}\n", key, dump_json(value));
  return done["status"] == "installed" ? text + "Reload the editor's window to start it.\n" : text;
}

Result<int> run_autopilot_doctor(AutopilotSetupArguments& given, const project::Caller&) {
  const Json survey = ops::survey_ide_host();
  return given.show(survey, host_survey_text(survey, given.advises));
}

Result<int> run_setup_host(AutopilotSetupArguments& given, const project::Caller& caller) {
  const Json survey =
      given.installs_packages ? TRY(ops::install_ide_host_packages(caller, given.dry_run)) : ops::survey_ide_host();
  given.show(survey, host_survey_text(survey, true));
  return 0;
}

Result<int> run_install_plugin(AutopilotSetupArguments& given, const project::Caller& caller) {
  const Json done = TRY(ops::install_ide_extension(caller, given.extension));
  return given.show(done, installation_text(done));
}

Result<int> run_manage(AutopilotSetupArguments& given, const project::Caller& caller) {
  const Json report = TRY(ops::manage_ide_extension(caller, given.extension));
  std::string text;
  for (const auto& done : report["actions"]) text += installation_text(done);
  const auto told = [&](const char* key) {
    const std::string value = journal::one_line(text_at(report["plugin"], key));
    return value.empty() ? "-" : value;
  };
  text += ops::columns(
      {{"ide", text_at(report, "ide")},
       {"socket", journal::one_line(text_at(report, "socket"))},
       {"expected", told("expected") + " " + told("expected_build")},
       {"installed", told("installed")},
       {"connected", report["plugin"]["connected"] == true ? told("version") + " " + told("buildSha") : "no"}});
  for (const auto& issue : report["issues"]) {
    text +=
        fmt::format("{}: {}\n", paint(issue["severity"] == "error" ? Tone::bad : Tone::caution, text_at(issue, "code")),
                    journal::one_line(text_at(issue, "message")));
  }
  return given.show(report, text);
}

Result<int> run_install_unit(AutopilotSetupArguments& given, const project::Caller& caller) {
  if (given.prints_unit) {
    write_out(printable(ops::autopilot_unit(caller, *given.socket)));
    return 0;
  }
  const Path unit = TRY(ops::install_autopilot_unit(caller, *given.socket, given.unit_file, given.forces));
  write_out(printable(
      fmt::format("Wrote {}. Start it:\n  systemctl --user daemon-reload\n  systemctl --user enable --now {}\n",
                  unit.string(), shell_quote(unit.filename().native()))));
  return 0;
}

Result<int> run_calibrate(AutopilotSetupArguments& given, const project::Caller& caller) {
  return write_autopilot_reply(TRY(ops::calibrate_ide(caller, given.calibration)));
}

Result<int> run_session_start(AutopilotSetupArguments& given, const project::Caller& caller) {
  return write_autopilot_reply(TRY(ops::calibrate_ides(caller, given.ides, given.session)));
}

std::vector<Option> calibration_options(const Option& which, ops::CalibrationRequest& request) {
  return {
      which,
      {"--delay-seconds", &request.delay, fmt::format("Your time to place the pointer (default: {})", request.delay)},
      {"--config", &request.file, "Save it here, and not in ~/.koru/ide-os-injector.json"},
      {"--prompt", &request.prompt, "Then type this there, as a trial"}};
}

}  // namespace

std::vector<CommandSpec> autopilot_setup_actions(const std::shared_ptr<std::string>& socket) {
  const auto given = std::make_shared<AutopilotSetupArguments>();
  given->socket = socket;
  const auto running = [given](Result<int> (*run)(AutopilotSetupArguments&, const project::Caller&)) {
    return [given, run](const Invocation& invocation) {
      given->extension.socket = *given->socket;
      given->extension.again = given->forces;
      given->extension.dry_run = given->dry_run;
      return run(*given, Console(invocation, stderr).caller());
    };
  };
  const Option format{"--format", &given->format, "How to print it (default: text)", {"text", "json"}};
  const Option dry_run{"--dry-run", &given->dry_run, "Only say what would be done"};
  const Option ide = ide_option(&given->extension.ide);
  return {{"doctor",
           "Say whether korun can type on this desktop",
           {{"--fix", &given->advises, "Add advice"}, format},
           running(run_autopilot_doctor)},
          {"setup-host",
           "Say what typing needs here",
           {{"--install", &given->installs_packages, "Install it with apt"}, dry_run, format},
           running(run_setup_host)},
          {"manage",
           "Check the extension: installed, connected and of this version",
           {ide, {"--fix", &given->extension.installs, "Install it"}, dry_run, format},
           running(run_manage)},
          {"install-plugin",
           "Install the extension",
           {ide,
            {"--vsix", &given->extension.package, "From this package"},
            {"--force", &given->forces, "Even if this version is installed"},
            dry_run,
            format},
           running(run_install_plugin)},
          {"install-unit",
           "Write a systemd user unit for the daemon",
           {{"--dest", &given->unit_file, "To this file"},
            {"--force", &given->forces, "Even if there is one"},
            {"--print", &given->prints_unit, "Only print it"}},
           running(run_install_unit)},
          {"calibrate", "Save where an IDE's chat input is on the screen",
           calibration_options(ide_option(&given->calibration.ide), given->calibration), running(run_calibrate)},
          {"session-start", "Calibrate several IDEs in turn",
           calibration_options({"--ides", &given->ides, "Their ids, with commas (default: those that are running)"},
                               given->session),
           running(run_session_start)}};
}

}  // namespace korun::cli
