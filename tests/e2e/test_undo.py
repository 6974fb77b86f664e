"""Undo gives back all that the agent replaced in the checkout, and takes nothing that others wrote."""

import os
import re
import shutil
import tempfile
import threading
import time
from pathlib import Path

import pytest
from harness import wait_until
from in_place import EDIT, NOTES, shell, task, use
from samples import LINES, QUICK_FIX, QUICK_GATE, quick
from scripted_model import ScriptedModel, call

IGNORED = [
    *(".env.test", "bin/deploy.sh", "out/results.csv", "build/notes.md", "dist/signed.tar", "target/plan.txt"),
    *("obj/model.obj", "coverage/todo", "tmp/draft", "logs/audit.txt", "run.log", "thesis.bak", "data.d", "lib.a"),
    *("node_modules/patched/index.js", ".venv/bin/activate", ".tox/mine", ".cache/answers", "pkg/version.py"),
    *("plugin.so", "local.db", "data/rows.csv"),
]


def with_ignored_files(project):
    rules = "".join(f"/{name.split('/')[0] if name != 'pkg/version.py' else name}\n" for name in IGNORED)
    project.commit(NOTES | {".gitignore": rules, "pkg/__init__.py": ""})
    return project.write({name: f"my {name}\n" for name in IGNORED})


def ignored_files(project):
    return {name: (path := project.path / name).exists() and path.read_text() for name in IGNORED}


def rescued(output):
    return Path(re.search(r"are in (/\S+/rescued/\w+)", output)[1])


@pytest.mark.parametrize("script", ["rm -f {}", "echo gone > {}", "echo gone > new && mv -f new {}"])
def test_every_ignored_file_is_guarded_or_given_back_after_a_command(project, script):
    before = ignored_files(with_ignored_files(project))
    project.write({"harm.sh": "".join(f"{script.format(name)}\n" for name in IGNORED)})
    result, _ = task(project, "Clean", shell("sh harm.sh"))
    assert {".env.test", "bin/deploy.sh", "out/results.csv"} <= {each.split()[0] for each in result["files"]} | {
        name for name, text in ignored_files(project).items() if text == before[name]
    }
    assert ignored_files(project) != before
    project.korun("undo")
    assert ignored_files(project) == before


@pytest.mark.parametrize("tool", ["write_file", "delete_file", "move_file"])
def test_and_after_a_file_tool(project, tool):
    before = ignored_files(with_ignored_files(project))
    given = {"write_file": lambda name: {"path": name, "content": "x\n"}, "delete_file": lambda name: {"path": name}}
    arguments = given.get(tool, lambda name: {"from": name, "to": name + ".old"})
    result, _ = task(project, "Clean", *(call(tool, **arguments(name)) for name in IGNORED))
    assert any(each.startswith("bin/deploy.sh") for each in result["files"])
    project.korun("undo")
    assert ignored_files(project) == before
    project.korun("redo")
    assert ignored_files(project)["bin/deploy.sh"] == ("x\n" if tool == "write_file" else False)


def test_pruning_drops_the_backups_that_no_change_needs(project):
    with_ignored_files(project).configure(work={"keep": "1KB"})
    task(project, "Clean", shell("rm out/results.csv"))
    assert len([each for each in project.state.glob("backups/**/*") if each.is_file()]) == 1
    project.korun("undo")
    assert project.read("out/results.csv") == "my out/results.csv\n"


def test_lanes_cannot_read_the_backups(project):
    task(with_ignored_files(project), "Clean", shell("rm bin/deploy.sh"))
    project.write(quick("a")).commit().lane(
        "git cat-file --batch-all-objects --batch | grep -a '^my '", gates=QUICK_GATE
    )
    project.auto("--lane", "mine", code=1)
    assert project.show()["candidate"]["output"] == "(exit code 1)"


def test_an_ignored_file_that_has_changed_since_stays_and_its_old_version_is_named(project):
    task(with_ignored_files(project), "Run", EDIT, shell("echo x > out/results.csv; echo x > bin/deploy.sh"))
    done = project.write({"out/results.csv": "newer\n"}).korun("undo")
    assert [project.read(name) for name in ("a.txt", "out/results.csv", "bin/deploy.sh")] == [
        NOTES["a.txt"],
        "newer\n",
        "my bin/deploy.sh\n",
    ]
    assert (rescued(done.stdout + done.stderr) / "out/results.csv").read_text() == "my out/results.csv\n"


def test_build_output_comes_back_with_its_old_time(project):
    os.utime(with_ignored_files(project).path / "lib.a", (1000, 1000))
    task(project, "Build", shell("echo new > lib.a"))
    project.korun("undo")
    assert (project.path / "lib.a").stat().st_mtime == 1000


def test_a_turn_that_touches_only_caches_does_not_stand_in_the_way_of_undo(project):
    task(with_ignored_files(project), "Shout", EDIT)
    result, _ = task(project, "Test", shell("echo x > .tox/mine"))
    assert result["files"] == [] and '"Shout"' in project.korun("undo").stdout
    assert (project.read("a.txt"), project.read(".tox/mine")) == (NOTES["a.txt"], "my .tox/mine\n")


def test_what_is_too_large_to_back_up_is_guarded(project):
    project.commit(NOTES | {".gitignore": "build\n*.log\n"}).write(
        {"build/notes": "mine\n", "huge.log": "", "build/huge": ""}
    )
    for name in ("huge.log", "build/huge"):
        os.truncate(project.path / name, 65 << 20)
    steps = [shell("rm build/notes build/huge huge.log; echo x > huge.log"), call("delete_file", path="build/huge")]
    with ScriptedModel(*steps, "Done.") as model:
        done = use(project, model).korun("--", "Clean")
    assert "build/ is too large to back up" in done.stdout + done.stderr and project.read("build/notes") == "mine\n"
    assert [(project.path / name).stat().st_size for name in ("huge.log", "build/huge")] == [65 << 20] * 2


def test_a_changed_ignore_rule_makes_no_file_the_agents(project):
    before = with_ignored_files(project).write({"loose.txt": "mine\n"}).contents()
    time.sleep(0.05)
    result, _ = task(project, "Tidy", shell("echo loose.txt > .gitignore"))
    assert result["files"] == [".gitignore"]
    project.korun("undo")
    assert project.contents() == before


def test_an_edit_between_two_of_the_agents_stays(project):
    class Meanwhile(ScriptedModel):
        def next_step(self, body):
            if len(self.chats) == 2:
                project.write({"a.txt": project.read("a.txt").replace("three", "mine")})
            return super().next_step(body)

    with Meanwhile(EDIT, shell("sed -i s/five/FIVE/ a.txt"), "Done.") as model:
        use(project.commit(NOTES), model).korun("--", "Shout")
    project.korun("undo")
    assert project.read("a.txt") == NOTES["a.txt"].replace("three", "mine")


def test_a_conflict_names_where_the_old_version_is(project):
    task(project.commit(NOTES).write({"b.txt": "uncommitted\n"}), "Shout", shell("echo theirs > b.txt"))
    done = project.write({"b.txt": "newer\n"}).korun("undo", code=1)
    assert (rescued(done.stdout + done.stderr) / "b.txt").read_text() == "uncommitted\n"


def kill_during(project, script):
    with ScriptedModel(shell(f"{script}; touch reached; sleep 60"), "Done.") as model:
        process = use(project, model).start("--", "Work")
        wait_until((project.path / "reached").exists)
        time.sleep(0.05)
        process.kill()
        process.communicate()
    time.sleep(0.02)


@pytest.mark.parametrize("commits", [False, True])
def test_after_a_kill_undo_takes_only_the_agents_edits(project, commits):
    kill_during(with_ignored_files(project), "echo x > a.txt; rm bin/deploy.sh")
    project.write({"later.txt": "mine\n", "b.txt": "later\n"})
    if commits:
        project.git("add", "later.txt", "b.txt")
        project.git("commit", "-qm", "later")
    project.korun("undo")
    assert [project.read(name) for name in ("a.txt", "bin/deploy.sh", "later.txt", "b.txt")] == [
        NOTES["a.txt"],
        "my bin/deploy.sh\n",
        "mine\n",
        "later\n",
    ]
    assert not (project.path / "reached").exists()


def test_a_fix_that_lands_after_a_kill_is_not_the_agents(project):
    project.commit(quick("a") | NOTES).lane(QUICK_FIX, gates=QUICK_GATE)
    kill_during(project, "echo x > a.txt")
    project.auto("--lane", "mine")
    project.korun("undo")
    assert (project.read("a.txt"), project.read("src/a")) == (NOTES["a.txt"], "good\n" + LINES)


def test_nor_is_one_that_lands_while_its_command_runs(project):
    project.commit(quick("a") | NOTES).lane(QUICK_FIX, gates=QUICK_GATE)

    def land():
        wait_until((project.path / "reached").exists)
        project.auto("--lane", "mine")

    lander = threading.Thread(target=land)
    lander.start()
    result, _ = task(project, "Wait", shell("touch reached; until grep -q good src/a; do sleep 0.02; done"))
    lander.join()
    project.korun("undo")
    assert (result["files"], project.read("src/a")) == (["reached"], "good\n" + LINES)


def test_redo_gives_the_change_that_was_undone_last(project):
    task(project.commit(NOTES), "A", shell("echo a > a"))
    project.korun("undo")
    task(project, "B", shell("echo b > b"))
    project.korun("undo")
    assert '"B"' in project.korun("redo").stdout
    assert [(project.path / name).exists() for name in "ab"] == [False, True]
    assert '"A"' in project.korun("redo").stdout


MODES = {"private": 0o600, "group": 0o640, "script": 0o700, "frozen": 0o444, "vault": 0o700, "vault/inner": 0o644}


def with_modes(project):
    project.write({name: "text\n" for name in MODES if name != "vault"})
    for name, mode in MODES.items():
        (project.path / name).chmod(mode)
    return project.commit()


def modes(project):
    return {name: (project.path / name).stat().st_mode & 0o777 for name in MODES}


@pytest.mark.parametrize("script", ["rm -rf private group script frozen vault", "echo x > new; mv new private"])
def test_files_come_back_with_their_permissions(project, script):
    task(with_modes(project), "Clean", shell(script))
    for verb in ("undo", "redo", "undo"):
        project.korun(verb)
    assert modes(project) == MODES


@pytest.mark.parametrize("later", ["true", "echo more >> private"])
def test_permissions_that_the_agent_opened_are_named_and_closed_again(project, later):
    result, _ = task(with_modes(project), "Share", shell("chmod a+r private vault"), shell(later))
    assert {"private", "vault/"} <= {each.split()[0] for each in result["files"]}
    opened = modes(project)
    project.korun("undo")
    assert modes(project) == MODES
    project.korun("redo")
    assert modes(project) == opened != MODES


def test_also_after_a_ticket_deleted_them(project):
    (with_modes(project.write(quick("a"))).path / "frozen").chmod(0o644)
    project.lane(QUICK_FIX + "rm -rf private group script vault", gates=QUICK_GATE, accept="gates").auto()
    assert not (project.path / "private").exists()
    project.korun("undo", "PLF-001")
    assert modes(project) == MODES | {"frozen": 0o644}


@pytest.mark.parametrize("how", ["renamed", "moved to another disk", "renamed, with a new one in its place"])
def test_changes_follow_a_project_that_is_moved(project, how):
    project.commit(quick("a") | NOTES).lane(QUICK_FIX, gates=QUICK_GATE).auto()
    task(project, "Shout", EDIT)
    with tempfile.TemporaryDirectory(dir="/dev/shm" if "disk" in how else project.scratch) as folder:
        old, project.path = project.path, Path(shutil.move(project.path, Path(folder) / "other name"))
        if "new one" in how:
            old.mkdir()
        assert "+good" in project.show()["diff"]
        project.korun("undo", "PLF-001")
        project.korun("undo")
        assert (project.read("src/a"), project.read("a.txt")) == ("bad\n" + LINES, NOTES["a.txt"])
        project.korun("retry", "PLF-001")
        assert "Landed" in project.auto("--lane", "mine").stdout


@pytest.mark.parametrize("other", ["git init -q {old}", "git clone -q {new} {old}", "cp -a {new} {old}.copy"])
def test_and_no_other_project_takes_them_meanwhile(project, other):
    task(project.commit(NOTES), "Shout", EDIT)
    old, project.path = project.path, project.path.rename(project.scratch / "new")
    project.run("sh", "-c", other.format(old=f"'{old}'", new=f"'{project.path}'"))
    (elsewhere,) = project.scratch.glob("my project*")
    assert "no change here" in project.korun("undo", cwd=elsewhere, code=1).stderr
    project.korun("undo")
    assert project.read("a.txt") == NOTES["a.txt"]


def test_they_follow_a_project_that_moves_inside_its_repository(project):
    root = project.commit({"app/a.txt": NOTES["a.txt"]}).path
    project.path = root / "app"
    task(project, "Shout", EDIT)
    project.path = project.path.rename(root / "service")
    project.korun("undo")
    assert project.read("a.txt") == NOTES["a.txt"]


@pytest.mark.parametrize(
    ("away", "back", "words"),
    [
        ("git stash -q", "git stash pop -q", "in a git stash"),
        ("git switch -qc other && git commit -qam it && git switch -q main", "git switch -q other", "branch other"),
    ],
)
@pytest.mark.parametrize("ticket", [[], ["PLF-001"]], ids=str)
def test_a_change_that_git_has_put_aside_is_undone_once_it_is_back(project, ticket, away, back, words):
    before = project.write(quick("a") | NOTES).lane(QUICK_FIX, gates=QUICK_GATE).commit().contents()
    project.auto() if ticket else task(project, "Shout", EDIT)
    project.run("sh", "-c", away)
    assert words in project.korun("undo", *ticket, code=1).stderr
    project.run("sh", "-c", back)
    project.korun("undo", *ticket)
    assert project.contents() == before


def test_but_a_stash_does_not_hold_up_the_undo_of_a_change_that_is_here(project):
    task(project.commit(NOTES).write({"loose": "mine\n"}), "Clean", shell("rm loose"))
    project.write({"loose": "other\n"}).git("stash", "-u")
    project.korun("undo")
    assert project.read("loose") == "mine\n"


def test_guarded_files_do_not_move_with_their_folder(project):
    project.commit({".gitignore": "/src/data/\n.env\n", "src/a": "a\n"})
    before = project.write({"src/data/rows": "1\n", "src/deep/.env": "A=1\n"}).contents()
    _, answers = task(project, "Rename", shell("mv src lib"))
    assert "src/data" in answers[0] and [each.name for each in (project.path / "lib").iterdir()] == ["a"]
    project.korun("undo")
    assert project.contents() == before


def test_a_copy_is_another_project(project):
    task(project.commit(NOTES), "Shout", EDIT)
    copy = shutil.copytree(project.path, project.scratch / "copy")
    assert "no change here to undo" in project.korun("undo", cwd=copy, code=1).stderr
    project.korun("undo")
