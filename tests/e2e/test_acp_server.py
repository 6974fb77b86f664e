"""`korun acp`, driven by the official SDK's client."""

import contextlib
import sys
from pathlib import Path

from harness import wait_until
from in_place import CALC, EDIT, FIX, NOTES, shell, use
from rpc_client import Client, connect
from scripted_model import Refusal, Reply, ScriptedModel, Silence, call


def text(words):
    return {"type": "text", "text": words}


class Editor(Client):
    def open(self, project, servers=()):
        opened = self.ask("session/new", cwd=str(project.path), mcpServers=servers)
        self.session = opened["sessionId"]
        return opened

    def prompt(self, words, *blocks):
        return self.start("session/prompt", sessionId=self.session, prompt=[text(words), *blocks])

    def ending(self, prompt):
        return self.result_of(prompt)["stopReason"]

    def question(self):
        return self.take(lambda message: message.get("method") == "session/request_permission")

    def choose(self, kind):
        asked = self.question()
        option = next(each for each in asked["params"]["options"] if each["kind"] == kind)
        self.send({"id": asked["id"], "result": {"outcome": {"outcome": "selected", "optionId": option["optionId"]}}})
        return asked["params"]["toolCall"]

    def updates(self, kind):
        told = [message["params"]["update"] for message in self.heard if message.get("method") == "session/update"]
        return [each for each in told if each["sessionUpdate"] == kind]

    def prose(self):
        return "".join(each["content"]["text"] for each in self.updates("agent_message_chunk"))

    def calls(self):
        """Each tool call as the editor would show it by now."""
        calls = {}
        for update in self.updates("tool_call") + self.updates("tool_call_update"):
            calls.setdefault(update["toolCallId"], {}).update(update)
        return list(calls.values())


@contextlib.contextmanager
def editor(project, *steps, flags=("--mode", "edit"), sdk="acp"):
    with ScriptedModel(*steps) as model, connect(use(project, model), "acp", *flags, sdk=sdk, kind=Editor) as client:
        assert client.ask("initialize", protocolVersion=1)["protocolVersion"] == 1
        yield client, model


def test_an_edit_is_asked_for_with_its_diff_judged_and_undone(project):
    both = Reply("I see it.", [("read_file", {"path": "calc.py"}), *FIX.calls])
    with editor(project.commit(CALC), both, "It subtracted.", flags=()) as (client, _):
        assert client.open(project)["modes"]["currentModeId"] == "plan"
        client.ask("session/set_mode", sessionId=client.session, modeId="edit")
        prompt = client.prompt("add is wrong")
        asked = client.choose("allow_once")
        assert client.ending(prompt) == "end_turn" and "a + b" in project.read("calc.py")
        read, edit = client.calls()
        assert [(each["kind"], each["status"]) for each in (read, edit)] == [
            ("read", "completed"),
            ("edit", "completed"),
        ]
        diff = asked["content"][0]
        assert asked["toolCallId"] == edit["toolCallId"] and edit["content"] == [diff]
        assert diff["path"] == str(project.path / "calc.py") and CALC["calc.py"].startswith(diff["oldText"])
        assert diff["newText"] == diff["oldText"].replace("a - b", "a + b")
        assert "It subtracted.\n\n✓ Verified: test_calc.py::test_add" in client.prose()
        assert client.updates("usage_update")[-1]["size"] > client.updates("usage_update")[-1]["used"] > 0
        commands = {each["name"] for each in client.updates("available_commands_update")[0]["availableCommands"]}
        assert {"undo", "diff", "orchestrate"} <= commands and not {"exit", "loop"} & commands
        assert [client.ending(client.prompt(each)) for each in ("/undo", "/chat")] == ["end_turn"] * 2
        assert client.updates("current_mode_update")[-1]["currentModeId"] == "chat"
    assert project.read("calc.py") == CALC["calc.py"]


def test_a_refusal_reaches_the_model_and_always_is_asked_once(project):
    steps = shell("touch no"), EDIT, call("edit_file", path="a.txt", old_str="two", new_str="TWO"), "Done."
    with editor(project.commit(NOTES), *steps) as (client, model):
        client.open(project)
        prompt = client.prompt("!touch typed")
        assert client.choose("reject_once")["rawInput"] == {"command": "touch no"}
        client.choose("allow_always")
        assert client.ending(prompt) == "end_turn"
        assert [each["status"] for each in client.calls()] == ["failed", "completed", "completed"]
    assert "refused" in model.chats[1]["messages"][-1]["content"] and project.read("a.txt").startswith("ONE\nTWO\n")
    assert sorted(project.contents()) == ["a.txt", "b.txt"]


def test_a_turn_is_cancelled_while_it_waits_for_the_model_the_user_or_a_command(project):
    def sleeping():
        return [line for line in project.processes().values() if line.startswith("sleep 300")]

    with editor(project.commit(NOTES), Silence(), EDIT, EDIT, shell("sleep 300"), "Here.") as (client, model):
        client.open(project)
        prompt = client.prompt("Wait")
        wait_until(lambda: model.chats)
        client.notify("session/cancel", sessionId=client.session)
        assert client.ending(prompt) == "cancelled"

        prompt = client.prompt("Change it")
        asked = client.question()
        client.notify("session/cancel", sessionId=client.session)
        client.send({"id": asked["id"], "result": {"outcome": {"outcome": "cancelled"}}})
        assert client.ending(prompt) == "cancelled" and project.read("a.txt") == NOTES["a.txt"]

        prompt = client.prompt("Change it after all")
        client.choose("allow_once")
        client.choose("allow_once")
        wait_until(sleeping)
        client.notify("$/cancel_request", requestId=prompt)
        assert client.ending(prompt) == "cancelled" and not sleeping()
        assert "The agent had changed a.txt" in client.prose()
        assert [each["status"] for each in client.calls()] == ["failed", "completed", "failed"]
        assert client.ending(client.prompt("Who is there?")) == "end_turn" and "Here." in client.prose()


def test_a_session_is_listed_and_loaded_by_another_process_with_its_attachments(project):
    link = {"type": "resource_link", "name": "b", "uri": (project.path / "b.txt").as_uri()}
    unsaved = {"type": "resource", "resource": {"uri": (project.path / "c.txt").as_uri(), "text": "not saved yet"}}
    with editor(project.commit(NOTES), call("read_file", path="a.txt"), "Five.") as (first, model):
        first.open(project)
        first.ending(first.prompt("/chat Count", link, unsaved))
    assert all(each in model.chats[0]["messages"][-1]["content"] for each in ("mine", "not saved yet"))
    place = {"cwd": str(project.path), "mcpServers": []}
    with editor(project, "Still five.") as (client, model):
        (listed,) = client.ask("session/list", cwd=str(project.path))["sessions"]
        assert listed["title"] == '/chat Count @"b.txt" c.txt'
        client.session = listed["sessionId"]
        assert client.ask("session/load", sessionId=client.session, **place)["modes"]["currentModeId"] == "chat"
        assert client.prose() == "Five." and [each["status"] for each in client.calls()] == ["completed"]
        for _ in range(2):
            client.ending(client.prompt("Again?"))
            client.ask("session/load", sessionId=client.session, **place)
        assert "Five." in str(model.chats[0]["messages"])
        assert client.refusal("session/load", sessionId="../none", **place)["code"] == -32002
        client.ask("session/close", sessionId=client.session)
        assert client.answer_to(client.prompt("Gone?"))["error"]["code"] == -32002


def test_the_clients_mcp_servers_give_tools_and_other_questions_are_permission_requests(project):
    server = {"name": "my notes", "command": sys.executable, "env": []}
    server["args"] = [str(Path(__file__).with_name("scripted_mcp.py")), "plain"]
    with editor(project.commit(NOTES), call("mcp_my_notes_echo", text="pong"), "Done.") as (client, model):
        client.open(project, [server])
        prompt = client.prompt("Ping")
        assert "outside the sandbox" in str(client.choose("allow_once")["content"])
        client.ending(prompt)
        assert model.chats[-1]["messages"][-1]["content"] == "pong"
        prompt = client.prompt("/model")
        assert "Which model?" in str(client.choose("allow_once")["content"])
        assert client.ending(prompt) == "end_turn" and "answers from now on" in client.prose()


def test_mistakes_are_errors_that_name_their_cause_and_the_session_goes_on(project):
    with editor(project.commit(NOTES), Refusal(400, "no such thing"), Silence(), sdk=None) as (client, model):
        assert "absolute" in client.refusal("session/new", cwd="here", mcpServers=[])["message"]
        sse = [{"type": "sse", "name": "old", "url": model.url, "headers": []}]
        assert "'old'" in client.refusal("session/new", cwd=str(project.path), mcpServers=sse)["message"]
        assert client.refusal("session/fork")["code"] == -32601
        project.write({"koru.yaml": "permissions: {allow: [bash]}\n"})
        assert "korun trust" in client.refusal("session/new", cwd=str(project.path), mcpServers=[])["message"]
        project.write({"koru.yaml": None})
        client.open(project)
        assert not client.heard, "nothing may come before the answer that names the session"
        for words, blocks, named in [
            ("/udno", [], "/undo"),
            ("See", [{"type": "image", "data": "", "mimeType": "image/png"}], "image"),
            ("x" * (2 << 20), [], "1 MiB"),
            ("Hello", [], "no such thing"),
        ]:
            assert named in client.answer_to(client.prompt(words, *blocks))["error"]["message"]
        params = {"sessionId": client.session, "prompt": [text("Never mind")]}
        client.send(
            {"id": 0, "method": "session/prompt", "params": params}, {"method": "session/cancel", "params": params}
        )
        assert client.ending(0) == "cancelled"
        # The end of the input ends this one.
        client.prompt("Wait")
        wait_until(lambda: "Wait" in model.chats[-1]["messages"][-1]["content"])


def test_a_goal_asks_to_set_the_project_up(project):
    with editor(project.commit(NOTES), "Done.") as (client, _):
        client.open(project)
        prompt = client.prompt("/goal Keep it --verify true")
        assert "Set it up" in str(client.choose("allow_once")["content"])
        assert client.ending(prompt) == "end_turn" and "its check passes already" in client.prose()
