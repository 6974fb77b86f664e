#include "compat/semcod/wup_watcher.hpp"

#include "util/process/process.hpp"

namespace korun::compat {
namespace {

Strings wup_watch_argv(const Path& project, const WupOptions& options) {
  const double throttle = options.cpu_throttle > 1 ? options.cpu_throttle / 100 : options.cpu_throttle;
  Strings argv = {"wup",
                  "watch",
                  project,
                  "--deps",
                  options.deps,
                  "--cpu-throttle",
                  fmt::to_string(throttle),
                  "--debounce",
                  fmt::to_string(options.debounce),
                  "--cooldown",
                  fmt::to_string(options.cooldown),
                  "--mode",
                  options.mode};
  if (options.mode == "testql") {
    const Path wrapper = project / "scripts/koru-wup-testql";
    const std::string testql =
        options.testql_bin == "testql" && path_exists(wrapper) ? wrapper.string() : options.testql_bin;
    append(argv, {"--scenarios-dir", options.scenarios_dir, "--testql-bin", testql, "--track-dir", options.track_dir,
                  "--quick-limit", fmt::to_string(options.quick_limit)});
  }
  if (!options.config.empty()) append(argv, {"--config", options.config});
  return argv;
}

}  // namespace

WupWatcher::WupWatcher(const project::Project& project, const WupOptions& options) {
  if (options.config.empty() && !path_exists(project.folder / "wup.yaml")) return;
  const auto notice = [&project](const std::string& text) { project.context.notice(text); };
  if (!find_program("wup", variable("PATH")) || !project.trusted()) {
    notice(project.trusted() ? "wup is not installed, so nothing watches the services"
                             : "wup is not started before `korun trust`");
    return;
  }
  running_ = true;
  const Command command{.argv = wup_watch_argv(project.folder, options),
                        .cwd = project.folder,
                        .timeout = Duration::max(),
                        .output_limit = 2000};
  thread_ = std::jthread([this, &project, command, notice](const std::stop_token& stop) {
    do {
      running_ = true;
      const auto exit = run_process(command, project.context.until(stop));
      running_ = false;
      if (!stop.stop_requested())
        notice("wup watch ended: " + (exit ? head_and_tail(trim(exit->out), 300) : exit.error().message));
    } while (sleep_for(std::chrono::minutes(1), stop));
  });
}

}  // namespace korun::compat
