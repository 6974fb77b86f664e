#include "agent/tools/background_jobs.hpp"

namespace korun::tools {
namespace {

constexpr int most_running_jobs = 8;
constexpr std::size_t most_unread_bytes = std::size_t{256} << 10U;

}  // namespace

std::string ending_of(const Exit& exit, Duration timeout) {
  return exit.timed_out ? fmt::format("[stopped after {}]", format_duration(timeout))
                        : fmt::format("[exit code {}]", exit.code);
}

Result<std::size_t> BackgroundJobs::start(ShellCall call, const Scope& scope) {
  const auto runs = [](Running& job) {
    const std::scoped_lock lock(job.mutex);
    return job.ending.empty();
  };
  if (std::ranges::count_if(jobs_, runs) >= most_running_jobs)
    return fail("{} jobs are running already. End one with shell_kill.", most_running_jobs);
  Running& job = jobs_.emplace_back();
  call.on_output = [&job](std::string_view piece) {
    const std::scoped_lock lock(job.mutex);
    job.unread += piece;
    if (job.unread.size() <= most_unread_bytes) return;
    // A cut inside a line could leave half of a secret, which would not be masked.
    job.unread.replace(0, job.unread.find('\n', job.unread.size() / 2), "[earlier output left out]");
  };
  job.thread = std::jthread([this, &job, call, observer = scope.observer](const std::stop_token& stop) {
    const auto exit = tool_context_.shell(call, {stop, observer});
    const std::scoped_lock lock(job.mutex);
    job.ending = exit ? ending_of(*exit, call.timeout) : fmt::format("[{}]", exit.error().message);
  });
  return jobs_.size();
}

Result<BackgroundJobs::Running*> BackgroundJobs::find(std::size_t number) {
  if (number >= 1 && number <= jobs_.size()) return &*std::next(jobs_.begin(), static_cast<std::ptrdiff_t>(number - 1));
  return fail("There is no job {}. bash with background set to true starts one, and gives its shell_id.", number);
}

Result<BackgroundJobs::News> BackgroundJobs::take_news(std::size_t number, Duration patience, const Scope& scope) {
  Running& job = *TRY(find(number));
  for (const Stopwatch waited; sleep_for(Duration(10), scope.stop);) {
    const std::scoped_lock lock(job.mutex);
    const std::size_t whole = job.ending.empty() ? job.unread.rfind('\n') + 1 : job.unread.size();
    if (whole == 0 && job.ending.empty() && waited.elapsed() < patience) continue;
    News news{job.unread.substr(0, whole), job.ending};
    job.unread.erase(0, whole);
    return news;
  }
  return fail(Fault::cancelled, "stopped");
}

Result<> BackgroundJobs::stop(std::size_t number) {
  TRY(find(number))->thread = {};
  return {};
}

void BackgroundJobs::stop_all() {
  for (auto& job : jobs_) job.thread.request_stop();
  for (auto& job : jobs_) job.thread = {};
}

}  // namespace korun::tools
