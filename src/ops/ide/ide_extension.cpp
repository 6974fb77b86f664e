#include "ops/ide/ide_extension.hpp"

#include "config/places.hpp"
#include "ide/client.hpp"
#include "ide/detection.hpp"
#include "ide/extension.hpp"
#include "ide/plugins.hpp"
#include "ide/routing.hpp"
#include "ops/ide/ide_control.hpp"
#include "util/formats/jsonc.hpp"

namespace korun::ops {
namespace {

// The one that is named, else that of this terminal, one that is running, or one that is installed.
Result<const ide::IdeRow*> editor_meant(const std::string& flag) {
  const std::string named = TRY(ide::ide_id(flag));
  if (const ide::IdeRow* row = ide::find_ide(named == "auto" ? TRY(ide::route_to_ide(named)).ide : named)) return row;
  std::vector<const ide::IdeRow*> candidates = {ide::terminal_ide()};
  for (const auto& running : ide::running_ides()) candidates.push_back(ide::find_ide(text_at(running, "id")));
  for (const auto& row : ide::all_ides()) candidates.push_back(&row);
  for (const ide::IdeRow* row : candidates) {
    if (row != nullptr && ide::editor_program(*row)) return row;
  }
  return fail(Fault::bad_input, "no editor that takes the extension is on PATH. Name one with --ide.");
}

// Gives the settings that had to change. The extension finds the usual sockets by itself.
Result<Json> set_socket_setting(const ide::IdeRow& ide, const Path& socket, bool dry_run, const Scope& scope) {
  const Path file = config::user_config_folder().parent_path() / ide.settings / "User/settings.json";
  std::string text = TRY(read_file_if_present(file)).value_or("");
  const Json settings = TRY(parse_jsonc(text, file.native()));
  const std::string set = text_at(settings, "koruAutopilot.socketPath");
  const bool is_usual = socket == ide::socket_of_instance("") || socket == ide::socket_of_instance(ide.id);
  Json changes = Json::object();
  if (set.empty() ? !is_usual : set != socket) changes["koruAutopilot.socketPath"] = socket.string();
  if (field(settings, "koruAutopilot.autoConnect") == false) changes["koruAutopilot.autoConnect"] = true;
  if (changes.empty() || dry_run) return changes;
  for (const auto& [key, value] : changes.items()) text = TRY(with_jsonc_member(text, {key}, value, file.native()));
  scope.announce({Effect::Kind::file, "write", {{"paths", {file.string()}}}});
  TRY(write_file(file, text));
  return changes;
}

class ExtensionAudit {
 public:
  ExtensionAudit(const ide::IdeRow& ide, const project::Project& project) : ide_(ide), project_(project) {}

  Json report(const Path& socket) {
    plugin_ = {{"connected", false},
               {"version", nullptr},
               {"buildSha", nullptr},
               {"installed", nullptr},
               {"expected", package_.version},
               {"expected_build", package_.build},
               {"package", package_.file.string()}};
    check_installation();
    const auto status = ide::daemon_status(socket, project_.context.stop);
    status ? check_connection(*status) : note("daemon_not_running", "warning", status.error().message);
    const bool is_sound =
        std::none_of(issues_.begin(), issues_.end(), [](const Json& each) { return each["severity"] == "error"; });
    return {
        {"ok", is_sound},
        {"ide", ide_.id},
        {"socket", socket.string()},
        {"daemon", {{"running", status.has_value()}, {"version", status ? field(*status, "daemon_version") : Json()}}},
        {"plugin", plugin_},
        {"issues", issues_}};
  }

 private:
  void note(const char* code, const char* severity, const std::string& message) {
    issues_.push_back({{"code", code}, {"severity", severity}, {"message", message}});
  }

  void check_installation() {
    const auto program = ide::editor_program(ide_);
    const auto installed =
        program ? ide::installed_extensions(*program, {project_.context.stop}) : std::unexpected(program.error());
    if (!installed)
      return note("editor_cli_unusable", ide_.programs.empty() ? "warning" : "error", installed.error().message);
    const std::string version = text_at(*installed, ide::extension_id);
    if (!version.empty()) plugin_["installed"] = version;
    if (version != package_.version) {
      note(version.empty() ? "plugin_not_installed" : "plugin_installed_version_mismatch", "error",
           fmt::format("version {} of the extension is not installed; add --fix", package_.version));
    }
    for (const auto& [id, other] : installed->items()) {
      if (id.starts_with("semcod.koru-autopilot"))
        note("plugin_conflict", "error",
             fmt::format("koru's extension has the same commands. Remove it: {} --uninstall-extension {}",
                         program->filename().string(), id));
    }
  }

  void check_connection(const Json& status) {
    const Path project =
        project_.store.initialised() ? project_.folder : Path(text_at(field(status, "daemon"), "project"));
    const Json live = ide::choose_plugin(field(status, "plugins"), ide_.id, project);
    if (!live.is_null()) {
      plugin_.update({{"connected", true}, {"version", field(live, "version")}, {"buildSha", field(live, "buildSha")}});
      const std::string difference = package_.mismatch(text_at(live, "version"), text_at(live, "buildSha"));
      if (!difference.empty()) note("plugin_version_mismatch", "error", difference);
      return;
    }
    const Json& rejected = field(status, "rejected_plugins");
    if (std::any_of(rejected.begin(), rejected.end(),
                    [&](const Json& each) { return text_at(each, "ide") == ide_.id; }))
      return note("plugin_live_host_stale", "error",
                  "a window still runs an old extension, which the daemon refuses; reload that window");
    note("plugin_not_connected", "warning",
         fmt::format(
             "no window with {} open is connected. Open it in {}, and trust it; after installing, reload the window.",
             project.string(), ide_.label));
  }

  const ide::IdeRow& ide_;
  const project::Project& project_;
  ide::ExtensionPackage package_ = ide::ExtensionPackage::find();
  Json plugin_;
  Json issues_ = Json::array();
};

}  // namespace

Result<Json> install_ide_extension(const project::Caller& caller, const ExtensionRequest& request) {
  const ide::IdeRow& ide = *TRY(editor_meant(request.ide));
  const Path program = TRY(ide::editor_program(ide));
  const ide::ExtensionPackage package = ide::ExtensionPackage::find(request.package);
  const Strings command = TRY(ide::install_command(program, package));
  const auto project = TRY(open_for_ide(caller, request.dry_run));
  const bool is_there =
      !request.again && request.package.empty() &&
      text_at(TRY(ide::installed_extensions(program, {caller.stop})), ide::extension_id) == package.version;
  const Json settings =
      TRY(set_socket_setting(ide, ide::socket_to_call(request.socket, ide.id), request.dry_run, project->context));
  if (!is_there && !request.dry_run) TRY(ide::install_extension(program, package, project->context));
  return Json{{"ok", true},
              {"ide", ide.id},
              {"status", is_there          ? "already_installed"
                         : request.dry_run ? "dry_run"
                                           : "installed"},
              {"command", command},
              {"settings", settings}};
}

Result<Json> manage_ide_extension(const project::Caller& caller, const ExtensionRequest& request) {
  const ide::IdeRow& ide = *TRY(editor_meant(request.ide));
  Json actions = Json::array();
  // An editor does not tell which build it has, so it is installed again in any case.
  if (request.installs)
    actions.push_back(TRY(install_ide_extension(
        caller, {.ide = ide.id, .socket = request.socket, .again = true, .dry_run = request.dry_run})));
  const auto project = TRY(project::Project::open(caller));
  Json report = ExtensionAudit(ide, *project).report(ide::socket_to_call(request.socket, ide.id));
  report["actions"] = actions;
  return report;
}

}  // namespace korun::ops
