"""show, accept and reject, and the run as a terminal shows it."""

import os
import pty
import select
import subprocess

import pytest
from samples import QUICK_FIX, QUICK_GATE, quick


@pytest.fixture
def in_review(project):
    project.commit(quick("a") | {"src/a": "good\n"}).lane("echo words > $KORUN_TICKET.md", gates=QUICK_GATE)
    for text in ("Write one page", "Write another"):
        project.korun("task", text)
    assert "For your review (2)" in project.auto().stdout
    assert not list(project.path.glob("*.md"))
    return project


def test_show_gives_the_reason_the_evidence_and_the_diff(in_review):
    shown = in_review.korun("show", "PLF-001").stdout
    assert all(part in shown for part in ("nothing proves the change", "candidate  1 passed", "+words"))
    in_review.git("apply", input=in_review.korun("show", "PLF-001", "--format", "patch").stdout)
    assert in_review.read("PLF-001.md") == "words\n"


def test_accept_all_lands_each(in_review):
    in_review.korun("accept", "--all")
    assert [(each["status"], each["outputs"]["result"]["accepted"]) for each in in_review.tickets()] == [
        ("done", True)
    ] * 2
    assert len(list(in_review.path.glob("*.md"))) == 2


def test_accept_judges_again(in_review):
    in_review.lane("true", gates=QUICK_GATE | {"no pages": {"run": "! ls *.md"}})
    assert "fails now" in in_review.korun("accept", "PLF-001", code=1).stdout
    assert (in_review.outcomes()[0], list(in_review.path.glob("*.md"))) == ("review", [])


def test_reject_lands_nothing_and_a_retry_is_told_why(in_review):
    in_review.korun("reject", "PLF-001", "--reason", "too short")
    assert in_review.outcomes()[0] == "blocked"
    in_review.korun("retry", "PLF-001")
    in_review.lane("grep short $KORUN_PROMPT_FILE > why.md", gates=QUICK_GATE).auto()
    assert "rejected it: too short" in in_review.show()["diff"]


def on_a_terminal(project, *args, typed=b""):
    ours, theirs = pty.openpty()
    environment = project.env | {"TERM": "xterm"}
    run = subprocess.Popen(
        [project.binary, *args], cwd=project.path, env=environment, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.write(ours, typed)
    screen = b""
    while run.poll() is None or select.select([ours], [], [], 0)[0]:
        screen += os.read(ours, 4096) if select.select([ours], [], [], 0.05)[0] else b""
    for each in (ours, theirs):
        os.close(each)
    return run.returncode, screen.decode()


def test_a_terminal_gets_live_progress_and_no_control_sequence_of_the_lanes(project):
    project.commit(quick("a")).lane(
        "sleep 0.2; printf '\\033]0;title\\007thinking\\n'; sleep 0.4;" + QUICK_FIX, gates=QUICK_GATE
    )
    code, screen = on_a_terminal(project, "auto", "--until-idle")
    assert code == 0
    assert all(part in screen for part in ("thinking", "\x1b[J", "\x1b[32mLanded (1)"))
    assert "]0;" not in screen


@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"\n", 2)])
def test_a_terminal_asks_about_trust(project, answer, code):
    project.commit(quick("a")).configure().write({"koru.yaml": "lanes: {new: {command: 'true'}}"})
    ended, screen = on_a_terminal(project, "scan", typed=answer)
    assert (ended, "lanes.new.command" in screen, "[y/N]" in screen) == (code, True, True)
