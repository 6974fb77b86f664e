"""A suite that is green for the user gets no ticket, whatever the sandbox withholds from it."""

import json
import re
import socket

import pytest
import yaml
from samples import FIX, GO, PYTHON, RUST

GREEN = PYTHON | {"calc.py": PYTHON["calc.py"].replace("a - b", "a + b")}


def with_test(body, files=GREEN):
    return files | {"tests/test_more.py": f"import os, socket, subprocess\ndef test_more():\n    {body}\n"}


def follow_the_advice(project, lacks):
    """Nothing is filed, and the line that korun offers makes the test pass."""
    project.run("python3", "-B", "-m", "pytest", "-p", "no:cacheprovider")
    printed = project.configure().korun("scan", "--apply")
    assert project.tickets() == []
    notice = printed.stdout + printed.stderr
    assert f"no ticket for tests/test_more.py::test_more: the sandbox lacks {lacks}" in notice
    project.configure(**yaml.safe_load(re.search("`((gates|work): .*?)`", notice)[1]))
    assert re.search(r"3 passed +\d", project.korun("scan").stdout)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("SHOP_REGION", "assert os.environ['SHOP_REGION'] == 'eu'"),
        (
            "SHOP_REGION",
            "region = os.getenv('SHOP_REGION', 'us'), os.getenv('SHOP_NAME')\n    assert region[0] == 'eu'",
        ),
        ("SHOP_API_KEY", "assert os.environ['SHOP_API_KEY']"),
    ],
    ids=["in the error", "with a default", "a secret"],
)
def test_a_variable(project, name, body):
    project.env |= {name: "eu", "SHOP_NAME": "mine"}
    follow_the_advice(project.commit(with_test(body)), f"your variable {name}.")


def test_a_server_on_loopback(project):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        project.commit(with_test(f"socket.create_connection(('127.0.0.1', {port})).close()"))
        follow_the_advice(project, f"this machine's port {port}")


def test_a_file_in_the_home_folder(project):
    (project.home / "rates.csv").write_text("1")
    project.commit(with_test("assert open(os.path.expanduser('~/rates.csv')).read()"))
    follow_the_advice(project, f"{project.home}/rates.csv")


def test_a_file_in_an_ignored_folder(project):
    project.commit(with_test("assert open('data/rates.csv').read()") | {".gitignore": "data\n"})
    follow_the_advice(project.write({"data/rates.csv": "1"}), 'the ignored folder "data/"')


def test_a_bug_still_gets_its_ticket_beside_such_a_test(project):
    project.env["SHOP_REGION"] = "eu"
    project.commit(with_test("assert os.environ['SHOP_REGION']", PYTHON)).lane(FIX).auto()
    assert [(each["name"].split("::")[1], each["status"]) for each in project.tickets()] == [("test_add", "done")]


def test_a_new_file_that_git_ignores_is_named(project):
    project.commit(PYTHON | {".gitignore": "lib/\n*.log\n"})
    printed = project.lane("mkdir lib; touch lib/helper.py run.log\n" + FIX).auto()
    assert "no part of the change: lib/helper.py\n" in printed.stdout + printed.stderr


def test_a_ticket_that_was_filed_before_goes_to_no_lane(project):
    project.commit(with_test("assert os.environ['SHOP_REGION']")).lane("true").korun("scan", "--apply")
    project.env["SHOP_REGION"] = "eu"
    assert "lacks your variable SHOP_REGION" in project.auto(code=1).stdout
    assert project.outcomes() == ["blocked"]


@pytest.mark.parametrize(
    "body",
    [
        "assert 'NO_COLOR' not in os.environ and os.environ['TERM'] != 'dumb'",
        "assert open('staticfiles/manifest.json').read()",
        "subprocess.run('linked-tool', check=True)",
    ],
    ids=["colour", "an ignored folder", "a link on PATH"],
)
def test_what_is_harmless_is_passed_on(project, body):
    tool = project.home / "src/tool/run.sh"
    project.write({tool: f"#!/bin/sh\n! test -e {tool.parent}/private\n", tool.parent / "private": ""})
    tool.chmod(0o755)
    (project.home / "bin").mkdir()
    (project.home / "bin/linked-tool").symlink_to(tool)
    project.env["PATH"] += f":{project.home}/bin"
    project.commit(with_test(body) | {".gitignore": "staticfiles/\n"}).write({"staticfiles/manifest.json": "{}"})
    assert re.search(r"3 passed +\d", project.configure().korun("scan").stdout)


UNITTEST = """\
    import unittest
    class Names(unittest.TestCase):
        def test_case(self): pass
        def test_skips(self): {}
    """


def test_a_test_may_have_the_name_of_an_attribute_of_unittest(project):
    printed = project.commit({"tests.py": UNITTEST.format("self.skipTest('')")}).configure().korun("scan", "--apply")
    assert "1 passed, 1 skipped" in printed.stdout and project.tickets() == []


def test_a_fault_in_the_reporter_is_no_ticket(project):
    project.commit({"tests.py": UNITTEST.format("import korun_report; del korun_report.Report.write")})
    assert "stops in korun's own reporter" in project.configure().korun("scan", "--apply", code=1).stderr
    assert project.tickets() == []


@pytest.mark.parametrize(("ci", "titles"), [("pytest", []), ("ruff format --check", ["Format ugly.py"])])
def test_old_files_are_to_be_formatted_only_if_ci_says_so(project, ci, titles):
    files = {"ruff.toml": "[format]\n", "ugly.py": "x  = 1\n", ".gitlab-ci.yml": f"a: {{script: {ci}}}"}
    project.commit(GREEN | files).configure().korun("scan", "--apply")
    assert [each["name"] for each in project.tickets()] == titles


@pytest.mark.parametrize(
    ("script", "titles"),
    [("eslint .", ["a.js", "src/a.js"]), ("eslint src", ["src/a.js"]), ("node build.js && eslint src", [])],
)
def test_old_findings_get_tickets_only_where_the_project_lints(project, script, titles):
    settings = 'module.exports = [{ rules: { "no-debugger": "error" } }];\n'
    manifest = json.dumps({"scripts": {"lint": script}})
    project.commit({"package.json": manifest, "eslint.config.js": settings, "a.js": "debugger", "src/a.js": "debugger"})
    project.use_node_tools().configure().korun("scan", "--apply")
    assert [each["name"] for each in project.tickets()] == [f"Fix 1 finding in {each}" for each in titles]


GO_USER = {
    "go.mod": GO["go.mod"] + "\nrequire example.test/gone v1.0.0\n",
    "go.sum": f"example.test/gone v1.0.0 h1:{'A' * 43}=\nexample.test/gone v1.0.0/go.mod h1:{'A' * 43}=\n",
    "gone.go": 'package calc\n\nimport _ "example.test/gone"\n',
}
RUST_USER = {"Cargo.toml": RUST["Cargo.toml"] + '[dependencies]\ngone = "1"\n'}


@pytest.mark.parametrize(
    ("files", "cache"),
    [(GO | GO_USER, "go/pkg/mod/cache/download"), (GO | GO_USER, "none"), (RUST | RUST_USER, "none")],
    ids=["go", "go with no cache", "cargo"],
)
def test_a_dependency_that_is_not_downloaded_is_no_ticket(project, files, cache):
    (project.home / cache).mkdir(parents=True)
    project.commit(GREEN | {f"other/{name}": text for name, text in files.items()})
    printed = project.configure().korun("scan", "--apply").stdout
    assert printed.count("other/ needs dependencies that are not downloaded") == 1 and project.tickets() == []
