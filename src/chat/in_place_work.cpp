#include "chat/in_place_work.hpp"

#include "run/lanes/slot_tools.hpp"
#include "verify/baseline.hpp"
#include "verify/verifier.hpp"
#include "workspace/merge.hpp"
#include "workspace/sandbox/guarded_folders.hpp"

namespace korun {

InPlaceWork::InPlaceWork(const Project& project, std::unique_ptr<Session> session, ToolSettings settings)
    : project_(project),
      session_(std::move(session)),
      settings_(std::move(settings)),
      read_only_(read_only_ignored_paths(run_env().env.site, session_->opening(), project.settings.writable)) {
  append(settings_.forbidden_patterns, run_env().env.checks.hidden());
}

Result<std::unique_ptr<InPlaceWork>> InPlaceWork::open(Project& project, std::string_view asked) {
  ToolSettings settings = TRY(read_tool_settings(project.settings.merged));
  auto session = TRY(Session::open(project, Session::Purpose::to_work_in_place, asked));
  auto work = std::make_unique<InPlaceWork>(project, std::move(session), std::move(settings));
  for (const char* name : {"exchange", "build"}) TRY(make_folders(work->stage().folder / name));
  return work;
}

Stage InPlaceWork::stage() const {
  const ProjectEnv& env = run_env().env;
  return {env.site, env.sandbox, env.site.repository.root, env.site.state / "slots/checkout", "lane"};
}

std::shared_ptr<const InPlaceWork::Turn> InPlaceWork::turn() const {
  const std::scoped_lock lock(mutex_);
  return turn_;
}

Result<Inventory> InPlaceWork::back_up(const Scope& scope) const {
  const std::scoped_lock lock(backing_up_);
  const Site& site = run_env().env.site;
  Inventory inventory = TRY(take_inventory(site, read_only_, last_inventory_, scope));
  for (const auto& mount : guard_uncopied(site.repository, inventory.uncopied, project_.settings.writable)) {
    const std::string path = mount.source.lexically_relative(site.repository.root) / "";
    if (mount.kind != Mount::Kind::copy_on_write || has(last_inventory_.uncopied, path)) continue;
    project_.context.notice(
        fmt::format("{} is too large to back up, so what a command writes there is "
                    "dropped when it ends. Name it in work.writable to allow that.",
                    printable(path)));
  }
  return last_inventory_ = std::move(inventory);
}

Result<> InPlaceWork::write(const Strings& paths, const std::function<Result<>()>& work) const {
  const auto held = turn();
  const Site& site = run_env().env.site;
  Strings from_root;
  for (const auto& path : paths) from_root.push_back(site.repository.prefix + path);
  const int step = TRY(held->edit_log->begin_step(TRY(take_inventory_of(site, from_root))));
  auto written = work();
  TRY(held->edit_log->end_step(step, {}));
  return written;
}

Result<Exit> InPlaceWork::run(const std::function<SlotCommand(const CommandEnv&)>& make, const Scope& scope) const {
  const auto held = turn();
  SlotCommand command = make(held->guard.command_env);
  if (command.read_only)
    std::erase_if(command.mounts, [](const Mount& mount) { return mount.kind == Mount::Kind::writable; });
  const Site& site = run_env().env.site;
  int step = 0;
  if (!command.read_only) {
    Inventory inventory = TRY(back_up(scope));
    // These come first, as others may hide files inside them.
    const auto guards = guard_uncopied(site.repository, inventory.uncopied, project_.settings.writable);
    command.mounts.insert(command.mounts.begin(), guards.begin(), guards.end());
    step = TRY(held->edit_log->begin_step(std::move(inventory)));
  }
  const GuardedFolders guarded(site.repository.root, command.mounts);
  auto exit = stage().run(command, {}, scope);
  if (const Strings returned = step == 0 ? Strings() : TRY(guarded.move_back()); !returned.empty()) {
    const std::string text = "the agent may not move these, so they are back in their place: " +
                             shorten(printable(join(returned, ", ")), 300);
    project_.context.notice(text);
    if (exit) exit->out += fmt::format("\nkorun: {}\n", text);
  }
  if (step != 0) {
    TRY(rescue_and_say(site, TRY(held->edit_log->end_step(step, {})),
                       "undo leaves alone what changed while a job ran on after its turn", project_.context));
  }
  if (exit) exit->out = held->guard.secrets.mask(std::move(exit->out));
  return exit;
}

ToolContext InPlaceWork::tool_context() const {
  const ProjectEnv& env = run_env().env;
  const auto shell = [this](const ShellCall& call, const Scope& scope) {
    return run(std::bind_front(shell_command, std::cref(call)), scope);
  };
  ToolContext tool_context{project_.folder, project_.folder,      shell, project_.policy, settings_,
                           &env.checks,     turn()->guard.secrets};
  tool_context.around_write = std::bind_front(&InPlaceWork::write, this);
  for (const auto& path : read_only_) {
    if (path.starts_with(env.site.repository.prefix))
      tool_context.read_only.emplace_back(in_project(env.site.repository, path));
  }
  return tool_context;
}

Result<> InPlaceWork::begin_turn(const std::string& title, const Context& context) {
  const ProjectEnv& env = run_env().env;
  start_ = turn() ? TRY(run_env().checkout.snapshot(context)) : TRY(run_env().checkout.recent_snapshot(context));
  auto next = std::make_shared<Turn>();
  next->guard = TRY(guard_checkout(env, stage(), start_, {project_.policy, settings_}, read_only_, context));
  next->edit_log = TRY(EditLog::begin(env.site, start_.tree, start_.secrets.mask(title)));
  const std::scoped_lock lock(mutex_);
  turn_ = std::move(next);
  return {};
}

Result<> InPlaceWork::run_fixers(const std::vector<Fixing>& fixings, const Context& context) const {
  for (const auto& fixing : fixings) {
    context.progress("running " + fixing.gate.tool);
    TRY(run(std::bind_front(&Fixing::command, std::cref(fixing)), context));
  }
  return {};
}

Result<Candidate> InPlaceWork::judge(Job job, const Context& context) const {
  const ProjectEnv& env = run_env().env;
  Snapshot before;
  Patch patch;
  const auto look = [&]() -> Result<> {
    before = job.snapshot = TRY(run_env().checkout.snapshot(context));
    patch = TRY(turn()->edit_log->changes(job.snapshot.tree, context)).patch;
    // What the user has changed meanwhile stands on both sides, unless it lies in the agent's own lines.
    const Patch back =
        merge_patch(env.site.objects, reversed(patch), job.snapshot.tree, context).value_or(reversed(patch));
    before.tree = TRY(job.snapshot.tree.with(env.site.objects, back));
    return {};
  };
  TRY(look());
  const bool has_target = !job.target.empty() || !job.verify.empty();
  if (patch.empty() && !has_target) return Candidate();
  const auto baseline = run_all_gates(env, before, context);
  const auto formatters =
      baseline ? formatters_for(env.checks, env.site.repository, *baseline, patch) : std::vector<Fixing>();
  TRY(run_fixers(formatters, context));
  if (!formatters.empty()) TRY(look());
  return Verifier(env, context).judge_in_place(std::move(job), before.tree, Requester::chat);
}

Result<StoredCandidate> InPlaceWork::end_turn(std::optional<Candidate> judged, const Context& context) {
  if (!judged) judged = {.verdict = {VerdictCode::interrupted, "it was not judged"}};
  judged->lane = "builtin";
  return keep_own_change(run_env(), *turn()->edit_log, *judged, context.until({}));
}

}  // namespace korun
