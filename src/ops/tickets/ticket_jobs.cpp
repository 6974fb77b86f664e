#include "ops/tickets/ticket_jobs.hpp"

#include "ops/event_text.hpp"
#include "ops/runs/run_outcome.hpp"
#include "ops/tickets/agent_tickets.hpp"
#include "util/core/hash.hpp"

namespace korun::ops {
namespace {

constexpr std::ptrdiff_t most_running_jobs = 4;
constexpr std::size_t most_kept_jobs = 100;
constexpr std::size_t most_job_logs = 20;

}  // namespace

TicketJobs::~TicketJobs() {
  for (auto& job : jobs_) job.stop.request_stop();
}

Json TicketJobs::Entry::shown() const {
  Json all = {{"job_id", id},
              {"status", status},
              {"ticket_id", request.options.ticket},
              {"mode", request.dry ? "dry" : "apply"},
              {"progress", running() ? 0.0 : 1.0},
              {"current_step", step},
              {"logs", logs}};
  all.update(outcome);
  return all;
}

Result<TicketJobs::Entry*> TicketJobs::add(const Request& request) {
  if (std::ranges::count_if(jobs_, &Entry::running) == most_running_jobs)
    return fail(Fault::unavailable, "{} jobs are running; wait for one, or cancel it", most_running_jobs);
  if (jobs_.size() == most_kept_jobs) jobs_.erase(std::ranges::find_if_not(jobs_, &Entry::running));
  Entry& job = jobs_.emplace_back();
  job.id = "JOB-" + random_hex(4);
  job.request = request;
  return &job;
}

Result<Json> TicketJobs::work(Entry& job, project::Caller caller) {
  caller.stop = job.stop.get_token();
  caller.sink = [this, &job, onward = caller.sink](const Event& event) {
    if (onward) onward(event);
    const std::scoped_lock lock(mutex_);
    if (std::string step = activity_in(event); !step.empty()) job.step = std::move(step);
    for (const auto& line : journal::remark_lines(event)) job.logs.push_back(shorten(line, 1000));
    while (job.logs.size() > most_job_logs) job.logs.pop_front();
  };
  const auto settled = work_one_ticket(caller, job.request.options, job.request.dry);
  const std::scoped_lock lock(mutex_);
  if (!settled) {
    job.step = job.status = settled.error().fault == Fault::cancelled ? "cancelled" : "error";
    job.outcome["error"] = settled.error().message;
    return std::unexpected(settled.error());
  }
  const bool succeeded = was_closed(*settled) || settled->how == TicketOutcome::previewed;
  job.status = succeeded ? "success" : "failed";
  job.step = succeeded ? "completed" : "failed";
  job.outcome = {{"outcome", name_of(settled->how)}, {"reason", settled->reason}, {"receipt", settled->receipt}};
  return job.shown();
}

Result<Json> TicketJobs::run(const project::Caller& caller, const Request& request) {
  std::unique_lock lock(mutex_);
  Entry& job = *TRY(add(request));
  lock.unlock();
  const std::stop_callback when_stopped(caller.stop, [stop = job.stop] { stop.request_stop(); });
  return work(job, caller);
}

Result<Json> TicketJobs::start(const Path& folder, const Request& request) {
  const std::scoped_lock lock(mutex_);
  Entry& job = *TRY(add(request));
  job.thread = std::jthread([this, &job, folder] { std::ignore = work(job, {folder}); });
  return job.shown();
}

Result<Json> TicketJobs::status(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto job = std::ranges::find(jobs_, id, &Entry::id);
  if (job == jobs_.end()) {
    return Json{{"job_id", id},
                {"status", "not_found"},
                {"error", "this server has no such job; koru_show_ticket tells what became of a ticket"}};
  }
  Json shown = job->shown();
  shown.erase("logs");
  shown["logs_tail"] = job->logs;
  return shown;
}

Result<Json> TicketJobs::cancel(const std::string& id) {
  std::unique_lock lock(mutex_);
  const auto job = std::ranges::find(jobs_, id, &Entry::id);
  const std::stop_source stop = job == jobs_.end() ? std::stop_source() : job->stop;
  lock.unlock();
  stop.request_stop();
  return status(id);
}

}  // namespace korun::ops
