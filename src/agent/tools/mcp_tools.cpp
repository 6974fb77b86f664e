#include <future>

#include "agent/rpc/mcp_client.hpp"
#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

// The tools of a server share its client, which ends with the last of them.
Tool tool_on_server(const config::McpServerSettings& server, const std::shared_ptr<rpc::McpClient>& client,
                    const rpc::McpTool& remote) {
  static const Pattern unfit(R"([^\w-])");
  const bool reads = has(server.read_only_tools, remote.name);
  const bool approved = reads || server.auto_approve || has(server.auto_approve_tools, remote.name);
  const auto run = [client, name = remote.name, reads, approved](const ToolUse& use) -> Result<std::string> {
    TRY(use.require({.kind = ToolAction::Kind::outside,
                     .subject = dump_json(use.arguments),
                     .harmless = reads,
                     .approved = approved}));
    const rpc::McpAnswer answer = TRY(client->call(name, use.arguments, use.context));
    if (answer.is_error) return fail("{}", answer.text);
    return answer.text.empty() ? "Done." : answer.text;
  };
  return {
      {fmt::format("mcp_{}_{}", server.name, unfit.replace_all(remote.name, "_")), remote.description, remote.schema},
      reads ? Tool::Nature::reads : Tool::Nature::runs,
      "",
      run};
}

Result<ToolList> tools_of_server(const config::McpServerSettings& server, const Path& folder, const Scope& scope) {
  const std::shared_ptr<rpc::McpClient> client = TRY(rpc::McpClient::connect(server, folder, scope));
  ToolList tools;
  for (const rpc::McpTool& remote : client->tools()) tools.push_back(tool_on_server(server, client, remote));
  return tools;
}

}  // namespace

Result<ToolList> mcp_tools(const ToolContext& tool_context, const Context& context) {
  const Path& folder = tool_context.shown_folder.empty() ? tool_context.folder : tool_context.shown_folder;
  std::vector<std::future<Result<ToolList>>> loading;
  loading.reserve(tool_context.settings.servers.size());
  for (const auto& server : tool_context.settings.servers)
    loading.push_back(std::async(std::launch::async, [&] { return tools_of_server(server, folder, context); }));
  ToolList tools;
  for (auto& each : loading) {
    auto loaded = each.get();
    if (!loaded && loaded.error().fault == Fault::cancelled) return loaded;
    if (loaded) append(tools, *loaded);
    if (!loaded) context.notice(loaded.error().message + "; its tools are left out");
  }
  return tools;
}

}  // namespace korun::tools
