# Where each editor keeps its MCP servers. Paths start at the project, or with ~ at the home folder. Of several `files`,
# the first whose folder exists is taken, else the last. One of the `signs` shows that the editor is in use.
vscode:
  files: [.vscode/mcp.json]
  key: servers
  old_key: mcpServers  # koru writes there, where VS Code does not look
  signs: [.vscode, ~/.vscode]
  entry: {type: stdio, args: [mcp-serve], env: {KORU_PROJECT_ROOT: "${workspaceFolder}"}}
vscodium:
  files: [.vscode/mcp.json]
  key: servers
  old_key: mcpServers
  signs: [~/.config/VSCodium]
  entry: {type: stdio, args: [mcp-serve], env: {KORU_PROJECT_ROOT: "${workspaceFolder}"}}
antigravity:
  files: [.vscode/mcp.json]
  key: servers
  old_key: mcpServers
  signs: [~/.config/Antigravity]
  entry: {type: stdio, args: [mcp-serve], env: {KORU_PROJECT_ROOT: "${workspaceFolder}"}}
cursor:
  files: [.cursor/mcp.json]
  key: mcpServers
  signs: [.cursor, ~/.cursor]
  entry: {args: [mcp-serve], transport: stdio, env: {KORU_PROJECT_ROOT: "${workspaceFolder}"}}
windsurf:
  files: [.windsurf/mcp_config.json, ~/.codeium/windsurf/mcp_config.json]
  key: mcpServers
  signs: [.windsurf, ~/.codeium/windsurf]
  entry: {args: [mcp-serve], env: {KORU_PROJECT_ROOT: "${workspaceFolder}"}}
zed:
  files: [.zed/settings.json]
  key: context_servers
  signs: [.zed, ~/.config/zed]
  entry: {args: [mcp-serve], env: {}}
jetbrains:
  files: [.junie/mcp/mcp.json]
  key: mcpServers
  signs: [.junie, ~/.junie]
  entry: {args: [mcp-serve]}
