#include "config/providers/provider_types.hpp"

#include "config/sections/providers.hpp"

namespace korun::config {

static_assert(std::ranges::all_of(provider_types, [](const auto& row) { return &provider_type_row(row.type) == &row; }),
              "the rows of provider_types must be in the order of the enum");

std::string_view provider_type_names() noexcept {
  static const std::string names = [] {
    Strings all;
    std::ranges::transform(provider_types, std::back_inserter(all),
                           [](const auto& row) { return std::string(row.name); });
    return join(all, " ");
  }();
  return names;
}

ProviderType type_of_profile(const Json& profile) {
  if (const auto named = ProviderSection::type.given_in(profile)) return *named;
  const std::string address = ProviderSection::base_url.in(profile);
  for (const auto& row : provider_types) {
    if (!row.own_address.empty() && address.starts_with(row.own_address)) return row.type;
  }
  const auto* assumed = std::ranges::find(provider_types, text_at(profile, assumed_type_key), &ProviderTypeRow::name);
  if (assumed != provider_types.end()) return assumed->type;
  for (const auto& row : provider_types) {
    if (!row.own_port.empty() && address.contains(row.own_port)) return row.type;
  }
  return address.empty() ? ProviderType::ollama : ProviderType::openai;
}

std::string address_of_profile(const Json& profile) {
  const std::string address = ProviderSection::base_url.in(profile);
  return address.empty() ? std::string(provider_type_row(type_of_profile(profile)).own_address) : address;
}

}  // namespace korun::config
