#pragma once

#include "util/formats/json.hpp"

namespace korun {

struct SarifResult {
  std::string rule;
  std::string level;  // error, warning or note
  std::string message;
  std::string path;  // from the repository's root; empty if it has no place
  Json region;       // such as {"startLine": 3}
  std::string fingerprint;
};

// A SARIF 2.1.0 log of one run.
Json sarif_log(std::string_view tool, std::string_view version, const std::vector<SarifResult>& results);

}  // namespace korun
