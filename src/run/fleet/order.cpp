#include "run/fleet/order.hpp"

#include "config/tool_settings.hpp"
#include "util/core/hash.hpp"

namespace korun::fleet {
namespace {

Json access_to_json(const config::Access& access) {
  return {{"network", access.network}, {"ports", access.ports}, {"read", access.read}, {"env", access.env}};
}

Result<config::Access> access_within(const Json& asked, const config::WorkerLimits& limits, const std::string& asker) {
  const config::Access& allowed = limits.access;
  const auto refuse = [&](const std::string& what, const char* key) {
    return fail(Fault::bad_input, "{} asks for {}, which worker.{} does not allow", asker, what, key);
  };
  config::Access access{field(asked, "network") == true, {}, strings_at(asked, "read"), strings_at(asked, "env")};
  if (access.network && !allowed.network) return refuse("the network", "network");
  for (const auto& port : field(asked, "ports")) {
    if (!has(allowed.ports, port)) return refuse("the port " + dump_json(port), "ports");
    access.ports.push_back(port);
  }
  // Only the very same words will do, as a path may go through a link, and a name may be a glob.
  for (const auto& path : access.read) {
    if (!has(allowed.read, path)) return refuse("the path " + path, "read");
  }
  for (const auto& name : access.env) {
    if (!has(allowed.env, name)) return refuse("the variable " + name, "env");
  }
  return access;
}

Duration timeout_in(const Json& section) { return from_seconds(std::clamp(number_at(section, "timeout"), 0.0, 1e7)); }

Result<config::LaneSettings> lane_from_order(const Json& lane, const config::WorkerLimits& limits) {
  const std::string name = text_at(lane, "name");
  Strings words = strings_at(lane, "command");
  if (words.empty())
    return fail(Fault::bad_input, "the lane {} is not in the worker's own `lanes` or `work.ladder`", name);
  // A file that a lane's command line names is shown in its sandbox, so a job's must name none.
  std::ranges::transform(words, words.begin(), shell_quote);
  const config::Access access = TRY(access_within(lane, limits, "the lane " + name));
  return config::LaneSettings{name, {"sh", "-c", "exec " + join(words, " ")}, timeout_in(lane), access};
}

}  // namespace

Json setup_for_workers(const config::Settings& settings, const verify::ProjectEnv& env) {
  Json gates = Json::array();
  for (const auto& gate : settings.gates) {
    Json& sent = gates.emplace_back(access_to_json(gate.access));
    sent.update(
        {{"name", gate.name}, {"off", gate.off}, {"run", gate.run}, {"report", gate.report}, {"hidden", gate.hidden}});
    if (gate.timeout) sent["timeout"] = to_seconds(*gate.timeout);
  }
  Strings counted;
  for (const auto& gate : env.checks.gates) counted.push_back(gate.name);
  return {
      {"session", random_hex(8)},
      {"prefix", env.site.repository.prefix},
      {"gates", gates},
      {"counted", counted},
      {"policy", config::policy_to_json(env.policy)},
      {"forbidden_patterns", config::ToolsSection::forbidden_patterns.given_in(settings.merged).value_or(Strings())}};
}

Json order_for_worker(const lanes::RemoteRace& race, const config::Settings& settings, const verify::ProjectEnv& env) {
  Json lane = {{"name", race.lane}};
  for (const auto& each : settings.lanes) {
    if (each.name != race.lane || each.command.empty()) continue;
    lane.update(access_to_json(each.access));
    lane.update({{"command", each.command}, {"timeout", to_seconds(each.timeout)}});
  }
  Json job = verify::job_to_json(race.job);
  race.job.snapshot.secrets.mask_strings_in(job);
  return {{"snapshot", hex_of(race.job.snapshot.tree.id())},
          {"job", job},
          {"lane", lane},
          {"count", race.count},
          {"flaky", env.memory.flaky()}};
}

Result<config::Settings> settings_for_order(const Json& order, config::Settings own,
                                            const config::WorkerLimits& limits) {
  const Json& setup = field(order, "setup");
  own.gates.clear();
  for (const auto& gate : field(setup, "gates")) {
    const config::Access access = TRY(access_within(gate, limits, "the gate " + text_at(gate, "name")));
    own.gates.push_back({text_at(gate, "name"), field(gate, "off") == true, text_at(gate, "run"),
                         text_at(gate, "report"),
                         gate.contains("timeout") ? std::optional(timeout_in(gate)) : std::nullopt,
                         strings_at(gate, "hidden"), access});
  }
  const std::string lane = text_at(field(order, "lane"), "name");
  const bool is_known = lane == "fixers" || lane == "builtin" || has(own.ladder, lane) ||
                        std::ranges::count(own.lanes, lane, &config::LaneSettings::name) > 0;
  if (!is_known) own.lanes.push_back(TRY(lane_from_order(field(order, "lane"), limits)));
  own.ladder = {lane};
  // The project may hide more from a model than the worker does, and never less.
  Strings hidden = TRY(config::read_tool_settings(own.merged)).forbidden_patterns;
  append(hidden, strings_at(setup, "forbidden_patterns"));
  own.merged["tools"]["forbidden_patterns"] = hidden;
  return own;
}

}  // namespace korun::fleet
