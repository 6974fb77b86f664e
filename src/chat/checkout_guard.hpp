#pragma once

#include "config/tool_settings.hpp"
#include "verify/project_env.hpp"
#include "verify/run.hpp"

namespace korun::chat {

// What an agent's commands find when they run in the user's checkout.
struct CheckoutGuard {
  project::CommandEnv command_env;
  Secrets secrets;
};

// The ignored paths that commands have no known reason to write. From the repository's root.
Strings read_only_ignored_paths(const workspace::Site& site, const workspace::Snapshot& snapshot,
                                const Strings& writable);

// Hides what the rules hide. Read-only are `ignored`, korun's own files, and as much of git's as the policy wants.
Result<CheckoutGuard> guard_checkout(const verify::ProjectEnv& env, const workspace::Stage& stage,
                                     const workspace::Snapshot& snapshot, const config::PathRules& rules,
                                     const Strings& ignored, const Scope& scope);

// For what could not be backed up, unless `writable` names it: files are read-only, and writes to folders are dropped.
std::vector<workspace::Mount> guard_uncopied(const workspace::Repository& repository, const Strings& uncopied,
                                             const Strings& writable);

}  // namespace korun::chat
