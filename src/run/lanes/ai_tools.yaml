# The AI tools that korun recognises, in the format of koru's tool registry. Those with `agent` are offered by
# `korun agent`, the first here being the most recommended. A marker is a hint that a project uses the tool.
tools:
  - {id: antigravity, name: Antigravity, category: ide, lane: native, agent: plugin_socket,
     detect: {commands: [antigravity], markers: [.agent/rules], env: [ANTIGRAVITY_AGENT]}}
  - {id: claude-code, name: Claude Code, category: cli_agent, lane: native, agent: cursor_cli, invoke: claude -p PROMPT,
     detect: {commands: [claude], markers: [CLAUDE.md, .claude]}}
  - {id: codex, name: Codex CLI, category: cli_agent, lane: native, agent: cursor_cli, invoke: codex exec PROMPT,
     detect: {commands: [codex], markers: [.codex]}}
  - {id: gemini-cli, name: Gemini CLI, category: cli_agent, lane: native, agent: cursor_cli, invoke: gemini -p PROMPT,
     detect: {commands: [gemini], markers: [GEMINI.md, .gemini]}}
  - {id: cline, name: Cline, category: cli_agent, lane: native, agent: cursor_cli, invoke: cline PROMPT,
     detect: {commands: [cline], markers: [.clinerules]}}
  - {id: qwen-code, name: Qwen Code, category: cli_agent, lane: native, agent: cursor_cli, invoke: qwen -p PROMPT,
     detect: {commands: [qwen-code, qwen], markers: [QWEN.md, .qwen]}}
  - {id: opencode, name: OpenCode, category: cli_agent, lane: native, agent: cursor_cli, invoke: opencode run PROMPT,
     detect: {commands: [opencode], markers: [opencode.json, .opencode]}}
  - {id: cursor, name: Cursor, category: ide, lane: native, agent: plugin_socket,
     detect: {commands: [cursor], markers: [.cursor]}}
  - {id: windsurf, name: Windsurf, category: ide, lane: native, agent: plugin_socket,
     detect: {commands: [windsurf], markers: [.windsurf]}}
  - {id: aider, name: aider, category: cli_agent, lane: native, agent: cursor_cli, invoke: aider --message PROMPT,
     detect: {commands: [aider], markers: [.aider.conf.yml]}}
  - {id: openrouter, name: OpenRouter, category: model_api, lane: adapter, agent: headless,
     detect: {env: [OPENROUTER_API_KEY]}}
  - {id: ollama, name: Ollama, category: model_api, lane: native,
     detect: {commands: [ollama], env: [OLLAMA_HOST]}}
  - {id: vscode, name: Visual Studio Code, category: ide, lane: manual,
     detect: {commands: [code], markers: [.vscode]}}
  - {id: vscodium, name: VSCodium, category: ide, lane: manual,
     detect: {commands: [codium]}}
  - {id: jetbrains, name: JetBrains IDEs, category: ide, lane: manual,
     detect: {commands: [idea, pycharm, goland, webstorm], markers: [.idea]}}
  - {id: zed, name: Zed, category: ide, lane: manual,
     detect: {commands: [zed], markers: [.zed]}}
  - {id: github-copilot, name: GitHub Copilot, category: plugin, lane: manual,
     detect: {commands: [copilot], markers: [.github/copilot-instructions.md]}}
  - {id: continue, name: Continue, category: plugin, lane: manual,
     detect: {markers: [.continue]}}
