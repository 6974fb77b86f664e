#include "compat/koru/run_log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "compat/koru/management.hpp"
#include "compat/koru/queue_status.hpp"
#include "ops/runs/run_observers.hpp"

namespace korun::compat {
namespace {

constexpr std::size_t kept_run_logs = 1000;

std::string whole_second() { return iso_time(now()).substr(0, 19) + "Z"; }

Result<Fd> open_run_log(const Path& path) {
  const Path folder = path.parent_path();
  if (real_path(folder) != folder) return fail("{} goes through a link", folder.string());
  TRY(make_folders(folder));
  Strings logs = names_in(folder);
  std::erase_if(logs, [](const auto& name) { return !name.starts_with("queue-") || !name.ends_with(".jsonl"); });
  for (std::size_t each = 0; each + kept_run_logs <= logs.size(); ++each) TRY(remove_tree(folder / logs[each]));
  return open_file(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
}

class RunLog : public ops::RunObserver {
 public:
  RunLog(const project::Project& project, const ops::RunRequest& request);

  void ticket_settled(const queue::Settled& settled) override;
  void finished(const ops::RunResult& result) override;

 private:
  void write(const std::string& type, Json record);

  const project::Project& project_;
  const ops::RunRequest& request_;
  std::string id_;
  Path path_;
  Fd file_;
  int iterations_ = 0;
};

RunLog::RunLog(const project::Project& project, const ops::RunRequest& request)
    : project_(project),
      request_(request),
      id_(fmt::format("queue-{}-{}", replace_all(replace_all(whole_second(), "-", ""), ":", ""), getpid())),
      path_(project.folder / ".planfile/.koru/runs" / (id_ + ".jsonl")) {
  if (request.logs) {
    auto opened = open_run_log(path_);
    if (!opened) project.context.notice("this run has no log: " + opened.error().message);
    file_ = std::move(opened).value_or(Fd());
  }
  const queue::QueueOptions& queue = request.queue;
  const Json facts = {{"project", project.folder.string()},
                      {"mode", queue.limit == 1 ? "single" : "loop"},
                      {"actor", queue.actor},
                      {"queue_name", queue.queue.empty() ? Json() : Json(queue.queue)},
                      {"interactive", static_cast<bool>(request.ask)},
                      {"started_at", whole_second()},
                      {"pid", getpid()}};
  write("run.start", facts);
  post_management_event({"queue", "started", "running", "the queue has started", queue.queue, facts}, project.context);
}

void RunLog::ticket_settled(const queue::Settled& settled) {
  const std::string status(queue_status_of(settled));
  const Json facts = {{"iteration", ++iterations_},
                      {"ticket_id", settled.id},
                      {"executor_kind", settled.executor},
                      {"status", status},
                      {"exit_code", field(settled.receipt, "exit_code")},
                      {"at", whole_second()},
                      {"message", shorten(settled.reason, 500)},
                      {"stderr_tail", status == "failed" ? head_and_tail(settled.reason, 500) : ""}};
  write("iteration", facts);
  if (settled.how == TicketOutcome::waiting) return;
  post_management_event({"queue", "iteration", status, settled.reason, request_.queue.queue, facts}, project_.context);
}

void RunLog::finished(const ops::RunResult& result) {
  const QueueTally tally = tally_of(result);
  Json facts = tally.to_json();
  facts.update({{"finished_at", whole_second()}, {"duration_seconds", to_seconds(result.took)}});
  write("run.end", facts);
  facts["ticket_id"] = tally.last.id;
  post_management_event({"queue", tally.failed.empty() && !result.error ? "completed" : "failed", tally.last_status,
                         tally.summary(), request_.queue.queue, facts},
                        project_.context);
}

void RunLog::write(const std::string& type, Json record) {
  record.update({{"type", type}, {"run_id", id_}});
  if (file_ && !write_all(file_, path_, dump_json(with_sorted_keys(record)) + "\n")) file_ = Fd();
}

void post_dry_run(const queue::QueueOptions& options, const std::vector<queue::Settled>& next, const Scope& scope) {
  post_management_event({.tool = "queue",
                         .action = "completed",
                         .status = std::string(next.empty() ? "idle" : queue_status_of(next.front())),
                         .message = "a dry run",
                         .queue = options.queue,
                         .details = {{"dry_run", true}, {"ticket_id", next.empty() ? "" : next.front().id}}},
                        scope);
}

}  // namespace

void log_queue_runs() {
  const auto start = [](const project::Project& project, const ops::RunRequest& request) {
    return std::make_unique<RunLog>(project, request);
  };
  ops::run_observers() = {.started = start, .previewed = post_dry_run};
}

}  // namespace korun::compat
