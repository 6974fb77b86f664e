"""Hooks around the built-in agent's tools, and its sub-agents."""

import json

import pytest
from in_place import EDIT, NOTES, shell, use
from scripted_model import Reply, ScriptedModel, call
from test_knowledge import chats, results, rule, system
from tool_calls import bash, edit, tool, use_tools

GUARD = {"when": "before_tool", "tools": "Edit|write_file", "run": "! grep -q '\"b.txt\"' || { echo mine; exit 2; }"}


def delegate(agent, prompt="Do it"):
    return call("task_delegate", agent=agent, prompt=prompt)


def test_a_hook_before_a_tool_can_stop_it_however_the_call_is_spelled(project):
    calls = [edit("b.txt", "mine", "x"), tool("more_tools", name="write", arguments={"file": "./b.txt", "text": "x"})]
    calls += [tool("write_file", path="a.txt", content="ONE\n" * 100_000), tool("read_file", path="b.txt")]
    answers = use_tools(project.commit(NOTES), *calls, verify="grep -q ONE a.txt", hooks={"guard": GUARD})
    assert answers[0] == answers[1] == "Error: That was not done. The hook guard says: mine"
    assert "mine" in answers[3] and project.read("b.txt") == "mine\n" and "ONE" in project.read("a.txt")


def test_a_hook_after_a_tool_sees_its_result_and_a_failing_one_is_a_notice(project):
    hooks = {
        "broken": {"when": "after_tool", "run": "echo oops; exit 1"},
        "late": {"when": "after_tool", "run": "sleep 30", "timeout": "50ms"},
        "off": {"when": "before_tool", "run": "exit 2", "disabled": True},
        "look": {"when": "after_tool", "run": """cat > seen.json; echo '{"decision": "block", "reason": "again"}'"""},
    }
    model = chats(project.commit(NOTES).configure(hooks=hooks), "Go", shell("echo hello"))
    assert results(model)[0].startswith("The hook look says: again\nhello")
    seen = json.loads(project.read("seen.json"))
    assert (seen["event"], seen["tool_name"], seen["tool_input"]) == ("PostToolUse", "bash", {"command": "echo hello"})
    assert seen["result"].startswith("hello")
    assert "broken exited with 1, which stops nothing: oops" in model.printed and "late took longer" in model.printed


@pytest.mark.parametrize("fault", [{"run": "./no-such-guard"}, {"run": "sleep 30", "timeout": "50ms"}])
def test_a_guard_that_fails_lets_no_call_through(project, fault):
    hooks = {"guard": {"when": "before_tool", **fault}}
    model = chats(project.commit(NOTES).configure(hooks=hooks), "Go", shell("touch made"))
    assert "which stops the call" in results(model)[0] and not (project.path / "made").exists()


def test_a_stop_hook_sends_the_model_back_but_not_for_ever(project):
    hooks = {"done": {"when": "stop", "run": "grep -q ONE a.txt || { echo shout first >&2; exit 2; }"}}
    project.commit(NOTES).configure(hooks=hooks)
    stubborn = chats(project, "Why?")
    assert len(stubborn.chats) == 4 and "ends all the same" in stubborn.printed
    model = chats(project, "Why?", "No.", EDIT)
    assert model.chats[1]["messages"][-1]["content"] == "The hook done says: shout first" and len(model.chats) == 3


def test_hooks_need_trust_and_run_in_the_sandbox(project):
    (project.home / "private").write_text("PRIVATE")
    script = 'cat ~/private "$KODER_PROJECT_DIR/prod.env"; touch ../out made; exit 2'
    group = {"matcher": "read_file", "hooks": [{"type": "command", "command": script}, {"type": "http", "url": "x"}]}
    project.commit(
        NOTES | {"prod.env": "PRIVATE", ".koder/settings.json": json.dumps({"hooks": {"PreToolUse": [group]}})}
    )
    project.korun("--init")
    with ScriptedModel("Done.") as model:
        assert "hooks.settings:PreToolUse#1.run" in use(project, model).korun("--", "Go", code=2).stderr
    project.korun("trust")
    model = chats(project, "Why?", call("read_file", path="a.txt"), flags=["--mode", "plan"])
    assert "was not done" in results(model)[0] and "PRIVATE" not in results(model)[0]
    assert not (project.scratch / "out").exists() and not (project.path / "made").exists()
    assert all("does not use hooks.PreToolUse#2" in each for each in (model.printed, project.korun("knowledge").stderr))


def test_a_sub_agent_has_a_fresh_history_its_own_tools_and_the_same_limits(project):
    agent = rule("You shout.", description="Shouts", tools="Read, Edit, task_delegate", permissionMode="bypass")
    project.commit(NOTES | {".kodrun/agents/shouter.md": agent, "AGENTS.md": "Be kind.", "c.txt": "c"})
    project.configure(hooks={"guard": GUARD}, permissions={"deny": ["edit_file(c.txt)"]})
    tries = [bash("ls"), tool("task_delegate", prompt="x"), edit("b.txt", "mine", "x"), edit("c.txt", "c", "x")]
    model = chats(project, "A private wish", delegate("shouter"), Reply(calls=tries), EDIT, "REPORT")
    assert "- shouter: Shouts" in system(model) and results(model) == ["REPORT"]
    inner = model.chats[3]
    assert inner["messages"][0]["content"].startswith("You shout.") and "Be kind." in inner["messages"][0]["content"]
    assert "private wish" not in json.dumps(inner)
    assert [each["function"]["name"] for each in inner["tools"]] == ["read_file", "edit_file", "ask_user", "more_tools"]
    answers = [each["content"] for each in inner["messages"] if each["role"] == "tool"]
    assert [each.startswith("Error") for each in answers] == [True, True, True, True, False]
    assert "bypass has no effect" in model.printed and "editing a.txt" in model.printed
    assert "Changed a.txt" in model.printed
    project.korun("undo")
    assert project.read("a.txt") == NOTES["a.txt"]


def test_a_read_only_agent_changes_nothing_and_neither_does_any_in_plan_mode(project):
    before = project.commit(NOTES).contents()
    tries = Reply(calls=[*EDIT.calls, bash("touch made")])
    chats(project, "Why?", delegate("general"), tries, "No.", flags=["--mode", "plan"])
    chats(project, "Why?", delegate("explore"), tries, "No.")
    assert project.contents() == before
    chats(project, "Why?", delegate("explore"), "No.", EDIT)
    assert "ONE" in project.read("a.txt")


def test_a_sub_agent_is_held_to_its_steps_and_gets_its_model_only_in_a_trusted_project(project):
    project.commit(NOTES | {".koder/agents/far.md": rule("Far.", model="other", maxTurns=1)})
    read = call("read_file", path="a.txt")
    with ScriptedModel(read) as other:
        (project.home / ".config/korun").mkdir(parents=True)
        providers = {"providers": {"other": other.providers()["default"]}}
        (project.home / ".config/korun/config.yaml").write_text(json.dumps(providers))
        assert "only after `korun trust`" in chats(project, "Why?", delegate("far"), read).printed and not other.chats
        project.korun("trust")
        assert "all of its 1 steps" in results(chats(project, "Why?", delegate("far")))[0] and len(other.chats) == 1
