// The MCP tools that run gates and lanes.

#include "faces/mcp/mcp_tools.hpp"
#include "faces/mcp/ticket_jobs.hpp"
#include "ops/changes/self_check.hpp"

namespace korun {
namespace {

Result<Json> serve_verdict(const ServedCall& call) { return judge_working_tree(call.caller, call.text("ticket_id")); }

Result<Json> serve_gates(const ServedCall& call) {
  const auto after_failure = call.flag("fail_fast") ? AfterFailure::stop : AfterFailure::go_on;
  const auto runs = TRY(run_named_gates(call.caller, call.list("gates"), after_failure));
  Json results = Json::array();
  for (const auto& [gate, status, summary, issues] : runs)
    results.push_back({{"gate", gate}, {"status", status}, {"issues", split_lines(issues)}, {"message", summary}});
  return Json{{"overall_status", std::ranges::all_of(runs, &CheckedGate::passed) ? "passed" : "failed"},
              {"results", results}};
}

Result<Json> serve_run(const ServedCall& call) {
  if (call.text("ticket_id").empty()) return fail(Fault::bad_input, "ticket_id is empty");
  const TicketJobs::Order order{
      {.actor = call.text("actor"), .queue = call.text("queue_name"), .ticket = call.text("ticket_id")},
      call.text("mode") == "dry"};
  return call.flag("wait") ? call.jobs.run(call.caller, order) : call.jobs.start(call.caller.folder, order);
}

}  // namespace

ToolHandlers work_tool_handlers() {
  return {{"koru_judge_working_tree", serve_verdict},
          {"koru_run_quality_gates", serve_gates},
          {"koru_run_ticket", serve_run},
          {"koru_job_status", [](const ServedCall& call) { return call.jobs.status(call.text("job_id")); }},
          {"koru_cancel_job", [](const ServedCall& call) { return call.jobs.cancel(call.text("job_id")); }}};
}

}  // namespace korun
