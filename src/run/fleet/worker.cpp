#include "run/fleet/worker.hpp"

#include <list>
#include <thread>

#include "config/version.hpp"
#include "run/fleet/leased_job.hpp"
#include "util/core/hash.hpp"

namespace korun::fleet {
namespace {

class Worker {
 public:
  Worker(const WorkerSetup& setup, const Broker& broker, const Context& context)
      : setup_(setup), broker_(broker), context_(context), taker_(broker, setup.tags) {}

  Result<> run() {
    const auto status = TRY(broker_.listen("status", [this](auto, auto) { return dump_json(describe()); }));
    const auto queues = TRY(broker_.listen("queues", [this](auto, auto) {
      taker_.look_again();
      return std::string();
    }));
    const auto ended =
        TRY(broker_.listen("ended.*", std::bind_front(&Worker::pass_on, this, &LeasedJob::look_for_result)));
    const auto spent = TRY(broker_.listen("spent.*", std::bind_front(&Worker::pass_on, this, &LeasedJob::end_lane)));
    context_.emit(events::WorkerReady{setup_.name, setup_.slots});
    while (has_room(setup_.slots - 1, context_.stop)) {
      auto lease = taker_.take(context_.stop);
      if (lease && context_.stop.stop_requested()) lease->give_back({});
      if (lease && !context_.stop.stop_requested()) start(*std::move(lease));
    }
    context_.emit(events::WorkerDraining{describe()["jobs"].size()});
    has_room(0, {});
    return {};
  }

 private:
  struct Running {
    Running(JobLease lease, const WorkerSetup& setup, const Broker& broker) : job(std::move(lease), setup, broker) {}
    LeasedJob job;
    bool has_ended = false;
    std::jthread thread;
  };

  // Waits until at most that many jobs run. False on a stop.
  bool has_room(int most, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    job_ended_.wait(lock, stop, [&] {
      running_.remove_if([](const Running& each) { return each.has_ended; });
      return std::ssize(running_) <= most;
    });
    return !stop.stop_requested();
  }

  void start(JobLease lease) {
    const std::string project = to_hex(from_hex(text_at(lease.note, "project"))).substr(0, 32);
    if (project.empty()) return lease.finish();
    const std::scoped_lock lock(mutex_);
    // This worker has it still, and was only out of reach for a while.
    for (auto& each : running_) {
      if (!each.has_ended && !each.job.is_given_back() && each.job.id() == text_at(lease.note, "id")) return;
    }
    WorkerProject& opened = projects_.try_emplace(project, setup_, broker_, project).first->second;
    Running& running = running_.emplace_back(std::move(lease), setup_, broker_);
    running.thread = std::jthread([this, &running, &opened] {
      running.job.work(opened, context_.sink);
      const std::scoped_lock ending(mutex_);
      running.has_ended = true;
      if (running.job.is_working()) since_work_.emplace();
      job_ended_.notify_all();
    });
  }

  std::string pass_on(void (LeasedJob::*action)(), std::string_view id, std::string_view /*bytes*/) {
    const std::scoped_lock lock(mutex_);
    for (auto& each : running_) {
      if (each.job.id() == id) (each.job.*action)();
    }
    return {};
  }

  Json describe() const {
    const std::scoped_lock lock(mutex_);
    Json jobs = Json::array();
    bool working = since_work_ && since_work_->elapsed() < std::chrono::seconds(3);
    for (const auto& each : running_) {
      working = working || (!each.has_ended && each.job.is_working());
      if (!each.has_ended && !each.job.is_given_back())
        jobs.push_back({{"id", each.job.id()}, {"seconds", to_seconds(each.job.age())}});
    }
    return {{"name", setup_.name},   {"version", config::korun_version()},         {"tags", setup_.tags},
            {"slots", setup_.slots}, {"draining", context_.stop.stop_requested()}, {"working", working},
            {"jobs", jobs}};
  }

  const WorkerSetup& setup_;
  const Broker& broker_;
  const Context& context_;
  JobTaker taker_;
  mutable std::mutex mutex_;  // guards the rest
  std::condition_variable_any job_ended_;
  std::map<std::string, WorkerProject> projects_;
  std::optional<Stopwatch> since_work_;
  std::list<Running> running_;
};

}  // namespace

Result<> run_worker(const WorkerSetup& setup, const Context& context) {
  const auto broker = TRY(Broker::connect(setup.fleet, context));
  return Worker(setup, *broker, context).run();
}

}  // namespace korun::fleet
