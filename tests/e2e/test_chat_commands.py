"""The chat's commands, on the full screen and in plain lines."""

import subprocess

import pytest
from harness import wait_until
from scripted_model import ScriptedModel, Silence, call
from terminal import Pty, Terminal, use_model
from test_chat_screen import NOTES, SHOUT, last_told, prompts


@pytest.fixture
def notes(project):
    return project.commit(NOTES)


def said(chat_body):
    return " ".join(each["content"] or "" for each in chat_body["messages"])


def test_help_lists_commands_and_keys_and_mistakes_are_named(notes):
    with ScriptedModel("Yes.") as model, Terminal(use_model(notes, model), size=(100, 24)) as chat:
        assert "❯ /help" in chat.run("/help") and "/compact" in chat.screen()
        chat.keys("C-End").wait_for("Next mode: plan, edit, chat")
        assert "Did you mean /undo?" in chat.run("/unod") and "/clear takes no argument" in chat.run("/clear all")
        chat.run("/etc/hosts is wrong")
    assert prompts(model) == ["/etc/hosts is wrong"]


def test_each_mode_has_its_command_and_its_profile(notes):
    with (
        ScriptedModel("Talk.", name="talker") as talker,
        ScriptedModel("Plan.", name="thinker") as thinker,
        ScriptedModel("Work.", name="worker") as worker,
    ):
        models = {"default": talker, "think": thinker, "work": worker}
        providers = {name: model.providers()["default"] for name, model in models.items()}
        notes.configure(providers=providers, agent={"thinking_provider": "think", "executor_provider": "work"})
        with Terminal(notes) as chat:
            assert " chat  talker" in chat.run("/chat") and "Talk." in chat.run("Why?")
            assert " plan  thinker" in chat.run("/plan How?") and " edit  worker" in chat.run("/edit What now?")
    assert [prompts(model) for model in models.values()] == [["Why?"], ["How?"], ["What now?"]]
    assert "Talk." in said(worker.chats[0]) and "Plan." in said(worker.chats[0])


def test_model_picks_a_profile_or_a_model_of_the_server(notes):
    pages = {"/v1/models": {"data": [{"id": "first"}, {"id": "sibling"}]}}
    with ScriptedModel("One.", name="first", pages=pages) as first, ScriptedModel("Two.", name="second") as second:
        notes.configure(providers=first.providers() | {"big": second.providers()["default"]})
        with Terminal(notes) as chat:
            assert "has no model absent" in chat.run("/model absent")
            chat.submit("/model").wait_for("Which model?", "(in use)").keys("Escape").wait_idle().run("Why?")
            chat.submit("/model").wait_for("3    sibling").keys("3").wait_for(" plan  sibling")
            chat.submit("/model").wait_for("Which model?").type("big").keys("Enter").wait_for(" plan  second")
            assert "Two." in chat.run("How?")
    assert len(first.chats) == 1 and "One." in said(second.chats[0])


def test_diff_shows_changed_and_new_files_but_not_secret_ones(notes):
    with Terminal(notes) as chat:
        assert "Nothing is uncommitted." in chat.run("/diff")
        notes.write({"a.txt": "one\n++ two\nthree\n", "new.txt": "fresh\n", ".env": "A=private\n"})
        screen = chat.run("/diff")
        assert "a.txt +1 -1" in screen and "2 + ++ two" in screen and "1 + fresh" in screen
        assert ".env" in screen and "private" not in screen
        assert "Nothing differs." in chat.run("/diff --cached")


def test_undo_and_redo_change_the_file_and_the_model_is_told(notes):
    with ScriptedModel(SHOUT, "Done.") as model, Terminal(use_model(notes, model), "--mode", "edit") as chat:
        chat.submit("Shout").wait_for("Yes, once").keys("y").wait_idle()
        assert '✓ Undid "Shout": a.txt' in chat.run("/undo") and notes.read("a.txt") == NOTES["a.txt"]
        assert "no change here to undo" in chat.run("/undo")
        chat.run("What now?")
        assert "the user undid your change to a.txt" in last_told(model)
        assert "Redid" in chat.run("/redo") and notes.read("a.txt").startswith("ONE")


def test_compact_shortens_what_is_sent_and_stored(notes):
    with (
        ScriptedModel(*(" ".join(f"{each}{number}" for number in range(700)) for each in "ABC"), "Short.") as model,
        Terminal(use_model(notes, model)) as chat,
    ):
        assert "too short" in chat.run("/compact")
        for prompt in ("Why?", "How?", "When?"):
            chat.run(prompt)
        assert "shortened the conversation from" in chat.run("/compact")
        chat.run("Who?")
    assert len(said(model.chats[3])) < len(said(model.chats[2]))
    assert '{"compacted":' in next(notes.state.glob("conversations/*")).read_text()


def test_clear_resume_and_sessions_move_between_conversations(notes):
    steps = call("read_file", path="a.txt"), "About **cats**.", "About dogs.", "More."
    with ScriptedModel(*steps) as model, Terminal(use_model(notes, model), "-s", "cats") as chat:
        assert "no other saved conversation" in chat.run("/resume")
        chat.run("/chat Cats in @a.txt?")
        assert "About cats." not in chat.run("/clear")
        chat.run("/plan Dogs?")
        assert "cats" not in said(model.chats[-1])
        screen = chat.run("/resume")
        assert "❯ /chat Cats in @a.txt?\n\n● reading a.txt\n\n  About cats." in screen and " chat  scripted" in screen
        assert "dogs" not in screen and "no conversation 'birds'" in chat.run("/resume birds")
        chat.submit("/sessions").wait_for("Which conversation?", "this one").keys("Enter")
        chat.wait_for("About dogs.", " plan  scripted").wait_idle().run("And?")
    assert "About dogs." in said(model.chats[-1]) and "cats" not in said(model.chats[-1])
    assert len(list(notes.state.glob("conversations/*.jsonl"))) == 2


def test_resuming_at_the_start_shows_the_conversation_and_one_korun_has_it(notes):
    with ScriptedModel("Because.") as model:
        use_model(notes, model).korun("--mode", "chat", "-s", "talk", "--", "Why?")
        with Terminal(notes, "--resume") as chat, Terminal(notes) as other:
            chat.wait_for("❯ Why?\n\n  Because.", " chat  scripted").run("How?")
            assert "another korun is in the conversation talk" in other.run("/resume talk")


def test_tickets_lists_the_unfinished_and_shows_one(notes):
    with Terminal(notes) as chat:
        assert "korun --init" in chat.run("/tickets")
        notes.configure().korun("ticket", "create", "Fix a|b in __init__", "-d", "It is **broken**.")
        notes.korun("ticket", "create", "Finished long ago")
        notes.korun("ticket", "done", "PLF-002")
        screen = chat.run("/tickets")
        assert "PLF-001  open    normal    Fix a|b in __init__" in screen and "PLF-002" not in screen
        assert "It is broken." in chat.run("/tickets PLF-001") and "✗" in chat.run("/tickets PLF-404")


def test_a_shell_command_is_shown_told_to_the_model_once_and_can_be_interrupted(notes):
    notes.write({".env": "TOKEN=abcd1234efgh5678\n"})
    with ScriptedModel("Yes.") as model, Terminal(use_model(notes, model)) as chat:
        assert "  eerht\n" in chat.run("!cat .env; rev a.txt | tee b.txt; exit 4") and "[exit code 4]" in chat.screen()
        chat.submit("!echo begun | rev; sleep 600").wait_for("nugeb").keys("Escape").wait_for("Interrupted.")
        assert model.chats == [] and notes.read("b.txt").startswith("eno")
        chat.run("Why?")
        assert "eerht\n[exit code 4]" in last_told(model) and "abcd1234" not in last_told(model)
        chat.run("How?")
    assert prompts(model)[-1] == "How?"


def test_mentions_attach_only_what_the_agent_may_read(notes):
    notes.write({".env": "private\n", "denied/x.txt": "private\n", "long.txt": "row\n" * 600, "bin.dat": b"\0private"})
    (notes.scratch / "outside.txt").write_text("private\n")
    (notes.path / "link.txt").symlink_to(notes.scratch / "outside.txt")
    notes.configure(permissions={"deny": ["read_file(denied/**)"]})
    refused = [".env", "denied/x.txt", "../outside.txt", "link.txt", "bin.dat", "absent.txt"]
    with ScriptedModel("Yes.") as model, Terminal(use_model(notes, model)) as chat:
        screen = chat.run(f"See @a.txt, @docs (@long.txt) me@a.example @property @{' @'.join(refused)}")
    assert screen.count("is not attached") == len(refused) and "private" not in last_told(model)
    assert all(
        part in last_told(model)
        for part in (NOTES["a.txt"], "my notes.md", "100 lines more: use read_file with offset 500")
    )


@pytest.mark.parametrize("how", [{"KODRUN_NO_TUI": "true"}, {"TERM": "dumb"}, {"TERM": ""}])
def test_the_environment_can_ask_for_plain_lines(notes, how):
    notes.env |= how
    with Pty(notes) as chat:
        chat.expect("plan> ")
        assert chat.type("\x04").process.wait() == 0 and b"\x1b[?1049h" not in chat.output


def test_output_to_a_pipe_is_plain(notes):
    with Pty(notes, stdout=subprocess.PIPE) as chat:
        printed = chat.type("/help\n/exit\n").process.communicate()[0]
    assert b"/compact" in printed and b"\x1b" not in printed


def test_every_command_works_in_plain_lines(notes):
    with ScriptedModel(SHOUT, SHOUT, "Done.") as model, Pty(use_model(notes, model), "--no-tui") as chat:
        assert "plan · scripted" in chat.expect("plan> ") and "Attach a file" in chat.run("/help")
        assert "-one\n+ONE" in chat.type("/edit Shout @a.txt\n").expect("what to do instead")
        chat.type("a second thought\n").expect("what to do instead")
        assert "The user says: a second thought" in last_told(model)
        assert "· context " in chat.run("yes", "edit> ") and "+ONE" in chat.run("/diff", "edit> ")
        assert "Undid" in chat.run("/undo", "edit> ") and notes.read("a.txt") == NOTES["a.txt"]
        assert "Redid" in chat.run("/redo", "edit> ") and "ENO" in chat.run("!rev a.txt", "edit> ")
        assert "too short" in chat.run("/compact", "edit> ") and "no tickets" in chat.run("/tickets", "edit> ")
        chat.run("/model", "Name another")
        assert "scripted answers" in chat.run("1", "edit> ") and "new conversation" in chat.run("/clear", "edit> ")
        chat.run("/chat", "chat> ")
        assert "> /edit Shout @a.txt" in chat.run("/resume", "edit> ")
        assert "this one" in chat.run("/sessions", "@a.txt") and "Type one of" in chat.run("7", "cancel")
        assert "Done." in chat.run("1", "edit> ")
        assert chat.type("/exit\n").process.wait() == 0


def test_in_plain_lines_a_paste_is_one_draft_and_ctrl_c_ends_only_the_turn(notes):
    with ScriptedModel(Silence(), "Yes.") as model, Pty(use_model(notes, model), "--no-tui") as chat:
        chat.expect("plan> ")
        chat.type("Why?\n").expect("waiting for")
        wait_until(lambda: model.chats)
        assert "Interrupted." in chat.type("\x03").expect("plan> ")
        chat.type("dropped\x03").expect("plan> ")
        wait_until(chat.is_waiting)
        chat.type("first\n/exit\nthird").expect("third")
        wait_until(chat.is_waiting)
        assert "Yes." in chat.run("")
    assert prompts(model) == ["Why?", "first\n/exit\nthird"]
