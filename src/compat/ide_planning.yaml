# For each step of ides.json, koru's word for it.
actions:
  focus_open: focus_open
  focus_input: focus_input
  paste: paste_text
  submit: submit
  send: atomic_send

# These open a new chat, or hide the one that is open.
risky:
  - aichat.newchataction
  - antigravity.openAgent
  - composer.openAsPane
  - workbench.action.chat.openChatEmptyStateSettings
  - workbench.action.toggleAuxiliaryBar
  - workbench.panel.chat
  - workbench.view.chat.toggle

policy:
  runtime_verification: An editor may lack any of these commands; koru_ide_commands lists those that it has.
  llm_contract: A scenario is a plan, and korun does not run it. koru_ide_drive sends a prompt.
  safety: A command that opens a new chat or hides the open one needs a risk_override_reason.

task: Plan how to put a prompt into the editor's chat. Reply with one JSON object that fits the schema.

schema:
  $schema: https://json-schema.org/draft/2020-12/schema
  type: object
  additionalProperties: false
  required: [ide, steps]
  properties:
    schema: {const: koru.ide_command_scenario.v1}
    name: {type: string}
    description: {type: string}
    ide: {type: string}
    mode: {enum: [plan, dry_run, execute], default: plan}
    requires_runtime_verification: {type: boolean, default: true}
    steps:
      type: array
      minItems: 1
      items:
        type: object
        additionalProperties: false
        required: [action]
        properties:
          action: {enum: [focus_open, focus_input, paste_text, submit, atomic_send, reload_reconnect, diagnostics, wait]}
          command: {type: string}
          args: {type: object}
          expect: {type: object}
          optional: {type: boolean, default: false}
          timeout_seconds: {type: number, minimum: 0}
          risk_override_reason: {type: string}
          notes: {type: string}
