#include "config/profiles.hpp"

#include <array>

#include "config/key_consent.hpp"
#include "config/vendors.hpp"
#include "util/os/environment.hpp"

namespace korun {
namespace {

constexpr int hosted_context_size = 128'000;

// The address of the profile that would do the work in a project with no settings.
std::string users_own_server(const Json& users) {
  std::string name = "default";
  for (const auto* role : {"provider", "thinking_provider", "executor_provider"}) {
    if (const std::string named = text_at(field(users, "agent"), role); !named.empty()) name = named;
  }
  const Json& profiles = field(users, "providers");
  return address_of_profile(profiles.empty() ? field(users, "ollama") : field(profiles, name));
}

// The profile that does the work, under the variables and flags that change it.
Result<Json> with_overrides(Json profile, const SettingOverrides& overrides, const Json& users, Strings& notices) {
  const auto lay = [&](const Json& layer) {
    forget_replaced_server(profile, layer);
    profile.merge_patch(layer);
  };
  const auto lay_named = [&](const std::string& model, const std::string& address, const Json& assumed_type) {
    if (!model.empty()) lay({{"model", model}});
    if (!address.empty()) lay({{"base_url", address}, {"assumed_type", assumed_type}});
  };
  const bool by_koder = !variable("KODER_MODEL").empty() && variable("KORUN_BASE_URL").empty() &&
                        variable("KODRUN_OLLAMA_URL").empty() && overrides.ollama_url.empty();
  // It names another server, of which the files' key, window and prices say nothing.
  if (by_koder) profile = TRY(koder_profile());
  const std::string server_of_files = text_at(profile, "base_url");
  lay_named(variable("KODRUN_MODEL"), variable("KODRUN_OLLAMA_URL"), "ollama");
  const bool server_replaced =
      by_koder || (!server_of_files.empty() && server_of_files != text_at(profile, "base_url"));
  lay_named(variable("KORUN_MODEL"), variable("KORUN_BASE_URL"), nullptr);
  const bool takes_key = !profile.is_null() && (!server_replaced || !variable("KORUN_BASE_URL").empty());
  if (const std::string key = variable("KORUN_API_KEY"); takes_key && !key.empty()) {
    const std::string address = address_of_profile(profile);
    const bool is_users = !variable("KORUN_BASE_URL").empty() || !variable("KODRUN_OLLAMA_URL").empty() ||
                          is_same_server(address, users_own_server(users)) || user_sends_keys_to(users, address);
    if (is_users) profile["api_key"] = key;
    if (!is_users && !address.empty()) notices.push_back(withheld_key_notice("KORUN_API_KEY", address));
  }
  lay_named(overrides.model, overrides.ollama_url, "ollama");
  return profile;
}

ProviderSettings read_profile(const Json& section) {
  using enum ProviderSettings::Type;
  ProviderSettings provider{.base_url = text_at(section, "base_url"),
                            .model = text_at(section, "model"),
                            .api_key = std::string(trim(text_at(section, "api_key")))};
  const bool at_ollamas_port = provider.base_url.empty() || provider.base_url.contains(":11434");
  const bool at_anthropic = provider.base_url.starts_with("https://api.anthropic.com");
  const std::string type = section.value(
      "type", at_anthropic ? "anthropic" : section.value("assumed_type", at_ollamas_port ? "ollama" : "openai"));
  provider.type = type == "ollama" ? ollama : type == "openai" ? openai : anthropic;
  if (provider.type == anthropic && provider.base_url.empty()) provider.base_url = "https://api.anthropic.com";
  if (provider.api_key.empty()) provider.api_key = trim(vendor_key_for(provider.base_url));
  if (section.contains("timeout")) provider.timeout = from_seconds(number_at(section, "timeout"));
  provider.context_size =
      section.value("context_size", is_vendor_address(provider.base_url) ? hosted_context_size : provider.context_size);
  if (section.contains("temperature")) provider.temperature = number_at(section, "temperature");
  provider.reasoning_effort = text_at(section, "reasoning_effort");
  if (text_at(section, "tool_calls") == "text") provider.tool_carriage = ProviderSettings::Carriage::all_as_text;
  const Json price = section.value("price", Json::object());
  provider.input_price = number_at(price, "input");
  provider.output_price = number_at(price, "output");
  provider.cached_price = price.value("cached", provider.input_price);
  return provider;
}

}  // namespace

std::span<const KeyRule> profile_setting_rules() {
  using enum KeyRule::Type;
  static constexpr auto rules = std::to_array<KeyRule>({
      {"providers.*.type", choice, "ollama openai anthropic"},
      {"providers.*.base_url", text},
      {"providers.*.model", text},
      {"providers.*.api_key", text},
      {"providers.*.timeout", duration},
      {"providers.*.context_size", count},
      {"providers.*.temperature", amount},
      {"providers.*.reasoning_effort", text},
      {"providers.*.tool_calls", choice, "auto text"},
      {"providers.*.price.input", amount},
      {"providers.*.price.cached", amount},
      {"providers.*.price.output", amount},
      {"providers.*.format", unused},
      {"ollama.base_url", text},
      {"ollama.model", text},
      {"ollama.timeout", duration},
      {"ollama.context_size", count},
      {"agent.provider", text},
      {"agent.thinking_provider", text},
      {"agent.executor_provider", text},
      {"agent.extractor_provider", text},
  });
  return rules;
}

void apply_kodruns_defaults(Json& layer) {
  if (!layer.contains("providers")) return;
  for (auto& profile : layer["providers"]) {
    const std::string address = text_at(profile, "base_url");
    if (address.empty() || address.contains("/v1") || address.contains("/deployments/")) continue;
    profile["assumed_type"] = "ollama";
    if (text_at(profile, "type") == "openai") profile["base_url"] = address + (address.ends_with('/') ? "v1" : "/v1");
  }
}

void forget_replaced_server(Json& profile, const Json& layer) {
  const std::string earlier = text_at(profile, "base_url");
  const bool had_server = !earlier.empty() || text_at(profile, "type") == "anthropic";
  if (!had_server || !layer.contains("base_url") || earlier == text_at(layer, "base_url")) return;
  profile.erase("api_key");
  profile.erase("assumed_type");
}

Result<> read_profiles(const SettingOverrides& overrides, const Json& users, Settings& settings) {
  Json profiles = settings.merged.value("providers", Json::object());
  if (const Json& legacy = field(settings.merged, "ollama"); profiles.empty() && !legacy.empty()) {
    profiles["default"] = legacy;
    profiles["default"]["assumed_type"] = "ollama";
  } else if (!legacy.empty()) {
    settings.notices.emplace_back("the section ollama has no effect, as there are providers");
  }
  Strings names;
  for (const auto& [name, profile] : profiles.items()) {
    names.push_back(name);
    settings.keys.emplace_back(trim(text_at(profile, "api_key")));
  }
  // Each role falls back on the one before it.
  Strings chosen{"default"};
  for (const auto* role : {"provider", "thinking_provider", "executor_provider", "extractor_provider"}) {
    const std::string name = text_at(field(settings.merged, "agent"), role);
    if (!name.empty() && name != "default" && !has(names, name)) {
      return fail(Fault::bad_input, "agent.{} is '{}', but providers has no such profile (it has: {})", role,
                  printable(name), names.empty() ? "none" : printable(join(names, ", ")));
    }
    chosen.push_back(name.empty() ? chosen.back() : name);
  }
  const std::string& thinker = chosen[2];
  const std::string& worker = chosen[3];
  if (Json working = TRY(with_overrides(field(profiles, worker), overrides, users, settings.notices));
      !working.is_null()) {
    profiles[worker] = std::move(working);
  } else if (!profiles.empty()) {
    settings.notices.emplace_back("no provider is named default, and agent.provider names no other");
  }
  for (const auto& [name, profile] : profiles.items()) {
    const ProviderSettings& provider = settings.profiles[name] = read_profile(profile);
    settings.keys.push_back(provider.api_key);
    if (name == worker) settings.provider = provider;
    if (name == text_at(field(settings.merged, "agent"), "extractor_provider")) settings.extractor_provider = provider;
    if (name == thinker) settings.thinking_provider = provider;
  }
  std::erase(settings.keys, "");
  return {};
}

}  // namespace korun
