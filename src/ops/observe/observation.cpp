#include "ops/observe/observation.hpp"

#include "config/state_folder.hpp"
#include "observe/private_files.hpp"
#include "ops/observe/mesh.hpp"
#include "ops/observe/vision.hpp"
#include "util/core/pattern.hpp"
#include "util/os/lock.hpp"
#include "util/os/record.hpp"
#include "util/process/detached.hpp"
#include "util/server/web_server.hpp"

namespace korun::ops {
namespace {

constexpr int observation_version = 1;
constexpr Duration start_patience = std::chrono::seconds(90);

Path observation_record(const MeshHome& home) { return config::state_folder_of(home.project) / "observation.json"; }

Result<Observation> recorded_observation(const MeshHome& home) {
  const Json record = TRY(read_record(observation_record(home), observation_version));
  Observation parts;
  for (const std::string name : {"relay", "vision", "dashboard"}) {
    const Json& row = field(record, name);
    const ProcessMark process{static_cast<int>(number_at(row, "pid")), text_at(row, "birth")};
    parts.push_back({name, process, text_at(row, "url"), home.run_folder() / (name + ".log"), is_running(process)});
  }
  return parts;
}

Result<Observation> end_observation(const MeshHome& home, const Scope& scope) {
  Observation parts = TRY(recorded_observation(home));
  for (const auto& part : parts | std::views::reverse) end_process(part.process, scope);
  TRY(remove_tree(observation_record(home)));
  TRY(home.store().clear());
  return parts;
}

struct ObservationStart {
  MeshHome home;
  Context context;
  Json record = Json::object();

  // Runs korun with `arguments`, and gives the first match of `ready` in its output.
  Result<std::string> start(const std::string& name, const Strings& arguments, const Pattern& ready) {
    Strings argv = {real_path("/proc/self/exe")};
    append(argv, arguments);
    const Path log = home.run_folder() / (name + ".log");
    TRY(observe::write_private_file(log, ""));
    const ProcessMark process = mark_of(TRY(start_detached(argv, home.project, log, context)));
    record[name] = {{"pid", process.pid}, {"birth", process.birth}};
    if (const auto saved = save(); !saved) {
      end_process(process, context);
      return std::unexpected(saved.error());
    }
    for (const Stopwatch watch; sleep_for(Duration(10), context.stop);) {
      const bool may_come = is_running(process) && watch.elapsed() < start_patience;
      const std::string output = TRY(read_file(log));
      if (const auto found = ready.find(output)) return std::string((*found)[1]);
      if (!may_come) return fail("the {} did not start: {}", name, shorten(trim(output), 1000));
    }
    return fail(Fault::cancelled, "stopped");
  }

  Result<> save() const { return write_record(observation_record(home), observation_version, record); }

  Result<> start_all(const ObservationRequest& request) {
    const int port = WebServer::bind(request.relay_host, request.relay_port) ? request.relay_port : 0;
    const std::string relay =
        TRY(start("relay", {"mesh", "relay", "--host", request.relay_host, "--port", std::to_string(port)},
                  Pattern(R"((ws://\S+)\n)")));
    record["relay"]["url"] = relay;
    Strings serve = {"serve", "--no-open", "--auto-port"};
    if (!request.dashboard_host.empty()) append(serve, {"--host", request.dashboard_host});
    if (request.dashboard_port) append(serve, {"--port", std::to_string(*request.dashboard_port)});
    const std::string link = TRY(start("dashboard", serve, Pattern(R"((http://\S+/\?token=\S+)\s)")));
    record["dashboard"]["url"] = replace_all(link, "/?token=", "/grid?token=");
    // The screen is captured only once the rest works.
    const std::string trouble = TRY(start(
        "vision", {"vision", "agent", "--mesh-url", relay, "--interval", fmt::format("{}", request.interval_seconds)},
        Pattern(R"(frame=|(the screen could not be captured.*)\n)")));
    if (!trouble.empty()) return fail("{}", trouble);
    return save();
  }
};

Result<FileLock> lock_observation(const MeshHome& home, const project::Caller& caller) {
  return FileLock::acquire(TRY(config::make_state_folder(home.project)) / "observation.lock", caller.stop);
}

}  // namespace

Result<Observation> observation_status(const project::Caller& caller) {
  return recorded_observation(TRY(MeshHome::of(caller)));
}

Result<Observation> start_observation(const project::Caller& caller, const ObservationRequest& request) {
  TRY(capture_settings());
  const MeshHome home = TRY(MeshHome::of(caller));
  const FileLock lock = TRY(lock_observation(home, caller));
  ObservationStart starting{home, Context::of(caller.sink, caller.stop)};
  TRY(make_mesh_key(caller, false));
  TRY(end_observation(home, starting.context));
  const auto started = starting.start_all(request);
  if (started) return recorded_observation(home);
  TRY(end_observation(home, starting.context));
  return std::unexpected(started.error());
}

Result<Observation> stop_observation(const project::Caller& caller) {
  // Not MeshHome::of: a broken config.json must not keep the capture running.
  const MeshHome home{tickets::find_project(caller.folder).value_or(caller.folder)};
  const FileLock lock = TRY(lock_observation(home, caller));
  return end_observation(home, Context::of(caller.sink, caller.stop));
}

}  // namespace korun::ops
