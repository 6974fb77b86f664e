"""The commits of a repository that change both code and tests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scratch import Scratch

TEST_FILE = re.compile(
    r"(^|/)(tests?|testdata|spec|__tests__|__snapshots__)/|(^|/)(test_[^/]*|conftest|tests?)\.\w+$|[._-](test|spec)\.\w+$"
)
CODE_FILE = re.compile(r"\.(pyi?|go|[cm]?[jt]sx?|rs|rb|java|kt|[ch](pp)?|cc)$")


@dataclass
class Commit:
    id: str
    subject: str
    tests: dict[str, str]  # each file's patch
    rest: dict[str, str]

    @property
    def parent(self) -> str:
        return f"{self.id}^"

    @property
    def test_patch(self) -> str:
        return "".join(self.tests.values())

    def code_hunks(self) -> list[tuple[str, int]]:
        """The largest first, since it is the likeliest to be needed."""
        sizes = {
            (path, number): len(hunk)
            for path, patch in self.rest.items()
            for number, hunk in enumerate(split_hunks(patch)[1:], start=1)
            if CODE_FILE.search(path)
        }
        return sorted(sizes, key=lambda hunk: -sizes[hunk])

    def rest_without(self, path: str, number: int) -> str:
        pieces = split_hunks(self.rest[path])
        del pieces[number]
        return "".join({**self.rest, path: "".join(pieces) if len(pieces) > 1 else ""}.values())


def split_hunks(patch: str) -> list[str]:
    """A file's header, then its hunks."""
    return re.split(r"^(?=@@ )", patch, flags=re.MULTILINE)


def commits_with_code_and_tests(scratch: Scratch) -> Iterator[Commit]:
    for line in scratch.git("log", "-z", "--no-merges", "--min-parents=1", "--format=%H %s").split("\0")[:-1]:
        commit, _, subject = line.partition(" ")
        diff = ("diff", "--no-renames", f"{commit}^", commit)
        paths = scratch.git(*diff, "--name-only", "-z").split("\0")[:-1]
        tests = [path for path in paths if TEST_FILE.search(path)]
        if tests and any(CODE_FILE.search(path) for path in paths if path not in tests):
            rest = {path: scratch.git(*diff, "--binary", "--", path) for path in paths}
            yield Commit(commit, subject, {path: rest.pop(path) for path in tests}, rest)
