#pragma once

#include <array>
#include <string_view>

namespace korun::rpc {

// The generation of MCP that has no handshake, and the one before it, the latest first.
constexpr const char* stateless_version = "2026-07-28";
constexpr auto handshake_versions =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"});

}  // namespace korun::rpc
