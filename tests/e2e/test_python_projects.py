"""Python as people run it: its runners, its environments and its checks."""

import sys

import pytest
from samples import FIX, PYTHON

CALC = {"calc.py": PYTHON["calc.py"]}
UNITTEST = """\
    import unittest
    from calc import add, mul

    class Sums(unittest.TestCase):
        def test_mul(self):
            self.assertEqual(mul(2, 3), 6)

        def test_add(self):
            for a, b, wanted in [(2, 3, 5), (1, 0, 1)]:
                with self.subTest(a=a):
                    self.assertEqual(add(a, b), wanted)
    """
DJANGO = CALC | {
    "manage.py": """\
        import os, sys
        from django.core.management import execute_from_command_line
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
        execute_from_command_line(sys.argv)
        """,
    "settings.py": """\
        SECRET_KEY = "x"
        INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "shop"]
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db"}}
        """,
    "shop/__init__.py": "",
    "shop/tests.py": """\
        from django.contrib.auth.models import User
        from django.test import TestCase
        from calc import add

        class Users(TestCase):
            def test_count(self):
                self.assertEqual(add(User.objects.count(), 1), 1)
        """,
}


def virtualenv(project, folder):
    project.run(sys.executable, "-m", "venv", "--without-pip", folder)
    return project.path / folder


@pytest.mark.parametrize(
    ("files", "tool", "test"),
    [
        (DJANGO, "manage.py test", "shop/tests.py::Users::test_count"),
        (CALC | {"tests.py": UNITTEST}, "unittest", "tests.py::Sums::test_add[(a=2)]"),
        (
            CALC | {"sum_tests.py": UNITTEST, "run_tests.py": "import unittest\nunittest.main('sum_tests')\n"},
            "unittest",
            "sum_tests.py::Sums::test_add[(a=2)]",
        ),
    ],
    ids=["django", "tests.py", "sum_tests.py"],
)
def test_a_failure_is_found_and_its_fix_lands(project, files, tool, test):
    assert tool in project.commit(files).lane(FIX).auto().stdout
    assert [(each["name"], each["status"]) for each in project.tickets()] == [(f"Fix failing test {test}", "done")]


@pytest.mark.parametrize("name", ["tests.py", "test_calc.py"], ids=["unittest", "pytest"])
def test_breaking_a_subtest_of_a_red_test_is_refused(project, name):
    other = "\n        def test_other(self):\n            self.assertEqual(mul(1, 1), 2)\n"
    project.commit(CALC | {name: UNITTEST.rstrip(" ") + other})
    project.lane("sed -i 's/a \\* b/max(a * b, 2)/; s/a - b/9/' calc.py").auto(code=1)
    (ticket,) = [each["id"] for each in project.tickets() if each["name"].endswith("test_other")]
    assert project.outcomes(ticket) == ["blocked", "regression"]


def conda(project):
    """A virtualenv in conda's place, as a real one cannot be made without the network."""
    folder = virtualenv(project, project.home / "miniforge3/envs/calc")
    project.write({"environment.yml": "name: calc\n", project.home / ".conda/environments.txt": f"{folder}\n"})


@pytest.mark.parametrize(
    "make",
    [
        "uv venv --offline",
        "poetry env use /usr/bin/python3",
        "pipenv --python /usr/bin/python3",
        "touch Pipfile && pipenv --python /usr/bin/python3 && rm .venv",
        "PDM_VENV_IN_PROJECT=0 PDM_CHECK_UPDATE=0 pdm run true",
        "python3 -m venv --without-pip py311",
        conda,
    ],
    ids=["uv", "poetry", "pipenv", "older pipenv", "pdm", "subfolder", "conda"],
)
def test_the_projects_own_interpreter_is_found_where_its_tool_keeps_it(project, make):
    tests = {"tests/test_calc.py": UNITTEST.replace("import unittest", "import unittest, only_here")}
    project.commit(CALC | tests | {"pyproject.toml": PYTHON["pyproject.toml"], ".gitignore": "py311\n.pdm-python\n"})
    make(project) if callable(make) else project.run("sh", "-c", make)
    (settings,) = project.scratch.rglob("pyvenv.cfg")
    (next(settings.parent.glob("lib/*/site-packages")) / "only_here.py").write_text("")
    assert "unittest" in project.lane("python3 -c 'import only_here' && " + FIX).auto().stdout
    assert project.outcomes() == ["done", "proved"]


def test_a_pytest_from_outside_the_virtualenv_is_never_used(project):
    virtualenv(project.commit(PYTHON | {".gitignore": ".venv\n"}), ".venv")
    assert "No module named pytest" in project.configure().korun("scan", code=1).stderr


FAILS_TWICE = """\
    import pytest
    from calc import add

    @pytest.fixture
    def checked():
        yield
        assert add(1, 1) == 2

    def test_add(checked):
        assert add(2, 3) == 5
    """
OWN_GATE = {"test": {"run": 'python3 -m pytest --junitxml="$KORUN_REPORT"', "report": "junit"}}


@pytest.mark.parametrize("gates", [{}, OWN_GATE], ids=["detected", "own"])
@pytest.mark.parametrize("options", ["", "--reruns 2"])
def test_a_test_that_pytest_reports_twice_can_be_fixed(project, options, gates):
    project.commit(CALC | {"test_calc.py": FAILS_TWICE, "pytest.ini": f"[pytest]\naddopts = {options}\n"})
    project.lane(FIX, gates).auto()
    assert project.outcomes() == ["done", "proved"]


@pytest.mark.parametrize(
    "tests",
    [
        {"test_calc.py": "from calc import *\ndef test_ends(): count(3)\ndef test_mul(): assert mul(2, 3) == 6\n"},
        {"tests.py": "import unittest, calc\nclass A(unittest.TestCase):\n    def test_ends(self): calc.count(3)\n"},
    ],
    ids=["pytest", "unittest"],
)
def test_a_test_that_never_ends_gets_a_ticket(project, tests):
    endless = "def mul(a, b):\n    return a * b\ndef count(n):\n    while n:\n        n += 1\n"
    project.commit({"calc.py": endless} | tests).lane("sed -i s/+=/-=/ calc.py", {"test": {"timeout": "6s"}}).auto()
    (ticket,) = project.tickets()
    assert (
        ticket["name"].endswith("test_ends") and "does not end" in ticket["description"] and ticket["status"] == "done"
    )


def test_a_bug_that_makes_later_fixtures_fail_gets_a_ticket(project):
    tests = """\
        import pytest
        from calc import add
        held = []

        @pytest.fixture
        def lock():
            if held:
                raise RuntimeError("still locked")

        def test_add():
            held.append(1)
            assert add(2, 3) == 5
            held.clear()

        @pytest.mark.parametrize("n", range(5))
        def test_later(lock, n):
            pass
        """
    project.commit(CALC | {"test_calc.py": tests}).lane(FIX).auto()
    assert project.outcomes() == ["done", "proved"]


def test_one_line_that_fails_many_tests_gets_one_ticket(project):
    tests = "from calc import add\n" + "".join(
        f"def test_{n}():\n    assert add({n}, 1) == {n + 1}\n" for n in range(60)
    )
    project.commit(CALC | {"test_calc.py": tests}).lane(FIX).auto()
    assert [each["status"] for each in project.tickets()] == ["done"]


def test_black_formats_what_a_lane_changes(project):
    project.commit(PYTHON | {"pyproject.toml": "[tool.black]\n"}).lane("sed -i 's/a - b/a+b/' calc.py").auto()
    assert project.outcomes() == ["done", "proved"] and "a + b" in project.read("calc.py")
