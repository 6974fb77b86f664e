"""The built-in agent in the user's own checkout: one task, undo, what its shell can reach, and resuming."""

import os
import signal

import pytest
from harness import wait_until
from in_place import CALC, EDIT, FIX, NOTES, shell, task, use
from scripted_model import Refusal, ScriptedModel, Silence, call


def test_a_task_edits_the_checkout_is_judged_and_can_be_undone_and_redone(project):
    before = project.commit(CALC).contents(with_git=True)
    with ScriptedModel(FIX, "It subtracted.") as model:
        out = use(project, model).korun("--", "add", "is", "wrong").stdout
    assert "It subtracted.\n" in out and "Verified: test_calc.py::test_add was red" in out and "Changed calc.py" in out
    assert model.chats[0]["messages"][-1]["content"] == "add is wrong"
    assert int(model.requests[0].headers["Content-Length"]) <= 4000 and "messages" in model.requests[0].body
    assert not (project.path / ".koru").exists() and not (project.path / ".planfile").exists()
    assert '"add is wrong"' in project.korun("undo").stdout
    assert project.contents(with_git=True) == before
    assert "no change here to undo" in project.korun("undo", code=1).stderr
    project.korun("redo")
    assert "a + b" in project.read("calc.py")
    project.korun("redo", code=1)


def test_a_task_comes_from_standard_input_too_and_a_question_changes_nothing(project):
    with ScriptedModel("Five lines.") as model:
        use(project.commit(NOTES), model)
        out = project.korun("--no-tui", input="\ufeffWhat is in a.txt?\r\n").stdout
        assert "empty" in project.korun("--no-tui", input="\n", code=2).stderr
        assert "1 MiB" in project.korun("--no-tui", input="x" * (1 << 20), code=2).stderr
    assert out.startswith("Five lines.\n") and [each["messages"][-1]["content"] for each in model.chats] == [
        "What is in a.txt?"
    ]


def test_a_change_that_nothing_proves_is_not_called_verified(project):
    result, _ = task(project.commit(NOTES), "Shout", EDIT)
    assert (result["verdict"], result["files"], result["succeeded"]) == ("review", ["a.txt"], True)


def test_a_regression_goes_back_to_the_model_and_is_never_rolled_back(project):
    project.commit(CALC)
    breaks = call("edit_file", path="calc.py", old_str="a * 2", new_str="a * 3")
    with ScriptedModel(breaks, "All tests pass.") as model:
        out = use(project, model).korun("--", "Tidy up", code=1).stdout
    assert "test_double passed before and fails now" in model.chats[-1]["messages"][-1]["content"]
    assert "Failed:" in out and "a * 3" in project.read("calc.py")


def test_a_task_about_failing_tests_starts_with_their_output_and_ends_only_when_they_pass(project):
    project.commit(CALC)
    with ScriptedModel("They pass now.") as model:
        assert "still fails" in use(project, model).korun("--", "Fix the failing tests", code=1).stdout
    prompt = model.chats[0]["messages"][-1]["content"]
    assert "assert -1 == 3" in prompt and "return a - b" in prompt


def test_verify_names_the_target(project):
    result, _ = task(project.commit(NOTES), "Shout", EDIT, flags=["--verify", "grep -q ONE a.txt"])
    assert (result["verdict"], result["proof"]) == ("done", "target")


def test_undo_leaves_what_the_user_changed_while_the_agent_worked_and_afterwards(project):
    project.commit(NOTES)

    class Meanwhile(ScriptedModel):
        def next_step(self, body):
            if len(self.chats) == 3:
                project.write({"b.txt": "typed meanwhile\n", "new.txt": "mine too\n"})
            return super().next_step(body)

    with Meanwhile(EDIT, shell("mkdir d && echo x > d/made.txt"), "Done.") as model:
        use(project, model).korun("--", "Shout")
    project.write({"a.txt": project.read("a.txt").replace("five", "FIVE")}).korun("undo")
    assert project.read("a.txt") == "one\ntwo\nthree\nfour\nFIVE\n" and not (project.path / "d/made.txt").exists()
    assert (project.read("b.txt"), project.read("new.txt")) == ("typed meanwhile\n", "mine too\n")


def test_undo_stops_at_a_conflict_and_goes_back_one_change_at_a_time(project):
    project.commit({**NOTES, "old/x.txt": "x\n"})
    before = project.contents()
    task(project, "Move", shell("mv old new"))
    task(project, "Shout", EDIT)
    project.write({"a.txt": project.read("a.txt").replace("ONE", "uno")})
    assert "a.txt" in project.korun("undo", code=1).stderr and "uno" in project.read("a.txt")
    project.write({"a.txt": project.read("a.txt").replace("uno", "ONE")}).korun("undo")
    assert (project.path / "new/x.txt").exists()
    project.korun("undo")
    assert project.contents() == before


def test_the_shell_cannot_destroy_what_undo_could_not_restore(project):
    project.commit({**NOTES, ".gitignore": "data/\nlocal.db\nbuild/\n"})
    project.write({"a.txt": "staged\n"}).git("add", "a.txt")
    project.write({"a.txt": "unstaged\n", "loose.txt": "untracked\n", "data/rows": "1\n", "local.db": "2\n"})
    project.write({"clean.sh": "git reset --hard; git clean -fdx; rm -rf .git data local.db koru.yaml .planfile\n"})
    before = project.configure().write({"build/old.o": "3\n"}).contents(with_git=True)
    _, answers = task(project, "Clean", call("write_file", path="local.db", content="gone"), shell("sh clean.sh"))
    assert "Read-only file system" in answers[1] and not (project.path / "build").exists()
    project.korun("undo")
    assert project.contents(with_git=True) == before and project.tickets() == []


def test_a_log_that_goes_away_meanwhile_does_not_stop_the_shell(project):
    project.commit({".gitignore": "*.log\n"}).write({"run.log": "1\n"})

    class Rotating(ScriptedModel):
        def next_step(self, body):
            (project.path / "run.log").unlink(missing_ok=True)
            return super().next_step(body)

    with Rotating(shell("echo x > made"), "Done.") as model:
        use(project, model).korun("--", "Make it")
    assert project.read("made") == "x\n"


def test_work_writable_opens_an_ignored_path(project):
    project.commit({".gitignore": "local.db\n"}).write({"local.db": "1\n"}).configure(work={"writable": ["local.db"]})
    task(project, "Migrate", shell("echo 2 > local.db"))
    assert project.read("local.db") == "2\n"


KEYS = {"secrets/token": "tracked4token4that4is4long4enough\n", "keys/a.pem": "pem4body4that4is4long4enough4too\n"}
SNOOP = {
    "snoop.sh": "cat .env secrets/token keys/a.pem deploy/deep/b.key | rev; grep -r 4 . --exclude-dir=.git | rev\n"
}


def test_forbidden_files_are_hidden_from_scripts(project):
    project.commit({**KEYS, **SNOOP, ".gitignore": ".env\ndeploy/\n"}).write(
        {".env": "A=4x\n", "deploy/deep/b.key": "4y\n"}
    )
    before = project.contents()
    _, (read, history, _) = task(
        project, "Look", shell("sh snoop.sh"), shell("git log -p"), shell("sh -c 'echo > keys/a.p'em")
    )
    assert "x4" not in read and "y4" not in read and "hguone" not in read
    assert "+<redacted>" in history and "long4enough" not in history and project.contents() == before


def test_they_are_hidden_from_the_builtin_lane_too(project):
    with ScriptedModel(shell("sh snoop.sh"), "Done.") as model:
        project.commit({**KEYS, **SNOOP}).configure(providers=model.providers(), work={"max_attempts": 1})
        project.korun("task", "Look")
        project.korun("--queue", code=1)
    answer = model.chats[1]["messages"][-1]["content"]
    assert "exit code" in answer and "hguone" not in answer


@pytest.mark.parametrize("mode", ["plan", "chat"])
def test_a_script_cannot_write_in_a_reading_mode(project, mode):
    before = project.commit({**NOTES, "w.sh": "echo x > a.txt\n"}).contents()
    _, answers = task(project, "Look", shell("sh w.sh"), flags=["--mode", mode])
    assert "Read-only file system" in answers[0] and project.contents() == before


def test_git_is_writable_only_as_far_as_the_policy_allows(project):
    project.commit({**NOTES, "g.sh": "git commit -qam loud; git tag v1; echo x > .git/hooks/pre-commit\n"}).configure()
    task(project, "Commit", EDIT, shell("sh g.sh"))
    assert "loud" not in project.git("log")
    policy = ".planfile/.koru/policy.yaml"
    project.write({policy: project.read(policy).replace("allow_commit: false", "allow_commit: true")}).korun("trust")
    task(project, "Commit", shell("sh g.sh"))
    assert project.git("log", "-1", "--format=%s by %an") == "loud by Test\n" and project.git("tag") == ""
    assert not (project.path / ".git/hooks/pre-commit").exists()


def test_it_can_help_with_a_merge(project):
    project.commit(NOTES).git("switch", "-qc", "other")
    project.commit({"b.txt": "theirs\n"}).git("switch", "-q", "main")
    project.commit({"b.txt": "ours\n"}).git("merge", "other", code=1)
    task(project, "Resolve", shell("echo both > b.txt"))
    assert project.read("b.txt") == "both\n"


def test_without_a_snapshot_nothing_is_edited(project):
    project.write(NOTES).run("rm", "-rf", ".git")
    with ScriptedModel(EDIT, "Done.") as model:
        assert "git init" in use(project, model).korun("--", "Shout", code=2).stderr
    assert project.read("a.txt") == NOTES["a.txt"]


def test_a_failing_server_leaves_a_change_that_can_be_undone(project):
    with ScriptedModel(EDIT, Refusal(401, "no")) as model:
        assert "had changed a.txt" in use(project.commit(NOTES), model).korun("--", "Shout", code=2).stderr
    project.korun("undo")
    assert project.read("a.txt") == NOTES["a.txt"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_conversation_that_was_broken_off_resumes_and_its_work_can_be_undone(project, how):
    assert "no saved conversation" in project.commit(NOTES).korun("--resume", code=2).stderr
    with ScriptedModel(EDIT, Silence()) as model:
        process = use(project, model).start("--", "Shout")
        wait_until(lambda: len(model.chats) == 2)
        os.kill(process.pid, how)
        process.communicate()
    project.write({"b.txt": "after the crash\n"})
    with ScriptedModel("Finished.") as again:
        assert "Finished." in use(project, again).korun("--resume").stdout
    assert again.chats[0]["messages"] == model.chats[1]["messages"]
    project.korun("undo")
    assert (project.read("a.txt"), project.read("b.txt")) == (NOTES["a.txt"], "after the crash\n")


def test_a_named_conversation_goes_on_and_kodruns_flags_work(project):
    project.commit(NOTES)
    with ScriptedModel("Yes.") as model:
        use(project, model).env["KORUN_MODEL"] = "other"
        flags = ["--work-dir", project.path, "--model", model.name, "--verbose", "-s", "talk", "--"]
        project.korun(*flags, "Why?", cwd=project.home)
        assert "100 tokens in" in project.korun(*flags, "How?", cwd=project.home).stdout
        assert "cannot name" in project.korun("-s", "../x", "--", "Why?", code=2).stderr
    assert [each["content"] for each in model.chats[1]["messages"][1:]] == ["Why?", "Yes.", "How?"]
