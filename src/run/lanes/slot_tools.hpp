#pragma once

#include "agent/tools/tool_context.hpp"
#include "verify/run.hpp"

// What holds the built-in agent's shell to the rules of its file tools, in a slot and in the checkout alike.
namespace korun::lanes {

// `paths` start at the repository's root, and a folder's ends in a slash. Folders of dependencies stay as they are.
std::vector<workspace::Mount> guard_mounts(const workspace::Stage& stage, const Strings& paths,
                                           const config::PathRules& rules);
Strings paths_in(const workspace::Tree& tree);

workspace::SlotCommand shell_command(const tools::ShellCall& call, const project::CommandEnv& command_env);

}  // namespace korun::lanes
