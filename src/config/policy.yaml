# What agents may do in this project. Only this file loosens it, so keep it in git and review its changes.
llm:
  allow_commit: false          # work.land: commit and branch need it
  allow_branch_create: false   # work.land: branch needs it
  allow_branch_switch: false
  allow_push: false
  allow_tag: false
  allow_destructive_shell: false
  require_planfile_lifecycle: true
  require_ci_pass_before_complete: true
  # A change that touches one of these is refused.
  forbidden_paths: [.git/, .github/, .planfile/, .env, secrets/, "*.pem", "*.key", id_rsa, id_ed25519, node_modules/]
  forbidden_shell_patterns:
    - rm -rf /
    - rm -rf ~
    - rm -rf $HOME
    - ":(){ :|:& };:"
    - dd if=
    - mkfs
    - "> /dev/sda"
    - shutdown
    - reboot
    - git push --force
    - git push -f
    - git reset --hard HEAD~
ci:
  command: ""                  # one more gate, judged by its exit code
  timeout_seconds: 300
notes: []                      # rules added to every prompt
