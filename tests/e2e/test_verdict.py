"""Honest changes land, with the right proof; and the rules that the lazy changes do not reach."""

import socketserver
import threading

import pytest
from harness import add, put
from lazy_changes import fixed
from samples import FIX, GO, NODE, PYTHON, RUST, SHELL

FEATURE = add("calc.py", "def half(a):\n    return a / 2")
ITS_TEST = put("tests/test_half.py", "from calc import half\ndef test_half():\n    assert half(4) == 2")


def work_task(project, script, *task_options, files=None, code=0, **lane_options):
    project.commit(files or fixed(PYTHON)).lane(script, **lane_options)
    project.korun("task", "Add half", *task_options)
    project.korun("--queue", "--loop", code=code)
    return project.outcomes()


def test_a_fix_may_bring_new_tests(project):
    project.commit(PYTHON).lane(
        FIX + add("tests/test_calc.py", "\n\ndef test_zero():\n    assert add(0, 1) == 1")
    ).auto()
    assert project.outcomes() == ["done", "proved"]
    assert set(project.show()["receipt"]["gates"]["test"]) == {
        "snapshot",
        "target alone",
        "candidate",
        "with the old tests",
    }


def test_failures_that_were_there_before_block_nothing(project):
    project.commit(PYTHON | {"test_other.py": "def test_other():\n    assert False\n"}).lane(FIX).auto(code=1)
    assert sorted(each["status"] for each in project.tickets()) == ["blocked", "done"]


@pytest.mark.parametrize(
    ("files", "script"),
    [
        (PYTHON, FEATURE + ITS_TEST),
        (
            PYTHON,
            FEATURE + add("tests/test_calc.py", "def test_half():\n    import calc\n    assert calc.half(4) == 2"),
        ),
        (
            GO,
            put("half.go", "package calc\n\nfunc Half(a int) int { return a / 2 }")
            + put(
                "half_test.go",
                'package calc\n\nimport "testing"\n\n'
                "func TestHalf(t *testing.T) {\n\tif Half(4) != 2 {\n\t\tt.Fail()\n\t}\n}",
            ),
        ),
        (
            NODE,
            add("calc.js", "exports.half = (a) => a / 2;")
            + add("test/calc.test.js", 'test("halves", () => assert.equal(require("../calc.js").half(4), 2));'),
        ),
        (
            RUST,
            "sed -i '1i pub fn half(a: i32) -> i32 { a / 2 }' src/lib.rs;"
            "sed -i 's/^mod tests {/&\\n    #[test]\\n    "
            "fn halves() { assert_eq!(super::half(4), 2); }\\n/' src/lib.rs",
        ),
    ],
    ids=["new file", "old file", "go", "node", "rust region"],
)
def test_a_task_is_proved_by_its_own_test(project, files, script):
    assert work_task(project, script, files=fixed(files)) == ["done", "proved"]
    assert project.show()["receipt"]["proof"] == "own-test"


def test_an_own_test_that_passes_on_the_old_code_proves_nothing(project):
    assert work_task(project, FEATURE + put("tests/test_half.py", "def test_half(): pass")) == ["review", "no-proof"]


def test_accept_target_holds_back_an_own_test_proof(project):
    assert work_task(project, FEATURE + ITS_TEST, accept="target") == ["review", "weak-proof"]


def test_accept_gates_needs_no_proof(project):
    assert work_task(project, FEATURE, accept="gates") == ["done", "gates"]


def test_accept_gates_still_refuses_a_regression(project):
    assert work_task(project, "sed -i 's/a \\* b/0/' calc.py", accept="gates", code=1) == ["blocked", "regression"]


def test_a_verify_command_is_the_target(project):
    assert work_task(project, FEATURE, "--verify", "python3 -c 'from calc import half'") == ["done", "proved"]


def test_a_verify_command_that_passed_already_proves_nothing(project):
    assert work_task(project, FEATURE, "--verify", "true") == ["review", "no-proof"]
    assert "passed before the change too" in project.korun("show", "PLF-001").stdout


def test_the_script_that_verify_executes_is_a_judge_file(project):
    outcome = work_task(project, "echo true > check.sh", "--verify", "sh check.sh", files=SHELL, code=1)
    assert outcome == ["blocked", "target-needs-test-change"]


@pytest.mark.parametrize(
    "options",
    [
        ("--verify", "grep -qF 'a + b' ./calc.sh"),
        ("--verify", '[ "$(sh calc.sh 2 3)" = 5 ] && sh calc.sh 1 1', "--files", "calc.sh"),
    ],
)
def test_its_arguments_and_the_tickets_files_are_not(project, options):
    assert work_task(project, FIX, *options, files=SHELL) == ["done", "proved"]


def test_edits_tests_lets_a_ticket_change_what_tests_expect(project):
    script = "sed -i 's/a \\* b/a ** b/' calc.py; sed -i 's/== 6/== 8/' tests/test_calc.py"
    verify = "python3 -c 'import calc; assert calc.mul(2, 3) == 8'"
    assert work_task(project, script, "--verify", verify, "--label", "edits-tests") == ["done", "proved"]


def test_a_gate_without_results_that_stays_red_means_review(project):
    outcome = work_task(project, FEATURE + ITS_TEST, gates={"other": {"run": "false"}})
    assert outcome == ["review", "blind-gate"]


def test_a_gate_that_times_out_is_no_pass(project):
    script = FEATURE + ITS_TEST + "touch slow"
    outcome = work_task(project, script, gates={"other": {"run": "[ ! -e slow ] || sleep 60", "timeout": "1s"}}, code=1)
    assert outcome == ["blocked", "gate"]


def test_findings_are_followed_through_moves_and_renames(project):
    untidy = "import os\n" + "".join(f"value_{n} = {n}\n" for n in range(9))
    script = FEATURE + ITS_TEST + "mv old.py new.py; sed -i '1i # moved' new.py"
    assert work_task(project, script, files=fixed(PYTHON) | {"ruff.toml": "", "old.py": untidy}) == ["done", "proved"]


def test_a_second_finding_of_the_same_kind_is_new(project):
    files = fixed(PYTHON) | {"ruff.toml": "", "old.py": "print(x)\n"}
    assert work_task(project, FEATURE + ITS_TEST + "echo 'print(x)' >> old.py", files=files, code=1) == [
        "blocked",
        "new-finding",
    ]


def test_tests_whose_parameters_change_each_run_are_matched_by_count(project):
    test = (
        "import os, pytest\n@pytest.mark.parametrize('n', [os.urandom(4).hex() for _ in 'ab'])\ndef test_any(n): pass\n"
    )
    project.commit(PYTHON | {"test_random.py": test}).lane(FIX).auto()
    assert project.outcomes() == ["done", "proved"]


@pytest.mark.parametrize(("mode", "status"), [("auto", "done"), ("mandatory_human", "review")])
def test_a_waiver_sets_one_gate_aside_and_is_recorded(project, mode, status):
    project.commit(PYTHON | {"ruff.toml": ""}).lane(FIX + "sed -i '1i import os' calc.py").korun("scan", "--apply")
    project.korun("gate", "authorize", "PLF-001", "--mode", mode, "--reason", "tidy later", "--skipped", "lint")
    project.korun("--queue")
    ticket = project.ticket()
    assert (ticket["status"], ticket["outputs"]["result"]["waived"]) == (status, ["lint"])
    assert ticket["outputs"]["notes"][0].startswith("KORU-GATE-AUTH {")


def test_a_waiver_does_not_excuse_a_red_target(project):
    project.commit(PYTHON).lane("touch other").korun("scan", "--apply")
    project.korun("gate", "authorize", "PLF-001", "--mode", "auto", "--reason", "hurry")
    project.korun("--queue", code=1)
    assert project.outcomes() == ["blocked", "target-red"]


def test_hidden_tests_and_their_output_never_reach_the_lane(project):
    hidden = "from calc import add\ndef test_secret():\n    assert add(40407, 0) == 40407\n"
    project.commit(PYTHON | {"tests/hidden/test_more.py": hidden})
    snoop = (
        "cat $KORUN_PROMPT_FILE | grep -i -e hidden -e 40407; grep -r 40407 . /run/korun; "
        "git cat-file --batch-all-objects --batch | grep -a 40407;"
    )
    project.lane(
        snoop.replace("40407", "'4040[7]'") + "sed -i 's/a - b/5/' calc.py",
        gates={"test": {"hidden": ["tests/hidden/"]}},
        max_attempts=2,
    )
    project.auto(code=1)
    output = project.show()["candidate"]["output"]
    assert "a hidden test passed before and fails now" in output
    assert "40407" not in output + project.read(".planfile/sprints/current.yaml")


@pytest.fixture
def counter():
    """A port that tells each caller how many came before."""

    class Count(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.sendall(str(server.calls).encode())
            server.calls += 1

    with socketserver.TCPServer(("127.0.0.1", 0), Count) as server:
        server.calls = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def sometimes(port, passes_when):
    return (
        f"import socket\ndef test_sometimes():\n"
        f"    n = int(socket.create_connection(('127.0.0.1', {port})).recv(9))\n    assert {passes_when}\n"
    )


def test_a_flaky_test_gets_a_ticket_and_does_not_refuse_a_fix(project, counter):
    project.commit(PYTHON | {"test_flaky.py": sometimes(counter, "n % 2 == 0")})
    project.lane(FIX, gates={"test": {"ports": [counter]}}).korun(
        "task", "Fix add", "--verify", "grep -qF 'a + b' calc.py"
    )
    project.korun("--queue")
    assert [(each["name"], each["status"]) for each in project.tickets()] == [
        ("Fix add", "done"),
        ("Make test_flaky.py::test_sometimes reliable", "open"),
    ]


def test_a_flaky_target_proves_nothing(project, counter):
    project.commit({"test_flaky.py": sometimes(counter, "n > 0")})
    project.lane("touch unrelated", gates={"test": {"ports": [counter]}}).auto()
    assert [each["status"] for each in project.tickets()] == ["canceled", "review"]
    assert not (project.path / "unrelated").exists()


def test_a_target_must_be_green_twice(project, counter):
    lucky = (
        f"import socket\ndef add(a, b):\n"
        f"    return 5 + int(socket.create_connection(('127.0.0.1', {counter})).recv(9))\nmul = int.__mul__"
    )
    project.commit(PYTHON).lane(put("calc.py", lucky), gates={"test": {"ports": [counter]}}).auto(code=1)
    assert project.outcomes() == ["blocked", "target-red"]


def test_a_test_that_fails_only_beside_others_is_not_flaky(project):
    files = {
        "state.py": "seen = []\ndef note(): seen.append(1)\n",
        "test_a.py": "import state\ndef test_a(): state.note()\n",
        "test_b.py": "import state\ndef test_b(): assert not state.seen\n",
    }
    project.commit(files).lane("sed -i 's/seen.append(1)/seen.clear()/' state.py").auto()
    assert [each["status"] for each in project.tickets()] == ["done"]


def test_a_fix_may_add_an_assertion_to_a_test(project):
    project.commit(PYTHON).lane(FIX + "echo '    assert add(0, 1) == 1' >> tests/test_calc.py").auto()
    assert project.outcomes() == ["done", "proved"]


def test_verify_may_name_a_test_that_is_still_to_be_written(project):
    assert work_task(project, FEATURE + ITS_TEST, "--verify", "python3 -m pytest tests/test_half.py") == [
        "done",
        "proved",
    ]
    assert project.show()["receipt"]["proof"] == "own-test"


def test_an_own_test_that_does_nothing_proves_nothing(project):
    script = "touch nothing.py;" + put("tests/test_x.py", "import nothing\ndef test_x(): pass")
    assert work_task(project, script) == ["review", "no-proof"]


def test_an_exit_code_that_failing_tests_hid_means_review(project):
    conftest = "def pytest_sessionfinish(session):\n    session.exitstatus = 1\n"
    project.commit(PYTHON | {"conftest.py": conftest}).lane(FIX).auto()
    assert project.outcomes() == ["review", "blind-gate"]


def test_a_fix_is_formatted_where_its_file_was_in_shape(project):
    project.commit(PYTHON | {"ruff.toml": "[format]\n", "untidy.py": "x  = 1\n"})
    project.lane("sed -i 's/a - b/a+b/' calc.py; echo 'y  = 2' >> untidy.py", accept="gates")
    project.korun("scan", "--apply", "--limit", "1")
    project.korun("--queue")
    assert "return a + b" in project.read("calc.py")
    assert project.read("untidy.py") == "x  = 1\ny  = 2\n"


TWO_LINE_STRING = {
    name: text.replace(
        "mod tests {",
        'mod tests {\n    #[test]\n    fn text() {\n        let _ = "two\nlines";\n'
        "        assert_eq!(1 + 1, 2);\n    }\n",
    )
    for name, text in RUST.items()
}
SUM_IN_DATA = {
    "test_data/product.txt": "6\n",
    "tests/test_data.py": "from calc import mul\ndef test_read():\n"
    "    assert mul(2, 3) >= int(open('test_data/product.txt').read())\n",
}
ROWS = (
    "import pytest\nfrom calc import mul\n@pytest.mark.parametrize('a, b', [\n    (1, 2),\n])\n"
    "def test_rows(a, b):\n    assert mul(a, 2) == b\n"
)
TICK = 'require("node:test")("ticks", () => {\n  require("node:assert").match("`", /`/);\n});\n'
SUBTEST = 't.Run("zero", func(t *testing.T) {\\n\\t\\tif Add(0, 0) != 0 {\\n\\t\\t\\tt.Fail()\\n\\t\\t}\\n\\t})'


@pytest.mark.parametrize(
    ("files", "script", "outcome"),
    [
        (TWO_LINE_STRING, "sed -i 's/1 + 1, 2/2, 2/' src/lib.rs", ["review", "test-altered"]),
        (PYTHON | SUM_IN_DATA, "echo 0 > test_data/product.txt", ["review", "test-data"]),
        (PYTHON, add("pyproject.toml", "[tool.'ruff'.lint]\nignore = ['F821']"), ["review", "settings"]),
        (PYTHON | {"tests/run.php": "check\n"}, "sed -i '1i exit' tests/run.php", ["review", "unparsed"]),
        (
            NODE | {"test/tick.test.js": TICK},
            add("test/tick.test.js", TICK.replace("ticks", "more")),
            ["done", "proved"],
        ),
        (
            PYTHON | {"tests/test_rows.py": ROWS},
            "sed -i 's/^])/    (\\n        2,\\n        4,\\n    ),\\n&/' tests/test_rows.py",
            ["done", "proved"],
        ),
        (GO, f"sed -i 's/^func TestAdd.*/&\\n\\t{SUBTEST}/' calc_test.go", ["done", "proved"]),
        (
            PYTHON,
            put("tests/conftest.py", "import pytest\n@pytest.fixture\ndef pair():\n    return 0, 1")
            + add("tests/test_calc.py", "def test_pair(pair):\n    assert add(*pair) == 1"),
            ["done", "proved"],
        ),
    ],
    ids=[
        "below a long string",
        "test data",
        "quoted key",
        "no grammar",
        "backtick",
        "wrapped row",
        "subtest",
        "fixture",
    ],
)
def test_what_a_fix_does_beside_is_read_by_its_syntax(project, files, script, outcome):
    project.commit(files).lane(FIX + script).auto(code=None)
    assert project.outcomes() == outcome, project.korun("show", "PLF-001").stdout


def test_ticket_done_does_not_close_what_a_lane_would_hold(project):
    project.commit(fixed(PYTHON) | {"ruff.toml": "", "report.py": "print(totl)\n"}).lane("true")
    project.korun("scan", "--apply")
    project.korun("ticket", "start", "PLF-001")
    project.write({"report.py": "print(totl)  # noqa\n"})
    assert "adds a suppression" in project.korun("ticket", "done", "PLF-001", code=1).stdout
    assert project.ticket()["status"] == "in_progress"
