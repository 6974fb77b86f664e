# The checks of --idle-diagnostics. One runs from its profile upward, if its program is installed, the file that it
# `needs` exists, and the topology's idle-diagnostics pipeline has it switched on or does not know it.
- {id: regix, from: quick, run: [regix, compare, HEAD, --local]}
- {id: wup, from: quick, needs: wup.yaml, run: [wup, status]}
- {id: redup, from: full, run: [redup, scan, ., --min-lines, "10"]}
- id: testql
  from: full
  needs: testql-scenarios
  run: [testql, suite, --pattern, "*.testql.toon.yaml", --output, console, --fail-fast]
- {id: redsl, from: full, run: [redsl, gate, check, .]}
- {id: sumr, from: full, needs: scripts/sumr-refresh.sh, run: [bash, scripts/sumr-refresh.sh, --status]}
- {id: code2llm, from: deep, run: [code2llm, ., -f, all, -o, project, --no-chunk, --exclude, "*.md"]}
