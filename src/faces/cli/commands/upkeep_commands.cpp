#include "faces/cli/commands/upkeep_commands.hpp"

#include "faces/cli/commands/commands.hpp"
#include "faces/cli/compat/mesh_commands.hpp"

namespace korun {

std::vector<CommandSpec> upkeep_commands() {
  return {scan_command(),
          doctor_command("doctor"),
          doctor_command("--doctor"),
          topology_command(),
          observe_command(),
          mesh_command(),
          vision_command(),
          replay_command(),
          multi_repo_command("--command"),
          multi_repo_command("autoloop"),
          configure_command(),
          init_ci_command(),
          git_command(),
          tagi_command(),
          dsl_command()};
}

}  // namespace korun
