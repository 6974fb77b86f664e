// How an agent outside korun has work checked or done.
#include "ops/changes/self_check.hpp"
#include "ops/operation_list.hpp"
#include "ops/tickets/ticket_jobs.hpp"

namespace korun::ops {
namespace {

// koru's watch on memory.
struct MemoryArguments {
  int threshold = 0;
  int interval = 0;
  std::string action;

  Parameters after(Parameters parameters) {
    const char* reason = "the setting limits.memory holds instead";
    append(parameters,
           {{.name = "oom_kill_threshold_mb", .member = &threshold, .no_effect = reason},
            {.name = "oom_monitor_interval_seconds", .member = &interval, .no_effect = reason},
            {.name = "oom_action", .member = &action, .choices = {"kill", "warn", "continue"}, .no_effect = reason}});
    return parameters;
  }
};

struct JudgeArguments {
  std::string id;

  Parameters parameters() {
    return {{"ticket_id", &id, "", "Judge the change since this ticket was started, not all that is uncommitted"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    Json receipt = TRY(judge_working_tree(call.caller, id));
    return OperationResult{std::move(receipt)};
  }
};

struct RunGatesArguments {
  Strings gates;
  bool fail_fast = true;
  MemoryArguments memory;

  Parameters parameters() {
    return memory.after({{"gates", &gates, "",
                          "By default all of the project's own, such as test and lint. Also regix, redup, vallm, sumr, "
                          "testql and security"},
                         {"fail_fast", &fail_fast, "", "Stop at the first gate that fails"}});
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const auto runs = TRY(run_named_gates(call.caller, gates, fail_fast ? AfterFailure::stop : AfterFailure::go_on));
    Json results = Json::array();
    for (const auto& [gate, status, summary, issues] : runs)
      results.push_back({{"gate", gate}, {"status", status}, {"issues", split_lines(issues)}, {"message", summary}});
    const bool passed = std::ranges::all_of(runs, &CheckedGate::passed);
    return OperationResult{{{"overall_status", passed ? "passed" : "failed"}, {"results", results}}};
  }
};

struct RunTicketArguments {
  queue::QueueOptions queue{.actor = "koru-mcp"};
  std::string mode = "apply";
  bool wait = true;
  int max_steps = 0;
  MemoryArguments memory;

  Parameters parameters() {
    return memory.after({{"ticket_id", &queue.ticket, "", "Such as PLF-001", {}, true},
                         {"queue_name", &queue.queue, "", "The queue that it must be in"},
                         {"actor", &queue.actor, "", "The name that it is assigned to"},
                         {"mode", &mode, "", "With dry, only say what would be done", {"apply", "dry"}},
                         {"wait", &wait, "", "If false, give the job's id at once, for koru_job_status"},
                         {.name = "max_steps",
                          .member = &max_steps,
                          .minimum = 1,
                          .no_effect = "only this ticket is worked, within work.max_attempts"}});
  }

  Result<OperationResult> run(const OperationCall& call) const {
    if (queue.ticket.empty()) return fail(Fault::bad_input, "ticket_id is empty");
    const TicketJobs::Request request{queue, mode == "dry"};
    Json job = TRY(call.jobs == nullptr ? TicketJobs().run(call.caller, request)
                   : wait               ? call.jobs->run(call.caller, request)
                                        : call.jobs->start(call.caller.folder, request));
    return OperationResult{std::move(job)};
  }
};

// `action` is a method of TicketJobs.
template <auto action>
struct JobArguments {
  std::string id;

  Parameters parameters() { return {{"job_id", &id, "", "As koru_run_ticket gave it", {}, true}}; }

  Result<OperationResult> run(const OperationCall& call) const {
    if (call.jobs == nullptr) return fail("only `korun mcp-serve` keeps jobs");
    Json job = TRY((call.jobs->*action)(id));
    return OperationResult{std::move(job)};
  }
};

}  // namespace

Operations check_operations() {
  return {
      {.name = "judge",
       .help = "Check your work before you call it done. Runs the tests and linters before and after your change, "
               "and gives a verdict: done (proved), review (nothing broke, but nothing proves it) or refused, with "
               "the failures",
       .make_arguments = arguments_of<JudgeArguments>,
       .impact = Impact::reads,
       .trust = TrustNeed::settings,
       .slow = true,
       .endpoints = {on_mcp("koru_judge_working_tree")}},
      {.name = "gates.run",
       .help = "Run the project's tests and linters on the files as they are now, and list what fails",
       .make_arguments = arguments_of<RunGatesArguments>,
       .trust = TrustNeed::settings,
       .slow = true,
       .endpoints = {on_mcp("koru_run_quality_gates"), on_api("mcp.quality_gates", "run")}},
      {.name = "job.run",
       .help =
           "Have korun work one ticket with its own lanes, and land the change if it is proved. It may take minutes",
       .make_arguments = arguments_of<RunTicketArguments>,
       .slow = true,
       .endpoints = {on_mcp("koru_run_ticket"), on_api("mcp.run_ticket", "run")}},
      {.name = "job.status",
       .help = "How a job of koru_run_ticket stands, with its result once it has ended",
       .make_arguments = arguments_of<JobArguments<&TicketJobs::status>>,
       .impact = Impact::reads,
       .endpoints = {on_mcp("koru_job_status")}},
      {.name = "job.cancel",
       .help = "Stop a job of koru_run_ticket",
       .make_arguments = arguments_of<JobArguments<&TicketJobs::cancel>>,
       .endpoints = {on_mcp("koru_cancel_job")}}};
}

}  // namespace korun::ops
