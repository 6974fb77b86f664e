#pragma once

#include "config/topology.hpp"
#include "run/executors/direct_executor.hpp"
#include "run/queue/intake.hpp"

// What the semcod tools say of a project.
namespace korun {

struct Health {
  std::vector<Alarm> alarms;
  Strings passed;

  Strings failed() const;
};

// `profile` is quick, full or deep. A null `topology` switches nothing off.
Result<Health> run_idle_checks(const ExecutorEnv& executor_env, std::string_view profile, const Topology* topology,
                               const Context& context);

constexpr std::string_view wup_health_file = ".wup/service-health.json";

// The services in that file, each named wup-SERVICE. A probe that was interrupted says nothing.
Result<Health> read_wup_health(const ExecutorEnv& executor_env);
// How many changes of health WUP has logged.
std::size_t count_wup_events(const Path& project);

}  // namespace korun
