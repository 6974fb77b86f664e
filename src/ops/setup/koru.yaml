# korun's settings. None is required: gates are detected, and a model that runs on this machine is found.
# After you set a lane or a provider here, run `korun trust`.
schema: "1.0"

# providers:
#   default: {type: openai, base_url: "http://127.0.0.1:8080/v1", model: qwen}
# gates:
#   test: {run: "python3 -m pytest --junitxml=$KORUN_REPORT", report: junit, timeout: 10m}
# lanes:
#   mine: {command: [sh, -c, 'my-agent < "$KORUN_PROMPT_FILE"'], network: true}
# work:
#   ladder: [fixers, mine]
#   max_attempts: 2
#   jobs: 1
