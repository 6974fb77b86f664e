#pragma once

#include "land/run_env.hpp"
#include "verify/baseline.hpp"

// Work that an agent does in the checkout itself. It is judged afterwards, and never rolled back unasked.
namespace korun::land {

// Remembers the checkout as it is when work on a ticket starts. The first start counts until forget_start.
Result<> note_start(const RunEnv& run_env, const std::string& id, const Context& context);
bool has_start(const Path& state, const std::string& id);
Result<> forget_start(const Path& state, const std::string& id);
// The checkout at that start. Failing that, `now` without what is uncommitted.
Result<workspace::Tree> tree_at_start(const RunEnv& run_env, const std::string& id, const workspace::Tree& now,
                                      const Context& context);

}  // namespace korun::land
