"""A change that would take back any edit of the user's waits for their word."""

import pytest
from harness import add, put
from samples import FIX, LINES, PYTHON, QUICK_FIX, QUICK_GATE, quick

GOOD = "good\n" + LINES
RESTORE = put("src/a", GOOD)
IN_ORDER = {"test": {"run": "test -f src/a && head -1 src/a | grep -qx good"}}


@pytest.mark.parametrize(
    ("edited", "reason"),
    [
        ("better\n" + LINES, "it removes 1 line of uncommitted work from src/a"),
        ("  good\n" + LINES, "it removes 1 line of uncommitted work from src/a"),
        (LINES, "it puts back 1 line that you removed from src/a"),
        (None, "it puts back 9 lines that you removed from src/a"),
        (GOOD.replace("good\nline 0", "line 0\ngood"), "it puts back lines that you moved in src/a"),
    ],
    ids=["changed", "indented", "line removed", "file removed", "swapped"],
)
def test_an_edit_that_turns_a_test_red_on_purpose_is_not_reverted(project, edited, reason):
    project.commit({"src/a": GOOD}).lane(RESTORE, gates=IN_ORDER)
    before = project.write({"src/a": edited}).contents()
    assert reason in project.auto().stdout
    # A line that moves is two pieces, and the gate needs only one of them.
    assert (project.contents(), project.outcomes()) == (
        before,
        ["review", "unaccounted" if "you moved" in reason else "held"],
    )
    project.korun("accept", "PLF-001")
    project.korun("undo", "PLF-001")
    assert project.contents() == before


def test_one_uncommitted_line_beside_a_fix_is_enough(project):
    project.commit(PYTHON).lane(FIX + "sed -i /draft/d calc.py")
    before = project.write({"calc.py": project.read("calc.py") + "draft = 1\n"}).contents()
    assert "it removes 1 line of uncommitted work from calc.py" in project.auto().stdout
    assert project.contents() == before


def test_the_fixers_leave_a_half_written_file_alone(project):
    project.commit({"ruff.toml": "", "done.py": "import os\n", "test_it.py": "def test_it():\n    pass\n"}).configure()
    project.write({"draft.py": "import json\n"}).auto()
    assert (project.read("done.py"), project.read("draft.py")) == ("", "import json\n")
    assert sorted(each["status"] for each in project.tickets()) == ["done", "review"]


@pytest.mark.parametrize("mine", [LINES + "mine", "mine\n" + LINES, LINES.replace("line 3\n", "")])
def test_a_fix_beside_uncommitted_edits_lands(project, mine):
    project.commit(quick("a")).lane(QUICK_FIX + "(echo; echo more) >> src/a", gates=QUICK_GATE, accept="gates")
    project.write({"src/a": "bad\n" + mine}).auto()
    assert project.read("src/a") == "good\n" + mine + "\nmore\n"


@pytest.mark.parametrize(("mine", "theirs"), [("chmod +x want/a", "chmod -x want/a"), ("touch STOP", "rm STOP")])
def test_a_mode_and_an_empty_file_are_work_too(project, mine, theirs):
    project.commit(quick("a")).lane(QUICK_FIX + theirs, gates=QUICK_GATE, accept="gates").run("sh", "-c", mine)
    before = project.contents()
    project.auto()
    assert (project.contents(), project.outcomes()) == (before, ["review", "held"])


def test_the_lines_of_a_file_that_git_moved_are_still_committed(project):
    project.write(quick("a")).commit({"src/a": None, "src/old": "bad\n" + LINES}).git("mv", "src/old", "src/a")
    project.lane(QUICK_FIX, gates=QUICK_GATE).auto()
    assert project.outcomes() == ["done", "proved"]


def test_uncommitted_lines_may_move_to_another_file(project):
    project.commit(quick("a")).lane(
        QUICK_FIX + "sed -i /mine/d src/a;" + add("src/moved", "mine"), gates=QUICK_GATE, accept="gates"
    )
    project.write({"src/a": "bad\n" + LINES + "mine\n"}).auto()
    assert project.outcomes() == ["done", "gates"]


def test_lines_that_korun_landed_are_not_the_users(project):
    script = 'cp want/a wanted; sed -i "1s/.*/$(cat wanted)/" src/a; rm wanted; cat want/a > src/new'
    project.commit(quick("a")).lane(script, gates=QUICK_GATE, accept="gates").auto()
    project.write({"src/a": project.read("src/a").replace("line 0", "mine")})
    for wanted in ("better", "bad"):
        project.write({"want/a": wanted + "\n"}).auto()
        assert (project.read("src/a").split()[:2], project.read("src/new")) == ([wanted, "mine"], wanted + "\n")


def test_a_file_that_git_converts_is_not_uncommitted_work(project):
    project.commit(quick("a") | {".gitattributes": "notes eol=crlf\n", "notes": b"one\r\ntwo\r\n"})
    project.lane(QUICK_FIX + "sed -i /two/d notes", gates=QUICK_GATE, accept="gates").auto()
    assert project.outcomes() == ["done", "gates"]
