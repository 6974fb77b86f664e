"""A copy of a repository that stands in for it, with a HOME and a network of its own."""

import ctypes
import fcntl
import os
import shutil
import socket
import struct
import subprocess
from pathlib import Path

Run = subprocess.CompletedProcess[str]

KORUN_FILES = (".koru", ".planfile", "koru.yaml")


def output_of(*argv: str | Path) -> str:
    return subprocess.run(argv, check=True, capture_output=True, text=True).stdout


def clean_environment(home: Path) -> dict[str, str]:
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
    # Bytecode is keyed on size and time, which two commits checked out in one second can share.
    environment["PYTHONDONTWRITEBYTECODE"] = "1"
    # Installers would otherwise retry for minutes before they found that there is no network.
    environment |= {"npm_config_offline": "true", "PIP_NO_INDEX": "1", "GOPROXY": "off", "UV_NO_SYNC": "1"}
    if shutil.which("go"):
        environment["GOMODCACHE"] = output_of("go", "env", "GOMODCACHE").strip()
    for name, usual in (("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo")):
        if (folder := Path(os.environ.get(name, Path.home() / usual))).is_dir():
            environment[name] = str(folder)
    return environment


def isolate(copy: Path, original: Path) -> None:
    """From here on, this process and its children have only loopback, and see the copy at the original's path."""
    new_mounts, new_network, new_user = 0x20000, 0x40000000, 0x10000000
    bind, recursive_and_private, set_flags, up_and_running = 0x1000, 0x44000, 0x8914, 0x41
    libc = ctypes.CDLL(None, use_errno=True)

    def check(result: int) -> None:
        if result != 0:
            raise OSError(ctypes.get_errno(), "mount and network namespaces are needed")

    uid, gid = os.getuid(), os.getgid()
    check(libc.unshare(new_mounts | new_network | (new_user if uid else 0)))
    if uid:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")
    check(libc.mount(None, b"/", None, ctypes.c_ulong(recursive_and_private), None))
    check(libc.mount(bytes(copy), bytes(original), None, ctypes.c_ulong(bind), None))
    with socket.socket() as control:
        fcntl.ioctl(control, set_flags, struct.pack("16sH22x", b"lo", up_and_running))


class Scratch:
    """The copy is mounted over the original, so editable installs reach it and nothing can reach the original."""

    def __init__(self, repository: Path, folder: Path) -> None:
        self.path, self.folder = repository, folder
        copy, home = folder / "copy", folder / "home"
        home.mkdir()
        self.environment = clean_environment(home)
        output_of("git", "clone", "--quiet", "--no-hardlinks", repository, copy)
        ignored = output_of("git", "-C", repository, "ls-files", "-zoi", "--exclude-standard", "--directory")
        names = [name.rstrip("/") for name in ignored.split("\0")]
        kept = [name for name in names if name and name.split("/")[0] not in KORUN_FILES and "__pycache__" not in name]
        # uv's virtualenv ignores itself, and git then lists both the folder and what is in it.
        whole = set(kept)
        kept = [name for name in kept if whole.isdisjoint(map(str, Path(name).parents))]
        if kept:
            subprocess.run(["cp", "-a", "--parents", "-t", copy, "--", *kept], cwd=repository, check=True)
        # An older commit may not ignore the folders that today's dependencies are in.
        self.kept = [f"/{name}" for name in kept]
        (copy / ".git/info").mkdir(exist_ok=True)
        (copy / ".git/info/exclude").write_text("\n".join(self.kept))
        isolate(copy, repository)

    def run(self, *argv: str | Path, stdin: str = "", timeout: float | None = None) -> Run:
        done = subprocess.run(
            argv, cwd=self.path, env=self.environment, input=os.fsencode(stdin), capture_output=True, timeout=timeout
        )
        # Text mode would turn a patch's CRLF into LF.
        return subprocess.CompletedProcess(argv, done.returncode, os.fsdecode(done.stdout), os.fsdecode(done.stderr))

    def git(self, *arguments: str, stdin: str = "") -> str:
        done = self.run("git", "--literal-pathspecs", *arguments, stdin=stdin)
        done.check_returncode()
        return done.stdout

    def commit_all(self) -> str:
        self.git("add", "--all")
        self.git(
            "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit", "--allow-empty", "-qnm", "Start"
        )
        return self.git("rev-parse", "HEAD").strip()

    def check_out(self, commit: str, patch: str = "") -> None:
        """Leaves the commit, the patch and the dependencies, and nothing else."""
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "-qffdx", *(f"--exclude={name}" for name in self.kept))
        # korun would bring its tickets back.
        for tickets in self.folder.glob("home/.local/state/korun/*/tickets"):
            shutil.rmtree(tickets)
        if patch:
            self.git("apply", stdin=patch)
