#include "run/queue/session.hpp"

#include "config/fleet_settings.hpp"
#include "config/places.hpp"
#include "config/state_folder.hpp"
#include "land/destination.hpp"
#include "land/pruning.hpp"
#include "land/salvage.hpp"
#include "run/queue/claim.hpp"
#include "verify/setup_faults.hpp"

namespace korun::queue {
namespace {

// An endless run follows the user from branch to branch, and says so.
Result<> note_branch(const Path& state, const std::string& branch, const Context& context) {
  const std::string last = read_file(state / "branch").value_or("");
  if (last == branch) return {};
  if (!last.empty())
    context.notice(fmt::format("the checkout has gone from {} to {}; changes land there", last, branch));
  return write_file(state / "branch", branch, Durability::cached);
}

}  // namespace

Session::Session(const project::Project& project, workspace::Site site, workspace::Sandbox sandbox, FileLock in_use)
    : project_(project),
      in_use_(std::move(in_use)),
      env_{.site = std::move(site), .sandbox = std::move(sandbox), .policy = project.policy},
      checkout_(env_.site, project.store, project.keys()),
      run_env_{project.settings, project.store, env_, checkout_, project.trusted()} {}

Session::~Session() {
  in_use_.reset();
  if (project_.context.stop.stop_requested()) return;
  const auto pruned = land::prune_state(env_.site, project_.store, project_.settings.keep_bytes);
  if (!pruned) project_.context.notice("the state folder was not pruned: " + pruned.error().message);
}

Result<std::unique_ptr<Session>> Session::open(project::Project& project, Purpose purpose, std::string_view asked) {
  const bool judges = purpose != Purpose::to_undo;
  if (judges) TRY(project.require_trust());
  if (purpose == Purpose::to_judge) TRY(land::destination_for(project.settings.land).check_allowed(project.policy));
  const workspace::Repository repository = TRY(workspace::find_repository(project.folder));
  if (purpose == Purpose::to_judge) TRY(repository.require_at_rest());
  if (is_inside(config::user_state_folder(), repository.root)) {
    return fail(Fault::bad_input,
                "korun's state folder {} is inside the repository; set XDG_STATE_HOME to a place outside it",
                config::user_state_folder().string());
  }
  workspace::Needs needs = lang::toolchain_needs();
  needs.carry = project.settings.carry;
  workspace::Sandbox sandbox = TRY(workspace::Sandbox::prepare(
      repository, needs, judges && purpose != Purpose::to_read && project.settings.sandbox));
  sandbox.set_limits(project.settings.limits);
  for (const auto& file : config::fleet_login_files(project.settings.merged)) sandbox.hide(file);
  const Path state = TRY(config::make_state_folder(project.folder));
  land::make_room(state);
  FileLock in_use = TRY(FileLock::acquire(land::state_lock(state), project.context.stop, FileLock::Mode::shared));
  auto session = std::make_unique<Session>(
      project, workspace::Site{repository, state, workspace::ObjectStore(state / "store"), std::move(needs)},
      std::move(sandbox), std::move(in_use));
  const workspace::Site& site = session->env_.site;
  TRY(site.objects.prepare());
  TRY(land::follow_project_prefix(state, repository.prefix));
  if (!judges) return session;
  if (purpose == Purpose::to_judge) {
    session->run_env_.branch = TRY(repository.branch(project.context));
    TRY(note_branch(state, session->run_env_.branch, project.context));
  }
  session->env_.unseen = TRY(verify::unseen_files(project.settings, project.policy));
  session->opening_ = TRY(session->checkout_.snapshot(project.context));
  if (purpose == Purpose::to_verify) return session;
  TRY(release_abandoned(state, project.store, project.context));
  if (purpose != Purpose::to_read) TRY(land::salvage_partial_work(session->run_env_, project.context));
  TRY(session->detect_gates(session->opening_.tree, asked));
  return session;
}

Result<> Session::detect_gates(const workspace::Tree& tree, std::string_view asked) {
  const workspace::ProjectFiles files(env_.site, tree);
  const workspace::Repository& repository = env_.site.repository;
  if (!repository.prefix.empty() && files.matching("**", 1).empty()) {
    return fail(Fault::bad_input,
                "the repository at {} has no file in this project, or ignores them all. Run `git init` in the project.",
                repository.root.string());
  }
  env_.checks = TRY(project::detect_checks(files, project_.settings, project_.policy, asked));
  TRY(project::obey_topology(project_.folder, env_.checks));
  for (const auto& notices : {project_.settings.notices, project_.policy.notices, env_.checks.notices}) {
    for (const auto& text : notices) project_.context.notice(text);
  }
  return {};
}

}  // namespace korun::queue
