#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::config {

struct Trust {
  bool granted = false;  // the project's files may name commands that run outside the sandbox
  Strings changes;       // one line for each sensitive key that is new or different since
};

// The keys in one of a project's checked files that need trust, dotted, with their values; a secret's is a digest.
// `users` is the user's own files. Stored trust is compared with this, so its form must not change.
Json sensitive_settings(const Json& layer, const Json& users);
// Stands for a secret or a whole file among the sensitive values.
std::string trust_digest(std::string_view text);

// Where a grant is recorded.
Path trust_file(const Path& project);

// `sensitive` maps dotted keys to the values that the project's files give them now.
Result<Trust> check_trust(const Path& project, const Json& sensitive);
Result<> grant_trust(const Path& project, const Json& sensitive);

}  // namespace korun::config
