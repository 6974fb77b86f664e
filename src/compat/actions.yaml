# The actions that koru suggests to an operator. `run` and `validate` are commands, in which {0} is the action's first
# word or its --ticket, and {NAME} its --NAME. A row with neither `run` nor `own` is one that korun cannot carry out.
ticket input:
  label: Make a ticket wait for input
  defaults: {prompt: <input needed>, note: <what was verified>}
  run: [korun, ticket, input, "{0}", --prompt, "{prompt}", --note, "{note}"]
ticket open: {label: Show a ticket, run: [korun, show, "{0}"]}
trace show-decisions: {label: Show the trace, run: [korun, observe, trace], validate: [korun, observe, trace, --limit, "1"]}
trace show-interfaces: {label: List the ways in which korun acts, own: interfaces}
scan force: {label: Scan afresh, run: [korun, scan, --apply, --semcod-artifacts]}
wup show-health: &health
  label: Show the health of WUP's services
  run: [cat, .wup/service-health.json]
  validate: [test, -f, .wup/service-health.json]
wup show-track: *health
ide reload-window: {label: Reload the IDE's window, window: true}
ide connect-plugin: {label: Connect the IDE's plug-in, window: true}
autopilot retry-drive: {label: Prompt the IDE again, window: true}
