#pragma once

#include "compat/koru/loop_report.hpp"
#include "compat/koru/pipelines.hpp"
#include "compat/semcod/wup_watcher.hpp"

namespace korun::compat {

constexpr std::string_view wup_health_file = ".wup/service-health.json";

// Reports the services that fail according to that file, and keeps a ticket for each.
class WupHealth {
 public:
  // `watcher` may be null. The references must outlive it.
  WupHealth(const WupOptions& options, std::unique_ptr<WupWatcher> watcher, LoopPipelines& pipelines,
            LoopReport& report)
      : options_(options), watcher_(std::move(watcher)), pipelines_(pipelines), report_(report) {}

  Result<> check(const ops::CycleContext& cycle);

 private:
  const WupOptions& options_;
  std::unique_ptr<WupWatcher> watcher_;
  LoopPipelines& pipelines_;
  LoopReport& report_;
  std::size_t seen_events_ = 0;
};

}  // namespace korun::compat
