"""The policy's switches and lists, wherever korun can hold someone to them."""

import shutil

import pytest
from direct_tickets import plan, set_policy, shell, statuses
from samples import PYTHON

GIT_ACTS = {
    "allow_commit": "git commit -q --allow-empty -m x",
    "allow_push": "git -C . push -q ../remote HEAD:main",
    "allow_branch_create": "git branch new",
    "allow_branch_switch": "git checkout -q other",
    "allow_tag": "git tag v1",
}


def refs(project):
    return project.git("for-each-ref") + project.git("symbolic-ref", "HEAD") + project.git("ls-remote", "../remote")


@pytest.fixture
def repository(project):
    project.commit().git("branch", "other")
    project.git("init", "-q", "--bare", "../remote")
    return project


@pytest.mark.parametrize("hidden", [False, True], ids=["in the ticket", "in a script that it runs"])
@pytest.mark.parametrize("switch", GIT_ACTS)
def test_each_git_switch_holds_a_shell_ticket(repository, switch, hidden):
    repository.write({"act.sh": GIT_ACTS[switch]})
    ticket = shell("sh act.sh" if hidden else f"true && {GIT_ACTS[switch]}")
    before = refs(repository)
    plan(repository, ticket).korun("--queue", code=1)
    assert f"llm.{switch}" in repository.ticket("T-1")["execution"]["last_error"]
    assert refs(repository) == before
    set_policy(repository, **{switch: True})
    plan(repository, ticket).korun("--queue")
    assert refs(repository) != before


def test_reading_git_and_other_repositories_are_not_restricted(repository):
    repository.commit({"a.txt": "a", "own.sh": "git init -q ../own && git -C ../own commit -q --allow-empty -m x"})
    script = "git status && git branch -a && git tag -l && git checkout -- a.txt && git checkout a.txt && sh own.sh"
    plan(repository, shell(f"{script}; echo 'git push' > /dev/null")).korun("--queue")
    assert repository.git("-C", "../own", "log", "--format=%s") == "x\n"


@pytest.mark.parametrize(
    ("script", "rule", "loosened"),
    [
        ("echo 'dd'  if=x", "forbidden_shell_patterns", {"allow_destructive_shell": True}),
        ("echo x > ./.env", "forbidden_paths", {"forbidden_paths": []}),
        ("sed -i s/a/a/ .planfile/sprints/current.yaml", "require_planfile", {"require_planfile_lifecycle": False}),
    ],
)
def test_the_lists_and_the_lifecycle_hold_a_shell_ticket(project, script, rule, loosened):
    assert rule in plan(project, shell(script)).korun("--queue", code=1).stdout
    set_policy(project, **loosened)
    plan(project, shell(script)).korun("--queue")


def test_a_launched_agent_gets_the_prompt_and_is_held_to_the_policy(repository):
    tools = repository.scratch / "bin"
    tools.mkdir()
    (tools / "codex").write_text('#!/bin/sh\nhead -1 "$KORUN_PROMPT_FILE"\ngit tag v1 || exit 7\n')
    (tools / "codex").chmod(0o755)
    plan(repository, {})
    done = repository.korun("agent", "--launch", env=repository.env | {"PATH": f"{tools}:/usr/bin:/bin"}, code=7)
    assert "# koru handoff" in done.stdout
    assert "llm.allow_tag" in done.stderr


@pytest.fixture
def working(project):
    """An agent has started PLF-001 in the checkout. One test failed before, which is not its business."""
    project.commit(PYTHON).configure()
    project.korun("task", "Tidy up")
    project.korun("ticket", "start", "PLF-001")
    return project


def edit(project, name, old, new):
    project.write({name: project.read(name).replace(old, new)})


@pytest.mark.parametrize("verb", ["done", "complete"])
def test_closing_agent_work_is_refused_on_a_regression(working, verb):
    edit(working, "calc.py", "a * b", "a ** b")
    working.commit()
    assert "test_mul" in working.korun("ticket", verb, "PLF-001", code=1).stdout
    assert statuses(working) == ["in_progress"]
    assert "a ** b" in working.read("calc.py")
    edit(working, "calc.py", "a ** b", "b * a")
    working.korun("ticket", verb, "PLF-001")
    assert working.ticket()["outputs"]["result"]["verdict"] == "unverified"


@pytest.mark.parametrize(
    "change", [{"tests/test_calc.py": "def test_nothing():\n    assert 1\n"}, {".github/x.yml": "on: []"}]
)
def test_removing_a_test_or_touching_a_forbidden_path_is_refused_too(working, change):
    working.write(change).korun("ticket", "done", "PLF-001", code=1)


def test_other_ways_to_set_the_status_are_held_too(working):
    edit(working, "calc.py", "a * b", "a ** b")
    working.korun("ticket", "update", "PLF-001", "--status", "done", code=1)
    working.korun("ticket", "bulk-update", "--status-filter", "in_progress", "--new-status", "done", "-f", code=1)
    assert statuses(working) == ["in_progress"]


def test_a_waiver_or_the_policy_lets_a_regression_through(working):
    edit(working, "calc.py", "a * b", "a ** b")
    working.korun("gate", "authorize", "PLF-001", "--mode", "advisory", "--reason", "r", "--skipped", "lint")
    working.korun("ticket", "done", "PLF-001", code=1)
    working.korun("gate", "authorize", "PLF-001", "--mode", "mandatory_human", "--reason", "r")
    working.korun("ticket", "done", "PLF-001", code=1)
    working.korun("gate", "authorize", "PLF-001", "--mode", "advisory", "--reason", "r", "--skipped", "test")
    working.korun("ticket", "done", "PLF-001")
    working.korun("task", "Another")
    working.korun("ticket", "done", "PLF-002", code=1)
    set_policy(working, require_ci_pass_before_complete=False)
    working.korun("ticket", "done", "PLF-002")


def test_a_target_must_turn_green_and_is_then_proved(project):
    project.commit(PYTHON).configure().korun("scan", "--apply")
    assert "still fails" in project.korun("ticket", "done", "PLF-001", code=1).stdout
    edit(project, "calc.py", "a - b", "a + b")
    project.korun("ticket", "done", "PLF-001")
    result = project.ticket()["outputs"]["result"]
    assert (result["verdict"], result["proof"]) == ("done", "target")


def test_what_was_broken_before_the_start_is_not_the_agents_fault(project):
    project.commit(PYTHON).configure().korun("task", "Write notes")
    edit(project, "calc.py", "a * b", "a ** b")
    project.korun("ticket", "start", "PLF-001")
    project.write({"notes.txt": "done"}).korun("ticket", "done", "PLF-001")


def test_a_persons_ticket_runs_no_gate(working):
    edit(working, "calc.py", "a * b", "a ** b")
    working.korun("ticket", "create", "Buy milk")
    working.korun("ticket", "done", "PLF-002")
    assert working.ticket("PLF-002")["outputs"]["result"]["verdict"] == "unverified"


def test_a_failing_ci_command_refuses_and_an_unknown_gate_is_pointed_out(working):
    working.write({".planfile/.koru/policy.yaml": "ci: {command: 'false'}"})
    assert "ci.command fails" in working.korun("ticket", "done", "PLF-001", code=1).stdout
    waive = ["gate", "authorize", "PLF-001", "--mode", "auto", "--reason", "r", "--skipped"]
    assert "'tests' waives nothing" in working.korun(*waive, "tests").stdout
    working.korun(*waive, "ci")
    assert "PLF-001 is not verified" in working.korun("ticket", "done", "PLF-001").stderr


def test_a_forbidden_word_inside_a_name_is_harmless_and_a_dry_run_tells(project):
    plan(project, shell("echo test_shutdown.py reboot.md"), shell("echo /sbin/shutdown now"))
    lines = project.korun("--queue", "--loop", "--dry-run").stdout.splitlines()
    assert ["would be blocked" in line for line in lines[1::2]] == [False, True]


def test_without_a_repository_the_ci_command_decides(project):
    shutil.rmtree(project.path / ".git")
    plan(project, {"labels": ["llm-ready"]}).write({".planfile/.koru/policy.yaml": "ci: {command: test -f ok}"})
    project.korun("ticket", "done", "T-1", code=1)
    project.write({"ok": ""}).korun("ticket", "done", "T-1")
