# What `korun init` writes. {{name}}, {{checks}} and {{folders}} are filled in from the project.
AGENTS.md: |
  # {{name}}

  Check a change with: {{checks}}
.kodrun/rules/changes.md: |
  ---
  priority: normal  # high, normal or low
  scope: all        # or coding, review, fix
  ---
  - Keep to the style of the code around your change.
  - Add no dependency unless the task needs it.
.kodrun/snippets/architecture.md: |
  ---
  description: A map of the project
  tags: [overview]
  ---
  Top-level folders: {{folders}}
.kodrun/commands/explain.md: |
  ---
  description: Explain a file
  ---
  Explain what {{file}} does, and who uses it. Change nothing.
.kodrun/commands/describe.md: |
  ---
  description: Have the agent fill in AGENTS.md and the project's map
  ---
  Read enough of this project to describe it, and then edit two files. In AGENTS.md, say what it is, how to build and test
  it, and which conventions its code follows. In .kodrun/snippets/architecture.md, below the front matter, say what each
  main folder is for and which way dependencies run. Keep each under 40 lines, and write only what you have seen.
