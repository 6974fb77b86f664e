"""Runs the built korun in scratch projects, with a scratch HOME, a clean environment and no outside network."""

import contextlib
import ctypes
import fcntl
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
NODE_TOOLS = ROOT / "tests/toolchains/node_modules/.bin"
KORUN = Path(os.environ.get("KORUN_BINARY", ROOT / "build/release/korun")).resolve()


def enter_private_network():
    """Leaves this process and its children with a loopback of their own, so that no real model server is found."""
    new_network, new_user, set_flags, up_and_running = 0x40000000, 0x10000000, 0x8914, 0x41
    uid, gid = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(new_network | (new_user if uid else 0)):
        raise OSError(ctypes.get_errno(), "the tests need network namespaces")
    if uid:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")
    with socket.socket() as control:
        fcntl.ioctl(control, set_flags, struct.pack("16sH22x", b"lo", up_and_running))


def tool_path():
    """This Python's folder, the real folders of the other toolchains, and the system's."""
    found = [shutil.which(name) for name in ("go", "node", "npm", "cargo")]
    folders = [str(Path(sys.executable).parent), *(str(Path(each).parent) for each in found if each)]
    return ":".join(dict.fromkeys([*folders, "/usr/bin", "/bin"]))


def rust_environment():
    """rustup finds its toolchains through HOME, which is a scratch folder here."""
    rustup = Path(os.environ.get("RUSTUP_HOME", Path.home() / ".rustup"))
    return {"RUSTUP_HOME": str(rustup)} if rustup.is_dir() else {}


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


def stand_in(project, name, script):
    """Puts a shell script of that name first on PATH."""
    program = project.scratch / "bin" / name
    program.parent.mkdir(exist_ok=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    project.env["PATH"] = f"{program.parent}:{project.env['PATH']}"


class Project:
    def __init__(self, scratch, name="my project", caches=None):
        """Projects given the same `caches` folder share it, which spares each a first build of Go's library."""
        self.scratch = Path(scratch)
        self.caches = caches
        self.binary = KORUN
        self.identity = {}
        self.home = self.scratch / "home"
        self.path = self.scratch / name
        self.home.mkdir(parents=True, exist_ok=True)
        self.path.mkdir(parents=True, exist_ok=True)
        self.env = {"HOME": str(self.home), "PATH": tool_path(), "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
        self.env |= rust_environment()
        self.env |= {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.git("init", "-q", "-b", "main")

    def become(self, user):
        """Runs everything from here on as that user, with a copy of korun that they can reach."""
        self.binary = Path(shutil.copy(KORUN, self.scratch / "korun"))
        self.identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        self.env = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        return self

    def hand_over(self):
        if self.identity:
            subprocess.run(["chown", "-hR", "{user}:{group}".format(**self.identity), self.scratch], check=True)
        return self.identity

    def write(self, files):
        """Writes {path: content}. Text is dedented, bytes are exact, and None removes the file."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return self

    def read(self, name):
        return (self.path / name).read_text()

    def run(self, *argv, code=0, **options):
        """Runs a program in the project; `code=None` accepts any exit code."""
        options = {"cwd": self.path, "env": self.env, "input": "", "timeout": 300, **self.hand_over(), **options}
        done = subprocess.run([str(each) for each in argv], capture_output=True, errors="replace", **options)
        assert code in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def git(self, *args, **options):
        return self.run("git", *args, **options).stdout

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "work")
        return self

    def korun(self, *args, **options):
        return self.run(self.binary, *args, **options)

    def start(self, *args, under=()):
        """Starts korun without waiting for it."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            [*under, self.binary, *args], cwd=self.path, env=self.env, text=True, **streams, **self.hand_over()
        )

    def configure(self, **settings):
        """Initialises the project if need be, replaces koru.yaml and trusts it."""
        if not (self.path / ".planfile").exists():
            self.korun("--init")
        (self.path / "koru.yaml").write_text(yaml.safe_dump(settings))
        self.korun("trust")
        if self.caches and not (self.state / "caches").exists():
            self.caches.mkdir(exist_ok=True)
            (self.state / "caches").symlink_to(self.caches)
        return self

    def lane(self, script, gates=None, options=None, **work):
        """Configures one command lane that runs `script`, with one attempt unless `work` says otherwise."""
        self.signals.mkdir(exist_ok=True)
        wait = f'wait_for() {{ touch "$KORUN_PROMPT_FILE.$1"; until [ -e {self.signals}/$1 ]; do sleep 0.02; done; }}'
        lane = {"command": ["sh", "-c", f"{wait}\n{script}"], "read": [str(self.signals)], **(options or {})}
        return self.configure(lanes={"mine": lane}, gates=gates or {}, work={"max_attempts": 1, **work})

    @property
    def signals(self):
        return self.scratch / "signals"

    def await_lane(self, name, count=1):
        """Returns once `count` lanes have reached `wait_for NAME`."""
        wait_until(lambda: len(list(self.state.glob(f"slots/*/exchange/prompt.md.{name}"))) >= count)

    def release_lane(self, name):
        (self.signals / name).touch()

    @property
    def state(self):
        (folder,) = (self.home / ".local/state/korun").glob("*-*")
        return folder

    @contextlib.contextmanager
    def holding(self, lock_name):
        with open(self.state / lock_name, "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def contents(self, with_git=False):
        """Every file's bytes or link target, and its mode, apart from korun's own."""
        skipped = {".koru", ".planfile", "node_modules", ".venv"} | (set() if with_git else {".git"})
        found = {}
        for folder, folders, files in os.walk(self.path):
            folders[:] = [each for each in folders if each not in skipped]
            for file in (Path(folder, each) for each in files):
                data = os.readlink(file) if file.is_symlink() else file.read_bytes()
                found[str(file.relative_to(self.path))] = (data, file.lstat().st_mode)
        return found

    def use_node_tools(self):
        (self.path / "node_modules").symlink_to(ROOT / "tests/toolchains/node_modules")
        return self

    def auto(self, *args, **options):
        return self.korun("auto", "--until-idle", *args, **options)

    def tickets(self):
        return json.loads(self.korun("ticket", "list", "--format", "json").stdout)

    def ticket(self, ticket_id="PLF-001"):
        return json.loads(self.korun("ticket", "show", ticket_id, "--format", "json").stdout)

    def show(self, ticket_id="PLF-001", *args):
        return json.loads(self.korun("show", ticket_id, "--format", "json", *args).stdout)

    def outcomes(self, ticket_id="PLF-001"):
        """The ticket's status, then the code of each attempt."""
        shown = self.show(ticket_id)
        return [shown["status"], *(each.get("code", each["outcome"]) for each in shown["attempts"])]

    def processes(self):
        """The command lines of all processes that were started with this project's HOME, by id."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"HOME={self.home}\0".encode() in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "cmdline").read_bytes().replace(b"\0", b" ").decode()
        return found


def put(name, text):
    """A shell command that writes a file."""
    return f"mkdir -p \"$(dirname '{name}')\"; cat > '{name}' <<'END'\n{textwrap.dedent(text).lstrip()}\nEND\n".replace(
        "\n\nEND", "\nEND"
    )


def add(name, text):
    """A shell command that appends to a file."""
    return put(name, text).replace("cat >", "cat >>", 1)
