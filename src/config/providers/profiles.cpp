#include "config/providers/profiles.hpp"

#include "config/key_consent.hpp"
#include "config/providers/vendors.hpp"
#include "config/sections/agent.hpp"
#include "util/os/environment.hpp"

namespace korun::config {
namespace {

// What KodRun's files, variables and flags mean by an address.
constexpr std::string_view kodruns_type = provider_type_row(ProviderType::ollama).name;

std::string thinking_profile(const Json& settings) {
  const std::string name = AgentSection::thinking_provider.in(settings);
  return name.empty() ? AgentSection::provider.in(settings) : name;
}

std::string working_profile(const Json& settings) {
  const std::string name = AgentSection::executor_provider.in(settings);
  return name.empty() ? thinking_profile(settings) : name;
}

// The address of the profile that would do the work in a project with no settings.
std::string users_own_server(const Json& users) {
  const Json& profiles = field(users, "providers");
  return address_of_profile(profiles.empty() ? field(users, "ollama") : field(profiles, working_profile(users)));
}

// The profile that does the work, under the variables and flags that change it.
Result<Json> with_overrides(Json profile, const SettingOverrides& overrides, const Json& users, Strings& notices) {
  const auto apply = [&](const Json& layer) {
    forget_replaced_server(profile, layer);
    profile.merge_patch(layer);
  };
  const auto apply_named = [&](const std::string& model, const std::string& address, const Json& assumed_type) {
    if (!model.empty()) apply({{"model", model}});
    if (!address.empty()) apply({{"base_url", address}, {assumed_type_key, assumed_type}});
  };
  const bool by_koder = !variable("KODER_MODEL").empty() && variable("KORUN_BASE_URL").empty() &&
                        variable("KODRUN_OLLAMA_URL").empty() && overrides.ollama_url.empty();
  // It names another server, of which the files' key, window and prices say nothing.
  if (by_koder) profile = TRY(koder_profile());
  const std::string server_of_files = ProviderSection::base_url.in(profile);
  apply_named(variable("KODRUN_MODEL"), variable("KODRUN_OLLAMA_URL"), kodruns_type);
  const bool server_replaced =
      by_koder || (!server_of_files.empty() && server_of_files != ProviderSection::base_url.in(profile));
  apply_named(variable("KORUN_MODEL"), variable("KORUN_BASE_URL"), nullptr);
  const bool takes_key = !profile.is_null() && (!server_replaced || !variable("KORUN_BASE_URL").empty());
  if (const std::string key = variable("KORUN_API_KEY"); takes_key && !key.empty()) {
    const std::string address = address_of_profile(profile);
    const bool is_users = !variable("KORUN_BASE_URL").empty() || !variable("KODRUN_OLLAMA_URL").empty() ||
                          is_same_server(address, users_own_server(users)) || user_sends_keys_to(users, address);
    if (is_users) profile["api_key"] = key;
    if (!is_users && !address.empty()) notices.push_back(withheld_key_notice("KORUN_API_KEY", address));
  }
  apply_named(overrides.model, overrides.ollama_url, kodruns_type);
  return profile;
}

ProviderSettings read_profile(const Json& section) {
  ProviderSettings provider{.type = type_of_profile(section),
                            .base_url = address_of_profile(section),
                            .model = ProviderSection::model.in(section),
                            .api_key = std::string(trim(ProviderSection::api_key.in(section))),
                            .timeout = ProviderSection::timeout.in(section),
                            .context_size = ProviderSection::context_size.in(section),
                            .temperature = ProviderSection::temperature.given_in(section),
                            .input_price = ProviderSection::input_price.in(section),
                            .output_price = ProviderSection::output_price.in(section),
                            .reasoning_effort = ProviderSection::reasoning_effort.in(section)};
  if (provider.api_key.empty()) provider.api_key = trim(vendor_key_for(provider.base_url));
  if (!ProviderSection::context_size.given_in(section) && is_vendor_address(provider.base_url))
    provider.context_size = ProviderSection::context_size.special_default();
  if (ProviderSection::tool_calls.in(section) == "text") provider.tool_encoding = ToolEncoding::all_as_text;
  provider.cached_price = ProviderSection::cached_price.given_in(section).value_or(provider.input_price);
  return provider;
}

Result<> check_profiles_exist(const Json& merged, const Strings& names) {
  for (const auto* role : {&AgentSection::provider, &AgentSection::thinking_provider, &AgentSection::executor_provider,
                           &AgentSection::extractor_provider}) {
    const std::string name = role->in(merged);
    if (name.empty() || name == AgentSection::provider.default_value() || has(names, name)) continue;
    return fail(Fault::bad_input, "{} is '{}', but providers has no such profile (it has: {})", role->spec().key,
                printable(name), names.empty() ? "none" : printable(join(names, ", ")));
  }
  return {};
}

}  // namespace

void apply_kodruns_defaults(Json& layer) {
  if (!layer.contains("providers")) return;
  for (auto& profile : layer["providers"]) {
    const std::string address = ProviderSection::base_url.in(profile);
    if (address.empty() || address.contains("/v1") || address.contains("/deployments/")) continue;
    profile[assumed_type_key] = kodruns_type;
    if (const auto path = provider_type_row(type_of_profile(profile)).kodrun_path; !path.empty())
      profile["base_url"] = fmt::format("{}{}{}", address, address.ends_with('/') ? "" : "/", path);
  }
}

void forget_replaced_server(Json& profile, const Json& layer) {
  const std::string earlier = ProviderSection::base_url.in(profile);
  const bool had_server = !address_of_profile(profile).empty();
  if (!had_server || !ProviderSection::base_url.given_in(layer) || earlier == ProviderSection::base_url.in(layer))
    return;
  profile.erase("api_key");
  profile.erase(assumed_type_key);
}

Result<> read_profiles(const SettingOverrides& overrides, const Json& users, Settings& settings) {
  Json profiles = settings.merged.value("providers", Json::object());
  if (const Json& legacy = field(settings.merged, "ollama"); profiles.empty() && !legacy.empty()) {
    Json& profile = profiles[AgentSection::provider.default_value()] = legacy;
    profile[assumed_type_key] = kodruns_type;
  } else if (!legacy.empty()) {
    settings.notices.emplace_back("the section ollama has no effect, as there are providers");
  }
  Strings names;
  for (const auto& [name, profile] : profiles.items()) {
    names.push_back(name);
    settings.keys.emplace_back(trim(ProviderSection::api_key.in(profile)));
  }
  TRY(check_profiles_exist(settings.merged, names));
  const std::string thinker = thinking_profile(settings.merged);
  const std::string worker = working_profile(settings.merged);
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
    if (name == AgentSection::extractor_provider.in(settings.merged)) settings.extractor_provider = provider;
    if (name == thinker) settings.thinking_provider = provider;
  }
  std::erase(settings.keys, "");
  return {};
}

}  // namespace korun::config
