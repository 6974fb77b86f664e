#include "project/project.hpp"

#include "config/trust.hpp"
#include "domain/event_codec.hpp"
#include "journal/journal.hpp"
#include "journal/live_log.hpp"
#include "lang/toolchain.hpp"
#include "workspace/project_secrets.hpp"

namespace korun::project {

Result<std::unique_ptr<Project>> Project::open_exactly(const Caller& caller, const Path& folder,
                                                       const config::SettingOverrides& overrides) {
  config::Settings settings = TRY(config::load_settings(folder, overrides));
  config::Policy policy = TRY(config::load_policy(folder));
  workspace::ProjectSecrets::of(folder)->set_up({settings.keys, settings.merged, policy, lang::toolchain_needs});
  return std::make_unique<Project>(caller, folder, std::move(settings), std::move(policy));
}

Result<std::unique_ptr<Project>> Project::open(const Caller& caller, const config::SettingOverrides& overrides) {
  return open_exactly(caller, tickets::find_project(caller.folder).value_or(caller.folder), overrides);
}

Result<std::unique_ptr<Project>> Project::open_initialised(const Caller& caller) {
  auto project = TRY(open(caller));
  if (!project->store.initialised()) {
    return fail(Fault::bad_input, "{} is not set up for korun. Run `korun --init` there.", project->folder.string());
  }
  return project;
}

Project::Project(const Caller& caller, Path project_folder, config::Settings project_settings,
                 config::Policy project_policy)
    : folder(std::move(project_folder)),
      settings(std::move(project_settings)),
      policy(std::move(project_policy)),
      context(Context::of(make_sink(caller), caller.stop)),
      store(folder, context.until({})),
      confirm_(caller.confirm) {}

Sink Project::make_sink(const Caller& caller) {
  return [this, all = secrets(), known = workspace::ProjectSecrets::known_of(folder),
          journal = journal::Journal(folder), live = journal::live_attempts_folder(folder), face = caller.sink,
          warned = std::make_shared<std::atomic_flag>()](Event event) {
    // These quote only what has been masked before, and a command that emits no others is spared the search.
    const bool is_koruns_own = event.is<events::ControlCommand, events::Progress, events::IndexProgress>();
    mask_secrets(event, is_koruns_own ? known : all);
    const auto written = journalling_ && is_journalled(event) ? journal.append(event) : Result<>();
    if (journalling_) journal::note_live_event(live, event);
    if (!face || event.is<events::AgentLog>()) return;
    // A journal that cannot be written must not stop a ticket.
    if (!written && !warned->test_and_set()) face({events::Notice{"the journal has gaps: " + written.error().message}});
    face(event);
  };
}

Strings Project::keys() const { return settings.keys; }

Secrets Project::secrets() const { return Secrets(workspace::ProjectSecrets::of(folder)); }

Result<> Project::write_own_file(std::string_view name, std::string_view text, Durability durability) const {
  const Path path = folder / name;
  if (!is_inside(real_path(path), folder) || std::filesystem::is_symlink(path)) {
    return fail(Fault::bad_input, "{} is a link; replace it with a file or folder of the project's own", path.string());
  }
  context.announce({Effect::Kind::file, "write", {{"paths", {name}}}});
  return write_file(path, text, durability);
}

Json Project::sensitive() const {
  Json all = settings.sensitive;
  all.update(policy.loosened);
  return all;
}

Result<> Project::require_trust(bool to_run_commands) {
  if (trusted_) return {};
  // A full disk must not stop the command that would make room.
  std::ignore = config::keep_policy_copy(folder);
  const config::Trust trust = TRY(config::check_trust(folder, sensitive()));
  trusted_ = trust.granted && trust.changes.empty();
  // Without the sandbox, the project's gates are commands like any other.
  if (trusted_ || (trust.changes.empty() && !to_run_commands && settings.sandbox)) return {};
  const std::string request =
      trust.changes.empty()
          ? "this project would run commands outside the sandbox, and you have not trusted it"
          : "this project's files have settings that you have not trusted:\n  " + join(trust.changes, "\n  ");
  if (!confirm_ || !confirm_(request + "\nTrust it?"))
    return fail(Fault::bad_input, "{}\nIf that is what you want, run `korun trust`.", request);
  trusted_ = true;
  return config::grant_trust(folder, sensitive());
}

}  // namespace korun::project
