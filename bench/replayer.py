"""Gives one change to korun, in a scratch copy of a repository, and says what became of it."""

import argparse
import json
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from history import Commit
from relay import relay_lane
from scratch import Run, Scratch

Ticket = dict[str, Any]

# As pytest, go test, vitest and TAP print them.
FAILED_TEST = re.compile(r"^\s*(?:FAILED|ERROR|--- FAIL:|FAIL|not ok) .*", re.MULTILINE)
FAILED_UNIT = re.compile(r"^ERROR [^:\n]*(?: - .*)?$|^FAIL\t.*\[(?:build|setup) failed\]", re.MULTILINE)
DURATION = re.compile(r"([\d.]+)([hms])")


@dataclass
class Outcome:
    name: str
    reason: str = ""
    accounting_seconds: float = 0


class KorunError(Exception):
    pass


def aims_of(ticket: Ticket) -> set[tuple[str, str, str]]:
    """The gate, kind and name of each part of the ticket's target."""
    target = ticket["source"]["context"].get("target", [])
    return {(aim["gate"], kind, name) for aim in target for kind, name in aim.items() if kind != "gate"}


def is_shown_failing(ticket: Ticket, output: str) -> bool:
    for _, kind, name in aims_of(ticket):
        # Only pytest prints the file or package as part of a test's name.
        shown = name if ".py::" in name else name.split("::", 1)[-1]
        words = r"\W+".join(re.findall(r"\w+", shown))
        lines = (FAILED_TEST if kind == "test" else FAILED_UNIT).findall(output)
        if any(re.search(rf"\b{words}\b", line) for line in lines):
            return True
    return False


def outcome_of(ticket: Ticket) -> Outcome:
    receipt = ticket.get("outputs", {}).get("result") or {}
    attempts = ticket["source"].get("context", {}).get("work", {}).get("attempts", [])
    last = attempts[-1] if attempts else {}
    code = receipt.get("proof") if ticket["status"] == "done" else last.get("code")
    reason = receipt.get("reason") or last.get("reason", "")
    name = f"{ticket['status']}:{code}" if code else ticket["status"]
    cost = receipt.get("gates", {}).get("accounting", {}).get("parts of it", "")
    seconds = sum(float(number) * {"h": 3600, "m": 60, "s": 1}[unit] for number, unit in DURATION.findall(cost))
    return Outcome(name, f"{ticket['name']}: {reason}", seconds)


def add_replay_options(parser: argparse.ArgumentParser) -> None:
    def folder(text: str) -> Path:
        return Path(text).resolve()

    built = Path(__file__).resolve().parents[1] / "build/release/korun"
    parser.add_argument("--lane", type=folder, metavar="FOLDER", help="have the changes made there; see relay.py")
    parser.add_argument("--opinion", type=folder, metavar="FOLDER", help="ask there for second opinions")
    parser.add_argument("--korun", type=Path, default=built, metavar="PATH", help="default: build/release/korun")
    parser.add_argument("--verbose", action="store_true", help="show what korun prints")


class Replay:
    def __init__(self, scratch: Scratch, korun: Path, test: str, verbose: bool) -> None:
        self.scratch, self.program, self.test, self.verbose = scratch, korun, test, verbose
        self.relays: dict[str, Any] = {}
        self.suite_seconds = 0.0  # of the last run

    def use_relays(self, options: argparse.Namespace) -> None:
        for lane, folder in (("replay", options.lane), ("reader", options.opinion)):
            if folder:
                self.relays[lane] = relay_lane(lane, folder, self.scratch.folder / "home")

    def run_tests(self) -> Run:
        start = time.monotonic()
        # Unlike subprocess, `timeout` also ends the tests' own children.
        done = self.scratch.run("timeout", "--signal=KILL", "300", "sh", "-c", self.test)
        self.suite_seconds = time.monotonic() - start
        return done

    def passes(self, commit: str, patch: str = "") -> bool:
        self.scratch.check_out(commit, patch)
        return self.run_tests().returncode == 0

    def goes_red_to_green(self, commit: Commit) -> bool:
        return not self.passes(commit.parent, commit.test_patch) and self.passes(commit.id)

    def needed_hunk(self, commit: Commit) -> tuple[str, int] | None:
        for hunk in commit.code_hunks():
            if not self.passes(commit.parent, commit.test_patch + commit.rest_without(*hunk)):
                return hunk
        return None

    def korun(self, *arguments: str) -> str:
        done = self.scratch.run(self.program, *arguments)
        if self.verbose and "json" not in arguments:
            print(f"$ korun {' '.join(arguments)}\n{done.stdout}{done.stderr}", file=sys.stderr)
        # A blocked ticket also gives 1, but with nothing on standard error.
        if done.returncode != 0 and (done.returncode != 1 or done.stderr):
            raise KorunError(f"korun {arguments[0]} gave {done.returncode}: {done.stderr.strip()}")
        return done.stdout

    def tickets(self) -> list[Ticket]:
        tickets: list[Ticket] = json.loads(self.korun("ticket", "list", "--format", "json"))
        return tickets

    def set_up(self, commit: str, uncommitted: str = "", lane_patch: str = "") -> None:
        self.scratch.check_out(commit, uncommitted)
        ignores = self.scratch.path / ".gitignore"
        original = ignores.read_bytes() if ignores.exists() else None
        self.korun("--init")
        # The lines that --init adds could keep the commit's patch from applying.
        if original is None:
            ignores.unlink()
        else:
            ignores.write_bytes(original)
        patch = self.scratch.folder / "lane.patch"
        patch.write_bytes(lane_patch.encode(errors="surrogateescape"))
        work = {
            "ladder": ["fixers", "replay"],
            "max_attempts": 2 if "replay" in self.relays else 1,
            "opinion": "reader" if "reader" in self.relays else "off",
        }
        settings = {"lanes": {"replay": {"command": ["git", "apply", str(patch)]}, **self.relays}, "work": work}
        (self.scratch.path / "koru.yaml").write_text(json.dumps(settings))
        self.korun("trust")

    def scan(self) -> list[Ticket]:
        self.korun("scan", "--gates-only", "--apply", "--limit", "1000")
        return self.tickets()

    def cancel(self, ticket: Ticket) -> None:
        sprint = self.scratch.path / ".planfile/sprints/current.yaml"
        status = rf"(?s)( id: {ticket['id']}\n.*?\n +status:) open"
        sprint.write_text(re.sub(status, r"\1 canceled", sprint.read_text(), count=1))

    def work_until_held(self) -> None:
        """Each ticket gets the same change, so one that is not done speaks for the rest."""
        self.korun("--queue")
        if not any(ticket["status"] in ("review", "blocked") for ticket in self.tickets()):
            self.korun("auto", "--until-idle")

    def work(self, commit: Commit, patch: str, to_the_end: bool = False) -> list[Ticket]:
        """Runs the loop on the parent plus the tests, and returns the tickets that were the commit's to close."""
        self.set_up(commit.id)
        unrelated = {aim for ticket in self.scan() for aim in aims_of(ticket)}
        self.set_up(commit.parent, commit.test_patch, patch)
        for ticket in self.scan():
            if aims_of(ticket) <= unrelated:
                self.cancel(ticket)
        if to_the_end:
            self.korun("auto", "--until-idle")
        else:
            self.work_until_held()
        return [ticket for ticket in self.tickets() if not aims_of(ticket) <= unrelated]

    def fix(self, commit: Commit) -> Outcome:
        tickets = self.work(commit, "".join(commit.rest.values()))
        if not tickets:
            return Outcome("no-ticket", "the scan found nothing that the commit fixes")
        for ticket in sorted(tickets, key=lambda each: each["status"] == "open"):
            if ticket["status"] != "done":
                return outcome_of(ticket)
        self.scratch.git("add", "--all")
        differing = self.scratch.git("diff", "--cached", "--name-only", commit.id, "--", *commit.rest, *commit.tests)
        cost = sum(outcome_of(ticket).accounting_seconds for ticket in tickets)
        return Outcome("done:differs" if differing else "done", " ".join(differing.splitlines()), cost)

    def partial(self, commit: Commit, hunk: tuple[str, int] | None) -> Outcome:
        if hunk is None:
            return Outcome("no-needed-hunk", "the tests pass without any one hunk of code")
        tickets = self.work(commit, commit.rest_without(*hunk), to_the_end=True)
        if not tickets:
            return Outcome("no-ticket", "the scan found nothing that the commit fixes")
        done = [ticket for ticket in tickets if ticket["status"] == "done"]
        if not done:
            return Outcome("held" if len(commit.code_hunks()) > 1 else "held-single", outcome_of(tickets[0]).reason)
        tests = self.run_tests()
        wrong = [ticket for ticket in done if done == tickets or is_shown_failing(ticket, tests.stdout + tests.stderr)]
        if wrong:
            return Outcome("wrongly-done", outcome_of(wrong[0]).reason)
        return Outcome("part-done", "; ".join(f"{ticket['status']}: {ticket['name']}" for ticket in tickets))

    def whole(self, commit: Commit) -> Outcome:
        patch = commit.test_patch + "".join(commit.rest.values())
        return self.task(commit.parent, commit.subject.lstrip("- ") or commit.id, patch)

    def task(self, commit: str, text: str, patch: str) -> Outcome:
        self.set_up(commit, lane_patch=patch)
        self.korun("task", text)
        self.korun("--queue", "--loop")
        return outcome_of(min(self.tickets(), key=lambda ticket: ticket["id"]))

    def judge(self, mode: str, commit: Commit, record: dict[str, Any]) -> Outcome:
        try:
            if mode != "partial":
                return self.fix(commit) if mode == "fix" else self.whole(commit)
            if "needed_hunk" not in record:
                record["needed_hunk"] = self.needed_hunk(commit)
            return self.partial(commit, record["needed_hunk"])
        except KorunError as error:
            return Outcome("error", str(error))
