"""What the runners for pytest and unittest share: the JUnit report, and the end of a test that hangs."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import threading
from collections.abc import Iterator
from xml.etree import ElementTree

NESTED = [os.path.abspath(folder) for folder in os.environ.get("KORUN_NESTED", "").splitlines()]


class Report:
    """One case for each test and subtest, however often it is run or fails."""

    def __init__(self) -> None:
        self.cases: dict[tuple[str, str], ElementTree.Element] = {}

    def start(self, file: str, name: str, line: int | None = None) -> None:
        """Forgets any earlier run of it."""
        self.cases[file, name] = ElementTree.Element("testcase", classname=file, name=name, file=file)
        if line is not None:
            self.cases[file, name].set("line", str(line))

    def add(self, file: str, name: str, outcome: str, text: str = "", message: str = "") -> None:
        """`outcome` is failure, error or skipped."""
        if (file, name) not in self.cases:
            self.start(file, name)
        ElementTree.SubElement(self.cases[file, name], outcome, message=message).text = text

    def add_unloaded(self, file: str, text: str) -> None:
        self.add(file, file or ".", "error", text, "collection failure")

    def write(self) -> None:
        suite = ElementTree.Element("testsuite")
        suite.extend(self.cases.values())
        ElementTree.ElementTree(suite).write(os.environ["KORUN_REPORT"], encoding="utf-8")


def subtest_name(test: str, description: str) -> str:
    """The same in every run, so without the addresses of objects."""
    return f"{test}[{re.sub(r' at 0x[0-9a-f]+', '', description)[:200]}]"


class EndlessTestError(BaseException):
    """Not an Exception, which the code under test might catch."""


class Watchdog:
    """Stops a test that takes a quarter of the gate's time. Once one has, the others get less, so that the run ends."""

    def __init__(self) -> None:
        self.limit = float(os.environ.get("KORUN_GATE_SECONDS", "0")) / 4
        self.endless: set[str] = set()

    @contextlib.contextmanager
    def watching(self, function: str) -> Iterator[None]:
        seconds = self.limit / (30 if function in self.endless else 5 if self.endless else 1)
        is_free = signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        if not seconds or not is_free or threading.current_thread() is not threading.main_thread():
            yield
            return

        def stop(*_: object) -> None:
            self.endless.add(function)
            raise EndlessTestError("the test does not end. If it is only slow, raise the gate's timeout")

        signal.signal(signal.SIGALRM, stop)
        signal.setitimer(signal.ITIMER_REAL, max(seconds, 1), 1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            if signal.getsignal(signal.SIGALRM) is stop:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
