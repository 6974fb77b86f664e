#pragma once

#include "agent/tools/permissions.hpp"
#include "util/formats/shell.hpp"

// What a permission rule matches.
namespace korun::tools {

// One matching path, or one matching part of the script, is enough. `reading` is that of the deed's script.
bool rule_denies(const config::PermissionRule& rule, const std::string& tool, const ToolAction& action,
                 const ShellReading& reading);
// Every path must match, and every part of the script.
bool rules_allow(const std::vector<config::PermissionRule>& rules, const std::string& tool, const ToolAction& action,
                 const ShellReading& reading);
// The pattern is `domain:HOST`, or a URL; either may hold *.
bool url_matches(std::string_view pattern, const Url& url);
// The part of such a pattern that is matched with the host, and the port if it has one.
std::string_view host_pattern(std::string_view pattern);

}  // namespace korun::tools
