#include "config/agent_settings.hpp"
#include "faces/acp/acp_server.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/mcp/mcp_server.hpp"
#include "ops/ide/editor_entries.hpp"

namespace korun::cli {
namespace {

CommandSpec acp_command() {
  const auto given = std::make_shared<std::pair<ops::ChatSetup, std::string>>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    given->first.mode = config::mode_named(given->second);
    TRY(acp::serve_acp(invocation.folder, given->first, invocation.stop));
    return 0;
  };
  config::SettingOverrides& overrides = given->first.session.overrides;
  return {"acp",
          "Serve the built-in agent to an editor such as Zed, over ACP on stdio",
          {{"--mode", &given->second, "The mode of a new session", {"plan", "edit", "chat"}},
           {"--model", &overrides.model, "Use this model in place of the configured one"},
           {"--ollama-url", &overrides.ollama_url, "Use this server"}},
          run};
}

CommandSpec init_ide_command() {
  const auto given = std::make_shared<std::pair<ops::EntryRequest, std::string>>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const bool dry_run = given->first.dry_run;
    const auto changes = TRY(ops::set_editor_entries(Console(invocation, stderr).caller(), given->first));
    if (changes.empty()) write_out("No editor was found, so nothing was changed. Name one with --ide.\n", stderr);
    Json listed = Json::array();
    std::string text;
    for (const auto& [ide, action, file] : changes) {
      listed.push_back({{"ide", ide}, {"action", action}, {"path", file.string()}, {"dry_run", dry_run}});
      text +=
          fmt::format("  {}: {} → {}{}\n", ide, action, journal::one_line(file.native()), dry_run ? " (dry-run)" : "");
    }
    write_out(given->second == "json" ? dump_json(listed, 2) + "\n" : text);
    return 0;
  };
  return {"init-ide",
          "Add mcp-serve to an editor's MCP servers",
          {{"--ide", &given->first.ide, "An editor, all, or auto for those in use (default)"},
           {"--remove", &given->first.removes, "Take the entry out again"},
           {"--dry-run", &given->first.dry_run, "Only say what would change"},
           {"--format", &given->second, "How to print the result (default: text)", {"text", "json"}}},
          run};
}

}  // namespace

CommandSpec mcp_serve_command(std::string name) {
  const auto run = [](const Invocation& invocation) -> Result<int> {
    // Not every editor fills in the ${workspaceFolder} that koru's entries put there.
    const Path named = variable("KORU_PROJECT_ROOT");
    const bool by_variable = !has(invocation.flags, "--project") && is_folder(named);
    TRY(mcp::serve_mcp(by_variable ? real_path(named) : invocation.folder, invocation.stop));
    return 0;
  };
  return {std::move(name), "Serve tickets, gates and the verdict to an editor's agent, over MCP on stdio", {}, run};
}

std::vector<CommandSpec> editor_server_commands() {
  return {mcp_serve_command("mcp-serve"), acp_command(), init_ide_command()};
}

}  // namespace korun::cli
