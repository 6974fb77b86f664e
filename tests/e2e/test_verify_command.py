"""A mistaken verify command costs no attempt, and can be corrected."""

import pytest
from direct_tickets import plan
from samples import FIX, PYTHON, QUICK_GATE, quick
from scripted_model import ScriptedModel
from served import Served
from test_mcp_server import serve

MISTAKES = {
    "pytset -q": "did you mean pytest",
    "cd src && CI=1 timeout 60 nosuchprogram": "no program 'nosuchprogram'",
    "pytest -q | tial -1": "no program 'tial'",
    ".venv/bin/pytset": "no program",
    "python3 -m pytset -q": "misspelling of pytest",
    "go tets ./...": "misspelling of test",
    "pytest -k 'add": "yntax error",
    "ruff chekc .": "misspelling of check",
    "pytest \u2013q": "dash or quote",
    "`pytest -q`": "backticks",
    "[[ -f made ]]": "it runs with sh",
}


@pytest.fixture
def shop(project):
    return project.commit(quick("a") | {"src/a": "good\n"}).lane("echo new > made", gates=QUICK_GATE, max_attempts=2)


def test_a_mistake_is_refused_wherever_the_command_is_given(shop):
    shop.korun("task", "Make it", "--verify", "test -e made")
    before = shop.tickets()
    with Served(shop) as server:
        for command, words in MISTAKES.items():
            assert words in shop.korun("task", "Other", "--verify", command, code=2).stderr
            assert words in shop.korun("ticket", "update", "PLF-001", "--verify", command, code=2).stderr
            source = {"source": {"context": {"verify": command}}}
            for method, path, body in (
                ("POST", "/api/tickets/create", {"title": "Other", "verify": command}),
                ("POST", "/api/tickets/update", {"ticket_id": "PLF-001", "verify": command, "title": "Other"}),
                ("POST", "/tickets", {"name": "Other", **source}),
                ("PATCH", "/tickets/PLF-001", source),
            ):
                assert words in server.request(method, path, body, status=400).json["error"]
    assert shop.tickets() == before


def test_what_is_still_to_be_written_is_no_mistake(shop):
    shop.write({".venv/bin/own": "#!/bin/sh\n"})
    (shop.path / ".venv/bin/own").chmod(0o755)
    for command in (
        "./check.sh",
        "sh scripts/new.sh && test -e made",
        "pytest tests/test_new.py::test_new",
        "python3 -m newtool",
        "make test2",
        "own --check; .venv/bin/own",
        "check() { test -e made; }; check",
        "command -v nosuchprogram || exit 1",
        "PATH=bin:$PATH newtool",
        "for n in 1 2; do [ -e made ]; done",
    ):
        shop.korun("task", "Make it", "--verify", command)


def test_a_script_that_the_lane_has_to_write_gets_its_attempt(shop):
    shop.lane("printf '#!/bin/sh\\n' > check.sh; chmod +x check.sh", gates=QUICK_GATE)
    shop.korun("task", "Write the check", "--verify", "./check.sh")
    shop.korun("--queue", code=None)
    assert shop.show()["candidate"]["patch"][0]["path"] == "check.sh"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("pytset -q", "no program 'pytset'"),
        ("python3 -m pytset", "misspelling of pytest"),
        ("pytest -k 'add", "yntax error"),
        ("pytest --qiuet", "unrecognized arguments: --qiuet"),
        ("go frobnicate", "unknown command"),
    ],
)
def test_a_stored_mistake_spends_no_attempt_and_is_corrected(project, command, words):
    project.commit(PYTHON).lane(FIX, max_attempts=2)
    plan(project, {"labels": ["llm-ready"], "source": {"tool": "human", "context": {"verify": command}}})
    said = project.korun("--queue", code=1).stdout
    assert words in said
    assert "korun ticket update T-1 --verify" in said
    assert project.outcomes("T-1") == ["blocked"]
    project.korun("ticket", "update", "T-1", "--verify", "python3 -m pytest -q")
    project.korun("--queue")
    assert project.outcomes("T-1") == ["done", "proved"]


def test_a_task_in_the_checkout_asks_no_model(shop):
    with ScriptedModel() as model:
        shop.env |= {"KORUN_BASE_URL": model.url, "KORUN_MODEL": "scripted"}
        assert "no program 'pytset'" in shop.korun("--verify", "pytset -q", "--", "Make it", code=2).stderr


def test_a_program_that_the_projects_own_script_lacks_is_work_for_the_lane(shop):
    shop.commit({"run.sh": "ecoh hello\n"}).lane("sed -i s/ecoh/echo/ run.sh", gates=QUICK_GATE)
    shop.korun("task", "Fix run.sh", "--files", "run.sh", "--verify", "sh run.sh")
    shop.korun("--queue")
    assert shop.read("run.sh") == "echo hello\n"


def test_the_check_cannot_change_under_an_attempt_or_through_mcp(shop):
    shop.lane("wait_for go; echo new > made", gates=QUICK_GATE).korun("task", "Make it", "--verify", "test -e made")
    with serve(shop) as tools:
        assert "verify" in tools.fails("update_ticket", ticket_id="PLF-001", verify="true")
    run = shop.start("--queue")
    shop.await_lane("go")
    refused = shop.korun("ticket", "update", "PLF-001", "--verify", "false", code=1)
    shop.release_lane("go")
    run.communicate(timeout=60)
    assert "being worked on" in refused.stdout
    assert shop.ticket()["source"]["context"]["verify"] == "test -e made"
