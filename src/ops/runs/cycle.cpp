#include "ops/runs/cycle.hpp"

#include "config/project_pipeline.hpp"
#include "config/state_folder.hpp"
#include "ops/runs/brief.hpp"
#include "ops/runs/health.hpp"
#include "ops/runs/queue_runner.hpp"
#include "run/executors/post_run.hpp"
#include "run/queue/discovery.hpp"
#include "run/queue/ladder_state.hpp"

namespace korun {
namespace {

Strings names_of_tickets(const std::vector<Ticket>& tickets) {
  Strings names;
  for (const auto& ticket : tickets) names.push_back(ticket.name);
  return names;
}

class Cycle {
 public:
  Cycle(const LoopRequest& request, LoopMemory& memory) : request_(request), memory_(memory) {}

  CycleEnd run(const Caller& caller, bool wup_is_running) {
    report("CycleStarted", {{"project", caller.folder.string()}});
    if (step("open", [&] { return open(caller); })) {
      if (topology_ && !topology_->why_loop_is_off().empty()) {
        // These two then only report that they are off.
        step("scan", [&] { return scan_at_start(); });
        work_queue();
      } else {
        take_steps(wup_is_running);
      }
      step("telemetry", [&] { return save_telemetry(); });
    }
    Json decision = {{"decision", ide_.decision}, {"queue_status", end_.queue_status}};
    for (const auto& [key, text] : {std::pair{"ide", ide_.ide}, {"backend", ide_.backend}, {"drive_kind", ide_.kind}})
      decision[key] = text.empty() ? Json() : Json(text);
    if (memory_.ide) decision.update({{"ticket", ide_.ticket}, {"message", ide_.message}});
    report("AutopilotDecision", decision);
    report("CycleCompleted", {{"queue_status", end_.queue_status},
                              {"diagnostics_status", diagnostics_status_},
                              {"wup_status", wup_status_},
                              {"autopilot_status", ide_.decision},
                              {"telemetry", {{"cycle", telemetry_}, {"cumulative", cumulative()}}}});
    return end_;
  }

 private:
  const Context& context() const { return project_->context; }

  // Read each time, as the queue may have worked for hours since the cycle began.
  bool is_on(std::string_view pipeline) const {
    return !topology_ || load_topology(project_->folder).value_or(*topology_).why_off(pipeline).empty();
  }

  void take_steps(bool wup_is_running) {
    if (memory_.ide) step("ide", [&] { return settle_ide(); });
    step("stale", [&] { return release_stale_tickets(); });
    step("verify", [&] { return verify_others_work(); });
    if (request_.sources != "queue") step("scan", [&] { return scan_at_start(); });
    work_queue();
    step("verify", [&] { return verify_own_work(); });
    if (is_idle_ && request_.scans_after_idle) step("discovery", [&] { return look_for_more(); });
    step("wup", [&] { return check_wup(wup_is_running); });
    step("diagnostics", [&] { return diagnose(); });
    if (memory_.ide && !step("ide", [&] { return drive_ide(); })) ide_.decision = "failed";
  }

  // Once each. A ticket for a person, or for an agent that is not set up, needs no word.
  void tell_why_tickets_wait(std::vector<Settled> tickets) {
    append(tickets, stranded_tickets(project_->store, request_.run.queue.queue));
    for (const auto& each : tickets) {
      const bool is_usual = each.reason == for_a_person || each.reason == needs_agent;
      const std::string text = each.id + ": " + each.reason;
      if (each.how == TicketOutcome::waiting && !is_usual && memory_.told.insert(text).second) context().notice(text);
    }
  }

  void report(const std::string& type, const Json& payload) const {
    Json numbered = {{"cycle", memory_.cycle}};
    numbered.update(payload);
    if (project_) secrets_.mask_strings_in(numbered);
    request_.report(type, numbered);
  }

  bool step(std::string_view name, const std::function<Result<>()>& work) const {
    if (project_ && context().stop.stop_requested()) return false;
    const auto done = work();
    if (done || done.error().fault == Fault::cancelled) return done.has_value();
    if (project_) context().emit(events::StepFailed{fmt::format("{}_failed", name), done.error().message});
    report("StepFailed", {{"step", name}, {"error", done.error().message}});
    return false;
  }

  Result<> open(const Caller& caller) {
    end_.queue_status = "planfile_error";
    project_ = TRY(Project::open_initialised(caller));
    secrets_ = project_->secrets();
    if (request_.obeys_topology) topology_ = TRY(load_topology(project_->folder));
    project_->start_journal();
    runner_ = TRY(QueueRunner::gather(*project_, request_.run));
    if (now() < memory_.lanes_rest_until)
      runner_->rest_lanes("its lane is out of action until " + iso_time(memory_.lanes_rest_until));
    return {};
  }

  bool is_ide_at_work() const { return memory_.ide && memory_.ide->has_ticket(); }

  Result<> settle_ide() {
    const auto settled = memory_.ide->settle(*project_);
    if (is_ide_at_work() ||
        (memory_.ide->takes_all_tickets() && request_.run.lanes.empty() && is_on("autopilot:drive")))
      runner_->rest_lanes("it waits for the IDE");
    return settled;
  }

  Result<> drive_ide() {
    if (!is_on("autopilot:drive")) {
      ide_.decision = "skipped(topology)";
    } else if (end_.diagnostics_failed && request_.ide.skips_after_failed_diagnostics) {
      ide_.decision = "skipped(diagnostics_fail)";
    } else {
      ide_ = TRY(memory_.ide->drive(*project_, waiting_, end_.progressed || end_.has_more));
      telemetry_.update(ide_.telemetry);
    }
    return {};
  }

  Result<> release_stale_tickets() const {
    const Duration limit = project_->settings.stale_after;
    const Strings ids = TRY(release_stale(state_folder_of(project_->folder), project_->store, limit, context()));
    if (!ids.empty()) report("QueueStaleReleased", {{"count", ids.size()}, {"stale_minutes", to_seconds(limit) / 60}});
    return {};
  }

  Result<> verify(const std::vector<Ticket>& closed, const std::string& event) {
    Strings ids;
    for (const auto& ticket : closed) {
      if (memory_.verified.insert(ticket.id + ' ' + ticket.execution.finished_at).second) ids.push_back(ticket.id);
    }
    if (ids.empty()) return {};
    const Json outcomes = TRY(verify_closed(runner_->executor_env(), project_->settings.post_verify, ids, context()));
    end_.reopened = outcomes[0]["ok"] != true;
    report(event, {{"ticket_count", ids.size()},
                   {"failed_count", outcomes[0]["ok"] == true ? 0 : ids.size()},
                   {"outcomes", outcomes}});
    return {};
  }

  Result<> verify_others_work() {
    const PostVerifySettings& settings = project_->settings.post_verify;
    if (settings.commands.empty() || settings.outside_window == Duration::zero()) return {};
    auto closed = TRY(project_->store.list({.sprint = "all", .status = Status::done}));
    std::erase_if(closed, [since = iso_time(now() - settings.outside_window)](const Ticket& each) {
      return (each.execution.finished_at.empty() ? each.updated_at : each.execution.finished_at) < since;
    });
    return verify(closed, "PostRunVerifyIdeCompleted");
  }

  Result<> verify_own_work() {
    if (project_->settings.post_verify.commands.empty()) return {};
    std::vector<Ticket> closed;
    for (const auto& id : completed_) {
      if (auto ticket = project_->store.get(id); ticket && ticket->status == Status::done)
        closed.push_back(*std::move(ticket));
    }
    return verify(closed, "PostRunVerifyCompleted");
  }

  // The gates run only if a file has changed, as they would say the same again, and not on an IDE's half-done work.
  Result<> scan_gates(std::size_t limit, Filing& filing) {
    if (!memory_.files_changed || is_ide_at_work() || !find_repository(project_->folder)) return {};
    memory_.files_changed = false;
    const RunEnv& run_env = *TRY(runner_->run_env());
    filing = TRY(file_failures(run_env, TRY(run_env.checkout.recent_snapshot(context())), true, limit,
                               std::string(scan_source), context()));
    memory_.files_changed = filing.remaining() > 0 && !filing.filed.empty();
    return {};
  }

  // Gives how many tickets it filed.
  Result<std::size_t> scan(Json payload) {
    // The limit is on the backlog: an unattended loop must not bury a project in tickets that nobody works.
    const std::size_t backlog =
        TRY(project_->store.list({.status = Status::open, .source = std::string(scan_source)})).size();
    const std::size_t limit = request_.run.scan_limit - std::min<std::size_t>(backlog, request_.run.scan_limit);
    Filing gates;
    step("gates", [&] { return scan_gates(limit, gates); });
    const auto suggestions = TRY(signal_suggestions(*project_, {.artifacts = request_.semcod_artifacts}));
    const Filing signals = TRY(file_signals(*project_, suggestions, limit - gates.filed.size()));
    for (const auto& filed : {gates.filed, signals.filed}) {
      for (const auto& ticket : filed) context().about(ticket.id).emit(events::TicketFiled{ticket.name});
    }
    const std::size_t found = gates.fresh.size() + gates.known.size() + suggestions.size();
    const std::size_t applied = gates.filed.size() + signals.filed.size();
    memory_.clean_scans = found == 0 ? memory_.clean_scans + 1 : 0;
    payload.update({{"suggestions_count", found},
                    {"applied_count", applied},
                    {"skipped_count", found - applied},
                    {"semcod_artifacts", request_.semcod_artifacts}});
    report("ScanCompleted", payload);
    return applied;
  }

  Result<> scan_at_start() {
    if (!is_on("scan:on-change")) {
      report("ScanSkipped", {{"reason", "topology:scan:on-change_disabled"}});
    } else if (request_.skips_clean_scan && !memory_.files_changed && memory_.clean_scans >= request_.skip_scan_after) {
      const std::string head = ask_git(project_->folder, {{"rev-parse", "HEAD"}}, {}).value_or("");
      report("ScanSkipped",
             {{"reason", "clean_git_head_unchanged"}, {"clean_streak", memory_.clean_scans}, {"head", head}});
    } else {
      TRY(scan(Json::object()));
    }
    return {};
  }

  // An outage is tried again ever later, so that it does not use up one ticket's patience after another.
  void rest_troubled_lanes(const RunResult& result) {
    if (result.lane_troubles.empty() && end_.progressed) memory_.lane_outages = 0;
    if (result.lane_troubles.empty()) return;
    memory_.lanes_rest_until = now() + std::chrono::minutes(std::min(10 << std::min(memory_.lane_outages++, 4), 120));
    step("lanes", [&] { return fail("{}", join(result.lane_troubles, "\n")); });
  }

  void work_queue() {
    const bool is_off = !is_on("autoloop:queue");
    const auto worked = is_off ? Result<std::size_t>(0) : runner_->drain();
    const RunResult result = runner_->finish(worked);
    const QueueTally tally = tally_of(result);
    if (result.error) step("queue", [&] { return std::unexpected(*result.error); });
    if (!result.spent_budget.empty())
      step("queue",
           [&] { return fail("the run's {} budget is spent; start again with --reset-budget", result.spent_budget); });
    completed_ = tally.completed;
    waiting_ = tally.waiting;
    end_ = {.progressed = !tally.completed.empty(),
            .has_more = worked.value_or(0) > 0 && !result.drained,
            .queue_status = is_off         ? "disabled"
                            : result.error ? "planfile_error"
                                           : tally.last_status,
            .waiting_ticket = tally.waiting.empty() ? "" : tally.waiting.front()};
    // A discovery ticket that nobody takes must not keep the loop from being idle.
    const bool only_discovery =
        tally.waiting.size() == 1 && is_discovery(project_->store.get(end_.waiting_ticket).value_or(Ticket()));
    is_idle_ = result.spent_budget.empty() && !is_ide_at_work() &&
               (end_.queue_status == "idle" || (end_.queue_status == "waiting_input" && only_discovery));
    if (std::ranges::count(result.settled, TicketOutcome::landed, &Settled::how) > 0) memory_.files_changed = true;
    rest_troubled_lanes(result);
    tell_why_tickets_wait(result.settled);
    const QueueOptions& options = request_.run.queue;
    Json payload = tally.to_json();
    payload.update({{"queue_name", options.queue.empty() ? "__all__" : options.queue},
                    {"actor", options.actor},
                    {"last_status", end_.queue_status},
                    {"last_message", tally.last.reason},
                    {"last_ticket_id", tally.last.id.empty() ? Json() : Json(tally.last.id)},
                    {"summary", tally.summary()}});
    report("QueueIteration", payload);
    if (worked.value_or(0) > 0)
      context().emit(
          events::CycleSummary{.status = end_.queue_status, .completed = tally.completed, .failed = tally.failed});
  }

  Result<> ask_code2llm(bool& found) {
    const auto run = project_->trusted() ? discover_with_code2llm(project_->folder, project_->store, context())
                                         : Code2llmRun{.skipped_because = "the project is not trusted"};
    const Code2llmRun outcome = run.value_or(Code2llmRun{.ran = true});
    report("Code2llmDiscoveryCompleted",
           {{"ran", outcome.ran},
            {"applied", names_of_tickets(outcome.intake.filed)},
            {"skipped", names_of_tickets(outcome.intake.known)},
            {"skipped_reason", outcome.skipped_because.empty() ? Json() : Json(outcome.skipped_because)},
            {"error", run ? Json() : Json(run.error().message)}});
    found = !outcome.intake.filed.empty();
    TRY(run);
    return {};
  }

  Result<> look_for_more() {
    if (memory_.since_idle_scan && to_seconds(memory_.since_idle_scan->elapsed()) < request_.idle_scan_interval) {
      telemetry_["scan_after_idle_skipped_rate_limit"] = true;
      report("ScanSkipped",
             {{"reason", "after_idle_rate_limit"}, {"min_interval_seconds", request_.idle_scan_interval}});
      return {};
    }
    if (!is_on("scan:on-change")) return {};
    memory_.since_idle_scan.emplace();
    const std::size_t applied = TRY(scan({{"phase", "after_idle_queue"}}));
    telemetry_.update({{"scan_after_idle_run", true}, {"scan_after_idle_applied", applied}});
    ++memory_.idle_scans;
    memory_.idle_scan_tickets += applied;
    const Json pipeline = TRY(read_project_pipeline(project_->folder));
    const bool declined = field(field(field(pipeline, "autonomy_strategy"), "idle_discovery"), "enabled") == false;
    if (applied > 0 || declined || !request_.semcod_artifacts) return {};
    bool found = false;
    step("code2llm", [&] { return ask_code2llm(found); });
    const std::string& queue = request_.run.queue.queue;
    if (!found) TRY(file_discovery_ticket(project_->store, queue.empty() ? "default" : queue, context()));
    return {};
  }

  Result<> check_wup(bool is_running) {
    const Path& folder = project_->folder;
    Health health;
    std::size_t new_events = 0;
    if (request_.watches_wup && is_on("gate:wup") && (is_running || path_exists(folder / "wup.yaml"))) {
      health = TRY(read_wup_health(runner_->executor_env()));
      const std::size_t events = count_wup_events(folder);
      new_events = events - std::min(events, std::exchange(memory_.wup_events, events));
      wup_status_ = !health.alarms.empty() ? "failed" : new_events > 0 ? "changed" : "ok";
    }
    Strings failing;
    for (const auto& check : health.failed()) failing.push_back(check.substr(check.find('-') + 1));
    report("WupHealthChanged", {{"watcher_enabled", is_running},
                                {"status", wup_status_},
                                {"failing_services", failing},
                                {"new_events", new_events}});
    if (!request_.wup_tickets) return {};
    return keep_alarm_tickets(project_->store, health.alarms, health.passed,
                              {.priority = "high", .execution = {.queue = request_.wup_queue}}, context());
  }

  Result<> diagnose() {
    // A check that writes a file wakes the loop, which must not run it again at once.
    const bool is_due =
        !memory_.since_diagnostics || to_seconds(memory_.since_diagnostics->elapsed()) >= request_.sleep_seconds;
    Health health;
    if (is_idle_ && (request_.diagnostics == "off" || !is_on("idle-diagnostics"))) {
      diagnostics_status_ = "off";
    } else if (is_idle_ && is_due) {
      health = TRY(
          run_idle_checks(runner_->executor_env(), request_.diagnostics, topology_ ? &*topology_ : nullptr, context()));
      memory_.since_diagnostics.emplace();
      end_.diagnostics_failed = !health.alarms.empty();
      diagnostics_status_ = end_.diagnostics_failed ? "failed" : "ok";
    }
    report("DiagnosticsCompleted",
           {{"status", diagnostics_status_}, {"failed", health.failed()}, {"passed", health.passed}});
    if (!request_.diagnostic_tickets) return {};
    const Ticket model{.priority = request_.diagnostic_priority, .execution = {.queue = request_.diagnostic_queue}};
    return keep_alarm_tickets(project_->store, health.alarms, health.passed, model, context());
  }

  Json cumulative() const {
    return {{"scan_after_idle_runs", memory_.idle_scans},
            {"scan_after_idle_tickets_applied", memory_.idle_scan_tickets}};
  }

  Result<> save_telemetry() const {
    const Json telemetry = {{"cycle", memory_.cycle},
                            {"updated_at", iso_time(now())},
                            {"queue_status", end_.queue_status},
                            {"waiting_ticket", end_.waiting_ticket},
                            {"last_cycle", telemetry_},
                            {"cumulative", cumulative()}};
    return project_->write_own_file(telemetry_file, dump_json(telemetry, 2) + "\n", Durability::cached);
  }

  const LoopRequest& request_;
  LoopMemory& memory_;
  std::unique_ptr<Project> project_;
  Secrets secrets_;
  std::optional<Topology> topology_;
  std::unique_ptr<QueueRunner> runner_;
  CycleEnd end_;
  Strings completed_;
  Strings waiting_;
  IdeDecision ide_;
  bool is_idle_ = false;
  std::string wup_status_ = "skipped";
  std::string diagnostics_status_ = "skipped";
  Json telemetry_ = {
      {"scan_after_idle_run", false}, {"scan_after_idle_applied", 0}, {"scan_after_idle_skipped_rate_limit", false}};
};

}  // namespace

CycleEnd run_cycle(const Caller& caller, const LoopRequest& request, LoopMemory& memory, bool wup_is_running) {
  ++memory.cycle;
  return Cycle(request, memory).run(caller, wup_is_running);
}

}  // namespace korun
