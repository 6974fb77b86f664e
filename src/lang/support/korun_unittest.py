"""Runs unittest's tests, and writes korun's report. Django takes DjangoRunner as its --testrunner."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import sys
import traceback
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import korun_report

REPORT = korun_report.Report()
WATCHDOG = korun_report.Watchdog()


def file_of(module: str) -> str:
    return os.path.relpath(getattr(sys.modules.get(module), "__file__", None) or module.replace(".", "/") + ".py")


def place_of(test: unittest.TestCase) -> tuple[str, str]:
    module = type(test).__module__
    name = test.id()[len(module) + 1 :].replace(".", "::", 1) if test.id().startswith(module + ".") else test.id()
    return file_of(module), name


class Result(unittest.TextTestResult):
    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.watch = contextlib.ExitStack()
        self.watch.enter_context(WATCHDOG.watching(test.id()))
        if type(test).__module__ != "unittest.loader":
            REPORT.start(*place_of(test))

    def stopTest(self, test: unittest.TestCase) -> None:
        # Python 3.12 stops a skipped test that it has not started.
        getattr(self, "watch", contextlib.ExitStack()).close()
        super().stopTest(test)

    def note(self, test: unittest.TestCase, outcome: str, text: str) -> None:
        fixture = re.fullmatch(r"(?:setUp|tearDown)(Class|Module) \((.*)\)", test.id())
        if type(test).__module__ == "unittest.loader":
            module = test.id().split(".", 3)[3]
        elif fixture:
            module = fixture[2].rpartition(".")[0] if fixture[1] == "Class" else fixture[2]
        else:
            # A subtest's test_case is its test, but a class may also have a test of that name.
            owner = getattr(test, "test_case", None)
            REPORT.add(*place_of(owner if isinstance(owner, unittest.TestCase) else test), outcome, text)
            return
        if outcome != "skipped":
            REPORT.add_unloaded(file_of(module), text)

    def addError(self, test: unittest.TestCase, err: Any) -> None:  # noqa: ANN401
        super().addError(test, err)
        in_set_up = any(frame.name in ("setUp", "_pre_setup") for frame in traceback.extract_tb(err[2]))
        self.note(test, "error" if in_set_up else "failure", self.errors[-1][1])

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:  # noqa: ANN401
        super().addFailure(test, err)
        self.note(test, "failure", self.failures[-1][1])

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        self.note(test, "skipped", reason)

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:  # noqa: ANN401
        super().addExpectedFailure(test, err)
        self.note(test, "skipped", "")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        super().addUnexpectedSuccess(test)
        self.note(test, "failure", "it passes, but is marked as an expected failure")

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:  # noqa: ANN401
        super().addSubTest(test, subtest, err)
        file, name = place_of(test)
        name = korun_report.subtest_name(name, subtest.id()[len(test.id()) :].strip())
        if (file, name) not in REPORT.cases:
            REPORT.start(file, name)
        if err:
            REPORT.add(
                file,
                name,
                "failure",
                (self.failures if issubclass(err[0], test.failureException) else self.errors)[-1][1],
            )


def files_of_tests(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for each in sorted(place.iterdir()) if place.is_dir() else []:
        is_foreign = each.name[0] in "._" or each.name == "node_modules" or (each / "pyvenv.cfg").exists()
        if each.is_dir() and not (is_foreign or each.is_symlink() or os.path.abspath(each) in korun_report.NESTED):
            yield from files_of_tests(each)
        elif re.fullmatch(r"test\w*\.py|\w+_tests?\.py", each.name):
            yield each


def has_tests(file: Path) -> bool:
    """A script such as test_server.py or run_tests.py may do anything when it is imported."""
    sign = rb"(?m)^class " if file.name.endswith("_tests.py") else rb"unittest|(?m:^class )"
    return bool(re.search(sign, file.read_bytes()))


def load(file: Path) -> unittest.TestSuite:
    """Imports it by its name in its package."""
    top = file.resolve().parent
    while (top / "__init__.py").exists():
        top = top.parent
    if str(top) not in sys.path:
        sys.path.insert(0, str(top))
    try:
        module = importlib.import_module(".".join(file.resolve().relative_to(top).with_suffix("").parts))
        if os.path.realpath(module.__file__ or "") != str(file.resolve()):
            raise ImportError(f"{module.__file__} has the same name; give their folders an __init__.py")
        return unittest.defaultTestLoader.loadTestsFromModule(module)
    except unittest.SkipTest:
        pass
    except (Exception, SystemExit):
        REPORT.add_unloaded(str(file), traceback.format_exc())
    return unittest.TestSuite()


def main() -> int:
    sys.path[0] = os.getcwd()
    files = [file for place in sys.argv[1:] or ["."] for file in files_of_tests(Path(place))]
    suite = unittest.TestSuite(load(file) for file in files if has_tests(file))
    result = unittest.TextTestRunner(resultclass=Result).run(suite)  # type: ignore[arg-type]
    REPORT.write()
    return 0 if result.wasSuccessful() and not any(case.findall("error") for case in REPORT.cases.values()) else 1


def __getattr__(name: str) -> type:
    """DjangoRunner extends the project's own runner, which is known only once Django has its settings."""
    if name != "DjangoRunner":
        raise AttributeError(name)
    own = importlib.import_module("django.test.utils").get_runner(importlib.import_module("django.conf").settings)

    def run_tests(self: object, labels: list[str], **options: object) -> object:
        modules = [os.path.normpath(each)[:-3].replace("/", ".") if each.endswith(".py") else each for each in labels]
        failures = own.run_tests(self, modules, **options)
        REPORT.write()
        return failures

    return type(name, (own,), {"run_tests": run_tests, "get_resultclass": lambda _: Result})


if __name__ == "__main__":
    sys.exit(main())
