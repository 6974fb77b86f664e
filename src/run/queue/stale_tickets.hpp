#pragma once

#include "config/settings.hpp"
#include "run/executors/direct_executor.hpp"

// Looking after tickets that others have started or closed.
namespace korun {

// Reopens the tickets in progress whose lease has run out, or that started over `stale_after` ago, unless that is zero.
// A ticket that a running korun has is never stale.
Result<Strings> release_stale(const Path& state, const Store& store, Duration stale_after, const Context& context);

// Runs the commands once for the whole batch. If one fails, the tickets are reopened or blocked; a ticket is blocked
// at its third failure anyway, or the loop would run it for ever. Gives koru's outcome for each ticket.
Result<Json> verify_closed(const ExecutorEnv& executor_env, const PostVerifySettings& settings, const Strings& ids,
                           const Context& context);

}  // namespace korun
