#pragma once

#include <array>

#include "util/formats/json.hpp"

namespace korun::config {

// The APIs of model servers. Each has a row below, and a WireFormat in agent/llm/formats/.
enum class ProviderType { ollama, openai, anthropic };

// What reading the settings needs to know about a type.
struct ProviderTypeRow {
  ProviderType type;
  std::string_view name;
  std::string_view own_address;  // a profile at this address has this type; one of this type needs no address
  std::string_view own_port;     // a profile at this port has this type, unless it says otherwise
  std::string_view kodrun_path;  // KodRun adds this to the address
};

// In the order of the enum.
constexpr auto provider_types = std::to_array<ProviderTypeRow>({
    {.type = ProviderType::ollama, .name = "ollama", .own_port = ":11434"},
    {.type = ProviderType::openai, .name = "openai", .kodrun_path = "v1"},
    {.type = ProviderType::anthropic, .name = "anthropic", .own_address = "https://api.anthropic.com"},
});

constexpr const ProviderTypeRow& provider_type_row(ProviderType type) {
  return provider_types.at(static_cast<std::size_t>(type));
}

// Separated by spaces.
std::string_view provider_type_names() noexcept;

// The profile's `type`, else the one that its address or its origin suggests.
ProviderType type_of_profile(const Json& profile);
// A profile's address, also where only its type implies one. Empty for this machine's Ollama.
std::string address_of_profile(const Json& profile);

// A key that korun adds to a profile. It holds the name of the type to assume if the profile has none.
constexpr const char* assumed_type_key = "assumed_type";

}  // namespace korun::config
