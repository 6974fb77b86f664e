# A tool that `reads` changes no file of the project. One that is `slow` runs beside others and can be cancelled.
# A parameter that is `unheeded` is accepted, and the result says why it had no effect.
shared:
  project_root: &root {type: string, description: "The project's folder; by default, the one that the server started in"}
  ticket_id: &id {type: string, description: "Such as PLF-001"}
  list: &list {type: array, items: {type: string}}
  priority: &priority {type: string, enum: [critical, high, normal, low]}
  ide: &ide {type: string, default: all, description: "An editor's id, or all"}
  for_llm: &for_llm {type: boolean, default: true, description: Group the commands by category}
  memory: &memory {type: integer, unheeded: the setting limits.memory holds instead}
  oom_action: &oom_action {type: string, enum: [kill, warn, continue], unheeded: the setting limits.memory holds instead}

tools:
  koru_brief:
    description: Read this first. The next ticket, the project's policy and the rules to keep.
    reads: true
    slow: true
    properties:
      project_root: *root
      ticket_id: {type: string, description: In place of the next ticket}
      queue_name: {type: string}
      format: {type: string, enum: [markdown, json], default: markdown}
  koru_list_tickets:
    description: List the tickets of the current sprint.
    reads: true
    properties:
      project_root: *root
      queue_name: {type: string}
      status: {type: string, enum: [open, in_progress, review, blocked, done, canceled, all], default: open}
  koru_show_ticket:
    description: One ticket in full, with its notes and its receipt.
    reads: true
    required: [ticket_id]
    properties: {project_root: *root, ticket_id: *id}
  koru_create_ticket:
    description: File a ticket for a coding agent. It cannot carry a command.
    required: [title]
    properties:
      project_root: *root
      title: {type: string}
      description: {type: string}
      acceptance_criteria: *list
      files: *list
      labels: *list
      blocked_by: {type: array, items: {type: string}, description: Tickets that must be finished first}
      priority: {type: string, enum: [critical, high, normal, low], default: normal}
      queue_name: {type: string, default: default}
  koru_update_ticket:
    description: >-
      Change a ticket. Set the status to in_progress before you edit any file for it. The status done runs the gates,
      and is refused while the ticket's check fails or something else has broken.
    slow: true
    required: [ticket_id]
    properties:
      project_root: *root
      ticket_id: *id
      status: {type: string, enum: [open, in_progress, review, blocked, done, canceled]}
      actor: {type: string, description: "Who you are; in_progress and done are refused if another holds the ticket"}
      note: {type: string}
      question: {type: string, description: Makes the ticket wait for a person's answer}
      title: {type: string}
      description: {type: string}
      priority: *priority
      add_labels: *list
      remove_labels: *list
  koru_judge_working_tree:
    description: >-
      Check your work before you call it done. Runs the tests and linters before and after your change, and gives a
      verdict: done (proved), review (nothing broke, but nothing proves it) or refused, with the failures.
    reads: true
    slow: true
    properties:
      project_root: *root
      ticket_id: {type: string, description: "Judge the change since this ticket was started, not all that is uncommitted"}
  koru_run_quality_gates:
    description: Run the project's tests and linters on the files as they are now, and list what fails.
    slow: true
    properties:
      project_root: *root
      gates:
        type: array
        items: {type: string}
        description: >-
          By default all of the project's own, such as test and lint. Also regix, redup, vallm, sumr, testql and security.
      fail_fast: {type: boolean, default: true}
      oom_kill_threshold_mb: *memory
      oom_monitor_interval_seconds: *memory
      oom_action: *oom_action
  koru_run_ticket:
    description: Have korun work one ticket with its own lanes, and land the change if it is proved. It may take minutes.
    slow: true
    required: [ticket_id]
    properties:
      project_root: *root
      ticket_id: *id
      queue_name: {type: string}
      actor: {type: string, default: koru-mcp}
      mode: {type: string, enum: [apply, dry], default: apply}
      wait: {type: boolean, default: true, description: "If false, give the job's id at once, for koru_job_status"}
      max_steps: {type: integer, minimum: 1, unheeded: "only this ticket is worked, within work.max_attempts"}
      oom_kill_threshold_mb: *memory
      oom_monitor_interval_seconds: *memory
      oom_action: *oom_action
  koru_job_status:
    description: How a job of koru_run_ticket stands, with its result once it has ended.
    reads: true
    required: [job_id]
    properties: {job_id: {type: string}}
  koru_cancel_job:
    description: Stop a job of koru_run_ticket.
    required: [job_id]
    properties: {job_id: {type: string}}
  koru_propose_edits:
    description: A ticket's task and the files that it is about, for you to edit.
    reads: true
    required: [ticket_id]
    properties:
      project_root: *root
      ticket_id: *id
      files_scope: {type: array, items: {type: string}, description: Only these files}
      max_edits: {type: integer, minimum: 1}
  koru_ide_drive:
    description: Send a prompt to an editor's chat, through the autopilot daemon.
    slow: true
    required: [text]
    properties:
      project_root: *root
      text: {type: string}
      ide: {type: string, default: auto}
      submit: {type: boolean, default: true}
      strategy_hint: {type: string, description: "For koru's own plugins; korun's extension takes none"}
  koru_ide_dsl_recent:
    description: How the last prompts to an editor's chat ended.
    reads: true
    properties:
      project_root: *root
      limit: {type: integer, minimum: 1, maximum: 50, default: 20}
  koru_ide_commands:
    description: The chat commands that the connected editors really have.
    reads: true
    slow: true
    properties:
      project_root: *root
      ide: *ide
      capability: {type: string, description: "Only those for this step, such as focus_open, paste or submit"}
  koru_ide_command_catalog:
    description: The commands that korun's extension tries in each editor.
    reads: true
    properties: {ide: *ide, for_llm: *for_llm}
  koru_ide_command_scenario_schema:
    description: The JSON Schema of a scenario, which is a plan made of those commands.
    reads: true
    properties: {}
  koru_strategy_prompt:
    description: A prompt that asks a model for such a scenario.
    reads: true
    properties:
      ide: *ide
      for_llm: *for_llm
      include_text: {type: boolean, default: true}
  koru_validate_ide_command_scenario:
    description: Check a scenario against the schema and the catalogue.
    reads: true
    required: [scenario]
    properties: {scenario: {type: object}}
