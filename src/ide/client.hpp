#pragma once

#include "util/core/time.hpp"
#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::ide {

// Sends one request to a daemon, ours or koru's, and gives its reply. Fault::unavailable if none is running there.
Result<Json> ask_daemon(const Path& socket, const Json& request, const std::stop_token& stop,
                        Duration timeout = std::chrono::seconds(5));
Result<Json> daemon_status(const Path& socket, const std::stop_token& stop);

}  // namespace korun::ide
