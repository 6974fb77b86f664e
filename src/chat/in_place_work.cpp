#include "chat/in_place_work.hpp"

#include "run/lanes/slot_tools.hpp"
#include "verify/baseline.hpp"
#include "verify/verifier.hpp"
#include "workspace/merge.hpp"
#include "workspace/sandbox/guarded_folders.hpp"

namespace korun::chat {

InPlaceWork::InPlaceWork(const project::Project& project, std::unique_ptr<queue::Session> session,
                         config::ToolSettings settings)
    : project_(project),
      session_(std::move(session)),
      settings_(std::move(settings)),
      read_only_(read_only_ignored_paths(run_env().env.site, session_->opening(), project.settings.writable)) {
  append(settings_.forbidden_patterns, run_env().env.checks.hidden());
}

Result<std::unique_ptr<InPlaceWork>> InPlaceWork::open(project::Project& project, std::string_view asked) {
  config::ToolSettings settings = TRY(config::read_tool_settings(project.settings.merged));
  auto session = TRY(queue::Session::open(project, queue::Session::Purpose::to_work_in_place, asked));
  auto work = std::make_unique<InPlaceWork>(project, std::move(session), std::move(settings));
  for (const char* name : {"exchange", "build"}) TRY(make_folders(work->stage().folder / name));
  return work;
}

workspace::Stage InPlaceWork::stage() const {
  const verify::ProjectEnv& env = run_env().env;
  return {env.site, env.sandbox, env.site.repository.root, env.site.state / "slots/checkout", "lane"};
}

std::shared_ptr<const InPlaceWork::Turn> InPlaceWork::turn() const {
  const std::scoped_lock lock(mutex_);
  return turn_;
}

Result<workspace::Inventory> InPlaceWork::back_up(const Scope& scope) const {
  const std::scoped_lock lock(backing_up_);
  const workspace::Site& site = run_env().env.site;
  workspace::Inventory inventory = TRY(workspace::take_inventory(site, read_only_, last_inventory_, scope));
  for (const auto& mount : guard_uncopied(site.repository, inventory.uncopied, project_.settings.writable)) {
    const std::string path = mount.source.lexically_relative(site.repository.root) / "";
    if (mount.kind != workspace::Mount::Kind::copy_on_write || has(last_inventory_.uncopied, path)) continue;
    project_.context.notice(
        fmt::format("{} is too large to back up, so what a command writes there is "
                    "dropped when it ends. Name it in work.writable to allow that.",
                    printable(path)));
  }
  return last_inventory_ = std::move(inventory);
}

Result<> InPlaceWork::write(const Strings& paths, const std::function<Result<>()>& work) const {
  const auto held = turn();
  const workspace::Site& site = run_env().env.site;
  Strings from_root;
  for (const auto& path : paths) from_root.push_back(site.repository.prefix + path);
  const int step = TRY(held->edit_log->begin_step(TRY(workspace::take_inventory_of(site, from_root))));
  auto written = work();
  TRY(held->edit_log->end_step(step, {}));
  return written;
}

Result<Exit> InPlaceWork::run(const std::function<workspace::SlotCommand(const project::CommandEnv&)>& make,
                              const Scope& scope) const {
  const auto held = turn();
  workspace::SlotCommand command = make(held->guard.command_env);
  if (command.read_only)
    std::erase_if(command.mounts,
                  [](const workspace::Mount& mount) { return mount.kind == workspace::Mount::Kind::writable; });
  const workspace::Site& site = run_env().env.site;
  int step = 0;
  if (!command.read_only) {
    workspace::Inventory inventory = TRY(back_up(scope));
    // These come first, as others may hide files inside them.
    const auto guards = guard_uncopied(site.repository, inventory.uncopied, project_.settings.writable);
    command.mounts.insert(command.mounts.begin(), guards.begin(), guards.end());
    step = TRY(held->edit_log->begin_step(std::move(inventory)));
  }
  const workspace::GuardedFolders guarded(site.repository.root, command.mounts);
  auto exit = stage().run(command, {}, scope);
  if (const Strings returned = step == 0 ? Strings() : TRY(guarded.move_back()); !returned.empty()) {
    const std::string text = "the agent may not move these, so they are back in their place: " +
                             shorten(printable(join(returned, ", ")), 300);
    project_.context.notice(text);
    if (exit) exit->out += fmt::format("\nkorun: {}\n", text);
  }
  if (step != 0) {
    TRY(land::rescue_and_say(site, TRY(held->edit_log->end_step(step, {})),
                             "undo leaves alone what changed while a job ran on after its turn", project_.context));
  }
  if (exit) exit->out = held->guard.secrets.mask(std::move(exit->out));
  return exit;
}

tools::ToolContext InPlaceWork::tool_context() const {
  const verify::ProjectEnv& env = run_env().env;
  const auto shell = [this](const tools::ShellCall& call, const Scope& scope) {
    return run(std::bind_front(lanes::shell_command, std::cref(call)), scope);
  };
  tools::ToolContext tool_context{project_.folder, project_.folder,      shell, project_.policy, settings_,
                                  &env.checks,     turn()->guard.secrets};
  tool_context.around_write = std::bind_front(&InPlaceWork::write, this);
  for (const auto& path : read_only_) {
    if (path.starts_with(env.site.repository.prefix))
      tool_context.read_only.emplace_back(workspace::in_project(env.site.repository, path));
  }
  return tool_context;
}

Result<> InPlaceWork::begin_turn(const std::string& title, const Context& context) {
  const verify::ProjectEnv& env = run_env().env;
  start_ = turn() ? TRY(run_env().checkout.snapshot(context)) : TRY(run_env().checkout.recent_snapshot(context));
  auto next = std::make_shared<Turn>();
  next->guard = TRY(guard_checkout(env, stage(), start_, {project_.policy, settings_}, read_only_, context));
  next->edit_log = TRY(land::EditLog::begin(env.site, start_.tree, start_.secrets.mask(title)));
  const std::scoped_lock lock(mutex_);
  turn_ = std::move(next);
  return {};
}

Result<> InPlaceWork::run_fixers(const std::vector<lanes::Fixing>& fixings, const Context& context) const {
  for (const auto& fixing : fixings) {
    context.progress("running " + fixing.gate.tool);
    TRY(run(std::bind_front(&lanes::Fixing::command, std::cref(fixing)), context));
  }
  return {};
}

Result<Candidate> InPlaceWork::judge(verify::Job job, const Context& context) const {
  const verify::ProjectEnv& env = run_env().env;
  workspace::Snapshot before;
  Patch patch;
  const auto look = [&]() -> Result<> {
    before = job.snapshot = TRY(run_env().checkout.snapshot(context));
    patch = TRY(turn()->edit_log->changes(job.snapshot.tree, context)).patch;
    // What the user has changed meanwhile stands on both sides, unless it lies in the agent's own lines.
    const Patch back =
        workspace::merge_patch(env.site.objects, reversed(patch), job.snapshot.tree, context).value_or(reversed(patch));
    before.tree = TRY(job.snapshot.tree.with(env.site.objects, back));
    return {};
  };
  TRY(look());
  const bool has_target = !job.target.empty() || !job.verify.empty();
  if (patch.empty() && !has_target) return Candidate();
  const auto baseline = verify::run_all_gates(env, before, context);
  const auto formatters = baseline ? lanes::formatters_for(env.checks, env.site.repository, *baseline, patch)
                                   : std::vector<lanes::Fixing>();
  TRY(run_fixers(formatters, context));
  if (!formatters.empty()) TRY(look());
  return verify::Verifier(env, context).judge_in_place(std::move(job), before.tree, Requester::chat);
}

Result<land::StoredCandidate> InPlaceWork::end_turn(std::optional<Candidate> judged, const Context& context) {
  if (!judged) judged = {.verdict = {VerdictCode::interrupted, "it was not judged"}};
  judged->lane = "builtin";
  return land::keep_own_change(run_env(), *turn()->edit_log, *judged, context.until({}));
}

}  // namespace korun::chat
