"""Random edits by the agent and the user, git commands, kills, undos and redos, over every kind of file.

The user writes lines that occur nowhere else. After each step, every one that they have not removed themselves is in
the checkout or in git, or one command gives it back. KORUN_SEEDS=200 runs more seeds.
"""

import os
import random
import time

import pytest
from harness import wait_until
from in_place import shell, use
from scripted_model import ScriptedModel, call

TRACKED = ["a.txt", "src/b.txt"]
UNTRACKED = ["loose.txt", "drafts/c.txt"]
IGNORED = [".env.test", "bin/deploy.sh", "out/results.csv", "run.log", "local.db", "data/rows"]
FILES = TRACKED + UNTRACKED + IGNORED
SCRIPTS = [
    "echo agent > {0}",
    "echo agent >> {0}",
    "rm -f {0}",
    "sed -i 1d {0}",
    "mv -f {0} {1}",
    "cp {0} {1}",
    "rm -rf bin out src drafts data",
    "find . -name .git -prune -o -type f ! -name .gitignore -print | xargs rm -f",
]
GIT = [["add", "-A"], ["commit", "-qam", "work"], ["stash", "-u"], ["stash", "pop"], ["switch", "-qC", "other"]]


def lines_under(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.relative_to(folder).parts)
    return {line for path in files for line in path.read_text().splitlines() if line.startswith("user ")}


class Day:
    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)
        self.written = 0
        project.commit({".gitignore": "*.test\nbin\nout\n*.log\n*.db\ndata\nreached\n"} | dict.fromkeys(TRACKED, ""))
        for name in FILES:
            self.user_writes(name)

    def user_writes(self, name=None):
        path = self.project.path / (name or self.random.choice(FILES))
        path.parent.mkdir(exist_ok=True)
        self.written += 1
        with path.open("a") as file:
            file.write(f"user {self.written}\n")

    def user_runs_git(self):
        self.project.git(*self.random.choice(GIT), code=None)
        # The user resolves a stash that clashes by keeping both sides.
        if self.project.git("ls-files", "--unmerged"):
            self.project.git("add", "-A")

    def script(self):
        return self.random.choice(SCRIPTS).format(*self.random.sample(FILES, 2))

    def agents_step(self):
        one, other = self.random.sample(FILES, 2)
        tools = [
            call("write_file", path=one, content="agent\n"),
            call("delete_file", path=one),
            call("move_file", **{"from": one, "to": other}),
        ]
        return self.random.choice([shell(self.script()), shell(self.script()), self.random.choice(tools)])

    def agent_works(self):
        day = self

        class WithUser(ScriptedModel):
            def next_step(self, body):
                if day.random.random() < 0.3:
                    day.user_writes()
                return super().next_step(body)

        with WithUser(*(self.agents_step() for _ in range(self.random.randint(1, 3))), "Done.") as model:
            use(self.project, model).korun("--no-fix", "--", "Work", code=None)

    def agent_is_killed(self):
        reached = self.project.path / "reached"
        with ScriptedModel(self.agents_step(), shell(f"{self.script()}; touch reached; sleep 60"), "Done.") as model:
            process = use(self.project, model).start("--", "Work")
            if self.random.random() < 0.6:
                wait_until(reached.exists)
            time.sleep(self.random.random() * 0.06)
            process.kill()
            process.communicate()
        wait_until(lambda: not self.project.processes())
        reached.unlink(missing_ok=True)

    def user_turns(self, verb):
        """An undo or a redo never takes away a line that is not in reach of the opposite command."""
        before = lines_under(self.project.path)
        done = self.project.korun(verb, code=None)
        assert done.returncode in (0, 1), done.stderr
        gone = before - lines_under(self.project.path)
        if gone:
            assert done.returncode == 0
            self.project.korun("redo" if verb == "undo" else "undo")
            assert gone <= self.in_reach()

    def in_reach(self):
        in_git = self.project.git("cat-file", "--batch-all-objects", "--batch").splitlines()
        named = [lines_under(each) for each in (self.project.home / ".local/state/korun").glob("*/rescued")]
        return lines_under(self.project.path).union(in_git, *named)

    def missing(self):
        return {f"user {number + 1}" for number in range(self.written)} - self.in_reach()

    def check_that_one_undo_gives_back(self, lost_before):
        lost = self.missing() - lost_before
        if not lost:
            return
        self.project.korun("undo", code=None)
        assert not lost & self.missing()
        if self.random.random() < 0.6:
            self.project.korun("redo", code=None)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KORUN_SEEDS", 6))))
def test_every_line_of_the_users_is_there_or_one_command_gives_it_back(project, seed):
    day = Day(project, seed)
    for _ in range(14):
        step = day.random.choice(["user", "user", "git", "agent", "agent", "kill", "undo", "redo"])
        lost = day.missing()
        if step == "user":
            day.user_writes()
        elif step == "git":
            day.user_runs_git()
        elif step in ("undo", "redo"):
            day.user_turns(step)
        else:
            (day.agent_works if step == "agent" else day.agent_is_killed)()
            time.sleep(0.02)
            for _ in range(day.random.randint(0, 2)):
                day.user_writes()
            day.check_that_one_undo_gives_back(lost)
