#include "compat/koru/management.hpp"
#include "faces/cli/compat/compat_commands.hpp"

namespace korun::cli {
namespace {

struct ManagementEventName {
  std::string tool;
  std::string action;  // of a success; empty if --apply decides
};

void post_event_after(CommandSpec& command, const std::string& words) {
  static const std::map<std::string, ManagementEventName> reported = {{"--init", {"init", "completed"}},
                                                                      {"--bootstrap", {"bootstrap", "completed"}},
                                                                      {"--doctor", {"doctor", "completed"}},
                                                                      {"doctor", {"doctor", "completed"}},
                                                                      {"--command", {"loop", "completed"}},
                                                                      {"autoloop", {"loop", "completed"}},
                                                                      {"task", {"task", "created"}},
                                                                      {"gate authorize", {"gate", "authorized"}},
                                                                      {"scan", {"scan"}},
                                                                      {"tools detect", {"tools.detect", "completed"}},
                                                                      {"gc", {"gc"}},
                                                                      {"queue clean", {"queue.clean"}}};
  for (auto& each : command.subcommands) post_event_after(each, fmt::format("{} {}", words, each.name));
  const auto found = reported.find(words);
  if (found == reported.end()) return;
  command.run = [run = std::move(command.run), how = found->second, words](const Invocation& invocation) {
    auto code = run(invocation);
    const bool succeeded = code == 0;
    const std::string success = !how.action.empty()                ? how.action
                                : has(invocation.flags, "--apply") ? "applied"
                                                                   : "previewed";
    compat::post_management_event({.tool = how.tool,
                                   .action = succeeded ? success : "failed",
                                   .status = succeeded ? "completed" : "failed",
                                   .message = code ? "korun " + words : code.error().message,
                                   .details = {{"project", invocation.folder.string()}}},
                                  {invocation.stop});
    return code;
  };
}

}  // namespace

void post_management_events(std::vector<CommandSpec>& commands) {
  for (auto& command : commands) post_event_after(command, command.name);
}

}  // namespace korun::cli
