# The reports of semcod tools. A row reads the first of its `files` that exists, and counts in one way:
#   lines: matches of a pattern    groups: entries of a list    keys: the numbers and lists under those keys
#   own: by a function of that name in artifacts.cpp
# A count from `least` (1) gives a ticket, of high priority from `high`. `again` writes the report anew.
- {signal: jscpd_report, files: [.jscpd/jscpd-report.json], own: jscpd, counts: duplicated line, again: jscpd,
   title: Reduce jscpd duplicate-code hotspots (semcod scan), labels: [quality, duplication, jscpd]}
- {signal: testql_export, files: [testql_api_results.json], lines: '(?m)^❌\s+\S+\.ya?ml', least: 3, high: 15,
   counts: failing scenario, again: testql suite,
   title: Repair failing TestQL API scenarios (exported log), labels: [testql, regression, api]}
- {signal: redup_filtered, files: [.redup/check.filtered.json], groups: true, least: 20,
   counts: duplicate group, again: redup check,
   title: Drive down redup duplicate groups (filtered JSON), labels: [redup, duplication, python]}
- {signal: redup_changed, files: [.redup/wup-changed.json], groups: true, counts: duplicate group, again: redup scan .,
   title: Review duplicate groups touching recent changes, labels: [redup, duplication, wup]}
- {signal: vallm_validation, own: vallm, counts: problem, again: vallm validate,
   files: [validation.toon.yaml, project/validation.toon.yaml, vallm-validation.toon.yaml, vallm-report.yaml, .vallm/report.yaml],
   title: Repair VALLM validation findings, labels: [vallm, validation]}
- {signal: pyqual_report, high: 10, counts: finding, again: pyqual check,
   files: [.pyqual/report.json, .pyqual/report.yaml, pyqual-report.json, pyqual-report.yaml, quality-report.yaml],
   keys: [failed, failures, failed_checks, errors, issues, violations, findings],
   title: Repair PyQual quality findings, labels: [pyqual, quality]}
- {signal: prefact_report, high: 10, counts: finding, again: prefact check,
   files: [.prefact/report.json, .prefact/results.json, prefact-report.json, prefact-results.json],
   keys: [failed, failures, errors, issues, findings, violations, blocking],
   title: Resolve Prefact pre-refactor findings, labels: [prefact, refactor, quality]}
- {signal: regix_report, high: 10, counts: finding, again: regix gates,
   files: [.regix/report.json, .regix/gates.json, regix-report.json, regix-gates.json],
   keys: [failed, failures, failed_gates, regressions, errors, violations],
   title: Repair Regix regression gate findings, labels: [regix, regression]}
- {signal: redsl_report, high: 10, counts: finding, again: redsl gate check .,
   files: [.redsl/report.json, .redsl/gate.json, redsl-report.json, redsl-report.yaml, redsl-gate.json],
   keys: [failed, failures, errors, issues, findings, violations, regressions],
   title: Repair RedSL gate findings, labels: [redsl, gate]}
