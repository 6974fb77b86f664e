"""Packs all that a released korun stores for one project, and unpacks it for a later one to open.

For a new release: KORUN_BINARY=PATH python tests/e2e/stored_data.py tests/e2e/releases/format-N.tar.xz
"""

import hashlib
import json
import re
import shutil
import sys
import tarfile
from pathlib import Path

from harness import KORUN, Project, enter_private_network, wait_until
from in_place import use
from samples import QUICK_FIX, QUICK_GATE, quick
from scripted_model import ScriptedModel, Silence, call

LANE = f"""
case $KORUN_TICKET in
  PLF-001|PLF-002) {QUICK_FIX} ;;
  PLF-003) echo 'How to run it.' > README ;;
  PLF-004) echo 'Which colour?' > "$KORUN_QUESTION_FILE" ;;
esac
"""


def file_shell_ticket(project, name, script):
    ticket = {"name": name, "executor": {"kind": "shell", "handler": script}}
    project.korun("ticket", "import", "--source", "human", "--allow-commands", input=json.dumps([ticket]))


def work_tickets(project):
    project.commit(quick("a", "b") | {"notes.txt": "one\ntwo\n", "other.txt": "three\n"})
    project.configure(lanes={"mine": {"command": LANE}}, gates=QUICK_GATE, work={"max_attempts": 1}).commit()
    project.korun("scan", "--apply", "--gates-only")
    for title in ("Write a README", "Paint it", "Do the impossible"):
        project.korun("task", title)
    file_shell_ticket(project, "Greet", "echo hello")
    project.auto(code=1)
    project.korun("undo", "PLF-002")
    for title in ("Open", "Claimed", "Canceled"):
        project.korun("ticket", "create", title)
    project.korun("ticket", "claim", "PLF-008", "--assigned-to", "night-shift")
    project.korun("ticket", "start", "PLF-008")
    project.korun("ticket", "update", "PLF-009", "--status", "canceled")
    project.korun("ticket", "create", "Later", "-s", "backlog")
    file_shell_ticket(project, "Sign", "echo signed > signed")


def work_in_checkout(project):
    with ScriptedModel(call("edit_file", path="notes.txt", old_str="one", new_str="ONE"), "It shouts now.") as model:
        use(project, model).korun("-s", "talk", "--", "Shout")
    with ScriptedModel(call("write_file", path="other.txt", content="cut short\n"), Silence()) as model:
        process = use(project, model).start("-s", "killed", "--", "Rewrite")
        wait_until(lambda: len(model.chats) == 2)
        process.kill()
        process.communicate()


def what_it_shows(project):
    tickets = json.loads(project.korun("ticket", "list", "-s", "all", "--format", "json").stdout)
    return {
        "tickets": tickets,
        "shown": {each["id"]: project.show(each["id"]) for each in tickets},
        "report": json.loads(project.korun("report", "--format", "json").stdout),
        "trace": json.loads(project.korun("observe", "trace", "--ticket", "PLF-001", "--format", "json").stdout)[
            "events"
        ],
    }


def pack(archive):
    scratch = Path("/tmp/release")
    scratch.mkdir()
    project = Project(scratch, "shop")
    project.binary = Path(shutil.copy(KORUN, scratch / "korun"))
    project.env = {"HOME": str(project.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
    shutil.rmtree(project.path / ".git/hooks")
    work_tickets(project)
    work_in_checkout(project)
    (scratch / "shown.json").write_text(json.dumps(what_it_shows(project)))
    with tarfile.open(archive, "w:xz") as packed:
        for name, path in {
            "project": project.path,
            "state": project.state,
            "shown.json": scratch / "shown.json",
        }.items():
            packed.add(path, name)
    shutil.rmtree(scratch)


def unpack(archive, project):
    """Puts the data where that release would keep it for this project, and gives what the release showed of it."""
    unpacked = project.scratch / "unpacked"
    unpacked.mkdir()
    project.run("tar", "--no-same-owner", "-xf", archive, "-C", unpacked)
    shutil.rmtree(project.path)
    (unpacked / "project").rename(project.path)
    name = re.sub(r"[^\w.-]+", "_", project.path.name)
    state = project.home / f".local/state/korun/{name}-{hashlib.sha256(bytes(project.path)).hexdigest()[:16]}"
    state.parent.mkdir(parents=True)
    (unpacked / "state").rename(state)
    return json.loads((unpacked / "shown.json").read_text())


if __name__ == "__main__":
    enter_private_network()
    pack(Path(sys.argv[1]).resolve())
