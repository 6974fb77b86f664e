"""The checks of a project's CI are gates, or are named."""

import json
import re

import pytest
from harness import NODE_TOOLS, ROOT, put, stand_in
from samples import FIX, GO, JEST, MOCHA, NODE, PYTHON, RUBY, RUST

GITHUB = """\
    on: [push, pull_request]
    jobs:
      test:
        steps:
          - uses: actions/checkout@v4
          - run: pip install -e . && pytest -q
          - run: |
              lint-words calc.py
              mkdocs build --site-dir ${{ runner.temp }}
    """
GITLAB = "test:\n  script:\n    - pip install .\n    - lint-words calc.py\n    - mkdocs build\n"
PRE_COMMIT = """\
    repos:
      - {repo: local, hooks: [{id: words, entry: lint-words calc.py, language: system, pass_filenames: false}]}
      - {repo: "https://example.test/hooks", hooks: [{id: mkdocs}]}
    """
FILES = [{".github/workflows/ci.yml": GITHUB}, {".gitlab-ci.yml": GITLAB}, {".pre-commit-config.yaml": PRE_COMMIT}]


@pytest.mark.parametrize("ci", FILES, ids=["github", "gitlab", "pre-commit"])
def test_a_check_that_can_run_is_a_gate_and_any_other_is_named(project, ci):
    stand_in(project, "lint-words", '! grep -n oops "$1"')
    printed = project.commit(PYTHON | ci).lane(FIX + "echo '# oops' >> calc.py").auto(code=1)
    assert project.outcomes() == ["blocked", "regression"]
    assert "CI also runs these, and korun does not: mkdocs" in printed.stdout + printed.stderr
    assert "korun does not: mkdocs" in project.korun("doctor", code=None).stdout
    project.lane(FIX).korun("retry", "PLF-001")
    project.auto()
    assert project.ticket()["status"] == "done" and "mkdocs" in json.dumps(
        project.ticket()["outputs"]["result"]["gates"]
    )


def test_a_check_that_fails_before_any_change_is_named_and_gets_no_ticket(project):
    stand_in(project, "lint-words", "exit 1")
    printed = project.commit(PYTHON | FILES[0]).lane(FIX).auto()
    assert "ci-lint-words gate (lint-words calc.py) fails before any change" in printed.stdout + printed.stderr
    assert [each["status"] for each in project.tickets()] == ["done"]


def test_a_step_of_many_commands_is_named_once(project):
    steps = "on: push\njobs: {a: {steps: [{name: Package, run: 'pack a; pack b; pack c'}, {name: Docs, run: mkdocs}]}}"
    printed = project.commit(PYTHON | {".github/workflows/ci.yml": steps}).configure().korun("scan")
    assert 'korun does not: the step "Package"; mkdocs. To add' in printed.stdout


def test_a_workflow_for_releases_is_left_out(project):
    release = GITHUB.replace("[push, pull_request]", "{push: {tags: ['*']}}")
    printed = project.commit(PYTHON | {".github/workflows/release.yml": release}).configure().korun("scan")
    assert "mkdocs" not in printed.stdout + printed.stderr


UNCHECKED = 'package calc\n\nimport "os"\n\nfunc {}() {{ os.Chdir("/") }}\n'


@pytest.mark.parametrize(
    ("gate", "files", "new"),
    [
        ("mypy", PYTHON | {"mypy.ini": "[mypy]\n", "old.py": "X: int = ''\n"}, ("new.py", "Y: int = None")),
        ("pyright", PYTHON | {"pyrightconfig.json": "{}", "old.py": "X: int = ''\n"}, ("new.py", "Y: int = None")),
        ("flake8", PYTHON | {".flake8": "[flake8]\n", "old.py": "import os\n"}, ("new.py", "print(nothing)")),
        ("flake8", PYTHON | {".gitlab-ci.yml": "a: {script: uv run flake8 .}"}, ("new.py", "print(nothing)")),
        (
            "biome",
            NODE | {"biome.json": '{"formatter": {"enabled": false}}', "old.js": "debugger;"},
            ("new.js", "1 == 2;"),
        ),
        (
            "golangci-lint",
            GO | {".golangci.yml": 'version: "2"', "old.go": UNCHECKED.format("Old")},
            ("new.go", UNCHECKED.format("New")),
        ),
        ("clippy", RUST | {"clippy.toml": ""}, ("src/main.rs", "fn main() { let _ = 1 == 1; }")),
        ("rubocop", RUBY | {".rubocop.yml": "AllCops: {TargetRubyVersion: 3.1}"}, ("lib/new.rb", "x = 1")),
    ],
    ids=["mypy", "pyright", "flake8", "named only in CI", "biome", "golangci-lint", "clippy", "rubocop"],
)
def test_a_configured_check_refuses_a_new_finding_and_files_no_old_one(project, gate, files, new):
    if gate == "golangci-lint" and not (ROOT / "build/conda/bin" / gate).exists():
        pytest.skip("it is installed only where there is micromamba")
    project.env["PATH"] += f":{NODE_TOOLS}:{ROOT}/build/conda/bin"
    project.commit(files).lane(FIX + put(*new)).auto(code=1)
    assert len(project.tickets()) == 1 and project.outcomes() == ["blocked", "new-finding"]
    assert re.search(rf"{new[0]}:\d+ has a new {gate} finding", project.korun("show", "PLF-001").stdout)


STAYS_RED = {"test/other.test.js": "it('stays red', () => { throw new Error('old') });\n"}


JEST_COVERAGE = {"scripts": {"test": "jest --coverage"}, "jest": {"coverageThreshold": {"global": {"functions": 100}}}}


@pytest.mark.parametrize(
    ("files", "untested"),
    [
        (
            JEST | STAYS_RED | {"package.json": json.dumps(JEST_COVERAGE), ".gitignore": "node_modules\ncoverage\n"},
            "echo 'exports.unused = () => 1;' >> calc.js",
        ),
        (
            PYTHON
            | {"tests/test_other.py": "def test_stays_red(): assert False\n"}
            | {"pytest.ini": "[pytest]\naddopts = --cov=calc --cov-fail-under=100\n"},
            "printf '\\n\\ndef unused():\\n    return 1\\n' >> calc.py",
        ),
    ],
    ids=["jest", "pytest-cov"],
)
def test_a_coverage_threshold_counts_while_another_test_is_red(project, files, untested):
    project.commit(files).use_node_tools().lane(FIX + untested).auto(code=1)
    (ticket,) = [each["id"] for each in project.tickets() if "::adds" in each["name"] or "::test_add" in each["name"]]
    assert project.outcomes(ticket) == ["blocked", "new-finding"]
    project.lane(FIX).korun("retry", ticket)
    project.auto()
    assert project.ticket(ticket)["status"] == "done"


def test_an_error_after_mochas_last_test_counts_while_another_test_is_red(project):
    late = "echo 'setTimeout(() => { throw new Error(\"late\") }, 200);' >> calc.js\n"
    project.commit(MOCHA | STAYS_RED).use_node_tools().lane(FIX + late).auto(code=1)
    assert project.outcomes() == ["blocked", "regression"]
