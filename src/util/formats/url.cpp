#include "util/formats/url.hpp"

#include <curl/curl.h>

#include "util/core/pattern.hpp"

namespace korun {
namespace {

std::string url_part(CURLU* url, CURLUPart which) {
  char* part = nullptr;
  if (curl_url_get(url, which, &part, 0) != CURLUE_OK) return {};
  std::string text = part;
  curl_free(part);
  return text;
}

}  // namespace

Result<Url> Url::parse(const std::string& text) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  const std::string whole = text.contains("://") ? text : "http://" + text;
  if (const auto code = curl_url_set(parsed.get(), CURLUPART_URL, whole.c_str(), 0); code != CURLUE_OK) {
    return fail(Fault::bad_input, "not a valid URL ({})", curl_url_strerror(code));
  }
  const auto part = [&](CURLUPart which) { return url_part(parsed.get(), which); };
  Url url{part(CURLUPART_SCHEME), part(CURLUPART_USER), lower(part(CURLUPART_HOST)),
          part(CURLUPART_PORT),   part(CURLUPART_PATH), part(CURLUPART_QUERY)};
  if (url.scheme != "http" && url.scheme != "https") return fail(Fault::bad_input, "not an http or https URL");
  if (const auto password = part(CURLUPART_PASSWORD); !password.empty()) url.credentials += ":" + password;
  return url;
}

Result<Url> Url::follow(const std::string& location) const {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  curl_url_set(parsed.get(), CURLUPART_URL, text().c_str(), 0);
  if (curl_url_set(parsed.get(), CURLUPART_URL, location.c_str(), 0) != CURLUE_OK)
    return fail("{} redirects to something that is not a URL", shown());
  return parse(url_part(parsed.get(), CURLUPART_URL));
}

std::string Url::origin() const {
  const bool usual = port.empty() || port == (scheme == "https" ? "443" : "80");
  return fmt::format("{}://{}{}", scheme, host, usual ? "" : ":" + port);
}

std::string Url::text() const {
  return fmt::format("{}://{}{}{}{}{}{}{}{}", scheme, credentials, credentials.empty() ? "" : "@", host,
                     port.empty() ? "" : ":", port, path, query.empty() ? "" : "?", query);
}

std::string Url::shown() const {
  Strings parameters;
  for (const auto parameter : split(query, '&')) {
    const std::string name(parameter.substr(0, parameter.find('=')));
    parameters.emplace_back(is_secret_name(name) ? name + "=<redacted>" : std::string(parameter));
  }
  return Url{scheme, "", host, port, path, join(parameters, "&")}.text();
}

bool Url::is_loopback() const {
  // Connecting to the "any" address reaches this machine too, and OLLAMA_HOST is often set to it.
  static const Pattern loopback(R"(^(localhost|127(\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\])$)");
  return loopback.found_in(host);
}

bool is_secret_name(std::string_view name) {
  static const Pattern secret("(?i)auth|key|token|secret|pass|cookie|sig|credential|session");
  return secret.found_in(name);
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    const bool plain = std::isalnum(byte) != 0 || std::string_view("-._~").contains(static_cast<char>(byte));
    encoded += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace korun
