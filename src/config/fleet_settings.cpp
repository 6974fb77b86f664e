#include "config/fleet_settings.hpp"

#include <set>

#include "config/key_consent.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/url.hpp"
#include "util/os/environment.hpp"

namespace korun::config {
namespace {

Result<Path> fleet_file(const TextSetting& setting, const Json& merged) {
  const std::string name = setting.in(merged);
  Path path = name.starts_with("~/") ? home_folder() / name.substr(2) : Path(name);
  if (name.empty() || (path.is_absolute() && read_file(path, std::size_t{1} << 20U))) return path;
  return fail(Fault::bad_input, "{} must name a readable file by its whole path, and {} is none", setting.spec().key,
              name);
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

Result<FleetSettings> read_fleet_settings(const Json& merged, const std::string& url) {
  const std::string urls = url.empty() ? join(FleetSection::url.in(merged), ",") : url;
  FleetSettings settings;
  if (urls.empty()) return settings;
  settings.lease = FleetSection::lease.in(merged);
  if (settings.lease < std::chrono::seconds(1) || settings.lease > std::chrono::hours(1))
    return fail(Fault::bad_input, "fleet.lease must be from 1s to 1h; a job that runs longer renews it");
  settings.replicas = FleetSection::replicas.in(merged);
  settings.tags = TRY(read_tags(FleetSection::tags.in(merged)));
  settings.credentials = TRY(fleet_file(FleetSection::credentials, merged));
  settings.authority = TRY(fleet_file(FleetSection::ca, merged));
  settings.certificate = TRY(fleet_file(FleetSection::certificate, merged));
  settings.key = TRY(fleet_file(FleetSection::key, merged));
  if (settings.certificate.empty() != settings.key.empty())
    return fail(Fault::bad_input, "fleet.certificate and fleet.key go together");
  for (const auto each : split(urls, ',')) settings.urls.push_back(TRY(checked_fleet_url(trim(each), settings)));
  for (const auto& address : url.empty() ? settings.urls : Strings()) TRY(check_login_may_go_to(address, merged));
  return settings;
}

std::vector<Path> fleet_login_files(const Json& merged) {
  std::vector<Path> files;
  for (const auto* setting : {&FleetSection::credentials, &FleetSection::key}) {
    const Path file = fleet_file(*setting, merged).value_or(Path());
    if (!file.empty()) files.push_back(real_path(file));
  }
  return files;
}

WorkerLimits read_worker_limits(const Json& merged) {
  return {read_access<WorkerSection>(merged), WorkerSection::installs.in(merged)};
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

}  // namespace korun::config
