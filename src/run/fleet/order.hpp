#pragma once

#include "config/fleet_settings.hpp"
#include "run/lanes/attempt.hpp"

// What a runner tells a worker, and how much of it the worker goes along with. It holds no key and no provider.
namespace korun::fleet {

// The gates and the policy. It differs for each session, so that a worker detects its gates as often as the runner.
Json setup_for_workers(const config::Settings& settings, const verify::ProjectEnv& env);
Json order_for_worker(const lanes::RemoteRace& race, const config::Settings& settings, const verify::ProjectEnv& env);

// The worker's settings with the order's gates, and its lane as the ladder. A lane that the worker defines wins over
// the job's. Fault::bad_input, naming the setting that would allow it, if the order asks for more than `limits`.
Result<config::Settings> settings_for_order(const Json& order, config::Settings own,
                                            const config::WorkerLimits& limits);

}  // namespace korun::fleet
