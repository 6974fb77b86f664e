#include "config/settings.hpp"

#include "config/agent_settings.hpp"
#include "config/key_consent.hpp"
#include "config/knowledge_settings.hpp"
#include "config/providers/profiles.hpp"
#include "config/sections/gates.hpp"
#include "config/sections/queue.hpp"
#include "config/sections/sandbox.hpp"
#include "config/settings_files.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::config {
namespace {

Duration from_minutes(double minutes) { return from_seconds(std::min(minutes, 1e9) * 60); }

Spend budget_of(Duration time, double tokens, double cost) {
  return {to_seconds(time), static_cast<std::int64_t>(std::min(tokens, 1e18)), cost};
}

GateSettings read_gate(const std::string& name, const Json& gate) {
  if (!gate.is_object()) return {.name = name, .off = true};
  return {.name = name,
          .run = GateSection::run.in(gate),
          .report = GateSection::report.in(gate),
          .timeout = GateSection::timeout.given_in(gate),
          .hidden = GateSection::hidden.in(gate),
          .access = read_access<GateSection>(gate)};
}

LaneSettings read_lane(const std::string& name, const Json& lane) {
  return {.name = name,
          .command = LaneSection::command.in(lane),
          .timeout = LaneSection::timeout.in(lane),
          .access = read_access<LaneSection>(lane),
          .agent = LaneSection::agent.in(lane),
          .acp = LaneSection::acp.in(lane),
          .arguments = LaneSection::args.in(lane),
          .silence = LaneSection::silence.given_in(lane),
          .offline = LaneSection::network.given_in(lane) == false};
}

void read_work(const Json& merged, Settings& settings) {
  settings.ladder = WorkSection::ladder.in(merged);
  settings.max_attempts = WorkSection::max_attempts.in(merged);
  settings.jobs = WorkSection::jobs.in(merged);
  settings.candidates = WorkSection::candidates.in(merged);
  settings.land = WorkSection::land.in(merged);
  settings.accept = WorkSection::accept.in(merged);
  settings.carry = WorkSection::carry.in(merged);
  settings.writable = WorkSection::writable.in(merged);
  settings.keep_bytes = WorkSection::keep.in(merged);
  settings.ticket_budget = budget_of(WorkSection::ticket_time.in(merged), WorkSection::ticket_tokens.in(merged),
                                     WorkSection::ticket_cost.in(merged));
  settings.run_budget =
      budget_of(WorkSection::run_time.in(merged), WorkSection::run_tokens.in(merged), WorkSection::run_cost.in(merged));
}

Result<Duration> read_stale_after(const Json& merged) {
  const std::string given = variable("KORU_INPROGRESS_STALE_MINUTES");
  if (given.empty()) return from_minutes(QueueSection::stale_minutes.in(merged));
  const auto duration = parse_duration(given + "m");
  if (!duration) return fail(Fault::bad_input, "KORU_INPROGRESS_STALE_MINUTES must be a number, not '{}'", given);
  return from_minutes(to_seconds(*duration) / 60);
}

PostVerifySettings read_post_verify(const Json& merged) {
  PostVerifySettings verify;
  if (switch_variable("KORU_POST_RUN_VERIFY", PostVerifySection::enabled.in(merged)))
    verify.commands = PostVerifySection::commands.in(merged);
  verify.blocks = PostVerifySection::on_failure.in(merged) == "block";
  verify.output_limit = static_cast<std::size_t>(std::max(200, PostVerifySection::max_output_chars.in(merged)));
  if (PostVerifySection::after_ide_drive.in(merged))
    verify.outside_window = from_minutes(PostVerifySection::ide_done_window_minutes.in(merged));
  return verify;
}

Result<> read_sections(const Json& merged, Settings& settings) {
  for (const auto& [name, gate] : field(merged, "gates").items()) settings.gates.push_back(read_gate(name, gate));
  for (const auto& [name, lane] : field(merged, "lanes").items()) settings.lanes.push_back(read_lane(name, lane));
  read_work(merged, settings);
  settings.sandbox = SandboxSection::state.in(merged) == "on";
  settings.limits = {LimitsSection::disk.in(merged), LimitsSection::memory.in(merged)};
  settings.stale_after = TRY(read_stale_after(merged));
  settings.post_verify = read_post_verify(merged);
  return {};
}

}  // namespace

Result<Settings> load_settings(const Path& project, const SettingOverrides& overrides) {
  MergedFiles files = TRY(merge_settings_files(project, overrides.config_file));
  Settings settings{
      .merged = std::move(files.all), .sensitive = std::move(files.sensitive), .notices = std::move(files.notices)};
  TRY(withhold_users_keys(files.users, settings));
  TRY(read_profiles(overrides, files.users, settings));
  TRY(read_agent_settings(settings.merged));
  TRY(read_sections(settings.merged, settings));
  // This also names a mistake in the tools' settings before any work starts.
  if (const auto muninn = TRY(read_knowledge_settings(settings)).search.muninn; muninn && !muninn->api_key.empty())
    settings.keys.push_back(muninn->api_key);
  return settings;
}

}  // namespace korun::config
