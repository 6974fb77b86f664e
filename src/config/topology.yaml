components:
  regix: {enabled: true, kind: cli, role: fails on worse code metrics}
  testql: {enabled: true, kind: cli, role: probes HTTP behaviour}
  wup: {enabled: true, kind: cli, role: watches files and services}
  redup: {enabled: true, kind: cli, role: finds duplicated code}
  redsl: {enabled: false, kind: cli, role: finds code that means the same}
  sumr: {enabled: false, kind: cli, role: keeps a project summary}
  vallm: {enabled: false, kind: cli, role: has a model validate code}
  goal: {enabled: false, kind: cli, role: tracks goals and releases}
  pfix: {enabled: false, kind: cli, role: fixes Python errors}
  costs: {enabled: false, kind: cli, role: counts what models cost}
  rebuild: {enabled: false, kind: cli, role: replays checks over git history}
  planfile: {enabled: true, kind: cli, role: the ticket store}
  koru: {enabled: true, kind: cli, role: the loop itself}
pipelines:
  idle-diagnostics:
    enabled: true
    description: Checks that run when the queue is idle
    components: [regix, wup, redup, testql, redsl, sumr]
    trigger: autoloop-cycle
  autoloop:queue: {enabled: true, description: Working the queue, components: [koru, planfile], trigger: manual}
  scan:on-change: {enabled: true, description: The scan of each cycle, components: [koru], trigger: autoloop-cycle}
  gate:regix: {enabled: true, description: The regix gate, components: [regix], trigger: on-change}
  gate:testql: {enabled: true, description: The testql gate, components: [testql], trigger: on-change}
  gate:wup: {enabled: true, description: The wup gate, components: [wup], trigger: on-change}
  gate:redup: {enabled: true, description: The redup gate, components: [redup], trigger: on-change}
  gate:sumr: {enabled: false, description: Whether SUMR.md is stale, components: [sumr], trigger: scheduled}
  autopilot:drive: {enabled: true, description: Prompting an IDE, components: [koru], trigger: autoloop-cycle}
