#include "config/settings.hpp"

#include <gmock/gmock.h>

#include "config/sections/agent.hpp"
#include "config/sections/fleet.hpp"
#include "config/sections/gates.hpp"
#include "config/sections/hooks.hpp"
#include "config/sections/knowledge.hpp"
#include "config/sections/lanes.hpp"
#include "config/sections/providers.hpp"
#include "config/sections/queue.hpp"
#include "config/sections/sandbox.hpp"
#include "config/sections/tools.hpp"
#include "config/sections/unused.hpp"
#include "config/sections/work.hpp"
#include "config/trust.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/temporary.hpp"

namespace korun {
namespace {

using testing::ElementsAre;

Result<Json> checked_settings(const std::string& yaml) {
  const TemporaryFolder folder = TemporaryFolder::make().value();
  write_file(folder.path() / "koru.yaml", yaml, Durability::cached).value();
  Strings unused;
  return config::read_settings_file(folder.path() / "koru.yaml", unused);
}

// Settings in which only this dotted key is set.
Json only_key(const std::string& key, const Json& value) {
  Json settings;
  settings[Json::json_pointer("/" + replace_all(key, ".", "/"))] = value;
  return settings;
}

std::vector<const config::AnySetting*> settings_in_use() {
  auto settings = config::AnySetting::all();
  std::erase_if(settings,
                [](const config::AnySetting* each) { return each->rule().type == config::KeyRule::Type::unused; });
  return settings;
}

}  // namespace

TEST(Settings, EachIsDeclaredOnceWithASentence) {
  const Pattern sentences(R"(^(koru|[A-Z]).{10,}\.$)");
  std::set<std::string_view> keys;
  for (const auto* setting : config::AnySetting::all()) {
    EXPECT_TRUE(keys.insert(setting->spec().key).second) << setting->spec().key;
    EXPECT_TRUE(sentences.found_in(setting->spec().help)) << setting->spec().key;
  }
  EXPECT_GE(keys.size(), 156);
}

TEST(Settings, EachHasADefaultOrSaysWhatHappensWithoutOne) {
  for (const auto* setting : settings_in_use()) {
    const config::SettingSpec& spec = setting->spec();
    EXPECT_NE(spec.by_default.empty(), spec.if_unset.empty()) << spec.key;
    EXPECT_EQ(spec.special_default.value.empty(), spec.special_default.when.empty()) << spec.key;
    EXPECT_EQ(spec.choices.empty(), setting->rule().type != config::KeyRule::Type::choice) << spec.key;
  }
}

TEST(Settings, EachDefaultIsValidAndMeansWhatItWouldInAFile) {
  for (const auto* setting : settings_in_use()) {
    const config::SettingSpec& spec = setting->spec();
    const std::string key = replace_all(spec.key, "*", "mine");
    for (const auto written : {spec.by_default, spec.special_default.value}) {
      if (written.empty()) continue;
      const auto value = config::read_written_value(setting->rule(), written);
      const auto file = checked_settings(emit_yaml(only_key(key, parse_yaml(written, key).value())));
      ASSERT_TRUE(value && file) << key;
      EXPECT_EQ(*file, only_key(key, *value)) << key;
    }
  }
}

// Users have stored trust by these lists, so no key may leave them. A new key need not be added.
TEST(Settings, TrustCoversTheKeysThatStoredTrustCovers) {
  const std::string_view always =
      "agent.executor_provider agent.extractor_provider agent.provider agent.thinking_provider fleet.ca "
      "fleet.certificate fleet.credentials fleet.key fleet.lease fleet.replicas fleet.tags fleet.url gates.*.env "
      "gates.*.network gates.*.ports gates.*.read hooks.*.disabled hooks.*.run hooks.*.timeout hooks.*.tools "
      "hooks.*.when lanes.*.acp lanes.*.agent lanes.*.args lanes.*.command lanes.*.env lanes.*.network lanes.*.ports "
      "lanes.*.read lanes.*.silence lanes.*.timeout limits.disk limits.memory mcp.*.args mcp.*.auto_approve "
      "mcp.*.auto_approve_tools mcp.*.command mcp.*.disabled mcp.*.env.* mcp.*.headers.* mcp.*.read_only_tools "
      "mcp.*.timeout mcp.*.url ollama.base_url ollama.model permissions.allow permissions.deny providers.*.api_key "
      "providers.*.base_url providers.*.model providers.*.type queue.post_run_verify.commands "
      "queue.post_run_verify.enabled rag.backend rag.muninn.api_key rag.muninn.state_dir rag.muninn.url "
      "rag.muninn.vault rag.provider sandbox work.carry work.writable worker.env worker.installs worker.network "
      "worker.ports worker.read";
  const std::string_view when_overriding =
      "tools.allowed_dirs work.accept work.budget.run.cost work.budget.run.time work.budget.run.tokens "
      "work.budget.ticket.cost work.budget.ticket.time work.budget.ticket.tokens work.land";
  const std::string_view never =
      "agent.auto_compact agent.auto_fix agent.default_mode agent.drafts agent.language agent.max_iterations "
      "agent.max_parallel_tasks agent.max_replans agent.max_thinking_tokens agent.max_tool_workers agent.orchestrator "
      "agent.project_language agent.review agent.think gates.* gates.*.hidden gates.*.report gates.*.run "
      "gates.*.timeout ollama.context_size ollama.timeout providers.*.context_size providers.*.price.cached "
      "providers.*.price.input providers.*.price.output providers.*.reasoning_effort providers.*.temperature "
      "providers.*.timeout providers.*.tool_calls queue.contracts.*.actor queue.contracts.*.allow_capabilities "
      "queue.contracts.*.allow_paths queue.contracts.*.deny_paths queue.contracts.*.max_attempts "
      "queue.contracts.*.max_files queue.contracts.*.max_patch_bytes queue.contracts.*.max_risk "
      "queue.contracts.*.workspace.roots queue.in_progress_stale_minutes queue.post_run_verify.after_ide_drive "
      "queue.post_run_verify.ide_done_window_minutes queue.post_run_verify.max_output_chars "
      "queue.post_run_verify.on_failure queue.verify_allowlist queue.verify_profiles.*.allowed_extensions "
      "queue.verify_profiles.*.command queue.verify_profiles.*.description queue.verify_profiles.*.timeout_s "
      "queue.verify_require_profile rag.chunk_overlap rag.chunk_size rag.enabled rag.index_path "
      "rag.review_budget_bytes rag.top_k rules.max_ref_size rules.use_tool send_keys_to snippets.use_tool "
      "tools.forbidden_patterns tools.max_read_lines tui.max_history work.candidates work.jobs work.keep work.ladder "
      "work.max_attempts";
  // Whether a project's value needs trust when the user's own file has none, the same one, and another one.
  const auto coverage = [](std::string_view pattern) {
    const std::string key = replace_all(pattern, "*", "mine");
    const auto with = [&](const Json& users) {
      return config::sensitive_settings(only_key(key, 1), users).contains(key);
    };
    return std::vector{with(Json::object()), with(only_key(key, 1)), with(only_key(key, 2))};
  };
  for (const auto key : split(always, ' ')) EXPECT_THAT(coverage(key), ElementsAre(true, true, true)) << key;
  for (const auto key : split(when_overriding, ' ')) EXPECT_THAT(coverage(key), ElementsAre(false, false, true)) << key;
  for (const auto key : split(never, ' ')) EXPECT_THAT(coverage(key), ElementsAre(false, false, false)) << key;
}

TEST(Settings, TrustIsStoredInTheSameFormAsEver) {
  const Json layer = checked_settings(R"(
    lanes: {my.lane: {command: go, timeout: 1m}}
    providers: {default: {api_key: hunter2, temperature: 1}}
    mcp: {a: {headers: {Authorization: "Bearer ${TOKEN}"}}})")
                         .value();
  EXPECT_EQ(
      dump_json(config::sensitive_settings(layer, Json::object())),
      R"({"lanes.my.lane.command":["sh","-c","go"],"lanes.my.lane.timeout":60.0,)"
      R"("providers.default.api_key":"sha256:4ddbb67bf993867e","mcp.a.headers.Authorization":"Bearer ${TOKEN}"})");
}

TEST(Settings, AnUndeclaredKeyNeedsTrust) {
  EXPECT_TRUE(config::sensitive_settings(only_key("work.new", 1), Json::object()).contains("work.new"));
}

TEST(Settings, AValueIsReadAsItsType) {
  const Json merged = checked_settings(R"(
    work: {land: Branch, keep: 1MB, ladder: mine}
    agent: {provider: "", default_mode: chat}
    gates: {test: {timeout: 2m, ports: [80]}, lint: {run: x}}
    mcp: {a: {env: {Name: 1}}})")
                          .value();
  EXPECT_EQ(config::WorkSection::land.in(merged), config::Land::branch);
  EXPECT_EQ(config::WorkSection::keep.in(merged), 1024 * 1024);
  EXPECT_EQ(config::WorkSection::ladder.in(merged), Strings{"mine"});
  EXPECT_EQ(config::AgentSection::default_mode.in(merged), config::Mode::chat);
  EXPECT_EQ(config::GateSection::timeout.in(merged["gates"]["test"]), std::chrono::minutes(2));
  EXPECT_EQ(config::GateSection::ports.in(merged["gates"]["test"]), std::vector{80});
  EXPECT_EQ(config::McpSection::env.in(merged["mcp"]["a"]).at("Name"), "1");

  EXPECT_EQ(config::WorkSection::accept.in(merged), config::Accept::proved);
  EXPECT_EQ(config::AgentSection::provider.in(merged), "default");
  EXPECT_EQ(config::GateSection::timeout.in(merged["gates"]["lint"]), std::chrono::minutes(10));
  EXPECT_EQ(config::GateSection::timeout.given_in(merged["gates"]["lint"]), std::nullopt);
}

TEST(Settings, ACountMayHaveALimitOfItsOwn) {
  EXPECT_TRUE(checked_settings("rag: {top_k: 50}"));
  EXPECT_THAT(checked_settings("rag: {top_k: 51}").error().message, testing::EndsWith("rag.top_k can be at most 50"));
}

TEST(Settings, AProfileWithoutATypeGetsOneFromItsAddress) {
  using enum config::ProviderType;
  const auto type_at = [](const char* address) { return config::type_of_profile({{"base_url", address}}); };
  EXPECT_EQ(type_at(""), ollama);
  EXPECT_EQ(type_at("http://h:11434/v1"), ollama);
  EXPECT_EQ(type_at("https://api.anthropic.com/v1"), anthropic);
  EXPECT_EQ(type_at("http://h:1"), openai);
  EXPECT_EQ(config::type_of_profile({{"base_url", "http://h:1"}, {config::assumed_type_key, "ollama"}}), ollama);
  EXPECT_EQ(config::type_of_profile({{"base_url", "http://h:11434"}, {"type", "openai"}}), openai);
}

}  // namespace korun
