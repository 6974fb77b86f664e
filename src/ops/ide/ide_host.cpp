#include "ops/ide/ide_host.hpp"

#include <unistd.h>

#include "config/places.hpp"
#include "ide/detection.hpp"
#include "ide/keyboard.hpp"
#include "ide/keyboard_settings.hpp"
#include "ide/routing.hpp"
#include "ops/ide/ide_control.hpp"
#include "tickets/lifecycle.hpp"
#include "util/core/words.hpp"

namespace korun::ops {
namespace {

std::string unit_word(const std::string& text) {
  std::string word = text;
  for (const auto& [from, to] : {std::pair{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"%", "%%"}, {"$", "$$"}})
    word = replace_all(word, from, to);
  return '"' + word + '"';
}

}  // namespace

Json survey_ide_host() {
  constexpr std::array sessions = {"none", "x11", "sway", "hyprland", "kde", "wayland"};
  const auto backend = ide::keyboard_backend();
  Strings packages;
  Strings advice = {"For VS Code and its forks, install the extension: korun autopilot manage --fix"};
  for (const auto& program : backend ? Strings() : ide::keyboard_programs()) {
    if (find_program(program, variable("PATH"))) continue;
    // The others come with their desktop, or are not in Debian.
    const bool is_packaged = program == "xdotool" || program == "wtype" || program == "ydotool";
    if (is_packaged) packages.push_back(program);
    advice.push_back(is_packaged ? fmt::format("To type, install {}: korun autopilot setup-host --install", program)
                                 : fmt::format("To tell which window has the focus, install {}", program));
  }
  if (backend == "xdotool")
    advice.emplace_back("To type into a chat, show korun where it is: korun autopilot calibrate");
  if (backend == "ydotool") advice.emplace_back("ydotool must be 1.0 or later, with ydotoold running");
  const ide::IdeRow* terminal = ide::terminal_ide();
  return {{"ok", backend.has_value()},
          {"session", sessions.at(static_cast<std::size_t>(ide::desktop_kind()))},
          {"backends", ide::keyboard_backends()},
          {"selected_backend", backend ? Json(*backend) : Json()},
          {"ides", ide::running_ides()},
          {"terminal_ide", terminal == nullptr ? Json() : Json(terminal->id)},
          {"missing_packages", packages},
          {"advice", advice}};
}

Result<Json> install_ide_host_packages(const project::Caller& caller, bool dry_run) {
  const Strings packages = strings_at(survey_ide_host(), "missing_packages");
  if (packages.empty()) return survey_ide_host();
  Strings argv = {"apt-get", "install", "-y"};
  append(argv, packages);
  const std::string by_hand = (getuid() == 0 ? "" : "sudo ") + quote_words(argv);
  // It runs with no terminal, so sudo could not ask for a password.
  if (getuid() != 0) argv.insert(argv.begin(), {"sudo", "-n"});
  if (!dry_run) {
    const auto project = TRY(open_for_ide(caller));
    const Exit exit = TRY(run_process({.argv = argv}, project->context));
    if (!exit.succeeded()) return fail("{}\nRun it yourself: {}", head_and_tail(trim(exit.out), 1000), by_hand);
  }
  Json survey = survey_ide_host();
  survey.update({{"command", by_hand}, {"dry_run", dry_run}});
  return survey;
}

Result<Json> calibrate_ide(const project::Caller& caller, const CalibrationRequest& request) {
  const std::string wanted = TRY(ide::ide_id(request.ide));
  if (ide::desktop_kind() != ide::DesktopKind::x11)
    return fail("calibration needs X11, as only there can the pointer be found");
  const auto project = TRY(open_for_ide(caller));
  const Context& context = project->context;
  context.notice(fmt::format("click in {}'s chat input, and leave the pointer there for {}",
                             wanted == "auto" ? "the IDE" : ide::find_ide(wanted)->label,
                             format_duration(from_seconds(request.delay))));
  if (!sleep_for(from_seconds(request.delay), caller.stop)) return fail(Fault::cancelled, "stopped");
  const auto [point, window] = TRY(ide::pointer_place(caller.stop));
  const auto ide = ide::confirm_window(window, wanted, {});
  if (!ide) return fail("nothing was saved, as under the pointer {}", ide.error().message);
  const std::string id = (*ide)->id;
  const Path file = request.file.empty() ? ide::calibration_file(home_folder()) : real_path(request.file);
  TRY(ide::save_calibration(file, id, point, context));
  Json result = {{"ok", true}, {"profile", id}, {"chat_x", point.x}, {"chat_y", point.y}, {"config", file.string()}};
  if (request.prompt.empty()) return result;
  result["smoke"] = ide::type_into_ide({.text = request.prompt, .ide = id}, {.point = point}, context);
  result["ok"] = result["smoke"]["ok"];
  return result;
}

Result<Json> calibrate_ides(const project::Caller& caller, const std::string& ides, CalibrationRequest request) {
  Strings ids;
  for (const auto name : split(ides, ',')) ids.push_back(TRY(ide::ide_id(name)));
  if (std::erase(ids, "auto") > 0) {
    for (const auto& running : ide::running_ides()) add_missing(ids, {text_at(running, "id")});
  }
  if (ids.empty()) return fail("no IDE is running. Start one, or name it with --ides.");
  Json targets = Json::array();
  bool all_worked = true;
  for (const auto& id : ids) {
    request.ide = id;
    const auto done = calibrate_ide(caller, request);
    if (!done && done.error().fault == Fault::cancelled) return done;
    targets.push_back(done ? *done : Json{{"ok", false}, {"profile", id}, {"error", done.error().message}});
    all_worked = all_worked && targets.back()["ok"] == true;
  }
  return Json{{"ok", all_worked}, {"targets", targets}};
}

std::string autopilot_unit(const project::Caller& caller, const std::string& socket) {
  const Path project = tickets::find_project(caller.folder).value_or(caller.folder);
  return fmt::format(
      "[Unit]\nDescription=korun's autopilot daemon\n\n"
      "[Service]\nExecStart={} autopilot --socket {} daemon --idempotent --project "
      "{}\nRestart=on-failure\nRestartSec=2\n\n"
      "[Install]\nWantedBy=default.target\n",
      unit_word(real_path("/proc/self/exe")), unit_word(ide::named_socket(socket, "auto")), unit_word(project));
}

Result<Path> install_autopilot_unit(const project::Caller& caller, const std::string& socket, const std::string& file,
                                    bool replaces) {
  Path unit = file.empty() ? config::user_config_folder().parent_path() / "systemd/user/koru-autopilot.service"
                           : real_path(file);
  if (path_exists(unit) && !replaces) return fail("{} is there already; add --force to replace it", unit.string());
  const auto project = TRY(open_for_ide(caller));
  project->context.announce({Effect::Kind::file, "write", {{"paths", {unit.string()}}}});
  TRY(write_file(unit, autopilot_unit(caller, socket)));
  return unit;
}

}  // namespace korun::ops
