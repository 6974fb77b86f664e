"""Runs the built korun in scratch projects, with a scratch HOME, a clean environment and no outside network."""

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
    found = [shutil.which(name) for name in ("go", "node", "npm")]
    folders = [str(Path(sys.executable).parent), *(str(Path(each).parent) for each in found if each)]
    return ":".join(dict.fromkeys([*folders, "/usr/bin", "/bin"]))


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)


class Project:
    def __init__(self, scratch, name="my project"):
        self.scratch = Path(scratch)
        self.home = self.scratch / "home"
        self.path = self.scratch / name
        self.home.mkdir(parents=True, exist_ok=True)
        self.path.mkdir(parents=True, exist_ok=True)
        self.env = {"HOME": str(self.home), "PATH": tool_path(), "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.git("init", "-q", "-b", "main")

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
        options = {"cwd": self.path, "env": self.env, "input": "", "timeout": 300, **options}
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
        return self.run(KORUN, *args, **options)

    def start(self, *args):
        """Starts korun without waiting for it."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([KORUN, *args], cwd=self.path, env=self.env, text=True, **streams)

    def configure(self, **settings):
        """Initialises the project if need be, replaces koru.yaml and trusts it."""
        if not (self.path / ".planfile").exists():
            self.korun("--init")
        (self.path / "koru.yaml").write_text(yaml.safe_dump(settings))
        self.korun("trust")
        return self

    def auto(self, *args, **options):
        return self.korun("auto", "--until-idle", *args, **options)

    def tickets(self):
        return json.loads(self.korun("ticket", "list", "--format", "json").stdout)

    def ticket(self, ticket_id="PLF-001"):
        return json.loads(self.korun("ticket", "show", ticket_id, "--format", "json").stdout)
