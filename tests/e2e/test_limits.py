"""A lane or a gate that takes too much disk or memory is stopped, and its room is freed."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml
from harness import wait_until
from in_place import task
from samples import QUICK_FIX, QUICK_GATE, quick
from scripted_model import ScriptedModel, call
from test_doctor import doctor

MB = 1 << 20
FILL = "cat /dev/zero > {}"


class SmallDisk:
    """A tmpfs over `folder`, in a mount namespace of its own in which the project's korun runs from now on."""

    def __init__(self, project, folder, options="size=64m"):
        folder.mkdir(parents=True, exist_ok=True)
        as_user = ["--map-current-user", "--keep-caps"] if os.getuid() else []
        script = f'cd "$0" && mount -t tmpfs -o {options} tmpfs "$0" && cp -a . "$0" && echo && exec cat'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.holder = subprocess.Popen(["unshare", "--mount", *as_user, "sh", "-c", script, folder], **pipes)
        assert self.holder.stdout.readline()
        self.path = Path(f"/proc/{self.holder.pid}/root{folder}")
        enter = f"nsenter -t {self.holder.pid} -m" + (" -U --preserve-credentials" if as_user else "")
        wrapper = project.scratch / "korun"
        wrapper.write_text(f'#!/bin/sh\nexec {enter} env -C "$PWD" {shlex.quote(str(project.binary))} "$@"\n')
        wrapper.chmod(0o755)
        project.binary = wrapper

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.holder.communicate()

    @property
    def free(self):
        figures = os.statvfs(self.path)
        return figures.f_bavail * figures.f_frsize

    def fill(self, file):
        subprocess.run(["cp", "/dev/zero", file], capture_output=True, check=False)
        assert self.free == 0


@pytest.fixture
def project(project):
    project.caches = None
    return project.commit(quick("a"))


def limit(project, **limits):
    file = project.home / ".config/korun/config.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump({"limits": limits}))
    return project


def refusal(project):
    assert project.outcomes() == ["blocked", "over-limit"]
    return project.show()["attempts"][0]["reason"]


@pytest.mark.parametrize(
    "script",
    [
        FILL.format("big"),
        FILL.format("big") + "; sleep 600",
        FILL.format("~/.cache/big"),
        FILL.format("$KORUN_QUESTION_FILE"),
        "mkdir many; n=0; while head -c 100000 /dev/zero > many/$n; do n=$((n + 1)); done",
        "exec 3> big; rm big; cat /dev/zero >&3; sleep 600",
    ],
)
def test_a_lane_that_fills_the_disk_is_refused_and_the_next_attempt_has_room(project, script):
    project.lane(
        f'grep -q "filled the disk" $KORUN_PROMPT_FILE || {{ {script}; }}\n{QUICK_FIX}',
        gates=QUICK_GATE,
        max_attempts=2,
    )
    with SmallDisk(project, project.state) as disk:
        project.auto()
        assert project.outcomes() == ["done", "over-limit", "proved"] and disk.free > 60 * MB


def test_a_lane_that_uses_up_the_disks_files_is_refused(project):
    project.lane("mkdir many; n=0; while true > many/$n; do n=$((n + 1)); done", gates=QUICK_GATE)
    with SmallDisk(project, project.state, "size=64m,nr_inodes=3000") as disk:
        project.auto(code=None)
        assert "filled the disk" in refusal(project) and os.statvfs(disk.path).f_favail > 2000


@pytest.mark.parametrize("filler", ["the gate test", "the lane"])
def test_filling_the_projects_own_disk_refuses_the_change(project, filler):
    gate = {"test": {"run": f"grep -q good src/a || exit 1; {FILL.format('big')}; true"}}
    script = FILL.format("big") + "; sleep 600" if filler == "the lane" else "echo good > src/a"
    project.lane(script, gates=gate).env["XDG_STATE_HOME"] = str(project.scratch / "disk/state")
    (project.scratch / "disk").mkdir()
    project.path = project.path.rename(project.scratch / "disk/project")
    with SmallDisk(project, project.scratch / "disk") as disk:
        project.korun("trust")
        project.auto(code=None)
        assert f"{filler} was stopped: it filled the disk" in refusal(project) and disk.free > 60 * MB


def test_a_change_too_large_to_judge_on_this_disk_is_refused(project):
    project.lane(QUICK_FIX + "head -c 40M /dev/urandom > big", gates=QUICK_GATE)
    with SmallDisk(project, project.state) as disk:
        project.auto(code=None)
        assert "too little to judge" in project.show()["attempts"][0]["reason"] and disk.free > 60 * MB


def test_the_builtin_lane_ends_with_its_command(project):
    with ScriptedModel(call("bash", command=FILL.format("big")), "Done.") as model:
        project.configure(providers=model.providers(), gates=QUICK_GATE, work={"max_attempts": 1})
        with SmallDisk(project, project.state) as disk:
            project.auto(code=None)
            assert "filled the disk" in refusal(project) and disk.free > 60 * MB and len(model.chats) == 1


def test_in_the_checkout_only_the_commands_large_new_files_are_removed(project):
    project.write({"mine.bin": b"x" * MB})
    with SmallDisk(project, project.path) as disk:
        _, answers = task(
            project, "Try", call("bash", command=f"echo a > note; echo b >> mine.bin; {FILL.format('big')}")
        )
        assert "filled the disk" in answers[0] and "Removed: big\n" in answers[0] and disk.free > 60 * MB
        assert (disk.path / "note").exists() and (disk.path / "mine.bin").stat().st_size == MB + 2


def test_a_full_disk_fails_the_doctor_and_is_pruned_by_the_next_run(project):
    project.lane("wait_for go\n" + QUICK_FIX, gates=QUICK_GATE, max_attempts=2)
    with SmallDisk(project, project.state) as disk:
        assert doctor(project)["checks"]["disk"][0] == "pass"
        run = project.start("auto", "--until-idle")
        wait_until(lambda: list(disk.path.glob("slots/*/exchange/prompt.md.go")))
        run.kill()
        run.communicate()
        disk.fill(disk.path / "slots/lane-1/files/big")
        status, detail = doctor(project, code=1)["checks"]["disk"]
        assert status == "fail" and "the disk of the state folder is full" in detail
        project.release_lane("go")
        project.auto()
        assert project.outcomes()[0] == "done" and disk.free > 60 * MB


def test_the_doctor_fails_on_a_project_that_is_full_or_cannot_be_written(project):
    with SmallDisk(project.configure(), project.path) as disk:
        disk.fill(disk.path / "big")
        assert "the disk of the project is full" in doctor(project, code=1)["checks"]["disk"][1]
        project.env["XDG_STATE_HOME"] = str(project.home / ".gitconfig/state")
        (disk.path / "big").unlink()
        assert "the state folder cannot be written" in doctor(project, code=1)["checks"]["disk"][1]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("head -c 60M /dev/zero > big", "more than 20 MB to the disk, which is limits.disk"),
        ("python3 -c 'import time; x = b\"x\" * (300 << 20); time.sleep(600)'", "more than 200 MB of memory"),
        (
            "for n in 1 2 3 4; do python3 -c 'import time; x = b\"x\" * (70 << 20); time.sleep(600)' & done; wait",
            "memory",
        ),
        ("head -c 150M /dev/zero > /tmp/big; sleep 600", "temporary files"),
        ("head -c 150M /dev/zero > /dev/shm/big; sleep 600", "temporary files"),
        ("head -c 150M /dev/zero > node_modules/big; sleep 600", "temporary files"),
    ],
)
def test_the_limits_can_be_set(either_user, script, reason):
    project = either_user.commit(quick("a")).write({"node_modules/a.js": ""})
    limit(project.lane(QUICK_FIX + script, gates=QUICK_GATE), disk="20MB", memory="200MB").auto(code=None)
    assert reason in refusal(project)


def test_address_space_and_shared_pages_do_not_count(project):
    program = "import mmap, os, time; r = mmap.mmap(-1, 1 << 40, mmap.MAP_PRIVATE, 0); x = b'x' * (80 << 20)"
    script = f'python3 -c "{program}; os.fork(); os.fork(); time.sleep(0.6)" && {{ {QUICK_FIX} }}'
    limit(project.lane(script, gates=QUICK_GATE), memory="200MB").auto()
    assert project.outcomes() == ["done", "proved"]


def test_a_project_cannot_change_the_limits_untrusted(project):
    project.configure().write({"koru.yaml": "limits: {disk: 9000GB}"})
    assert "limits.disk" in project.auto(code=2).stderr
