#include "config/providers/vendors.hpp"

#include <array>

#include "config/providers/provider_types.hpp"
#include "util/formats/url.hpp"
#include "util/os/environment.hpp"

namespace korun::config {
namespace {

struct ModelVendor {
  std::string_view name;  // as it stands before the slash in KODER_MODEL
  ProviderType type;
  std::string_view address;
  std::string_view address_variable;
  std::string_view key_variables;  // separated by spaces
};

constexpr auto model_vendors = std::to_array<ModelVendor>({
    {"openai", ProviderType::openai, "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"},
    {"anthropic", ProviderType::anthropic, provider_type_row(ProviderType::anthropic).own_address, "ANTHROPIC_BASE_URL",
     "ANTHROPIC_API_KEY"},
    {"gemini", ProviderType::openai, "https://generativelanguage.googleapis.com/v1beta/openai", "",
     "GEMINI_API_KEY GOOGLE_API_KEY"},
    {"openrouter", ProviderType::openai, "https://openrouter.ai/api/v1", "", "OPENROUTER_API_KEY"},
    {"groq", ProviderType::openai, "https://api.groq.com/openai/v1", "", "GROQ_API_KEY"},
    {"mistral", ProviderType::openai, "https://api.mistral.ai/v1", "", "MISTRAL_API_KEY"},
    {"azure", ProviderType::openai, "", "AZURE_API_BASE", "AZURE_API_KEY"},
    {"ollama", ProviderType::ollama, "", "", ""},
});

std::string vendor_address(const ModelVendor& vendor) {
  const std::string named = variable(std::string(vendor.address_variable));
  return named.empty() ? std::string(vendor.address) : named;
}

bool same_origin(const std::string& one, const std::string& other) {
  const auto first = Url::parse(one);
  const auto second = Url::parse(other);
  return first && second && first->origin() == second->origin();
}

}  // namespace

std::string vendor_key_for(const std::string& address) {
  for (const auto& vendor : model_vendors) {
    for (const auto name : split(vendor.key_variables, ' ')) {
      std::string key = variable(std::string(name));
      if (!key.empty() && same_origin(address, vendor_address(vendor))) return key;
    }
  }
  return "";
}

bool is_vendor_address(const std::string& address) {
  return std::ranges::any_of(model_vendors,
                             [&](const auto& vendor) { return same_origin(address, std::string(vendor.address)); });
}

Result<Json> koder_profile() {
  const std::string written(trim(variable("KODER_MODEL")));
  const auto slash = written.find('/');
  const bool bare = slash == std::string::npos;
  const std::string name = !bare                           ? lower(written.substr(0, slash))
                           : written.starts_with("claude") ? "anthropic"
                                                           : "openai";
  const auto* vendor = std::ranges::find(model_vendors, name, &ModelVendor::name);
  if (vendor == model_vendors.end()) {
    Strings names;
    names.reserve(model_vendors.size());
    for (const auto& each : model_vendors) names.emplace_back(each.name);
    return fail(Fault::bad_input, "KODER_MODEL must start with one of {}, then a slash; korun does not know '{}'",
                join(names, ", "), printable(name));
  }
  const std::string model = bare ? written : written.substr(slash + 1);
  std::string address = variable("KODER_BASE_URL").empty() ? vendor_address(*vendor) : variable("KODER_BASE_URL");
  if (name == "azure") {
    if (address.empty()) return fail(Fault::bad_input, "KODER_MODEL names Azure; set AZURE_API_BASE to your endpoint");
    if (address.ends_with('/')) address.pop_back();
    const std::string version = variable("AZURE_API_VERSION");
    if (!address.contains("/openai/")) {
      address += version.empty() ? "/openai/v1" : fmt::format("/openai/deployments/{}?api-version={}", model, version);
    }
  }
  Json layer{{"type", provider_type_row(vendor->type).name}, {"base_url", address}, {"model", model}};
  for (const auto& [set, key] :
       {std::pair{"KODER_API_KEY", "api_key"}, {"KODER_REASONING_EFFORT", "reasoning_effort"}}) {
    if (!variable(set).empty()) layer[key] = variable(set);
  }
  return layer;
}

}  // namespace korun::config
