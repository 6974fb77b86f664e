#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::compat {

struct ValidationRequest {
  Path project;
  Path strategy;  // a planfile.yaml
  Path issues;    // a scan's findings; may be empty
  Strings ids;    // empty for every task
};

// Says of each task in the strategy file whether the file, line or rule that it names is still there: planfile's
// report, with `total`, `current`, `stale`, `unknown` and `tickets`.
Result<Json> validate_tasks(const ValidationRequest& request);

}  // namespace korun::compat
