#pragma once

#include "ops/chat/chat.hpp"

namespace korun::acp {

// Serves the built-in agent over the Agent Client Protocol, version 1, until the input ends. Each session is a chat
// that starts from `setup`. `folder` is where sessions are listed if the client names no folder.
Result<> serve_acp(const Path& folder, const ops::ChatSetup& setup, const std::stop_token& stop);

}  // namespace korun::acp
