import json

from lazy_changes import fixed
from samples import FIX, PYTHON, QUICK_GATE, quick


def titles(project):
    project.configure().korun("scan", "--apply")
    return [each["name"] for each in project.tickets()]


def test_without_apply_nothing_is_written(project):
    project.commit(PYTHON)
    found = json.loads(project.korun("scan", "--format", "json").stdout)
    assert [each["title"] for each in found["suggestions"]] == ["Fix failing test tests/test_calc.py::test_add"]
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_scanning_twice_files_nothing_new(project):
    project.commit(PYTHON | {"ruff.toml": "", "untidy.py": "import os\n"})
    first = titles(project)
    project.write({"untidy.py": "\n\nimport os\nimport sys\n"})
    assert titles(project) == first
    assert len(first) == 2


def test_an_import_error_is_one_ticket(project):
    tests = {f"test_{name}.py": "import core\n\n\ndef test_it():\n    assert core\n" for name in "abc"}
    project.commit({"core.py": "import jsno\n", **tests})
    assert titles(project) == ["Fix the error in core.py: ModuleNotFoundError: No module named 'jsno'"]
    project.lane("echo 'import json' > core.py").auto()
    assert project.outcomes() == ["done", "proved"]


def test_a_syntax_error_is_one_ticket_for_linter_and_tests(project):
    project.commit(
        PYTHON
        | {
            "ruff.toml": "[format]\n",
            "calc.py": "import os\n\n\ndef add(a, b)\n    return a + b\n\n\nmul = int.__mul__\n",
        }
    )
    assert len(titles(project)) == 1
    project.lane("sed -i 's/^def.*/&:/' calc.py").auto()
    assert [each["status"] for each in project.tickets()] == ["done", "done"]
    assert "import os" not in project.read("calc.py")


def test_the_cases_of_a_parametrised_test_are_one_ticket(project):
    test = "import pytest\n\n\n@pytest.mark.parametrize('n', [1, 2, 3])\ndef test_small(n):\n    assert n < 2\n"
    assert titles(project.commit({"test_a.py": test})) == ["Fix failing test test_a.py::test_small"]


def test_a_files_findings_are_one_ticket(project):
    project.commit({"ruff.toml": "[format]\n", "a.py": "import os\nimport sys\nx  = 1\n", "b.py": "import os\n"})
    assert titles(project) == ["Fix 3 findings in a.py", "Fix 1 finding in b.py"]


def test_a_run_files_a_bounded_number_and_says_how_many_remain(project):
    project.commit(quick(*(f"t{number}" for number in range(30)))).configure(gates=QUICK_GATE)
    assert "5 more problems remain" in project.auto().stdout
    assert len(project.tickets()) == 25
    assert "3 more problems remain" in project.korun("scan", "--apply", "--limit", "2").stdout


def test_a_fault_in_a_test_file_may_be_fixed_there(project):
    project.commit(PYTHON | {"test_more.py": "def test_more()\n    assert True\n"})
    project.lane(f"if [ $KORUN_TICKET = PLF-001 ]; then sed -i '1s/$/:/' test_more.py; else {FIX} fi").auto()
    assert [("edits-tests" in each["labels"], each["status"]) for each in project.tickets()] == [
        (True, "done"),
        (False, "done"),
    ]


def test_that_label_is_no_licence_to_weaken_the_test(project):
    project.commit({"ruff.toml": "", "test_a.py": "def test_a():\n    assert (1 == 1) == True\n"})
    project.lane("sed -i 's/assert.*/pass/' test_a.py", ladder=["mine"]).auto()
    assert project.outcomes() == ["review", "test-altered"]


def test_a_name_that_the_code_lacks_is_not_the_tests_fault(project):
    project.commit(PYTHON | {"test_more.py": "from calc import div\n\n\ndef test_div():\n    assert div(6, 3) == 2\n"})
    titles(project)
    assert not any("edits-tests" in each["labels"] for each in project.tickets())


def test_a_ticket_whose_target_is_green_closes_without_a_lane(project):
    titles(project.commit(PYTHON))
    project.run("sh", "-c", FIX)
    assert "green already" in project.auto().stdout
    assert project.outcomes() == ["done"]


def test_a_ticket_whose_test_was_removed_is_canceled_not_done(project):
    titles(project.commit(PYTHON))
    project.run("sed", "-i", "/def test_add/,$d", "tests/test_calc.py")
    project.auto()
    assert project.outcomes() == ["canceled"]


def test_a_ticket_whose_test_cannot_load_waits_for_that_fix(project):
    titles(project.commit(PYTHON))
    project.write({"calc.py": PYTHON["calc.py"].replace("mul(a, b):", "mul(a, b)")})
    project.lane(FIX).korun("--queue", "--loop")
    assert project.outcomes() == ["open"]


def test_a_blocked_ticket_closes_once_the_user_has_fixed_it(project):
    assert "not logged in" in project.commit(PYTHON).lane("echo not logged in; exit 1").auto(code=1).stdout
    project.run("sh", "-c", FIX)
    project.auto()
    assert project.outcomes()[0] == "done"


def test_a_bug_that_a_fixture_meets_is_a_ticket(project):
    test = "import calc, pytest\n@pytest.fixture\ndef five():\n    assert calc.add(2, 3) == 5\ndef test_a(five): pass\n"
    project.commit({"calc.py": PYTHON["calc.py"], "test_a.py": test}).lane(FIX).auto()
    assert project.outcomes() == ["done", "proved"]


def test_a_package_that_is_not_installed_is_for_a_person(project):
    project.commit(fixed(PYTHON) | {"requirements.txt": "absent\n", "test_more.py": "import absent\nabsent.run()\n"})
    project.lane("touch absent.py").auto()
    assert [(each["name"], each["status"]) for each in project.tickets()] == [
        ("Install absent, which the tests need", "open")
    ]
