#include "config/key_consent.hpp"

#include "config/editing.hpp"
#include "config/places.hpp"
#include "config/sections/fleet.hpp"
#include "config/sections/knowledge.hpp"
#include "config/sections/tools.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/url.hpp"

namespace korun::config {
namespace {

std::string consent_key() { return std::string(KeyConsentSection::send_keys_to.spec().key); }

// Empty if it is no address.
std::string origin_of_address(std::string_view address) {
  static const Pattern of_fleet("(?i)^(nats|tls)://");
  const auto url = Url::parse(of_fleet.replace_all(trim(address), "http://"));
  if (!url) return "";
  if (!of_fleet.found_in(trim(address))) return url->origin();
  return fmt::format("tls://{}:{}", url->host, url->port.empty() ? "4222" : url->port);
}

class KeyFilter {
 public:
  KeyFilter(const Json& users, Settings& settings) : users_(users), settings_(settings) {}

  void check_profiles() {
    for (const auto& [name, own] : field(users_, "providers").items()) {
      Json& merged = settings_.merged["providers"][name];
      if (!may_send(address_of_profile(own), address_of_profile(merged)))
        withhold(own, merged, "api_key", "providers." + name, address_of_profile(merged));
    }
  }

  void check_muninn() {
    const Json& own = field(field(users_, "rag"), "muninn");
    if (own.is_null()) return;
    const std::string address = MuninnSection::url.in(settings_.merged);
    if (!may_send(MuninnSection::url.in(users_), address))
      withhold(own, settings_.merged["rag"]["muninn"], "api_key", "rag.muninn", address);
  }

  void check_mcp_servers() {
    for (const auto& [name, own] : field(users_, "mcp").items()) {
      Json& merged = settings_.merged["mcp"][name];
      const std::string address = McpSection::url.in(merged);
      if (may_send(McpSection::url.in(own), address)) continue;
      for (const auto& [header, value] : field(own, "headers").items())
        withhold(own["headers"], merged["headers"], header, fmt::format("mcp.{}.headers", name), address);
    }
  }

 private:
  bool may_send(const std::string& own_address, const std::string& address) const {
    return is_same_server(own_address, address) || user_sends_keys_to(users_, address);
  }

  void withhold(const Json& own, Json& merged, const std::string& key, const std::string& place,
                const std::string& address) {
    if (text_at(own, key).empty() || field(merged, key) != own[key]) return;
    settings_.keys.push_back(text_at(own, key));
    merged.erase(key);
    settings_.notices.push_back(withheld_key_notice(fmt::format("your {}.{}", place, key), address));
  }

  const Json& users_;
  Settings& settings_;
};

}  // namespace

bool is_same_server(const std::string& address, const std::string& other) {
  return address == other ||
         (!origin_of_address(address).empty() && origin_of_address(address) == origin_of_address(other));
}

bool user_sends_keys_to(const Json& settings, const std::string& address) {
  return std::ranges::any_of(KeyConsentSection::send_keys_to.in(settings), std::bind_front(is_same_server, address));
}

std::string withheld_key_notice(std::string_view key, const std::string& address) {
  return fmt::format("{0} is not sent to {1}, which this project names. To allow that, put `{2}: [\"{1}\"]` in {3}",
                     key, printable(origin_of_address(address)), consent_key(), users_settings_file().string());
}

Result<> withhold_users_keys(const Json& users, Settings& settings) {
  for (const auto& address : KeyConsentSection::send_keys_to.in(users)) {
    if (origin_of_address(address).empty() || !address.contains("://"))
      return fail(Fault::bad_input, "{} must list addresses such as https://models.example.com", consent_key());
  }
  KeyFilter filter(users, settings);
  filter.check_profiles();
  filter.check_muninn();
  filter.check_mcp_servers();
  // The fleet's settings are read later, from the merged ones alone.
  for (const auto& address : FleetSection::url.in(users)) {
    for (const auto each : split(address, ','))
      settings.merged[consent_key()].push_back(fmt::format("{}{}", each.contains("://") ? "" : "tls://", trim(each)));
  }
  return {};
}

Result<> agree_to_send_keys(const std::string& address) {
  Strings unused;
  const Json own = TRY(read_settings_file(users_settings_file(), unused));
  if (user_sends_keys_to(own, address)) return {};
  Strings addresses = KeyConsentSection::send_keys_to.in(own);
  addresses.push_back(origin_of_address(address));
  const KeyChange change{{consent_key()}, addresses};
  return write_file(users_settings_file(), TRY(with_keys_changed(users_settings_file(), {change})));
}

}  // namespace korun::config
