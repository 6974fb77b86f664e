"""Real nats-servers and workers, each in a network namespace of its own, on one bridge, with TLS and a password."""

import contextlib
import json
import os
import secrets
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import harness
import samples
import workers
import yaml

BRIDGE = "bridge0"
SUBNET = "10.77.0"
# It starts no program, so that the time is korun's own.
RUNNER = samples.QUICK_RUNNER.replace('grep -qxFf "$want" "src/$name"', 'read -r x < "src/$name"; [ "$x" = good ]')
# A change that is applied twice, or made again after it has landed, leaves two marks.
MARK = "fixed"


def ip(*words: object, under: Sequence[str] = ()) -> None:
    subprocess.run([*under, "ip", *map(str, words)], check=True)


def load() -> str:
    return f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"


def traffic(process: int | str, interface: str) -> tuple[int, int]:
    """The bytes received and sent, with all headers."""
    lines = Path(f"/proc/{process}/net/dev").read_text().splitlines()
    (counters,) = (line.split(":")[1].split() for line in lines if line.split(":")[0].strip() == interface)
    return int(counters[0]), int(counters[8])


class Host:
    """A network namespace, which lasts as long as its holder."""

    def __init__(self, number: int) -> None:
        self.address, self.cable = f"{SUBNET}.{number}", f"cable{number}"
        hold = ["unshare", "--net", "sh", "-c", "echo; read -r _"]
        self.holder = subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.holder.stdout and self.holder.stdout.readline()
        self.enter = ["nsenter", f"--net=/proc/{self.holder.pid}/ns/net"]
        ip("link", "add", "name", self.cable, "up", "type", "veth", "peer", "name", "eth0", "netns", self.holder.pid)
        ip("address", "add", f"{self.address}/24", "dev", "eth0", under=self.enter)
        for interface in ("lo", "eth0"):
            ip("link", "set", interface, "up", under=self.enter)
        self.connect()

    def connect(self) -> None:
        ip("link", "set", self.cable, "master", BRIDGE)

    def cut_off(self) -> None:
        """Packets vanish, and neither end is told."""
        ip("link", "set", self.cable, "nomaster")

    def close(self) -> None:
        ip("link", "delete", self.cable)
        self.holder.communicate()


class Lab(contextlib.ExitStack):
    """The runner's project sits on the bridge itself. It ends all that it started."""

    def __init__(self, scratch: Path, servers: int) -> None:
        super().__init__()
        self.scratch, self.server_count = scratch, servers
        self.project = harness.Project(scratch)
        self.password = secrets.token_hex(16)
        self.project.env |= {"KORUN_FLEET_USER": "korun", "KORUN_FLEET_PASSWORD": self.password}
        self.addresses = [f"{SUBNET}.{number + 2}" for number in range(servers)]
        self.url = ",".join(f"tls://{each}:4222" for each in self.addresses)
        names = ",".join(f"IP:{each}" for each in self.addresses)
        self.certificate, self.key = workers.make_certificate(scratch, "nats", names)
        self.hosts: dict[str, Host] = {}
        self.programs: dict[str, workers.Logged] = {}
        self.launches = 0

    def __enter__(self) -> "Lab":
        ip("link", "add", "name", BRIDGE, "address", "02:00:00:00:00:01", "up", "type", "bridge")
        self.callback(ip, "link", "delete", BRIDGE)
        ip("address", "add", f"{SUBNET}.1/24", "dev", BRIDGE)
        for number in range(self.server_count):
            self.add_host(f"nats{number}")
        return self

    def add_host(self, name: str) -> Host:
        self.hosts[name] = Host(len(self.hosts) + 2)
        self.callback(self.hosts[name].close)
        return self.hosts[name]

    def launch(
        self, name: str, argv: Sequence[str | Path], env: dict[str, str], folder: Path | None = None
    ) -> workers.Logged:
        self.launches += 1
        log = self.scratch / f"{name}.{self.launches}.log"
        self.programs[name] = workers.Logged(argv, folder or self.scratch / name, env, log)
        self.callback(self.programs[name].kill)
        return self.programs[name]

    def start_server(self, name: str) -> None:
        tls = {"cert_file": self.certificate, "key_file": self.key}
        login = {"user": "korun", "password": self.password}
        settings = {"server_name": name, "port": 4222, "http_port": 8222, "jetstream": {"store_dir": "."}}
        settings |= {"tls": tls, "authorization": login}
        if self.server_count > 1:
            routes = [f"nats://{each}:6222" for each in self.addresses]
            cluster = {"name": "korun", "port": 6222, "routes": routes}
            settings["cluster"] = cluster | {"tls": tls | {"ca_file": self.certificate}}
        file = self.scratch / f"{name}.conf"
        file.write_text(json.dumps(settings, indent=1))
        argv: list[str | Path] = [*self.hosts[name].enter, workers.NATS_SERVER, "-c", file]
        self.launch(name, argv, self.project.env).wait_for("Server is ready")

    def start_worker(self, name: str, slots: int, under: Sequence[str | Path] = ()) -> None:
        home = self.scratch / f"{name}-home"
        (home / ".config/korun").mkdir(parents=True)
        (home / ".config/korun/config.yaml").write_text(yaml.safe_dump({"fleet": {"ca": self.certificate}}))
        argv = [str(harness.KORUN), "worker", "--url", self.url, "--name", name, "--jobs", str(slots)]
        env = self.project.env | {"HOME": str(home)}
        self.launch(name, [*self.add_host(name).enter, *under, *argv], env).wait_for("is ready")

    def start_runner(self, jobs: int, tickets: int, under: Sequence[str | Path] = ()) -> workers.Logged:
        argv = [*under, harness.KORUN, "--queue", "--loop", "--jobs", str(jobs), "--max-iterations", str(tickets)]
        return self.launch("runner", argv, self.project.env, self.project.path)

    def prepare(self, tickets: int, lane_seconds: float, lease: int = 60) -> None:
        """Starts the servers, and files one ticket for each of that many failing tests."""
        for number in range(self.server_count):
            self.start_server(f"nats{number}")
        self.sources = [self.project.path / f"src/t{number}" for number in range(tickets)]
        self.project.git("config", "gc.auto", "0")
        self.project.commit(samples.quick(*(each.name for each in self.sources)) | {"run-tests.sh": RUNNER})
        script = (
            f"echo $KORUN_TICKET >> ~/.cache/started; sleep {lane_seconds}; {samples.QUICK_FIX}echo {MARK} >> src/$name"
        )
        self.project.configure(
            lanes={"mine": {"command": ["sh", "-c", script]}},
            gates=samples.QUICK_GATE,
            fleet={"url": self.url, "ca": self.certificate, "lease": f"{lease}s", "replicas": self.server_count},
        )
        self.project.korun("scan", "--gates-only", "--apply", "--limit", tickets)

    def tickets(self) -> list[dict[str, Any]]:
        """Also those that were archived."""
        return list(json.loads(self.project.korun("ticket", "list", "--sprint", "all", "--format", "json").stdout))

    def lane_starts(self) -> list[str]:
        """The ticket of each. A lane's cache is the one place outside its slot that it can write."""
        files = self.scratch.glob("*-home/.local/state/korun/*/caches/**/started")
        return [ticket for file in files for ticket in file.read_text().split()]

    def marks(self) -> list[int]:
        return [each.read_text().count(MARK) for each in self.sources]
