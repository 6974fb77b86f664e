#include "faces/cli/compat/compat_commands.hpp"

namespace korun::cli {

void refuse_sync_flags(std::vector<CommandSpec>& commands) {
  for (auto& verb : std::ranges::find(commands, "ticket", &CommandSpec::name)->subcommands) {
    if (!has(Strings{"create", "update", "delete", "bulk-update"}, verb.name)) continue;
    const auto asked = std::make_shared<std::pair<bool, bool>>();
    verb.options.push_back({"--sync", &asked->first, "Refused: korun talks to no outside tracker"});
    verb.options.push_back({"--sync-dry-run", &asked->second, "Refused likewise"});
    verb.run = [asked, run = std::move(verb.run)](const Invocation& invocation) -> Result<int> {
      if (!asked->first && !asked->second) return run(invocation);
      return fail(Fault::bad_input,
                  "korun does not sync with outside trackers, so nothing was changed. Leave out --sync and "
                  "--sync-dry-run; planfile's own `planfile sync` still works on these files.");
    };
  }
}

}  // namespace korun::cli
