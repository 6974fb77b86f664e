#include "util/formats/sarif.hpp"

namespace korun {
namespace {

std::string as_uri(std::string_view path) {
  std::string uri;
  for (const unsigned char letter : path) {
    const bool is_plain = std::isalnum(letter) != 0 || std::string_view("/._-").contains(static_cast<char>(letter));
    uri += is_plain ? fmt::format("{:c}", letter) : fmt::format("%{:02X}", letter);
  }
  return uri;
}

}  // namespace

Json sarif_log(std::string_view tool, std::string_view version, const std::vector<SarifResult>& results) {
  Json listed = Json::array();
  for (const auto& [rule, level, message, path, region, fingerprint] : results) {
    Json result = {{"ruleId", rule}, {"level", level}, {"message", {{"text", message}}}};
    const Json place{{"artifactLocation", {{"uri", as_uri(path)}}}, {"region", region}};
    if (!path.empty()) result["locations"] = Json::array({{{"physicalLocation", place}}});
    if (!fingerprint.empty()) result["partialFingerprints"] = {{"korun/v1", fingerprint}};
    listed.push_back(std::move(result));
  }
  const Json run{{"tool", {{"driver", {{"name", tool}, {"version", version}}}}}, {"results", listed}};
  return {{"version", "2.1.0"}, {"runs", Json::array({run})}};
}

}  // namespace korun
