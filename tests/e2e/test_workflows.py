"""/orchestrate, /code-review, /goal and /loop, in tmux."""

import json
import re
import threading

import test_review
from in_place import CALC, FIX, shell
from scripted_model import Reply, ScriptedModel, Silence, call
from terminal import Pty, Terminal, use_model

NOTES = {f"{name}.txt": "old\n" for name in "abcde"}


def plan(*steps):
    """Each step is its file, then the numbers of those that it needs."""
    return "".join(
        f"{number}. Renew {file}\n   Files: {file}\n   After: {', '.join(after) or 'none'}\n   Write it anew.\n"
        for number, (file, *after) in enumerate(map(str.split, steps), 1)
    )


def renew(file):
    return call("write_file", path=file, content="new\n")


class Crew:
    """Answers by role. `work` gives the replies of the step for a file, before it says that it is done."""

    def __init__(self, *plans, work=lambda file: [renew(file)], verdicts=()):
        self.plans, self.work, self.verdicts, self.steps = list(plans), work, list(verdicts), []

    def __call__(self, body):
        prompts = [each["content"] for each in body["messages"] if each["role"] == "user"]
        if step := re.search(r"Do step \d+ alone: \w+ (\S+)", prompts[0]):
            taken = sum(each["role"] == "assistant" for each in body["messages"])
            self.steps += [step[1]] * (taken == 0)
            replies = self.work(step[1])
            reply = replies[taken] if taken < len(replies) else "Done."
            return reply(body) if callable(reply) else reply
        if "the one word VERIFIED" in prompts[-1]:
            return self.verdicts.pop(0) if self.verdicts else "VERIFIED"
        return self.plans.pop(0)


def approve(chat, key="y"):
    return chat.submit("/orchestrate Renew the notes").wait_for("The plan has").keys(key)


def test_four_independent_steps_overlap_and_land_as_one_change(project):
    before = project.commit(NOTES).configure(agent={"max_parallel_tasks": 4}).contents()
    together = threading.Barrier(4, timeout=30)

    def work(file):
        if file == "e.txt":
            return [shell("cat a.txt b.txt > e.txt")]
        return [lambda _: (together.wait(), renew(file))[1]]

    crew = Crew(plan("a.txt", "b.txt", "c.txt", "d.txt", "e.txt 1 2"), work=work)
    with ScriptedModel(crew) as model, Terminal(use_model(project, model), size=(100, 80)) as chat:
        approve(chat).wait_for("Not verified", "/undo takes it back").wait_idle()
        assert not together.broken and project.read("d.txt") == "new\n" and project.read("e.txt") == "new\nnew\n"
        chat.run("/undo")
    assert project.contents() == before
    first_requests = [chat for chat in model.chats if len(chat["messages"]) == 2 and "Do step" in json.dumps(chat)]
    assert len(first_requests) == 5


def test_a_step_that_writes_outside_its_files_is_stopped(project):
    project.commit(NOTES).configure(agent={"max_replans": 1})
    trespass = {"a.txt": [renew("c.txt"), renew("a.txt")], "b.txt": [shell("echo new | tee b.txt d.txt")]}
    crew = Crew(plan("a.txt", "b.txt", "e.txt 2"), plan("b.txt"), work=trespass.get)
    with ScriptedModel(crew) as model, Terminal(use_model(project, model), size=(120, 80)) as chat:
        approve(chat).wait_for(
            "it changed d.txt, which is not among its files", "it needs step 2", "Not done"
        ).wait_idle()
        assert crew.steps == ["a.txt", "b.txt", "b.txt"] and all(project.read(name) == "old\n" for name in NOTES)
        chat.run("/redo")
    assert [name for name in NOTES if project.read(name) == "new\n"] == ["a.txt"]
    answers = [each["content"] for chat in model.chats for each in chat["messages"] if each["role"] == "tool"]
    assert answers[0].startswith("Error") and "c.txt" in answers[0]


def test_the_gates_and_then_the_verifier_send_work_back(project):
    project.commit(CALC | NOTES)
    edits = [call("edit_file", path="calc.py", old_str="a * 2", new_str="a * 3")]
    fixes = [call("edit_file", path="calc.py", old_str="a * 3", new_str="2 * a"), FIX]

    def work(file):
        return [renew(file)] if file == "a.txt" else edits if len(crew.steps) == 1 else fixes

    crew = Crew(plan("calc.py"), plan("calc.py"), plan("a.txt"), work=work, verdicts=["VERIFIED: no, a.txt is old"])
    with ScriptedModel(crew) as model, Terminal(use_model(project, model), size=(120, 100)) as chat:
        approve(chat).wait_for("test_double", "a.txt is old", "Not verified: nothing proves a.txt:1").wait_idle()
    assert "a + b" in project.read("calc.py") and project.read("a.txt") == "new\n"


def test_a_plan_is_put_into_form_revised_and_filed_with_a_provider_for_each_role(project):
    project.commit(NOTES).korun("--init")
    with (
        ScriptedModel("Just renew a.txt.", plan("a.txt", "none 1", "b.txt 2"), name="thinker") as thinker,
        ScriptedModel(plan("a.txt"), name="extractor") as extractor,
        ScriptedModel(Crew()) as worker,
    ):
        named = {"default": worker, "thinks": thinker, "extracts": extractor}
        project.configure(
            providers={name: model.providers()["default"] for name, model in named.items()},
            agent={"thinking_provider": "thinks", "extractor_provider": "extracts", "executor_provider": "default"},
            work={"accept": "gates"},
            gates={"check": {"run": "true"}},
        )
        with Terminal(project) as chat:
            chat.submit("/orchestrate Renew the notes").wait_for("The plan has 1 step")
            chat.keys("Up").type("Do b too").keys("Enter").wait_for("The plan has 3 steps")
            chat.keys("t").wait_for("Filed PLF-001, PLF-002")
    assert "Do b too" in json.dumps(thinker.chats[1]) and len(extractor.chats) == 1 and not worker.chats
    assert project.ticket("PLF-002")["blocked_by"] == ["PLF-001"] and project.ticket("PLF-002")["files"] == ["b.txt"]


def test_steps_can_be_skipped_and_an_interrupted_plan_changes_nothing(project):
    project.commit(NOTES)
    crew = Crew(
        *[plan("a.txt", "b.txt"), plan("c.txt", "d.txt")],
        work=lambda file: [Silence() if file == "d.txt" else renew(file)],
    )
    with ScriptedModel(crew) as model, Terminal(use_model(project, model), size=(100, 80)) as chat:
        approve(chat, "e").wait_for("Step 1: Renew a.txt").keys("s").wait_for("Step 2: Renew b.txt").keys("y")
        chat.wait_for("Changed b.txt").wait_idle()
        approve(chat).wait(lambda: "d.txt" in crew.steps).keys("Escape").wait_for("Your files are as they were")
    assert [name for name in NOTES if project.read(name) == "new\n"] == ["b.txt"]


def test_a_plan_asks_before_it_discards_uncommitted_work(project):
    mine = "".join(f"thought {number}\n" for number in range(30))
    project.commit(NOTES).write({"a.txt": mine})
    crew = Crew(plan("a.txt"), work=lambda _: [shell("echo new > a.txt")])
    with ScriptedModel(crew) as model, Terminal(use_model(project, model), size=(100, 80)) as chat:
        approve(chat).wait_for("although it removes 30 lines").keys("n").wait_for("Your files are as they were")
    assert project.read("a.txt") == mine


def test_an_edit_made_during_the_last_check_is_judged_too(project):
    project.commit(CALC).configure(agent={"max_replans": 1})
    crew = Crew(plan("calc.py"), Silence(), work=lambda _: [FIX])

    def answer(body):
        if "the one word VERIFIED" in json.dumps(body):
            project.write({"test_more.py": "from calc import add\n\n\ndef test_mine():\n    assert add(3, 1) == 2\n"})
        return crew(body)

    with ScriptedModel(answer) as model, Terminal(use_model(project, model), size=(120, 60)) as chat:
        assert "Verified" not in approve(chat).wait_for("Not yet: test_more.py::test_mine").screen()
    assert "a - b" in project.read("calc.py")


def test_the_orchestrator_setting_makes_a_plan_mode_prompt_run_it(project):
    project.commit(NOTES).configure(agent={"orchestrator": True, "review": False})
    with ScriptedModel(Crew(plan("a.txt"))) as model, Terminal(use_model(project, model)) as chat:
        chat.submit("Renew the notes").wait_for("The plan has").keys("y").wait_for("Changed a.txt")
    assert "VERIFIED" not in json.dumps(model.chats)


def test_a_review_offers_to_fix_what_it_finds(project):
    project.commit(test_review.FILES).write(test_review.CHANGES)
    crew = Crew(work=lambda file: [call("edit_file", path=file, old_str="each, 0", new_str="each, 1")])

    def answer(body):
        return (test_review.reviewer if "You review" in json.dumps(body) else crew)(body)

    with ScriptedModel(answer) as model, Terminal(use_model(project, model), size=(100, 60)) as chat:
        chat.submit("/code-review").wait_for("cart.py:5  major", "What should become").keys("y")
        chat.wait_for("removes 1 line of uncommitted work").keys("y").wait_for("Changed cart.py")
    assert "each, 1" in project.read("cart.py")


def tries(*contents):
    return [reply for text in contents for reply in (shell(f"echo {text} > a.txt"), "Done.")]


def test_a_goal_goes_on_past_the_usual_attempts_until_its_check_passes(project):
    project.commit(NOTES)
    with ScriptedModel(*tries(1, 2, 3, "new")) as model, Terminal(use_model(project, model)) as chat:
        chat.submit("/goal Renew a.txt's text --verify 'grep -q new a.txt'").wait_for("Set it up").keys("y")
        chat.wait_for("landed", "korun undo PLF-001").wait_idle()
        assert "there is no goal" in chat.run("/goal")
    assert project.outcomes() == ["done", *["target-red"] * 3, "proved"] and project.read("a.txt") == "new\n"


def test_a_goal_ends_with_its_budget_and_can_be_changed_resumed_and_cleared(project):
    project.commit(NOTES).korun("--init")
    costly = Reply(calls=[("bash", {"command": "echo 1 > a.txt"})], usage=(900, 200))
    with ScriptedModel(costly) as model, Terminal(use_model(project, model), size=(140, 60)) as chat:
        assert "token budget is spent" in chat.run("/goal Renew it --budget 1k --verify 'grep -q new a.txt'")
        assert "is the goal already" in chat.run("/goal Another")
        assert "1100 tokens" in chat.run("/goal") and "may take 50000 tokens" in chat.run("/goal budget 50k")
        chat.run("/goal edit Write new into a.txt")
        model.steps = [Silence()]
        chat.submit("/goal resume").wait(lambda: len(model.chats) == 2).keys("Escape").wait_idle()
        assert "Write new into a.txt" in json.dumps(model.chats[-1]) and project.ticket()["status"] == "open"
        assert "(blocked;" in chat.run("/goal pause") and "(canceled;" in chat.run("/goal clear")
    assert project.read("a.txt") == "old\n"


def test_a_loop_fixes_its_check_whenever_that_fails_and_outlives_the_chat(project):
    project.commit(NOTES | {"a.txt": "new\n"}).korun("--init")
    with ScriptedModel(*tries("new")) as model:
        with Terminal(use_model(project, model)) as chat:
            chat.submit("/loop 1s Keep it new --verify 'grep -q new a.txt'").wait_for("its check passes already")
            assert not model.chats
            project.commit({"a.txt": "spoilt\n"})
            chat.wait(lambda: project.read("a.txt") == "new\n")
        with Terminal(project) as chat:
            name = re.search(r"loop (\w{4}) ", chat.wait_for("Keep it new").screen())[1]
            chat.submit(f"/loop delete {name}").wait_for("No loop is set")
    assert sum(ticket["status"] == "done" for ticket in project.tickets()) <= 2


def test_a_loop_runs_a_command_once_and_refuses_a_bad_schedule(project):
    with Terminal(project.commit(NOTES)) as chat:
        assert "is not a cron field" in chat.run("/loop 99 * * * * !true")
        assert "0 3 * * 1-5, next in" in chat.run("/loop 0 3 * * 1-5 /code-review")
        chat.submit("/loop once 1s !echo ran >> b.txt").wait(lambda: "ran" in project.read("b.txt")).wait_idle()
    [loop] = json.loads((project.state / "loops.json").read_text())["loops"]
    assert loop["text"] == "/code-review"


def test_the_line_face_runs_plans_and_loops_too(project):
    project.commit(NOTES)
    with ScriptedModel(Crew(plan("a.txt"))) as model, Pty(use_model(project, model), "--no-tui") as chat:
        chat.expect("plan> ")
        chat.run("/orchestrate Renew the notes", "The plan has 1 step")
        assert "Changed a.txt" in chat.run("y")
        chat.run("/loop once 1s !echo $((6 * 7))", "42")
