#include "ops/runs/fleet.hpp"

#include <unistd.h>

#include "run/fleet/job_queues.hpp"
#include "run/fleet/worker.hpp"
#include "util/os/lock.hpp"
#include "util/os/open_files.hpp"

namespace korun::ops {
namespace {

Result<config::FleetSettings> required_fleet(project::Project& project, const std::string& url) {
  TRY(project.require_trust());
  config::FleetSettings fleet = TRY(config::read_fleet_settings(project.settings.merged, url));
  if (fleet.urls.empty()) return fail(Fault::bad_input, "no fleet is named; give --url, or set fleet.url");
  return fleet;
}

// The worker makes and removes a folder for each project, which must not happen among the user's files.
Result<FileLock> take_worker_folder(const Path& folder) {
  constexpr const char* lock_name = "korun-worker.lock";
  if (!names_in(folder).empty() && !path_exists(folder / lock_name))
    return fail(Fault::bad_input, "{} is not empty; start a worker in an empty folder of its own", folder.string());
  auto lock = TRY(FileLock::try_acquire(folder / lock_name));
  if (!lock) return fail(Fault::bad_input, "another worker runs in {}; give each its own folder", folder.string());
  return *std::move(lock);
}

}  // namespace

Result<> work_for_fleet(const project::Caller& caller, const WorkerRequest& request) {
  if (request.slots < 1 || request.slots > config::max_parallel_work)
    return fail(Fault::bad_input, "--jobs must be from 1 to {}", config::max_parallel_work);
  const Strings tags = TRY(config::read_tags(request.tags));
  const auto project = TRY(project::Project::open_exactly(caller, caller.folder));
  if (!project->settings.sandbox)
    return fail(Fault::bad_input, "a worker runs jobs only in the sandbox; remove `sandbox: off`");
  const config::FleetSettings fleet = TRY(required_fleet(*project, request.url));
  const FileLock lock = TRY(take_worker_folder(caller.folder));
  TRY(workspace::Sandbox::prepare({caller.folder, caller.folder, "", caller.folder, caller.folder}, {}, true));
  allow_many_open_files();
  const fleet::WorkerSetup setup{
      .name = request.name.empty() ? fmt::format("{}-{}", host_name(), getpid()) : request.name,
      .folder = caller.folder,
      .settings = project->settings,
      .fleet = fleet,
      .limits = config::read_worker_limits(project->settings.merged),
      .secrets = project->secrets(),
      .slots = request.slots,
      .tags = tags};
  return fleet::run_worker(setup, project->context);
}

Result<Json> describe_fleet(const project::Caller& caller, const std::string& url) {
  constexpr std::size_t most_jobs = 200;
  const auto project = TRY(project::Project::open(caller));
  const auto broker = TRY(fleet::Broker::connect(TRY(required_fleet(*project, url)), project->context));
  auto [jobs, total] = TRY(fleet::queued_jobs(*broker, most_jobs, caller.stop));
  std::vector<Json> workers;
  for (const auto& reply : TRY(broker->ask_all("status", Duration(300)))) {
    const Json& worker = workers.emplace_back(parse_json(reply, "").value_or(Json()));
    for (const auto& running : field(worker, "jobs")) {
      const auto job =
          std::ranges::find(jobs, field(running, "id"), [](const Json& each) { return field(each, "id"); });
      if (job != jobs.end() && job->is_object())
        job->update({{"worker", field(worker, "name")}, {"seconds", field(running, "seconds")}});
    }
  }
  std::ranges::sort(workers, {}, [](const Json& each) { return text_at(each, "name"); });
  return Json{{"workers", workers}, {"jobs", jobs}, {"total_jobs", total}};
}

}  // namespace korun::ops
