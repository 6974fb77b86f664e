# The agents that `--lane NAME` can run. CONTRIBUTING.md explains the keys. Each is told to ask nothing and to use no
# sandbox of its own, as it runs in korun's.
- name: claude
  run: [claude, -p, --output-format, stream-json, --verbose, --permission-mode, acceptEdits, --allowedTools, Bash]
  acp: [claude-agent-acp]
  env: [ANTHROPIC_*, CLAUDE_CODE_*]
  set: {DISABLE_AUTOUPDATER: "1"}
  login:
    - {folder: .claude, variable: CLAUDE_CONFIG_DIR, settings: [settings.json, CLAUDE.md, agents, skills],
       credentials: [.credentials.json]}
    - {settings: [.claude.json]}
  events: &like_claude
    - {when: {type: assistant}, shows: [message.content.*.text, message.content.*.name, message.content.*.input.command,
                                        message.content.*.input.file_path]}
    - {when: {type: result}, cost: total_cost_usd,
       tokens: [usage.input_tokens, usage.output_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens]}
    - {when: {type: result, is_error: true}, error: [result, error.message, subtype]}

- name: codex
  run: [codex, exec, --json, --sandbox, danger-full-access, --skip-git-repo-check]
  acp: [codex-acp]
  env: [OPENAI_*, CODEX_API_KEY]
  set: {INITIAL_AGENT_MODE: agent-full-access}
  login:
    - {folder: .codex, variable: CODEX_HOME, settings: [config.toml, AGENTS.md, skills], credentials: [auth.json]}
  events:
    - {when: {type: item.started}, shows: [item.command]}
    - {when: {type: item.completed}, shows: [item.text, item.changes.*.path]}
    - {when: {type: turn.completed}, tokens: [usage.input_tokens, usage.output_tokens]}
    - {when: {type: error}, error: [message]}
    - {when: {type: turn.failed}, error: [error.message]}

- name: gemini
  run: [gemini, -o, stream-json, --approval-mode, yolo, --skip-trust]
  acp: [gemini, --acp]
  env: [GEMINI_*, GOOGLE_*]
  login:
    - {folder: .gemini, settings: [settings.json, GEMINI.md, .env, google_accounts.json], credentials: [oauth_creds.json]}
  events:
    - {when: {type: message, role: assistant}, shows: [content]}
    - {when: {type: tool_use}, shows: [tool_name, parameters.command, parameters.file_path]}
    - {when: {type: result}, tokens: [stats.total_tokens]}
    - {when: {type: result, status: error}, error: [error.message]}

- name: qwen
  run: [qwen, -o, stream-json, --yolo]
  acp: [qwen, --acp, --approval-mode, default]
  env: [OPENAI_*, DASHSCOPE_*, QWEN_*]
  login:
    - {folder: .qwen, settings: [settings.json, QWEN.md, .env, skills], credentials: [oauth_creds.json]}
  litter: [/.qwen/]
  events: *like_claude

- name: opencode
  run: [opencode, run, --format, json, --auto, --title, korun]
  acp: [opencode, acp]
  env: [OPENCODE_*, &any_vendor "{ANTHROPIC,OPENAI,GEMINI,GOOGLE,OPENROUTER,GROQ,MISTRAL,DEEPSEEK,XAI}_API_KEY"]
  set: {OPENCODE_DISABLE_AUTOUPDATE: "1"}
  login:
    - {folder: .config/opencode, variable: XDG_CONFIG_HOME, below: opencode,
       settings: [opencode.json, opencode.jsonc, AGENTS.md, agents, skills]}
    - {folder: .local/share/opencode, variable: XDG_DATA_HOME, below: opencode, credentials: [auth.json]}
  litter: [/.opencode/]
  events:
    - {when: {type: text}, shows: [part.text]}
    - {when: {type: tool_use}, shows: [part.tool, part.state.title]}
    - {when: {type: step_finish}, cost: part.cost,
       tokens: [part.tokens.input, part.tokens.output, part.tokens.reasoning, part.tokens.cache.read, part.tokens.cache.write]}
    - {when: {type: error}, error: [error.name, error.data.statusCode, error.data.message]}

- name: aider
  run: [aider, --message-file, "{prompt_file}", --yes-always, --no-auto-commits, --no-dirty-commits, --no-gitignore,
        --no-pretty, --no-stream, --no-check-update, --no-analytics, --no-show-model-warnings]
  env: [AIDER_*, OPENAI_*, OLLAMA_API_BASE, *any_vendor]
  login:
    - {settings: [.aider.conf.yml, .aider.model.settings.yml, .aider.model.metadata.json]}
    - {folder: .aider, settings: [oauth-keys.env]}
  litter: [".aider*"]
  error_line: '^litellm\.\w+Error'
  usage_line: '^Tokens: ([\d.]+k?) sent,.* ([\d.]+k?) received\.(?: Cost: \$([\d.]+) message)?'

- name: cline
  run: [cline, --json, --auto-approve, "true", "Do the task in the file {prompt_file}"]
  acp: [cline, --acp]
  env: [CLINE_*, *any_vendor]
  login:
    - {folder: .cline/data, settings: [globalState.json], credentials: [secrets.json, settings/providers.json]}
  events:
    - {shows: [text]}

- name: cursor-agent
  run: [cursor-agent, -p, --force, --trust, --output-format, stream-json, "Do the task in the file {prompt_file}"]
  acp: [cursor-agent, acp]
  env: [CURSOR_API_KEY]
  login:
    - {folder: .cursor, settings: [cli-config.json]}
    - {folder: .config/cursor, variable: XDG_CONFIG_HOME, below: cursor, credentials: [auth.json]}
  events: *like_claude

- name: pi
  run: [pi, -p, --mode, json, --no-session]
  acp: [pi-acp]
  env: [PI_OFFLINE, *any_vendor]
  login:
    - {folder: .pi/agent, variable: PI_CODING_AGENT_DIR, settings: [settings.json, models.json, AGENTS.md, skills, bin],
       credentials: [auth.json]}
  events:
    - {when: {type: tool_execution_start}, shows: [toolName, args.command, args.path]}
    - {when: {type: message_end, message.role: assistant}, shows: [message.content.*.text],
       tokens: [message.usage.totalTokens], cost: message.usage.cost.total}
    - {when: {type: message_end, message.stopReason: error}, error: [message.errorMessage]}
