import json
import sys

from harness import KORUN, ROOT

CODE = "def double(n):\n    return {}\n" + "\n" * 8 + "def half(n):\n    return {}\n"
OLD_TEST = "from sums import *\n\ndef test_zero():\n    assert double(0) == 0\n"
NEW_TEST = "\ndef test_both():\n    assert (double(3), half(6)) == (6, 3)\n"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_census_puts_a_bug_back_and_has_its_fix_land(project):
    project.commit({"sums.py": CODE.format("n", "n"), "test_sums.py": OLD_TEST})
    project.commit({"sums.py": CODE.format("n * 2", "n / 2"), "test_sums.py": OLD_TEST + NEW_TEST})
    census = (sys.executable, "-B", ROOT / "bench/census", project.path, "--korun", KORUN, "--test")
    assert project.run(*census, "python3 -m pytest -q").stdout.splitlines()[-1] == "works"
    assert project.run(*census, "false", code=1).stdout.splitlines()[-1] == "silent"


def test_replays_the_commits_that_go_from_red_to_green_and_leaves_the_repository_alone(project):
    # A finding that no commit fixes must not count.
    stray = {"ruff.toml": 'lint.select = ["F401"]\n', "stray.py": "import os\n"}
    project.commit({**stray, "sums.py": CODE.format("n", "n"), "test_sums.py": OLD_TEST})
    project.commit({"sums.py": CODE.format("n * 2", "n / 2"), "test_sums.py": OLD_TEST + NEW_TEST})
    fix = project.git("rev-parse", "HEAD").strip()
    project.commit({"sums.py": CODE.format("n + n", "n / 2"), "test_sums.py": OLD_TEST + NEW_TEST + "\n"})
    project.write({".venv/.gitignore": "*", ".venv/lib/as_uv_makes_it": ""})
    before = files_in(project.path)

    results = project.scratch / "results.json"
    replay = (sys.executable, "-B", ROOT / "bench/replay", project.path, "--korun", KORUN, "--json", results)
    printed = project.run(*replay, "--test", "python3 -m pytest -q").stdout

    assert printed.splitlines()[-3:] == [
        "fix: 1 commits, 1 done",
        "partial: 1 commits, 1 held",
        "whole: 1 commits, 1 done:own-test",
    ]
    assert printed.splitlines()[-4].startswith("cost: the accounting of the median fix")
    commits = json.loads(results.read_text())["commits"]
    assert [(commit == fix, each["red_to_green"]) for commit, each in commits.items()] == [(False, False), (True, True)]
    assert files_in(project.path) == before
