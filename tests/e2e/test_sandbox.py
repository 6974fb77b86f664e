"""What a lane or gate can reach, and what becomes of its processes."""

import http.server
import json
import os
import shutil
import signal
import socket
import subprocess
import threading

import pytest
from harness import wait_until
from samples import QUICK_FIX, QUICK_GATE, quick


@pytest.fixture
def project(either_user):
    return either_user.commit(quick("a"))


@pytest.fixture
def port():
    class Hello(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"x" * 300_000 + b"hello")

        def log_message(self, *args):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hello) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port
        server.shutdown()


def fetch(port):
    return (
        f"/usr/bin/python3 -c 'import urllib.request as u; print(u.urlopen(\"http://127.0.0.1:{port}\").read()[-5:])'"
    )


def lane_output(project, script, **options):
    project.lane(f"{QUICK_FIX}{script}\ntrue", gates=QUICK_GATE, options=options).auto()
    assert project.outcomes() == ["done", "proved"]
    return project.show()["candidate"]["output"]


def sleepers(project):
    return [line for line in project.processes().values() if line.startswith("sleep 300")]


def test_the_home_folder_keys_and_koruns_state_are_out_of_sight(project):
    (project.home / ".ssh").mkdir()
    (project.home / ".ssh/id").write_text("private-key")
    project.env |= {"SOME_API_KEY": "private-token", "WANTED": "passed-in"}
    output = lane_output(
        project, "cat ~/.ssh/id; env | grep -c private; ls -A ~/.local/state/korun . ; echo ${#WANTED}", env=["WANTED"]
    )
    assert "private-key" not in output
    assert not any(name in output for name in (".planfile", "koru.yaml", "project-"))
    assert "\n0\n" in output
    assert output.endswith("9")


def test_nothing_outside_the_slot_can_be_written(project):
    outside = project.scratch / "outside"
    outside.mkdir()
    script = (
        f"touch {outside}/x ~/x ../x; mount -o remount,rw /; touch /usr/korun-test /run/korun/objects/x; "
        f'umount -l "$PWD"; echo x > "$PWD/../my project/ignored.pyc"'
    )
    assert lane_output(project, script, read=[str(outside)]).count("Read-only file system") == 3
    assert not [
        each
        for each in (outside / "x", project.home / "x", project.scratch / "x", project.path / "ignored.pyc")
        if each.exists()
    ]


def test_there_is_no_network_unless_asked_for(project, port):
    assert "Connection refused" in lane_output(project, fetch(port))


@pytest.mark.parametrize("how", ["ports", "network"])
def test_a_local_port_can_be_allowed(project, port, how):
    assert lane_output(project, fetch(port), **{how: [port] if how == "ports" else True}) == "b'hello'"


def test_tests_may_listen_on_a_port_that_is_taken_outside(project, port):
    listen = f'/usr/bin/python3 -c \'import socket; socket.create_server(("127.0.0.1", {port})); print("bound")\''
    assert lane_output(project, listen) == "bound"


def test_sockets_in_the_runtime_folder_are_hidden(project):
    project.env["XDG_RUNTIME_DIR"] = str(project.scratch / "run")
    os.mkdir(project.env["XDG_RUNTIME_DIR"])
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{project.scratch}/run/agent")
        assert "No such file" in lane_output(project, f"ls {project.scratch}/run/agent")


def test_dotenv_goes_to_gates_but_not_to_lanes_and_is_masked(project):
    project.write({".env": "PASSWORD='hunter2-hunter2'\n"})
    gates = {"test": {"run": "cat .env && grep -q good src/a"}}
    project.lane(QUICK_FIX.replace("$name", "a") + "cat .env $KORUN_PROMPT_FILE", gates=gates).auto()
    assert project.outcomes() == ["done", "proved"]
    output = project.show()["candidate"]["output"]
    assert "PASSWORD='<redacted>'" in output
    assert ".env: No such file" in output
    assert project.run(
        "grep", "-rl", "hunter2", ".planfile", ".koru", project.state / "store", project.state / "candidates", code=1
    )


def test_a_command_lane_does_not_see_forbidden_files(project):
    project.write({"server.key": "key-0123456789-0123456789\n", "secrets/db.txt": "password: hunter2-hunter2\n"})
    output = lane_output(project, "cat server.key secrets/db.txt; git show HEAD:server.key HEAD:secrets/db.txt")
    assert output.count("<redacted>") == 2 and "0123456789" not in output and "hunter2" not in output


def test_the_secrets_of_ignored_credential_files_are_masked(project):
    files = {
        ".envrc": "export DB_PASS=hunter2-a\n",
        ".npmrc": "//host/:_authToken=hunter2-b\n",
        ".netrc": "machine host login me password hunter2-c\n",
        "credentials.json": '{"client_secret": "hunter2-d"}\n',
        "prod.tfvars": 'password = "hunter2-e"\n',
    }
    project.commit({".gitignore": "\n".join(files)}).write(files)
    gates = {"test": {"run": f"cat {' '.join(files)} && grep -q good src/a"}}
    project.lane(QUICK_FIX.replace("$name", "a") + "cat $KORUN_PROMPT_FILE", gates=gates).auto()
    assert project.show()["candidate"]["output"].count("<redacted>") >= len(files)
    project.run("grep", "-rl", "hunter2", ".planfile", ".koru", code=1)


@pytest.mark.parametrize("place", ["/opt/projects", "/mnt/disk"])
def test_other_projects_are_out_of_sight_outside_the_home_folder_too(project, place):
    project.write({project.scratch / "other/notes": "theirs\n"})
    settings = {"lanes": {"mine": {"command": f"ls {place}; sed -i s/bad/good/ src/a"}}, "gates": QUICK_GATE}
    project.write({project.home / ".config/korun/config.yaml": json.dumps(settings)})
    moved = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", os.path.dirname(place), "--bind", project.scratch, place]
    moved += ["--chdir", f"{place}/{project.path.name}", project.binary]
    for command in (["--init"], ["auto", "--until-idle"]):
        project.run(*moved, *command)
    shown = json.loads(project.run(*moved, "show", "PLF-001", "--format", "json").stdout)
    assert (shown["status"], shown["candidate"]["output"]) == ("done", project.path.name)


@pytest.mark.parametrize("bubblewrap", ["as installed", "without overlays"])
def test_carry_gives_a_lane_an_ignored_folder(project, bubblewrap):
    if bubblewrap == "without overlays":
        old = f'#!/bin/sh\ncase "$*" in *--overlay-src*) exit 1 ;; esac\nexec {shutil.which("bwrap")} "$@"\n'
        project.write({project.scratch / "old/bwrap": old})
        (project.scratch / "old/bwrap").chmod(0o755)
        project.env["PATH"] = f"{project.scratch}/old:{project.env['PATH']}"
    project.commit({".gitignore": "data/\n"}).write({"data/deep/file": "carried\n"})
    project.lane(QUICK_FIX + "cat data/deep/file; rm data/deep/file", gates=QUICK_GATE, carry=["data/deep"]).auto()
    assert project.show()["candidate"]["output"] == "carried"
    assert project.read("data/deep/file") == "carried\n"


def test_nothing_waits_for_a_terminal_an_editor_or_input(project):
    output = lane_output(project, "git commit -a; cat /dev/tty; cat; git log | tail -1; echo finished")
    assert "problem with the editor" in output
    assert output.endswith("finished")


def test_a_background_child_does_not_hold_the_lane_up(project):
    assert lane_output(project, "sleep 300 & setsid sleep 300 & echo ok") == "ok"
    assert project.processes() == {}


def test_endless_output_is_capped_and_the_lane_is_stopped(project):
    output = lane_output(project, "echo first; yes again", timeout="1s")
    assert output.startswith("first")
    assert output.endswith("(stopped after 1.0s)")
    assert len(output) < 5000


def test_what_a_lane_leaves_behind_does_not_spoil_the_next_attempt(project):
    wreck = "mkfifo pipe; mkdir -p deep/er; chmod 0 deep/er want; rm -r src; ln -s / src"
    project.lane(
        f"if grep -q earlier $KORUN_PROMPT_FILE; then {QUICK_FIX} ls; else {wreck}; fi",
        gates=QUICK_GATE,
        max_attempts=2,
    ).auto()
    assert project.outcomes()[0] == "done"
    assert project.show()["candidate"]["output"].split() == ["run-tests.sh", "src", "want"]


@pytest.mark.parametrize("sandbox", ["on", "off"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_every_descendant_ends_with_the_run_and_no_other_process(project, ending, sandbox):
    before = project.configure(
        lanes={"mine": {"command": "touch half-done; setsid sleep 300 & sleep 300"}}, gates=QUICK_GATE, sandbox=sandbox
    ).contents()
    with subprocess.Popen(["sleep", "300"], **project.identity) as bystander:
        try:
            run = project.start("auto", "--until-idle")
            wait_until(lambda: len(sleepers(project)) == 2)
            run.send_signal(ending)
            output = run.communicate()[0]
            wait_until(lambda: not project.processes(), seconds=5)
            assert bystander.poll() is None
        finally:
            bystander.kill()
    assert project.contents() == before
    if ending == signal.SIGINT:
        assert (run.returncode, project.outcomes()) == (130, ["open", "stopped"])
        assert "stopped" in output


def test_with_the_sandbox_off_work_still_happens_in_a_slot(project):
    project.configure(lanes={"mine": {"command": QUICK_FIX + "pwd"}}, gates=QUICK_GATE, sandbox="off").auto()
    assert project.show()["candidate"]["output"].startswith(str(project.state))
    assert project.outcomes() == ["done", "proved"]
