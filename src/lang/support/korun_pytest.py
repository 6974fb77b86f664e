"""A plug-in for pytest that writes korun's report. pytest's own repeats a test that is rerun, and hides subtests."""

from __future__ import annotations

import os
from collections.abc import Iterator

import korun_report
import pytest


class Reporter:
    def __init__(self) -> None:
        self.report = korun_report.Report()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        file = report.nodeid.partition("::")[0]
        if report.failed:
            self.report.add_unloaded(file, str(report.longrepr))
        elif report.skipped:
            self.report.add(file, os.path.splitext(file)[0].replace("/", "."), "skipped")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        file, _, name = report.nodeid.partition("::")
        name = name or os.path.basename(file)
        subtest = getattr(report, "context", None)
        if subtest is not None:
            name = korun_report.subtest_name(name, f"{subtest.msg or ''}{subtest.kwargs or ''}")
        if report.when == "setup" or (file, name) not in self.report.cases:
            self.report.start(file, name, report.location[1] if report.location[0] == file else None)
        if report.failed:
            self.report.add(file, name, "failure" if report.when == "call" else "error", str(report.longrepr))
        elif report.skipped:
            self.report.add(file, name, "skipped")

    def pytest_sessionfinish(self) -> None:
        self.report.write()


WATCHDOG = korun_report.Watchdog()


def pytest_configure(config: pytest.Config) -> None:
    if korun_report.NESTED:
        config.option.ignore = [*(config.option.ignore or []), *korun_report.NESTED]
    # A worker of xdist sends its results to the process that started it.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter())


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Iterator[None]:
    with WATCHDOG.watching(item.nodeid.partition("[")[0]):
        yield
