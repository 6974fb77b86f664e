#pragma once

#include "agent/tools/tool_context.hpp"
#include "verify/run.hpp"

// What holds the built-in agent's shell to the rules of its file tools, in a slot and in the checkout alike.
namespace korun {

// `paths` start at the repository's root, and a folder's ends in a slash. Folders of dependencies stay as they are.
std::vector<Mount> guard_mounts(const Stage& stage, const Strings& paths, const PathRules& rules);
Strings paths_in(const Tree& tree);

SlotCommand shell_command(const ShellCall& call, const CommandEnv& command_env);

}  // namespace korun
