#include "config/settings.hpp"

#include "config/agent_settings.hpp"
#include "config/fleet_settings.hpp"
#include "config/key_consent.hpp"
#include "config/knowledge_settings.hpp"
#include "config/places.hpp"
#include "config/profiles.hpp"
#include "config/tool_settings.hpp"
#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/url.hpp"
#include "util/os/environment.hpp"
#include "util/os/switch_variable.hpp"

namespace korun {
namespace {

using enum KeyRule::Type;

constexpr auto setting_rules = std::to_array<KeyRule>({
    {"gates.*", choice, "off"},
    {"gates.*.run", text},
    {"gates.*.report", choice, "exit junit go jest cargo ruff eslint lines files"},
    {"gates.*.timeout", duration},
    {"gates.*.hidden", globs},
    {"gates.*.network", flag},
    {"gates.*.ports", ports},
    {"gates.*.read", list},
    {"gates.*.env", globs},
    {"lanes.*.command", command},
    {"lanes.*.agent", text},
    {"lanes.*.acp", command},
    {"lanes.*.args", list},
    {"lanes.*.silence", duration},
    {"lanes.*.timeout", duration},
    {"lanes.*.network", flag},
    {"lanes.*.ports", ports},
    {"lanes.*.read", list},
    {"lanes.*.env", globs},
    {"work.ladder", list},
    {"work.max_attempts", count},
    {"work.jobs", count},
    {"work.candidates", count},
    {"work.land", choice, "checkout commit branch"},
    {"work.accept", choice, "proved target gates"},
    {"work.carry", globs},
    {"work.writable", globs},
    {"work.keep", size},
    {"work.budget.ticket.time", duration},
    {"work.budget.ticket.tokens", amount},
    {"work.budget.ticket.cost", amount},
    {"work.budget.run.time", duration},
    {"work.budget.run.tokens", amount},
    {"work.budget.run.cost", amount},
    {"queue.in_progress_stale_minutes", amount},
    {"queue.post_run_verify.enabled", flag},
    {"queue.post_run_verify.commands", list},
    {"queue.post_run_verify.on_failure", choice, "reopen block"},
    {"queue.post_run_verify.max_output_chars", count},
    {"queue.post_run_verify.after_ide_drive", flag},
    {"queue.post_run_verify.ide_done_window_minutes", amount},
    {"queue.verify_profiles.*.command", text},
    {"queue.verify_profiles.*.timeout_s", duration},
    {"queue.verify_profiles.*.allowed_extensions", list},
    {"queue.verify_profiles.*.description", text},
    {"queue.verify_allowlist", list},
    {"queue.verify_require_profile", flag},
    {"queue.contracts.*.actor", text},
    {"queue.contracts.*.allow_paths", globs},
    {"queue.contracts.*.deny_paths", globs},
    {"queue.contracts.*.allow_capabilities", list},
    {"queue.contracts.*.max_risk", choice, "r0 r1 r2 r3"},
    {"queue.contracts.*.max_files", count},
    {"queue.contracts.*.max_patch_bytes", count},
    {"queue.contracts.*.max_attempts", count},
    {"queue.contracts.*.workspace.roots", list},
    {"queue.repair_models", unused},
    {"queue.repair_structured_output", unused},
    {"queue.todo2code", unused},
    {"limits.disk", size},
    {"limits.memory", size},
    {"send_keys_to", list},
    {"sandbox", choice, "on off"},
});

// `users` is what the user's own files say at `key`.
void collect_sensitive(const Json& value, const Json& users, const std::string& key, Json& sensitive) {
  static const Pattern needs_trust(
      R"((?s)^((lanes|limits|mcp|permissions|hooks|fleet|worker|rag\.muninn)\..*|(providers\..*|ollama)\.(type|base_url|model|api_key)|)"
      R"(rag\.(provider|backend)|agent\.\w*provider|gates\..*\.(network|ports|read|env)|work\.(carry|writable)|sandbox|)"
      R"(queue\.post_run_verify\.(enabled|commands))$)");
  static const Pattern users_guard(R"(^(work\.(accept|land|budget\..*)|tools\.allowed_dirs)$)");
  if (value.is_object()) {
    for (const auto& [name, each] : value.items()) {
      collect_sensitive(each, field(users, name), key.empty() ? name : fmt::format("{}.{}", key, name), sensitive);
    }
  } else if (needs_trust.found_in(key) || (users_guard.found_in(key) && !users.is_null() && users != value)) {
    // The name of a variable is no secret, and says which of the user's keys would be sent.
    static const Pattern reference(R"(^(\w+ )?\$\{\w+\}$)");
    const bool secret = value.is_string() && !reference.found_in(value.get<std::string>()) &&
                        is_secret_name(key.substr(key.rfind('.') + 1));
    sensitive[key] = secret ? Json("sha256:" + sha256_hex(dump_json(value)).substr(0, 16)) : value;
  }
}

// A project can forbid more than the user does, and never less.
void keep_prohibitions(const Json& merged, Json& layer) {
  for (const auto& [section, key, usual] :
       {std::tuple("tools", "forbidden_patterns", ToolSettings().forbidden_patterns),
        std::tuple("permissions", "deny", Strings())}) {
    if (!field(layer, section).contains(key)) continue;
    Strings all = field(merged, section).contains(key) ? strings_at(field(merged, section), key) : usual;
    append(all, strings_at(field(layer, section), key));
    layer[section][key] = all;
  }
}

void lay_over(Json& merged, const Json& layer) {
  for (const auto& [name, profile] : field(layer, "providers").items()) {
    forget_replaced_server(merged["providers"][name], profile);
  }
  merged.merge_patch(layer);
}

struct SettingsFile {
  Path path;
  bool is_projects;
  bool is_kodruns;
};

Result<std::vector<SettingsFile>> settings_files(const Path& project, const std::string& named) {
  const SettingsFile users{user_config_folder() / "config.yaml", false, false};
  const SettingsFile projects{project / "koru.yaml", true, false};
  const SettingsFile koders{project / ".koder/settings.json", true, false};
  const SettingsFile koders_local{project / ".koder/settings.local.json", true, false};
  if (named.empty()) {
    return std::vector<SettingsFile>{{home_folder() / ".config/kodrun/config.yaml", false, true},
                                     users,
                                     koders,
                                     koders_local,
                                     projects,
                                     {project / ".kodrun/kodrun.yaml", true, true},
                                     {project / ".kodrun.yaml", true, true}};
  }
  if (!path_exists(named)) return fail(Fault::bad_input, "--config names {}, which does not exist", printable(named));
  return std::vector<SettingsFile>{users, koders, koders_local, projects, {named, false, true}};
}

std::optional<Duration> read_timeout(const Json& section) {
  if (!section.contains("timeout")) return std::nullopt;
  return from_seconds(number_at(section, "timeout"));
}

Spend read_budget(const Json& section) {
  return {number_at(section, "time"), static_cast<std::int64_t>(std::min(number_at(section, "tokens"), 1e18)),
          number_at(section, "cost")};
}

Result<> read_work(const Json& work, Settings& settings) {
  settings.ladder = strings_at(work, "ladder");
  settings.max_attempts = work.value("max_attempts", settings.max_attempts);
  settings.jobs = work.value("jobs", settings.jobs);
  settings.candidates = work.value("candidates", settings.candidates);
  if (std::max(settings.candidates, settings.max_attempts) > max_parallel_work) {
    return fail(Fault::bad_input, "work.candidates and work.max_attempts can each be at most {}", max_parallel_work);
  }
  if (text_at(work, "land") == "commit") settings.land = Land::commit;
  if (text_at(work, "land") == "branch") settings.land = Land::branch;
  if (text_at(work, "accept") == "target") settings.accept = Accept::target;
  if (text_at(work, "accept") == "gates") settings.accept = Accept::gates;
  settings.carry = strings_at(work, "carry");
  settings.writable = strings_at(work, "writable");
  settings.keep_bytes = work.value("keep", settings.keep_bytes);
  settings.ticket_budget = read_budget(field(field(work, "budget"), "ticket"));
  settings.run_budget = read_budget(field(field(work, "budget"), "run"));
  return {};
}

Result<> read_queue(const Json& queue, Settings& settings) {
  double minutes = number_at(queue, "in_progress_stale_minutes");
  if (const std::string given = variable("KORU_INPROGRESS_STALE_MINUTES"); !given.empty()) {
    const auto duration = parse_duration(given + "m");
    if (!duration) return fail(Fault::bad_input, "KORU_INPROGRESS_STALE_MINUTES must be a number, not '{}'", given);
    minutes = to_seconds(*duration) / 60;
  }
  settings.stale_after = from_seconds(std::min(minutes, 1e9) * 60);
  const Json section = queue.value("post_run_verify", Json::object());
  PostVerifySettings& verify = settings.post_verify;
  if (switch_variable("KORU_POST_RUN_VERIFY", section.value("enabled", false)))
    verify.commands = strings_at(section, "commands");
  verify.blocks = text_at(section, "on_failure") == "block";
  verify.output_limit = std::max<std::size_t>(200, section.value("max_output_chars", verify.output_limit));
  verify.outside_window = from_seconds(std::min(section.value("ide_done_window_minutes", 30.0), 1e9) * 60);
  if (!section.value("after_ide_drive", true)) verify.outside_window = {};
  return {};
}

Result<> read_merged(const Json& merged, Settings& settings) {
  for (const auto& [name, gate] : field(merged, "gates").items()) {
    settings.gates.push_back(gate.is_object()
                                 ? GateSettings{name, false, text_at(gate, "run"), text_at(gate, "report"),
                                                read_timeout(gate), strings_at(gate, "hidden"), read_access(gate)}
                                 : GateSettings{name, true});
  }
  for (const auto& [name, section] : field(merged, "lanes").items()) {
    LaneSettings lane{.name = name,
                      .command = strings_at(section, "command"),
                      .access = read_access(section),
                      .agent = text_at(section, "agent"),
                      .acp = strings_at(section, "acp"),
                      .arguments = strings_at(section, "args"),
                      .offline = field(section, "network") == false};
    if (section.contains("silence")) lane.silence = from_seconds(number_at(section, "silence"));
    lane.timeout = read_timeout(section).value_or(lane.timeout);
    settings.lanes.push_back(std::move(lane));
  }
  settings.sandbox = text_at(merged, "sandbox") != "off";
  settings.limits = {number_at(field(merged, "limits"), "disk"), number_at(field(merged, "limits"), "memory")};
  TRY(read_queue(merged.value("queue", Json::object()), settings));
  return read_work(merged.value("work", Json::object()), settings);
}

}  // namespace

Access read_access(const Json& section) {
  return {section.value("network", false), section.value("ports", std::vector<int>()), strings_at(section, "read"),
          strings_at(section, "env")};
}

std::vector<KeyRule> all_setting_rules() {
  std::vector<KeyRule> rules(setting_rules.begin(), setting_rules.end());
  // The first rule for a key counts.
  for (const auto more : {tool_setting_rules(), profile_setting_rules(), agent_setting_rules(),
                          knowledge_setting_rules(), hook_setting_rules(), fleet_setting_rules()}) {
    rules.insert(rules.end(), more.begin(), more.end());
  }
  return rules;
}

Result<Settings> load_settings(const Path& project, const SettingOverrides& overrides) {
  // Sections of koru.yaml that describe the project to a reader, and that koru does not act on either.
  const Strings descriptive = {"schema",      "project", "description", "extends_profile",
                               "environment", "when",    "autonomy"};
  Settings settings;
  const std::vector<KeyRule> rules = all_setting_rules();
  Json& merged = settings.merged;
  Json users = Json::object();
  const auto files = TRY(settings_files(project, overrides.config_file));
  for (const auto& [file, is_projects, is_kodruns] : files) {
    Strings others;
    const bool is_koders = is_projects && file.extension() == ".json";
    Json layer = TRY(is_koders ? read_koders_hooks(file, others) : read_checked(file, rules, others));
    std::erase_if(others, [&](const auto& name) { return has(descriptive, name); });
    if (!others.empty()) {
      settings.notices.push_back(
          fmt::format("{}: korun does not use {}", file.filename().string(), join(others, ", ")));
    }
    if (is_projects) collect_sensitive(layer, users, "", settings.sensitive);
    if (is_projects) keep_prohibitions(merged, layer);
    if (is_kodruns) apply_kodruns_defaults(layer);
    lay_over(merged, layer);
    if (!is_projects) lay_over(users, layer);
  }
  // The endless loop starts wup, which runs that file's commands outside the sandbox.
  if (const auto wup = read_file(project / "wup.yaml"); wup && find_program("wup", variable("PATH")))
    settings.sensitive["wup.yaml"] = "sha256:" + sha256_hex(*wup).substr(0, 16);
  TRY(withhold_users_keys(users, settings));
  TRY(read_profiles(overrides, users, settings));
  TRY(read_agent_settings(merged));
  TRY(read_merged(merged, settings));
  // This also names a mistake in the tools' settings before any work starts.
  if (const auto muninn = TRY(read_knowledge_settings(settings)).search.muninn; muninn && !muninn->api_key.empty())
    settings.keys.push_back(muninn->api_key);
  return settings;
}

}  // namespace korun
