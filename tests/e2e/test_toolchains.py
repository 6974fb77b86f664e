"""Each toolchain, with its real tools: the fault is found without settings, and an honest fix lands."""

import json
import re
import textwrap

import pytest
from samples import CMAKE, FIX, GO, JEST, MAKE, MOCHA, NODE, PYTHON, RUST, SHELL, VITEST


@pytest.mark.parametrize(
    ("files", "tool", "title"),
    [
        (PYTHON, "pytest", "Fix failing test tests/test_calc.py::test_add"),
        (GO, "go test", "Fix failing test TestAdd"),
        (NODE, "node:test", "Fix failing test test/calc.test.js::adds"),
        (JEST, "jest", "Fix failing test test/calc.test.js::adds"),
        (VITEST, "vitest", "Fix failing test test/calc.test.js::adds"),
        (MOCHA, "mocha", "Fix failing test test/calc.test.js::adds"),
        (
            JEST | {"package.json": '{"scripts": {"test:unit": "jest"}}'},
            "jest",
            "Fix failing test test/calc.test.js::adds",
        ),
        (RUST, "cargo test", "Fix failing test calc::tests::adds"),
        (CMAKE, "ctest", "Fix failing test adds"),
        (MAKE, "make test", "Make `make test` pass"),
        (SHELL | {"package.json": '{"scripts": {"test": "sh check.sh"}}'}, "npm test", "Make `npm test` pass"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_failing_test_is_found_and_its_fix_lands(project, files, tool, title):
    project.commit(files).use_node_tools().lane(FIX)
    before = project.contents()
    assert tool in project.auto().stdout
    (ticket,) = project.tickets()
    assert (ticket["name"], ticket["status"], ticket["outputs"]["result"]["proof"]) == (title, "done", "target")
    (changed,) = [name for name, content in project.contents().items() if before.get(name) != content]
    assert "a + b" in project.read(changed)


def test_task_test_is_a_gate_by_its_exit_code(project):
    # A stand-in for the task program, which Debian 12 does not package.
    tools = project.home / "bin"
    tools.mkdir()
    (tools / "task").write_text('#!/bin/sh\n[ "$1" = test ] && exec sh check.sh\n')
    (tools / "task").chmod(0o755)
    project.env["PATH"] += f":{tools}"
    project.commit(SHELL | {"Taskfile.yml": "version: '3'\ntasks:\n  test:\n    cmds: [sh check.sh]\n"})
    project.lane(FIX).auto()
    assert project.outcomes() == ["done", "proved"]


@pytest.mark.parametrize(
    ("files", "name", "after"),
    [
        ({"ruff.toml": "[format]\n", "a.py": "import os\nx = ( 1 )\n"}, "a.py", "x = 1\n"),
        ({"ruff.toml": 'extend-include = ["*.tac"]\n[format]\n', "a.tac": "x = ( 1 )\n"}, "a.tac", "x = 1\n"),
        ({"ruff.toml": 'output-format = "concise"\n[format]\n', "a.py": "x = ( 1 )\n"}, "a.py", "x = 1\n"),
        (
            {
                ".gitignore": RUST[".gitignore"],
                "rustfmt.toml": "",
                "Cargo.toml": '[workspace]\nmembers = ["old"]\n[workspace.package]\nedition = "2015"\n',
                "old/Cargo.toml": '[package]\nname = "old"\nversion = "0.1.0"\nedition.workspace = true\n',
                "old/src/lib.rs": "pub fn  async(){}\n",
            },
            "old/src/lib.rs",
            "pub fn async() {}\n",
        ),
        ({"go.mod": GO["go.mod"], "a.go": "package a\nvar  X=1\n"}, "a.go", "package a\n\nvar X = 1\n"),
        (
            {
                "package.json": "{}\n",
                ".prettierrc": "{}\n",
                "eslint.config.js": 'module.exports = [{ rules: { "prefer-const": "error" } }];\n',
                "a.js": "let  a=1\nexport {a}\n",
            },
            "a.js",
            "const a = 1;\nexport { a };\n",
        ),
    ],
    ids=[
        "ruff",
        "ruff beyond .py",
        "ruff with an output format",
        "rustfmt in the crate's edition",
        "gofmt",
        "eslint and prettier",
    ],
)
def test_fixers_close_a_files_findings_without_a_model(project, files, name, after):
    project.commit(files).use_node_tools().configure().auto()
    assert [each["status"] for each in project.tickets()] == ["done"]
    assert project.read(name) == after


def test_a_linter_that_the_project_does_not_configure_is_no_gate(project):
    project.commit({"pyproject.toml": "", "package.json": "{}", "a.py": "import os\n", "a.js": "let  a\n"})
    output = project.use_node_tools().configure().auto().stdout
    assert not any(tool in output for tool in ("ruff", "eslint", "prettier", "tsc"))
    assert project.tickets() == []


def test_a_type_error_is_found_and_its_fix_lands(project):
    settings = '{"compilerOptions": {"types": [], "lib": ["es5"]}}'
    project.commit({"package.json": "{}", "tsconfig.json": settings, "a.ts": 'export const n: number = "1";\n'})
    project.use_node_tools().lane("sed -i 's/\"1\"/1/' a.ts", accept="gates").auto()
    assert project.outcomes() == ["done", "gates"]


def test_a_go_build_error_is_one_ticket_and_what_it_hid_becomes_others(project):
    broken = GO["calc.go"] + "\nvar x = missing\n"
    user = 'package use\n\nimport "example.test/calc"\n\nvar N = calc.Mul(1, 2)\n'
    project.commit(GO | {"calc.go": broken, "use/use.go": user})
    project.lane(f"if [ $KORUN_TICKET = PLF-001 ]; then sed -i s/missing/1/ calc.go; else {FIX} fi").auto()
    assert [(each["name"], each["status"]) for each in project.tickets()] == [
        ("Fix the error in calc.go: undefined: missing", "done"),
        ("Fix failing test TestAdd", "done"),
    ]


def test_go_tests_behind_a_panic_do_not_count_against_its_fix(project):
    project.commit(GO | {"calc.go": GO["calc.go"].replace("a * b", "a / (b - 3)")})
    project.lane("if [ $KORUN_TICKET = PLF-001 ]; then sed -i 's|a / (b - 3)|a * b|' calc.go; fi").auto(code=1)
    assert [(each["name"], each["status"]) for each in project.tickets()] == [
        ("Fix failing test TestMul", "done"),
        ("Fix failing test TestAdd", "blocked"),
    ]


@pytest.mark.parametrize(("files", "source"), [(RUST, "src/lib.rs"), (CMAKE, "calc.c"), (NODE, "calc.js")])
def test_code_that_does_not_compile_is_one_ticket(project, files, source):
    project.commit(files | {source: files[source].replace("a - b", "a +* ) b")})
    project.lane(f"sed -i 's/a +\\* ) b/a + b/' {source}").auto()
    (ticket,) = project.tickets()
    assert ticket["status"] == "done"
    assert ticket["name"].startswith(f"Fix the error in {source}")


def test_the_steps_around_a_test_runner_are_kept(project):
    scripts = {"pretest": "cp calc.src calc.js", "test": "npm run unit && sh after.sh", "unit": "node --test"}
    files = {
        "package.json": json.dumps({"scripts": scripts}),
        "calc.src": NODE["calc.js"],
        "after.sh": "! grep -q TODO calc.src",
    }
    project.commit({name: text for name, text in (NODE | files).items() if name != "calc.js"})
    project.lane(
        "sed -i 's/a - b/a + b/' calc.src; grep -q earlier $KORUN_PROMPT_FILE || echo '// TODO' >> calc.src",
        max_attempts=2,
    )
    project.auto()
    assert project.outcomes() == ["done", "regression", "proved"]


@pytest.mark.parametrize(
    "manifest",
    [
        {"scripts": {"test": "vitest --globals run"}},
        {"scripts": {"test": "cd more && npm test"}},
        {"scripts": {"test": "node more/ok.js"}, "devEngines": {"packageManager": {"name": "pnpm", "onFail": "error"}}},
    ],
    ids=["a flag before vitest's verb", "another folder's script", "a project that refuses npm"],
)
def test_a_test_script_that_passes_for_the_user_passes_as_a_gate(project, manifest):
    more = {"more/package.json": json.dumps({"scripts": {"test": "node ok.js"}}), "more/ok.js": ""}
    test = {"a.test.js": "test('a', () => {});\n", "package.json": json.dumps(manifest)}
    printed = project.commit(more | test).use_node_tools().configure().korun("scan").stdout
    assert re.search(r"(?m)^  test +(vitest +1 passed|npm test +clean)", printed) and "Nothing new" in printed


@pytest.mark.parametrize("runner", ["node --test", "node test/calc.test.js"])
def test_an_audit_in_the_test_script_is_left_out(project, runner):
    scripts = {"test": runner, "posttest": "npx npm@'>=10.2' audit --production"}
    project.commit(NODE | {"package.json": json.dumps({"scripts": scripts})})
    printed = project.lane("sed -i 's/a - b/a + b/' calc.js").auto().stdout
    assert project.outcomes() == ["done", "proved"] and "audit --production` needs the network" in printed


def test_a_gate_in_the_settings_replaces_the_detected_one(project):
    project.commit(PYTHON | SHELL).lane("sed -i 's/a - b/a + b/' calc.sh", gates={"test": {"run": "sh check.sh"}})
    assert "pytest" not in project.auto().stdout
    assert project.outcomes() == ["done", "proved"]


def test_a_tsconfig_of_references_is_checked_through_them(project):
    inner = '{"compilerOptions": {"types": [], "lib": ["es5"], "noEmit": true}, "include": ["src"]}'
    outer = '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}'
    project.commit(
        {"package.json": "{}", "tsconfig.json": outer, "tsconfig.app.json": inner, "src/a.ts": "let n: 1 = 2;"}
    )
    assert "Fix 1 finding in src/a.ts" in project.use_node_tools().korun("scan").stdout


def with_test(files, name, text):
    return files | {name: textwrap.dedent(files.get(name, "")) + text}


JS_TEST, JS_RED = "test/calc.test.js", 'test("stays red", () => assert.fail());\n'
JS_CHECK = '() => assert(!require("node:fs").existsSync("harm"))'
RUST_RED = with_test(RUST, "src/lib.rs", "#[test]\nfn stays_red() {\n    panic!()\n}\n")
RUST_HARM = 'std::path::Path::new("harm").exists()'
OWN_HARNESS = with_test(RUST_RED, "Cargo.toml", '[[test]]\nname = "own"\nharness = false\n') | {
    "tests/own.rs": f'fn main() {{ print!("no line end"); assert!(!{RUST_HARM}) }}\n'
}
# Each has a test that stays red, and fails outside any test once there is a file named harm.
BEHIND_A_RED_TEST = {
    "cargo without a harness": OWN_HARNESS,
    "cargo aborts": RUST_RED | {"tests/it.rs": f"#[test]\nfn it() {{ if {RUST_HARM} {{ std::process::abort() }} }}\n"},
    "vitest unhandled": with_test(
        VITEST,
        JS_TEST,
        JS_RED + f'test("leaks", () => new Promise((end) => {{ setTimeout({JS_CHECK}); setTimeout(end, 50); }}));\n',
    ),
    "vitest hook": with_test(
        VITEST, JS_TEST, JS_RED + f'describe("group", () => {{ afterAll({JS_CHECK}); test("ok", () => {{}}); }});\n'
    ),
    "jest hook": with_test(JEST, JS_TEST, JS_RED + f"afterAll({JS_CHECK});\n"),
    "node late error": with_test(NODE, JS_TEST, JS_RED + f'test("leaks", () => {{ setTimeout({JS_CHECK}, 50); }});\n'),
    "go TestMain": GO
    | {
        "main_test.go": 'package calc\n\nimport (\n\t"os"\n\t"testing"\n)\n\n'
        "func TestStaysRed(t *testing.T) { t.Fail() }\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n"
        '\tif _, err := os.Stat("harm"); err == nil {\n\t\tpanic("harm")\n\t}\n}\n'
    },
    "pytest crashes at exit": with_test(
        PYTHON,
        "tests/test_calc.py",
        "import atexit, os\natexit.register(lambda: os.path.exists('harm') and os.abort())\n"
        "def test_stays_red():\n    assert False\n",
    ),
}


@pytest.mark.parametrize("sample", BEHIND_A_RED_TEST)
def test_a_failure_outside_any_test_does_not_hide_behind_a_red_test(project, sample):
    project.commit(BEHIND_A_RED_TEST[sample]).use_node_tools()
    project.lane(FIX + "touch harm").auto(code=1)
    tickets = project.tickets()
    assert len(tickets) == 2
    (ticket,) = [each["id"] for each in tickets if "add" in each["name"].lower()]
    assert project.outcomes(ticket) == ["blocked", "regression"]


def test_a_cargo_target_without_a_harness_is_a_test(project):
    project.commit(OWN_HARNESS | {"src/lib.rs": "", "harm": ""}).lane("rm harm").auto()
    assert [(each["name"], each["status"]) for each in project.tickets()] == [("Fix failing test own", "done")]
