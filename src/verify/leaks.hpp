#pragma once

#include "util/secrets/secrets.hpp"
#include "verify/verdict.hpp"
#include "workspace/site.hpp"

namespace korun::verify {

// Refuses a change that brings a secret into the project's files, or that writes the mask where a secret stood.
Result<std::optional<Verdict>> refuse_by_secrets(const workspace::Site& site, const Secrets& secrets,
                                                 const Patch& patch);

}  // namespace korun::verify
