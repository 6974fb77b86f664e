"""The chat's commands for the project's knowledge, on the full screen."""

from in_place import EDIT, NOTES
from scripted_model import ScriptedModel, call
from scripted_search import Embedder
from terminal import Terminal, use_model
from test_search import DOCS


def test_init_brings_commands_at_once_and_a_built_in_name_wins(project):
    project.commit(NOTES | {".kodrun/commands/help.md": "Not the help", ".kodrun/rules/bad.md": "---\nscope: x\n---"})
    with ScriptedModel("It counts.") as model, Terminal(use_model(project, model)) as chat:
        chat.wait_for(".kodrun/rules/bad.md:2: scope")
        assert "no command /explain" in chat.run("/explain a.txt") and "Wrote AGENTS.md" in chat.run("/init")
        assert "needs a value for file" in chat.run("/explain") and "It counts." in chat.run("/explain a.txt")
        chat.run("/help")
        chat.type("/expl").wait_for("Explain a file")
    ((system, prompt),) = [[each["content"] for each in body["messages"]] for body in model.chats]
    assert "Explain what a.txt does" in prompt and "Add no dependency" in system


def test_remember_reaches_this_conversation_and_the_next(project):
    project.commit(NOTES | {".kodrun/memory.md": b"- Old\r\n- Older"})
    with ScriptedModel("Yes.") as model, Terminal(use_model(project, model)) as chat:
        chat.run("Why?")
        assert "say what to remember" in chat.run("/remember") and "Kept in" in chat.run("/remember Use tabs")
        for line in ("How?", "Where?", "/clear", "When?"):
            chat.run(line)
    assert (project.path / ".kodrun/memory.md").read_bytes() == b"- Old\r\n- Older\r\n- Use tabs\r\n"
    told = [["Use tabs" in each["content"] for each in body["messages"]] for body in model.chats]
    assert told[2] == [False, False, False, True, False, False] and told[3] == [True, False]


def test_indexing_shows_its_progress_and_rag_add_doc_and_reindex_work(project):
    with Embedder() as embedder:
        project.commit(DOCS | {"my notes.md": "Zebras are striped."}).configure(**embedder.settings(top_k=1))
        embedder.open.clear()
        with Terminal(project) as chat:
            chat.wait_for("indexing 0/2")
            embedder.open.set()
            assert "2 passages of 2 documents" in chat.wait_gone("indexing 0").run("/rag")
            assert "billing.md:1" in chat.run("/rag money") and "does not exist" in chat.run("/add_doc gone.md")
            assert "3 passages of 3 documents" in chat.run("/add_doc my notes.md")
            project.write({".kodrun/rules/new.md": "Giraffes are tall."})
            assert "4 passages of 4 documents" in chat.run("/reindex") and "are tall" in chat.run("/rag giraffes")
    assert len([each for each in embedder.texts if "\n" in each]) == 4


def test_a_sub_agent_asks_before_it_edits(project):
    steps = [call("task_delegate", prompt="Shout"), EDIT, "REPORT", "Over."]
    with ScriptedModel(*steps) as model, Terminal(use_model(project.commit(NOTES), model), "--mode", "edit") as chat:
        chat.submit("Why not shout?").wait_for("Allow edit_file?", "editing a.txt (general)")
        assert project.read("a.txt") == NOTES["a.txt"]
        chat.keys("y").wait_for("Over.").wait_idle()
    assert "ONE" in project.read("a.txt")
