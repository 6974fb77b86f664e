# The project and the command lines of bench/compare. A `fresh` case starts with no .planfile. `differs` names the rows
# of docs/migrating.md that explain a difference.
files:
  .gitignore: "__pycache__/\n.planfile/.koru/\n"
  shop.py: "# TODO: round\n# FIXME: tax\n# TODO: currency\ndef total(a, b):\n    return a + b\n"
  pytest.ini: "[pytest]\npythonpath = .\n"
  tests/test_shop.py: "from shop import total\n\n\ndef test_total():\n    assert total(1, 2) == 3\n"
  tools.yaml: "tools: [{id: gemini-cli, lane: adapter, category: cli_agent, detect: {commands: [gemini]}}]\n"
  pipeline.yaml: |
    tasks:
      - {id: JOB-001, name: Build, executor: {kind: shell, handler: "true"}}
      - {id: JOB-002, name: Ship, executor: {kind: human}, blocked_by: [JOB-001]}
  .planfile/config.yaml: "project: shop\nprefix: PLF\nnext_id: 75\n"
  .planfile/sprints/current.yaml: |
    sprint:
      id: current
      tickets:
        PLF-001: {id: PLF-001, name: Old, status: done, created_at: "2020-01-01T00:00:00Z", updated_at: "2020-01-02T00:00:00Z"}
        PLF-002:
          id: PLF-002
          name: Say hello
          status: open
          priority: high
          created_at: "2026-01-01T00:00:00Z"
          executor: {kind: shell, mode: automatic, handler: echo hello}
          execution: {queue: default, state: ready}
        PLF-003:
          id: PLF-003
          name: Fail
          status: open
          created_at: "2026-01-02T00:00:00Z"
          executor: {kind: shell, mode: automatic, handler: exit 3}
          execution: {queue: default, state: ready}
        PLF-070: {id: PLF-070, name: Choose a colour, status: open, priority: low, created_at: "2026-01-03T00:00:00Z"}
        PLF-074:
          id: PLF-074
          name: Leftover
          status: open
          priority: low
          labels: [test-only]
          created_at: "2026-01-04T00:00:00Z"

cases:
  - {run: koru, fresh: yes}
  - {run: koru --context, fresh: yes, differs: counts}
  - {run: koru --init, fresh: yes, differs: starters}
  - {run: koru --init --from pipeline.yaml, fresh: yes}
  - {run: koru --bootstrap --from pipeline.yaml, fresh: yes}
  - run: koru --init
  - run: koru --version
  - run: koru autox
  - run: koru
  - {run: koru --context --project ., differs: times counts}
  - run: koru --context --project . --format markdown
  - {run: koru --context --project . --ticket PLF-074, differs: times counts}
  - {run: koru --doctor, differs: doctor}
  - {run: koru --doctor --format json, differs: doctor}
  - {run: koru --doctor --fix, differs: doctor}
  - {run: koru doctor, differs: doctor}
  - run: koru --queue --project . --actor koru-shell
  - run: koru --queue --project . --dry-run
  - run: koru --queue --loop
  - run: koru --queue --project . --loop --max-iterations 50
  - {run: koru --queue --project . --loop --interactive --actor c2004-koru, input: blue}
  - run: koru --queue --loop --dry-run
  - run: koru --queue --ticket PLF-003
  - run: koru --queue --loop --concurrency 2
  - run: koru off --no-stop --reason "a release"
  - run: koru on
  - {run: koru status --json, differs: units}
  - run: koru task "Dodaj feature importu raportów"
  - {run: koru task "Prepare Gemini adapter" --project . --tool gemini-cli, differs: registry}
  - run: koru task "Prepare Gemini adapter" --project . --tool gemini-cli --tool-registry tools.yaml
  - run: koru agent
  - run: koru agent --list
  - run: koru agent --project . --list --format json
  - run: koru agent --launch
  - run: koru agent --agent gemini-cli --project . --launch
  - run: koru tools detect
  - run: koru tools detect --format json --registry tools.yaml
  - {run: koru runtime-context, differs: runtime-context}
  - run: koru scan
  - run: koru scan --format json
  - run: koru scan --apply
  - run: koru scan --apply --semcod-artifacts
  - run: koru gc
  - run: koru gc --apply
  - run: koru gc --max-age 7
  - run: koru gc --keep-last 5
  - run: koru gc --status done,failed
  - run: koru gc --no-archive
  - run: koru gc --format json
  - run: koru queue clean --apply --format json
  - run: koru gate authorize PLF-070 --mode advisory --reason "..."
  - run: koru topology
  - run: koru topology --format json
  - run: koru topology --disable redsl
  - run: koru topology --enable-pipeline gate:sumr
  - run: koru topology --is-enabled gate:regix
  - run: koru topology --enabled-components-for idle-diagnostics
  - {run: koru observe trace --ticket STARTER-277, differs: observe}
  - {run: koru observe trace --corr cli-drive --format json, differs: observe}
  - run: koru init-ci
  - run: koru --workspace .. --include shop --command "python -m pytest -q"
  - {run: koru autonomous up --project . --max-cycles 1 --sleep-seconds 0 --no-autopilot, differs: operator order}
  - run: koru autonomous up --project . --max-cycles 1 --sleep-seconds 0 --emit-events jsonl --no-autopilot --no-operator-pipeline --no-serve
    differs: counts
  - {run: koru autonomous safe-up --project ., differs: operator order}
  - {run: planfile ticket next --format json, differs: times}
  - run: planfile ticket list --format json
  - run: planfile ticket claim PLF-070 --assigned-to me
  - run: planfile ticket start PLF-070
  - run: planfile ticket done PLF-070
  - run: planfile ticket complete PLF-070
  - run: planfile ticket input PLF-070 --prompt "Which one?" --note asked
  - {run: planfile ticket fail PLF-070 --error broke, differs: failed}
