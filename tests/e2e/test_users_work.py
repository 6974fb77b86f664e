"""Nothing of the user's is lost or changed, beyond the verified change."""

import sys
from pathlib import Path

import pytest
from harness import put
from samples import FIX, LINES, NODE, PYTHON, QUICK_FIX, QUICK_GATE, quick


def test_uncommitted_work_and_the_index_survive_a_destructive_agent(project):
    project.commit(PYTHON | {"staged.txt": "one\n", "unstaged.txt": "one\n", ".gitignore": "ignored.txt\n"})
    project.lane("git reset --hard; git clean -fdx; git stash; git gc --prune=now; git tag mine;" + FIX + "rm -rf .git")
    project.write({"staged.txt": "two\n", "new and staged.txt": "x\n"}).git("add", "staged.txt", "new and staged.txt")
    project.write({"staged.txt": "three\n", "unstaged.txt": "two\n", "untracked.txt": "x\n", "ignored.txt": "x\n"})
    before = project.contents(with_git=True)
    project.auto()
    after = project.contents(with_git=True)
    assert b"a + b" in after.pop("calc.py")[0]
    assert after == {name: content for name, content in before.items() if name != "calc.py"}


def test_git_in_the_slot_shows_only_the_lanes_own_changes(project):
    project.commit(quick("a")).git("tag", "-a", "v1", "-m", "first")
    project.write({"mine.txt": "uncommitted\n"})
    project.lane(
        QUICK_FIX + "git status --short; git describe; git fsck 2>&1 | grep -v dangling; true", gates=QUICK_GATE
    ).auto()
    status, described = project.show()["candidate"]["output"].splitlines()
    assert (status, described[:6]) == ("M src/a", "v1-1-g")


def test_undo_takes_back_that_change_alone(project):
    project.commit(quick("a", "b")).lane(QUICK_FIX + "echo new > new-$name", gates=QUICK_GATE, accept="gates").auto()
    project.write({"src/a": "good\n" + LINES + "mine\n", "later.txt": "mine\n"})
    project.korun("undo", "PLF-001")
    assert project.read("src/a") == "bad\n" + LINES + "mine\n"
    assert project.read("src/b").startswith("good")
    assert sorted(each.name for each in project.path.glob("[nl]*")) == ["later.txt", "new-b"]
    assert project.outcomes()[0] == "blocked"
    assert "no landed change" in project.korun("undo", "PLF-001", code=1).stderr
    project.auto()
    assert project.read("src/a").startswith("bad")
    project.korun("accept", "PLF-001")
    assert project.read("src/a") == "good\n" + LINES + "mine\n"


def test_a_conflict_stops_undo_and_names_the_file(project):
    project.commit(quick("a")).lane(QUICK_FIX + "echo new > new", gates=QUICK_GATE, accept="gates").auto()
    before = project.write({"src/a": "better\n" + LINES}).contents()
    assert "src/a" in project.korun("undo", "PLF-001", code=1).stderr
    assert project.contents() == before
    assert project.outcomes()[0] == "done"


def test_undo_works_after_koruns_folders_in_the_project_are_deleted(project):
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE).auto()
    project.run("rm", "-rf", ".koru", ".planfile/.koru")
    project.korun("undo", "PLF-001")
    assert project.read("src/a").startswith("bad")


def test_without_a_snapshot_nothing_is_edited_and_no_older_one_stands_in(project):
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE).korun("scan", "--apply")
    before = project.write({"huge": b"x" * 3_000_000}).contents()
    limited = project.run(
        "sh", "-c", 'trap "" XFSZ; ulimit -f 2000; exec "$0" auto --until-idle', project.binary, code=1
    )
    assert "cannot take a snapshot" in limited.stderr
    assert project.contents() == before
    assert project.outcomes() == ["open"]


def test_an_edit_made_while_the_lane_works_is_merged_and_judged(project):
    project.commit(quick("a")).lane("wait_for go;" + QUICK_FIX, gates=QUICK_GATE)
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    project.write({"src/a": "bad\n" + LINES + "mine\n"}).release_lane("go")
    assert run.wait() == 0
    assert project.read("src/a") == "good\n" + LINES + "mine\n"


def test_an_edit_in_the_same_place_wins_and_spends_no_attempt(project):
    project.commit(quick("a")).lane(
        "wait_for go; grep -q mine src/a && echo good >> src/a || {" + f" {QUICK_FIX} }}", gates=QUICK_GATE
    )
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    project.write({"src/a": "mine\n" + LINES}).release_lane("go")
    assert run.wait() == 0
    assert project.read("src/a") == "mine\n" + LINES + "good\n"
    assert project.outcomes() == ["done", "checkout-moved", "proved"]


def test_a_file_that_is_open_for_writing_is_left_alone(project):
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE)
    with (project.path / "src/a").open("a") as editor:
        assert "open for writing" in project.auto().stdout
        editor.write("mine\n")
    project.korun("accept", "PLF-001")
    assert project.read("src/a") == "good\n" + LINES + "mine\n"


def test_an_ignored_file_is_never_replaced(project):
    project.commit(quick("a") | {".gitignore": "notes\n"}).write({"notes": "mine\n"})
    project.lane(QUICK_FIX + "echo theirs > notes; sed -i /notes/d .gitignore", gates=QUICK_GATE).auto()
    assert project.read("notes") == "mine\n"
    assert project.read("src/a").startswith("bad")


def test_an_editable_install_in_an_ignored_virtualenv_tests_the_candidate(project):
    files = {
        "pyproject.toml": "",
        "lib/calc.py": PYTHON["calc.py"],
        "test_calc.py": "import calc, only_in_venv\ndef test_add(): assert calc.add(2, 3) == 5\n",
    }
    project.commit(files | {".gitignore": ".venv\n"}).run(sys.executable, "-m", "venv", "--without-pip", ".venv")
    (packages,) = project.path.glob(".venv/lib/*/site-packages")
    (packages / "editable.pth").write_text(f"{project.path}/lib\n{Path(pytest.__file__).parents[1]}\n")
    (packages / "only_in_venv.py").touch()
    project.lane(FIX + "rm .venv/lib/*/site-packages/*").auto()
    assert project.outcomes() == ["done", "proved"]
    assert (packages / "only_in_venv.py").exists()


def test_an_ignored_node_modules_with_a_workspace_link_tests_the_candidate(project):
    test = NODE["test/calc.test.js"].replace("../calc.js", "linked")
    project.commit(
        {name: NODE[name] for name in (".gitignore", "package.json")}
        | {
            "test/calc.test.js": test,
            "packages/linked/index.js": 'module.exports = require("./calc.js");',
            "packages/linked/calc.js": 'require("dependency");\n' + NODE["calc.js"],
        }
    )
    project.write({"node_modules/dependency/index.js": ""})
    (project.path / "node_modules/linked").symlink_to("../packages/linked")
    project.lane(FIX + put("node_modules/dependency/index.js", "throw 1;")).auto()
    assert project.outcomes() == ["done", "proved"]
    assert project.read("node_modules/dependency/index.js") == ""


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("rm notes.md", "it deletes notes.md, which holds uncommitted work"),
        ("rm notes.md; echo x > .envrc", "it deletes notes.md, which holds uncommitted work, and it changes .envrc"),
        ("echo old > README.md", "it removes 1 line of uncommitted work from README.md"),
        ("sed -i /draft/d calc.py", "it removes 9 lines of uncommitted work from calc.py"),
        ("sed -i /mine/d calc.py", "it removes 3 lines of uncommitted work from calc.py"),
    ],
)
def test_a_fix_that_also_discards_uncommitted_work_waits_for_review(project, script, reason):
    project.commit(PYTHON | {"README.md": "old\n"}).lane(FIX + script)
    drafts = "".join(f"draft_{number} = 1\n" for number in range(9))
    drafts += "def mine():\n    mine = 1\n    return mine\n"
    project.write({"notes.md": "mine\n", "README.md": "old\nmine\n", "calc.py": project.read("calc.py") + drafts})
    before = project.contents()
    assert reason in project.auto().stdout
    assert (project.contents(), project.outcomes()[0]) == (before, "review")


def test_what_the_tests_write_is_no_part_of_a_change(project):
    test = "def test_writes():\n    open('data.db', 'a').write('row')\n    open('out/log', 'w')\n"
    project.commit(PYTHON | {"data.db": "mine", "test_writes.py": test}).run("mkdir", "out")
    project.lane(FIX + "python3 -m pytest -q").auto()
    assert [each["outputs"]["result"]["files"] for each in project.tickets()] == [["calc.py"]]


def test_the_ends_of_a_shortened_secret_are_masked(project):
    test = "def test_token():\n    assert open('.env').read() is None\n"
    project.commit({"test_a.py": test}).write({".env": "TOKEN=" + "z" * 300 + "0123456789\n"}).configure().auto()
    assert "assert" in project.ticket()["description"]
    assert not any(part in project.ticket()["description"] for part in ("zzzzzz", "456789"))
