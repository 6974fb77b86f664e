#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun {

struct Trust {
  bool granted = false;  // the project's files may name commands that run outside the sandbox
  Strings changes;       // one line for each sensitive key that is new or different since
};

// `sensitive` maps dotted keys to the values that the project's files give them now.
Result<Trust> check_trust(const Path& project, const Json& sensitive);
Result<> grant_trust(const Path& project, const Json& sensitive);

}  // namespace korun
