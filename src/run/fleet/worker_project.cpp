#include "run/fleet/worker_project.hpp"

#include "config/state_folder.hpp"
#include "lang/toolchain.hpp"
#include "project/layers.hpp"
#include "run/fleet/order.hpp"
#include "run/fleet/snapshots.hpp"
#include "run/lanes/ladder.hpp"
#include "util/secrets/secret_finder.hpp"
#include "workspace/sandbox/slot_files.hpp"

namespace korun::fleet {
namespace {

// The built-in agent reads its rules from the project's folder, which is otherwise empty here.
Result<> lay_out_rules(const workspace::Site& site, const workspace::Tree& before, const workspace::Tree& after) {
  static const Globs rules({"AGENTS.md", "**/.kodrun/**/*.md", "**/.koder/**/*.md"});
  for (const auto& change : workspace::difference_between(before, after)) {
    if (!rules.match(change.path) || change.path.contains("node_modules/")) continue;
    const Path path = site.repository.root / change.path;
    TRY(remove_tree(path));
    if (change.after && change.after->mode != FileMode::link)
      TRY(write_file(path, TRY(site.objects.get(change.after->id)), Durability::cached));
  }
  return {};
}

Result<> install_dependencies_of(const verify::ProjectEnv& env, const workspace::Tree& tree, const Context& context) {
  const workspace::Tree nothing;
  const workspace::ProjectFiles none(env.site, nothing);
  const workspace::ProjectFiles files(env.site, tree);
  for (const lang::Toolchain* toolchain :
       env.may_install ? env.checks.top_toolchains() : std::vector<const lang::Toolchain*>()) {
    if (!toolchain->setup) continue;
    TRY(project::install_layer(*toolchain, env.checks, env.sandbox, none, files, context));
    // Gates are detected by the programs in that folder of the project.
    const std::string& folder = toolchain->setup->folder;
    if (!folder.empty())
      TRY(workspace::place_content(env.site.repository.project / folder,
                                   {FileMode::link, project::layer_folder(*toolchain, files)}));
  }
  return {};
}

// A worker has no checkout to find them in, and a lane could read such a file from the slot's history.
void add_hidden_secrets(const verify::ProjectEnv& env, const config::ToolSettings& tools,
                        workspace::Snapshot& snapshot) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20U;
  const config::PathRules rules(env.policy, tools);
  std::size_t bytes = 0;
  for (const auto& entry : snapshot.tree.entries()) {
    if (bytes > most_bytes || !rules.hidden(workspace::in_project(env.site.repository, entry.path))) continue;
    const std::string text = env.site.objects.get(entry.blob.id).value_or("").substr(0, most_bytes / 4);
    bytes += text.size();
    snapshot.secrets.add(secrets_in_file(entry.path, text, true));
  }
}

}  // namespace

// A slot is mounted at its repository's path, so an empty repository stands in for the runner's.
Result<workspace::Site> WorkerProject::open_site(const std::string& prefix, const Context& context) {
  const Path root = setup_.folder / project_;
  const Path project = (root / prefix / "").lexically_normal().parent_path();
  if (!is_inside(project, root)) return fail(Fault::bad_input, "the job's project lies outside its repository");
  TRY(make_folders(project));
  TRY(workspace::run_git(root, {{"init", "--quiet", "--template="}}, context));
  const workspace::Repository repository = TRY(workspace::find_repository(project));
  const Path state = TRY(config::make_state_folder(project));
  workspace::Site site{repository, state, workspace::ObjectStore(state / "store"), lang::toolchain_needs()};
  TRY(site.objects.prepare());
  sandbox_ = TRY(workspace::Sandbox::prepare(repository, site.needs, true));
  sandbox_.set_limits(setup_.settings.limits);
  for (const auto& file : config::fleet_login_files(setup_.settings.merged)) sandbox_.hide(file);
  // A worker that was killed left its jobs to others.
  TRY(workspace::Slot::salvage(site, sandbox_, context));
  return site;
}

Result<workspace::Tree> WorkerProject::fetch_tree(const ObjectId& id, const Context& context) {
  if (tree_.id() == id) return tree_;
  const std::size_t bytes = TRY(download_snapshot(broker_, project_, *site_, id, context));
  if (bytes > 0) context.emit(events::WorkerFetched{bytes});
  const auto tree = workspace::Tree::load(site_->objects, id);
  if (!tree) {
    // As after a power cut. The next job fetches it whole.
    TRY(remove_tree(site_->state / "downloaded"));
    return tree;
  }
  // Were it a link, the agent's file tools would follow it out of the slot.
  const std::string& prefix = site_->repository.prefix;
  if (!prefix.empty() && !tree->has_folder(prefix.substr(0, prefix.size() - 1)))
    return fail(Fault::bad_input, "the job's snapshot has no folder {}", prefix);
  TRY(lay_out_rules(*site_, tree_, *tree));
  return tree_ = *tree;
}

Result<> WorkerProject::open_env(const Json& order, const config::Settings& settings, const Context& context) {
  const Json& setup = field(order, "setup");
  if (env_ && setup == setup_of_env_) return install_dependencies_of(*env_, tree_, context);
  const config::Policy policy = config::policy_from_json(field(setup, "policy"));
  const Globs unseen = TRY(verify::unseen_files(settings, policy));
  const auto made =
      std::make_shared<verify::ProjectEnv>(*site_, sandbox_, project::Checks(), policy, unseen, setup_.limits.installs);
  made->checks = TRY(project::detect_checks({made->site, tree_}, settings, policy));
  TRY(install_dependencies_of(*made, tree_, context));
  if (made->may_install) made->checks = TRY(project::detect_checks({made->site, tree_}, settings, policy));
  const Strings counted = strings_at(setup, "counted");
  std::erase_if(made->checks.gates, [&](const lang::Gate& gate) { return !has(counted, gate.name); });
  std::tie(env_, setup_of_env_) = std::tie(made, setup);
  return {};
}

// Old snapshots go when no job runs. A worker that is never idle waits for that once in a long while.
Result<> WorkerProject::tidy() {
  constexpr std::size_t worth_it = 100;
  constexpr std::size_t overdue = 2000;
  std::unique_lock lock(mutex_);
  const std::size_t count = site_ ? std::max(count_downloaded_snapshots(*site_), ++jobs_since_tidying_) : 0;
  if (count < worth_it) return {};
  lock.unlock();
  std::unique_lock alone(in_use_, std::try_to_lock);
  if (!alone && count < overdue) return {};
  if (!alone) alone.lock();
  lock.lock();
  jobs_since_tidying_ = 0;
  return forget_snapshots_but(*site_, tree_);
}

Result<WorkerProject::Ready> WorkerProject::prepare(const Json& order, const Context& context) {
  const config::Settings settings = TRY(settings_for_order(order, setup_.settings, setup_.limits));
  TRY(tidy());
  Ready ready{std::shared_lock(in_use_), nullptr, verify::job_from_json(field(order, "job"))};
  ready.job.snapshot.secrets = setup_.secrets;
  {
    const std::scoped_lock lock(mutex_);
    if (!site_) site_ = TRY(open_site(text_at(field(order, "setup"), "prefix"), context));
    ready.job.snapshot.tree = TRY(fetch_tree(object_id_from_hex(text_at(order, "snapshot")), context));
    TRY(open_env(order, settings, context));
    ready.env = env_;
  }
  const verify::ProjectEnv& env = *ready.env;
  add_hidden_secrets(env, TRY(config::read_tool_settings(settings.merged)), ready.job.snapshot);
  for (const auto& pair : field(order, "flaky")) {
    if (pair.size() == 2 && pair.is_array() && pair[0].is_string() && pair[1].is_string())
      env.memory.add_flaky({{pair[0], pair[1]}});
  }
  ready.lane = TRY(lanes::build_ladder(settings, env.checks, context)).back();
  const std::string remedy =
      fmt::format("Give the worker the same tools{}.", setup_.limits.installs ? "" : ", or set worker.installs: true");
  const auto baseline = verify::take_baseline(env, ready.job, context);
  if (!baseline)
    return fail(baseline.error().fault, "{}\nThe gates work on the runner. {}", baseline.error().message, remedy);
  ready.baseline = *baseline;
  if (baseline->state == verify::Baseline::State::workable) return ready;
  return fail(Fault::unavailable, "{} does not fail as it does on the runner. {}", describe(ready.job.target), remedy);
}

}  // namespace korun::fleet
