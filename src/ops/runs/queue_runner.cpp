#include "ops/runs/queue_runner.hpp"

#include "agent/llm/discovery.hpp"
#include "config/state_folder.hpp"
#include "land/salvage.hpp"
#include "ops/changes/git_guard.hpp"
#include "run/executors/lane_executor.hpp"
#include "run/lanes/ladder.hpp"
#include "run/queue/ticket_job.hpp"
#include "util/formats/dotenv.hpp"
#include "util/os/open_files.hpp"

namespace korun::ops {
namespace {

Result<executors::ExecutorEnv> executor_env_of(project::Project& project, const RunRequest& request) {
  executors::ExecutorEnv executor_env{project.folder, project.store, project.policy, TRY(guarded_environment(project))};
  for (const auto& [name, value] : request.environment) executor_env.environment[name] = value;
  const std::string dotenv = read_file(project.folder / ".env", std::size_t{1} << 20U).value_or("");
  for (auto& [name, value] : parse_dotenv(dotenv)) executor_env.dotenv[name] = std::move(value);
  executor_env.secrets = project.secrets();
  executor_env.lacks_trust = [&project, unattended = request.unattended]() -> Result<std::string> {
    const auto trusted = project.require_trust(true);
    if (!trusted && !unattended) return std::unexpected(trusted.error());
    return trusted ? "" : "it runs outside the sandbox, so it needs `korun trust`";
  };
  return executor_env;
}

queue::QueueOptions options_for(const project::Project& project, const RunRequest& request) {
  queue::QueueOptions options = request.queue;
  if (options.jobs == 0) options.jobs = project.settings.jobs;
  // A person answers one question at a time.
  if (request.ask) options.jobs = 1;
  return options;
}

Result<std::vector<tickets::Ticket>> waiting_for_people(const tickets::Store& store,
                                                        const std::vector<queue::Settled>& settled) {
  std::set<std::string> seen;
  for (const auto& each : settled) seen.insert(each.id);
  auto tickets = TRY(store.list({}));
  std::erase_if(tickets, [&](const tickets::Ticket& each) {
    const bool asks = each.status == tickets::Status::open && each.execution.state == "waiting_input";
    return seen.contains(each.id) || tickets::is_finished(each.status) ||
           (each.status == tickets::Status::open && !asks);
  });
  return tickets;
}

}  // namespace

QueueRunner::Lanes::Lanes(std::unique_ptr<queue::Session> opened, std::unique_ptr<fleet::Dispatcher> fleet,
                          std::vector<lanes::Lane> lanes, queue::RunBudget& budget)
    : session(std::move(opened)),
      dispatcher(std::move(fleet)),
      ladder(std::move(lanes), session->run_env().settings.max_attempts),
      executor(executors::lane_executor(
          session->run_env(), ladder, budget,
          dispatcher ? std::bind_front(&fleet::Dispatcher::run, dispatcher.get()) : lanes::Dispatch())) {}

Result<std::unique_ptr<QueueRunner>> QueueRunner::open(project::Project& project, const RunRequest& request) {
  if (!request.lanes.empty()) project.settings.ladder = request.lanes;
  if (request.provider) project.settings.provider = request.provider;
  const bool has_fleet = !TRY(config::read_fleet_settings(project.settings.merged)).urls.empty();
  if (options_for(project, request).jobs > (has_fleet ? config::most_fleet_jobs : config::max_parallel_work))
    return fail(Fault::bad_input, "--jobs and work.jobs can be at most {}, or {} with a fleet",
                config::max_parallel_work, config::most_fleet_jobs);
  if (has_fleet) allow_many_open_files();
  if (request.ask && request.queue.jobs > 1)
    return fail(Fault::bad_input, "--interactive works one ticket at a time; leave out --jobs");
  TRY(project.require_trust());
  const Path state = TRY(config::make_state_folder(project.folder));
  executors::ExecutorEnv executor_env = TRY(executor_env_of(project, request));
  auto runner = std::make_unique<QueueRunner>(project, request, state, std::move(executor_env));
  for (const auto& text : project.store.take_notices()) project.context.notice(text);
  if (request.reset_budget) TRY(runner->budget_.reset());
  // A landing that a crash cut short must be finished before its ticket is queued again.
  if (land::left_work_behind(state)) TRY(runner->run_env());
  return runner;
}

QueueRunner::QueueRunner(project::Project& project, const RunRequest& request, const Path& state,
                         executors::ExecutorEnv executor_env)
    : project_(project),
      request_(request),
      budget_(state, project.settings.run_budget),
      executor_env_(std::move(executor_env)),
      origin_(project.folder, project.store),
      executors_{
          {"shell", executors::shell_executor(executor_env_)},
          {"api", executors::api_executor(executor_env_)},
          {"llm", executors::llm_executor(executor_env_)},
          {"mcp", executors::mcp_executor(executor_env_, project.settings.merged)},
          {"agent",
           {std::bind_front(&QueueRunner::obstacle_for_lanes, this),
            [this](queue::Claim& claim, const Context& context) { return lanes_->executor.work(claim, context); }}}},
      queue_(
          state, project.store, options_for(project, request),
          [this](const tickets::Ticket& ticket) -> const queue::Executor* {
            const auto found = executors_.find(tickets::is_for_lanes(ticket) ? "agent" : ticket.executor.kind);
            return found == executors_.end() ? nullptr : &found->second;
          },
          [this]() -> Result<bool> {
            if (!TRY(request_.read_switches(project_.folder)).queue.empty()) return true;
            return !TRY(budget_.add()).empty();
          }) {
  for (auto& [kind, executor] : executors_) executor = with_origin_checked(std::move(executor));
  if (request.ask) executors_.emplace("human", executors::human_executor(executor_env_, request.ask));
}

Result<std::string> QueueRunner::obstacle_of_origin(const tickets::Ticket& ticket, const Scope& scope) {
  const std::scoped_lock lock(origin_mutex_);
  if (TRY(origin_.is_trusted(ticket, scope))) return "";
  return "its command or waiver came through git, or git reopened it; read it with `korun ticket show`, then run "
         "`korun trust`";
}

queue::Executor QueueRunner::with_origin_checked(queue::Executor executor) {
  const auto obstacle = [this, next = std::move(executor.obstacle)](const tickets::Ticket& ticket,
                                                                    const Context& context) -> Result<std::string> {
    std::string reason = TRY(next(ticket, context));
    return reason.empty() ? obstacle_of_origin(ticket, context) : reason;
  };
  const auto work = [this, next = std::move(executor.work)](queue::Claim& claim,
                                                            const Context& context) -> Result<queue::Settled> {
    // Git may have put another ticket under this id since it was looked at.
    const std::string reason = TRY(obstacle_of_origin(claim.ticket(), context));
    if (reason.empty()) return next(claim, context);
    TRY(claim.release(tickets::NextStatus::queued, ""));
    return queue::Settled{.how = TicketOutcome::waiting, .reason = reason};
  };
  return {obstacle, work};
}

Result<const land::RunEnv*> QueueRunner::run_env() {
  if (lanes_) return &lanes_->session->run_env();
  auto session = TRY(queue::Session::open(project_));
  const land::RunEnv& run_env = session->run_env();
  const config::FleetSettings fleet = TRY(config::read_fleet_settings(project_.settings.merged));
  auto dispatcher = fleet.urls.empty()
                        ? nullptr
                        : TRY(fleet::Dispatcher::open(fleet, project_.settings, run_env.env, project_.context));
  auto lanes = dispatcher ? fleet::fleet_ladder(project_.settings, run_env.env.checks)
                          : TRY(lanes::build_ladder(project_.settings, run_env.env.checks, project_.context));
  if (std::ranges::any_of(lanes, &lanes::Lane::holds_login)) TRY(project_.require_trust(true));
  project_.start_journal();
  TRY(announce_gates(*session, project_.context));
  events::LanesChosen chosen;
  for (const auto& lane : lanes) chosen.lanes.push_back({lane.name, lane.model});
  project_.context.emit(std::move(chosen));
  TRY(queue::exchange_flaky_tests(run_env));
  lanes_ = std::make_unique<Lanes>(std::move(session), std::move(dispatcher), std::move(lanes), budget_);
  return &run_env;
}

Result<bool> QueueRunner::may_have_agent(const Scope& scope) {
  const config::Settings& settings = project_.settings;
  if (settings.provider || !settings.lanes.empty() || !settings.ladder.empty() ||
      config::FleetSection::url.given_in(settings.merged))
    return true;
  if (!may_have_agent_) may_have_agent_ = llm::find_local_model(scope).has_value();
  return *may_have_agent_;
}

Result<std::string> QueueRunner::obstacle_for_lanes(const tickets::Ticket& ticket, const Context& context) {
  if (!why_lanes_paused_.empty()) return why_lanes_paused_;
  const bool is_untouched = queue::target_of(ticket).empty() && tickets::WorkHistory::of(ticket).attempts.empty();
  if (!lanes_ && is_untouched && !TRY(may_have_agent(context))) return std::string(queue::needs_agent);
  if (const auto opened = run_env(); !opened) {
    if (!request_.unattended || opened.error().fault == Fault::cancelled) return std::unexpected(opened.error());
    return why_lanes_paused_ = opened.error().message;
  }
  return lanes_->executor.obstacle(ticket, context);
}

Result<std::size_t> QueueRunner::drain() { return queue_.drain(project_.context); }

RunResult QueueRunner::finish(const Result<std::size_t>& ended) {
  RunResult result{.settled = queue_.settled(), .drained = ended && !queue_.is_at_limit()};
  const auto closed = [&]() -> Result<> {
    TRY(ended);
    if (std::ranges::count(result.settled, TicketOutcome::waiting, &queue::Settled::how) < std::ssize(result.settled))
      TRY(project_.store.archive());
    result.spent_budget = TRY(budget_.add());
    result.earlier = TRY(waiting_for_people(project_.store, result.settled));
    // An endless run is idle again and again, and its budget must outlast that.
    const bool is_over = result.spent_budget.empty() && request_.queue.limit > 1 && !request_.endless;
    return is_over ? budget_.reset() : Result<>();
  }();
  if (!closed) result.error = closed.error();
  result.lacks_agent = lanes_ ? !lanes_->ladder.has_agent() : may_have_agent_ == false;
  if (lanes_) result.lane_troubles = lanes_->ladder.troubles();
  result.took = watch_.elapsed();
  return result;
}

}  // namespace korun::ops
