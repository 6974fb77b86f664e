#pragma once

#include "config/sections/fleet.hpp"
#include "config/settings.hpp"

namespace korun::config {

// How to reach NATS, for a runner and a worker alike.
struct FleetSettings {
  Strings urls;  // of one cluster; none without a fleet
  Duration lease = FleetSection::lease.default_value();
  int replicas = FleetSection::replicas.default_value();
  Strings tags;  // that a worker must have to take this project's jobs
  Path credentials;
  Path authority;  // the certificate that signed the server's
  Path certificate;
  Path key;
};

// The most that a job may ask of a worker.
struct WorkerLimits {
  Access access;
  bool installs = false;  // it may fetch a project's dependencies
};

constexpr int most_fleet_jobs = 1024;

// `url` stands in for fleet.url. Refuses an address that is not loopback, unless there are TLS and credentials.
Result<FleetSettings> read_fleet_settings(const Json& merged, const std::string& url = "");
// The files that let their reader in, which no sandbox may show.
std::vector<Path> fleet_login_files(const Json& merged);
WorkerLimits read_worker_limits(const Json& merged);
// In lower case, sorted, and each once. Each of `given` may be a list with commas.
Result<Strings> read_tags(const Strings& given);

}  // namespace korun::config
