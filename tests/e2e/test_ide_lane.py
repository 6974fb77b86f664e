"""The loop with an IDE as its lane. The test itself is the IDE's plugin and its agent."""

import json

import jsonschema
import pytest
from harness import ROOT, wait_until
from ide_peers import PROVED, daemon, ended, own_version, plugin, socket_of
from samples import FIX, PYTHON
from scripted_model import ScriptedModel

SCHEMA = json.loads((ROOT / "schemas/koru-stdio-event.schema.json").read_text())
COOLDOWN = "KORU_AUTOPILOT_REDRIVE_COOLDOWN_SECONDS"


@pytest.fixture
def editor(desk):
    """The connected plugin of a project with one ticket, whose command fails."""
    desk.commit({"state": "broken\n"}).configure().korun("task", "Fix the state", "--verify", "grep -q fixed state")
    with daemon(desk, "--no-handoff"):
        yield plugin(desk, **own_version(desk))


def cycle(project, editor=None, *flags, ack=PROVED, asks=("--autopilot-ide", "vscode")):
    """Runs one cycle, in which `editor` must get a prompt. Gives the decision, with that prompt and the telemetry."""
    words = ["auto", "--max-cycles", "1", "--emit-events", "jsonl", "--ticket-sources", "queue", *asks, *flags]
    with ended(project.start(*words, "--no-scan-after-idle-queue", "--autopilot-plugin-wait-seconds", "0")) as run:
        prompt = editor.take_prompt(**ack)["text"] if editor else None
        events = [json.loads(line) for line in run.stdout if line.startswith("{")]
    found = {event["type"]: event["payload"] for event in events}
    assert "StepFailed" not in found, found["StepFailed"]
    jsonschema.validate(events[-3], SCHEMA)
    return found["AutopilotDecision"] | found["CycleCompleted"]["telemetry"]["cycle"] | {"prompt": prompt}


def close_behind_koruns_back(project):
    sprint = ".planfile/sprints/current.yaml"
    project.write({sprint: project.read(sprint).replace("status: in_progress", "status: done")})


def test_a_failing_test_goes_to_the_ide_and_is_proved(desk):
    desk.commit(PYTHON).lane("touch lane-ran")
    with ended(desk.start("auto", "--autopilot-ide", "cursor", "--autopilot-plugin-wait-seconds", "30")) as run:
        assert any("daemon runs in this loop" in line for line in run.stdout)
        prompt = plugin(desk, "cursor", "cursor", **own_version(desk)).take_prompt()["text"]
        assert "test_add" in prompt and "korun ticket done PLF-001" in prompt
        wait_until(lambda: desk.ticket()["execution"].get("assigned_to") == "koru-cursor")
        desk.run("sh", "-c", FIX)
        desk.korun("ticket", "done", "PLF-001")
        assert any("in the IDE, proved" in line for line in run.stdout)
    assert desk.ticket()["outputs"]["result"]["files"] == ["calc.py"]
    assert not socket_of(desk, "cursor").exists()


def test_it_is_off_unless_asked_for(desk, editor):
    assert cycle(desk, asks=())["decision"] == "skipped"
    desk.env["KORU_AUTOPILOT_INSTANCE"] = "local"
    assert cycle(desk, asks=())["decision"] == "skipped"
    desk.env |= {"KORU_AUTOPILOT_INSTANCE": "vscode", "KORU_AUTOPILOT_SOCKET": str(socket_of(desk))}
    assert cycle(desk, asks=["--no-autopilot"])["decision"] == "skipped"
    desk.korun("topology", "--disable-pipeline", "autopilot:drive")
    assert cycle(desk)["decision"] == "skipped(topology)" and editor.has_nothing_to_read()
    desk.korun("topology", "--enable-pipeline", "autopilot:drive")
    assert cycle(desk, editor, "--autopilot-action", "handoff", asks=())["prompt"].count("# koru handoff") == 1


def test_a_ticket_closed_behind_koruns_back_is_judged_and_no_file_is_rolled_back(desk, editor):
    desk.write({"notes": "the user's\n"})
    assert cycle(desk, editor)["drive_kind"] == "ticket_prompt"
    close_behind_koruns_back(desk.write({"state": "still broken\n"}))
    prompt = cycle(desk, editor)["prompt"]
    assert "opened it again" in prompt and "authorize" not in prompt
    assert (desk.ticket()["status"], desk.read("state")) == ("in_progress", "still broken\n")
    close_behind_koruns_back(desk.write({"state": "fixed\n"}))
    assert cycle(desk)["decision"] == "skipped(no_ticket)"
    receipt = desk.ticket()["outputs"]["result"]
    assert (receipt["verdict"], receipt["files"]) == ("done", ["state"])


def test_the_cooldown_and_escalation_outlast_restarts(desk, editor):
    cycle(desk, editor)
    editor.ask("message.received", text="Looking")
    waited = cycle(desk)
    assert (waited["decision"], waited["autopilot_chat_activity_last_event"]) == (
        "skipped(chat_activity)",
        "message.received",
    )
    plugin(desk, workspaceFolders=["/elsewhere"]).ask("session.ended")
    assert cycle(desk)["decision"] == "skipped(chat_activity)"
    editor.ask("session.ended")
    assert cycle(desk, editor)["drive_kind"] == "escalation_prompt"
    desk.env[COOLDOWN] = "0"
    assert "try another" in cycle(desk, editor)["prompt"]
    assert "last request" in cycle(desk, editor)["prompt"]
    assert cycle(desk)["decision"] == "skipped(stuck_in_progress)" and desk.ticket()["status"] == "blocked"


def test_it_fails_closed(desk, editor):
    assert cycle(desk, asks=["--autopilot-ide", "zed"])["decision"] == "skipped(plugin_missing)"
    refused = cycle(desk, editor, ack={"ok": False, "opened": False, "delivered": False})
    assert (refused["decision"], desk.ticket()["status"]) == ("failed", "open")
    old = plugin(desk)
    assert "version mismatch" in cycle(desk)["message"] and old.has_nothing_to_read()
    desk.env["KORU_PLUGIN_VERSION_POLICY"] = "protocol"
    unproved = cycle(desk, old, ack={"ok": True, "delivered": True})
    assert (unproved["decision"], unproved["drive_kind"]) == ("failed", "ticket_prompt")
    assert cycle(desk)["decision"] == "skipped(chat_activity)"


def test_the_model_times_the_next_prompt_but_closes_nothing(desk, editor):
    with ScriptedModel("WORKING: reading", "Who knows", "**FINISHED**: all done", "ASKING: Which state?") as model:
        desk.env |= {"KORU_LLM_REFLECT": "1", "KORUN_BASE_URL": model.url + "/v1", "KORUN_MODEL": model.name}
        cycle(desk, editor)
        editor.ask("message.received", text="I am on it")
        assert cycle(desk)["autopilot_llx_reflection"]["summary"] == "reading"
        assert "> I am on it" in model.chats[0]["messages"][-1]["content"]
        assert cycle(desk)["decision"] == "skipped(chat_activity)"
        assert "have not closed it" in cycle(desk, editor)["prompt"] and desk.ticket()["status"] == "in_progress"
        editor.ask("message.received", text="Which one?")
        assert cycle(desk)["autopilot_llx_reflection"]["needs_input"]
    assert "Which state?" in desk.ticket()["inputs"]["prompt"]


def test_the_drive_prompt_goes_alone_when_there_is_no_ticket(desk, editor):
    desk.korun("ticket", "block", "PLF-001")
    desk.env[COOLDOWN] = "0"
    flags = ["--drive-prompt", "carry on", "--autopilot-skip-drive-idle-streak", "1", "--max-cycles", "2"]
    assert (
        cycle(desk, editor, *flags, "--sleep-seconds", "0").items()
        >= {"prompt": "carry on", "decision": "skipped(idle_streak)"}.items()
    )
