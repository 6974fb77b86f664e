"""Kills and failing disks. KORUN_KILLS=200 gives the long form of the random test."""

import itertools
import os
import random
import shutil
import threading
import time

import pytest
from harness import Project, wait_until
from samples import LINES, QUICK_FIX, QUICK_GATE, quick

# Edits two files, one of them not the same when applied twice; adds one in a new folder; removes one.
CHANGE = QUICK_FIX + "echo again >> log/$name; mkdir -p new/$name; echo new > new/$name/file; rm old/$name\n"


def prepare(project, names):
    others = {f"{folder}/{name}": "once\n" for folder in ("log", "old") for name in names}
    project.commit(quick(*names) | others).lane(CHANGE, gates=QUICK_GATE, max_attempts=64, accept="gates")
    project.korun("scan", "--apply")
    return project


def assert_tickets_agree(project, names):
    """Each change is there whole and once, with its ticket done, or not at all."""
    landed = []
    for name, ticket in zip(names, project.tickets(), strict=True):
        parts = (
            project.read(f"src/{name}").splitlines()[0],
            project.read(f"log/{name}"),
            (project.path / f"new/{name}/file").exists(),
            (project.path / f"old/{name}").exists(),
        )
        landed.append(ticket["status"] == "done")
        assert ticket["status"] in ("done", "open", "review")
        assert parts == (("good", "once\nagain\n", True, False) if landed[-1] else ("bad", "once\n", False, True))
    assert not (project.path / ".korun-landing").exists()
    return landed


def with_fault(project, calls, fault, paths=()):
    """Runs one ticket while strace brings `fault` on some system calls. False if it never came to that."""
    log = project.scratch / "strace.log"
    trace = ["strace", "-f", "-b", "execve", "-o", log, "-e", f"trace={calls}", "-e", f"inject={calls}:{fault}"]
    project.run(*trace, *(f"--trace-path={path}" for path in paths), project.binary, "--queue", code=None)
    return "SIGKILL +++" in log.read_text() and "= ?" in log.read_text() or "(INJECTED)" in log.read_text()


def copies_of(project):
    """The same project again and again, as it is now."""
    kept = project.scratch / "kept"
    for folder in (project.path, project.home):
        shutil.copytree(folder, kept / folder.name, symlinks=True)
    for number in itertools.count(1):
        yield number
        for folder in (project.path, project.home):
            shutil.rmtree(folder)
            shutil.copytree(kept / folder.name, folder, symlinks=True)


# Every write of a record ends in an fsync, each file is swapped by a renameat2, and unlinks clean up.
@pytest.mark.parametrize("call", ["fsync", "renameat2", "unlink"])
def test_a_kill_at_any_step_leaves_the_change_whole_or_absent(project, call):
    prepare(project, "a")
    cleaned_up = [project.state / "intent.closing", *(project.path / f".korun-landing/{each}" for each in range(4))]
    seen = set()
    for step in copies_of(project):
        if not with_fault(project, call, f"signal=KILL:when={step}", cleaned_up if call == "unlink" else ()):
            break
        with (project.path / "src/a").open("a") as file:
            file.write("mine\n")
        project.korun("scan")
        seen.update(assert_tickets_agree(project, "a"))
        project.auto()
        assert assert_tickets_agree(project, "a") == [True]
        assert project.read("src/a") == "good\n" + LINES + "mine\n"
    print(f"killed at {step - 1} calls of {call}")
    assert seen == {"renameat2": {False}, "unlink": {True}}.get(call, {False, True})


def test_a_kill_while_taking_back_is_recovered_too(project):
    prepare(project, "a")
    assert with_fault(project, "renameat2", "signal=KILL:when=4")
    for step in copies_of(project):
        project.run(
            "strace",
            "-o",
            "/dev/null",
            "-e",
            f"inject=renameat2:signal=KILL:when={step}",
            project.binary,
            "scan",
            code=None,
        )
        project.korun("scan")
        assert assert_tickets_agree(project, "a") == [False]
        if step == 4:
            break


def test_a_running_process_recovers_the_landing_of_one_that_is_killed(project):
    prepare(project, "ab").lane(
        "[ $KORUN_TICKET = PLF-002 ] || wait_for go;" + CHANGE, gates=QUICK_GATE, accept="gates"
    )
    survivor = project.start("--queue", "--loop")
    project.await_lane("go")
    assert with_fault(project, "renameat2", "signal=KILL:when=3")
    project.release_lane("go")
    assert survivor.wait() == 0
    assert assert_tickets_agree(project, "ab") == [True, True]
    project.korun("undo", "PLF-002")


@pytest.mark.parametrize("error", ["ENOSPC", "EROFS"])
def test_a_file_that_cannot_be_replaced_midway_takes_the_others_back(project, error):
    prepare(project, "a")
    assert with_fault(project, "renameat2", f"error={error}:when=3")
    assert assert_tickets_agree(project, "a") == [False]
    assert "could not be landed" in project.ticket()["outputs"]["result"]["reason"]
    project.korun("accept", "PLF-001")
    assert assert_tickets_agree(project, "a") == [True]


def test_a_disk_that_fails_from_any_step_on_loses_nothing(project):
    prepare(project, "a")
    for step in copies_of(project):
        if not with_fault(project, "fsync", f"error=ENOSPC:when={step * 3}+"):
            break
        project.korun("scan")
        assert_tickets_agree(project, "a")
    assert step > 10


def test_a_really_full_disk_lands_nothing(project):
    project.commit(quick("a")).lane(QUICK_FIX + "head -c 3000000 /dev/zero > zeros", gates=QUICK_GATE, accept="gates")
    script = (
        'cp -a . ../copy; mount -t tmpfs -o size=2m tmpfs "$PWD"; cd "$PWD"; cp -a ../copy/. .; '
        '"$0" auto --until-idle; head -1 src/a; ls -A'
    )
    output = project.run("unshare", "--map-root-user", "--mount", "sh", "-ec", script, project.binary).stdout
    assert "No space left on device" in output
    assert "\nbad\n" in output
    assert not any(name in output.split("\nbad\n")[1] for name in ("zeros", ".korun-landing"))


def test_a_read_only_file_is_not_replaced(project):
    prepare(project, "a")
    (project.path / "src/a").chmod(0o444)
    assert "src/a is read-only" in project.auto().stdout
    assert assert_tickets_agree(project, "a") == [False]


class Editor(threading.Thread):
    """Keeps adding numbered lines: to the files that korun is changing, and to one that it saves by renaming."""

    def __init__(self, project, names, seed):
        super().__init__(daemon=True)
        self.project, self.chance, self.finished = project, random.Random(seed), threading.Event()
        self.written = {f"src/{name}": "" for name in names} | {"notes": ""}

    def run(self):
        for number in itertools.count():
            if self.finished.wait(self.chance.uniform(0, 0.03)):
                return
            name = self.chance.choice(list(self.written))
            self.written[name] += f"mine {number}\n"
            if name == "notes":
                (self.project.scratch / "saved").write_text(self.written[name])
                (self.project.scratch / "saved").replace(self.project.path / name)
            else:
                with (self.project.path / name).open("a") as file:
                    file.write(f"mine {number}\n")


def test_kills_at_random_moments_while_the_user_edits(tmp_path):
    chance, names = random.Random(2027), "abcdefgh"
    kills_left = int(os.environ.get("KORUN_KILLS", 12))
    for round_number in itertools.count():
        project = prepare(Project(tmp_path / str(round_number)), names)
        editor = Editor(project, names, round_number)
        editor.start()
        while kills_left and not all(assert_tickets_agree(project, names)):
            run = project.start("auto", "--until-idle", "--jobs", "4")
            time.sleep(chance.uniform(0.02, 1.0))
            kills_left -= run.poll() is None
            run.kill()
            run.communicate()
            wait_until(lambda project=project: not project.processes(), seconds=5)
            project.korun("scan")
            project.korun("accept", "--all")
        editor.finished.set()
        editor.join()
        project.auto("--jobs", "4")
        assert all(assert_tickets_agree(project, names))
        for name, text in editor.written.items():
            assert not text or project.read(name).removeprefix("good\n" + LINES) == text
        if not kills_left:
            return


def test_the_state_folder_is_pruned_and_undo_still_works(project):
    project.commit(quick("a")).write({"big": random.Random(1).randbytes(4_000_000)})
    project.lane(QUICK_FIX, gates=QUICK_GATE).auto()
    project.write({"big": None}).lane(QUICK_FIX, gates=QUICK_GATE, keep="1MB").korun("scan")
    assert int(project.run("du", "-sk", project.state).stdout.split()[0]) <= 1024
    project.korun("undo", "PLF-001")
    assert project.read("src/a").startswith("bad")
