#include "config/fleet_settings.hpp"

#include <set>

#include "config/key_consent.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/url.hpp"
#include "util/os/environment.hpp"

namespace korun {
namespace {

Result<Path> fleet_file(const Json& section, const char* key) {
  const std::string name = text_at(section, key);
  Path path = name.starts_with("~/") ? home_folder() / name.substr(2) : Path(name);
  if (name.empty() || (path.is_absolute() && read_file(path, std::size_t{1} << 20U))) return path;
  return fail(Fault::bad_input, "fleet.{} must name a readable file by its whole path, and {} is none", key, name);
}

Result<std::string> checked_fleet_url(std::string_view given, const FleetSettings& settings) {
  static const Pattern form(R"((?i)^(?:(nats|tls)://)?([^/]+)/?$)");
  const auto parts = form.find(given);
  const auto url = Url::parse(parts ? std::string((*parts)[2]) : "");
  if (!url) return fail(Fault::bad_input, "a fleet's address must look like nats://HOST:4222 or tls://HOST:4222");
  if (!url->credentials.empty()) {
    return fail(Fault::bad_input,
                "a password does not belong in the fleet's address; set KORUN_FLEET_USER and KORUN_FLEET_PASSWORD");
  }
  const bool has_tls = lower((*parts)[1]) == "tls" || !settings.authority.empty() || !settings.certificate.empty();
  const bool has_login = !settings.credentials.empty() || !settings.certificate.empty() ||
                         !variable("KORUN_FLEET_PASSWORD").empty() || !variable("KORUN_FLEET_TOKEN").empty();
  if (!url->is_loopback() && !(has_tls && has_login)) {
    return fail(Fault::bad_input, "{} is not on this machine, and your code would travel there. {}", url->host,
                has_tls ? "Give credentials: fleet.credentials, fleet.certificate, or KORUN_FLEET_USER and "
                          "KORUN_FLEET_PASSWORD."
                        : "Use a tls:// address, and credentials.");
  }
  return fmt::format("{}://{}:{}", has_tls ? "tls" : "nats", url->host, url->port.empty() ? "4222" : url->port);
}

Result<> check_login_may_go_to(const std::string& address, const Json& merged) {
  const auto url = Url::parse(address.substr(address.find("://") + 3));
  if ((url && url->is_loopback()) || user_sends_keys_to(merged, address)) return {};
  for (const char* name : {"KORUN_FLEET_PASSWORD", "KORUN_FLEET_TOKEN"}) {
    if (!variable(name).empty()) return fail(Fault::bad_input, "{}", withheld_key_notice(name, address));
  }
  return {};
}

}  // namespace

std::span<const KeyRule> fleet_setting_rules() {
  using Kind = KeyRule::Type;
  static constexpr auto rules = std::to_array<KeyRule>({
      {"fleet.url", Kind::list},
      {"fleet.lease", Kind::duration},
      {"fleet.replicas", Kind::count},
      {"fleet.tags", Kind::list},
      {"fleet.credentials", Kind::text},
      {"fleet.ca", Kind::text},
      {"fleet.certificate", Kind::text},
      {"fleet.key", Kind::text},
      {"worker.network", Kind::flag},
      {"worker.ports", Kind::ports},
      {"worker.read", Kind::list},
      {"worker.env", Kind::globs},
      {"worker.installs", Kind::flag},
  });
  return rules;
}

Result<FleetSettings> read_fleet_settings(const Json& merged, const std::string& url) {
  const Json& section = field(merged, "fleet");
  const std::string urls = url.empty() ? join(strings_at(section, "url"), ",") : url;
  FleetSettings settings;
  if (urls.empty()) return settings;
  if (section.contains("lease")) settings.lease = from_seconds(number_at(section, "lease"));
  if (settings.lease < std::chrono::seconds(1) || settings.lease > std::chrono::hours(1))
    return fail(Fault::bad_input, "fleet.lease must be from 1s to 1h; a job that runs longer renews it");
  settings.replicas = std::max(1, static_cast<int>(number_at(section, "replicas")));
  if (settings.replicas > 5) return fail(Fault::bad_input, "fleet.replicas can be at most 5");
  settings.tags = TRY(read_tags(strings_at(section, "tags")));
  settings.credentials = TRY(fleet_file(section, "credentials"));
  settings.authority = TRY(fleet_file(section, "ca"));
  settings.certificate = TRY(fleet_file(section, "certificate"));
  settings.key = TRY(fleet_file(section, "key"));
  if (settings.certificate.empty() != settings.key.empty())
    return fail(Fault::bad_input, "fleet.certificate and fleet.key go together");
  for (const auto each : split(urls, ',')) settings.urls.push_back(TRY(checked_fleet_url(trim(each), settings)));
  for (const auto& address : url.empty() ? settings.urls : Strings()) TRY(check_login_may_go_to(address, merged));
  return settings;
}

std::vector<Path> fleet_login_files(const Json& merged) {
  std::vector<Path> files;
  for (const char* key : {"credentials", "key"}) {
    const Path file = fleet_file(field(merged, "fleet"), key).value_or(Path());
    if (!file.empty()) files.push_back(real_path(file));
  }
  return files;
}

WorkerLimits read_worker_limits(const Json& merged) {
  const Json section = merged.value("worker", Json::object());
  return {read_access(section), section.value("installs", false)};
}

Result<Strings> read_tags(const Strings& given) {
  static const Pattern form("^[a-z0-9-]{1,20}$");
  constexpr std::size_t most = 10;
  const std::string all = lower(join(given, ","));
  std::set<std::string> tags;
  for (const auto each : split(all, ',')) {
    if (!form.found_in(trim(each)))
      return fail(Fault::bad_input, "'{}' is no tag: use up to 20 letters, digits and hyphens", shorten(each, 40));
    tags.emplace(trim(each));
  }
  if (tags.size() > most) return fail(Fault::bad_input, "there can be at most {} tags", most);
  return Strings(tags.begin(), tags.end());
}

}  // namespace korun
