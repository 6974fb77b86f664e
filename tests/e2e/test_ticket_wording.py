"""What a lane or a person is told of a ticket after questions, answers and edits, by every way of making them."""

import json

import pytest
import yaml
from direct_tickets import Server, plan
from samples import QUICK_GATE, quick
from served import Served
from test_mcp_server import serve

# The prompt is the lane's output, which korun stores with the attempt.
ASKS = """\
    cat "$KORUN_PROMPT_FILE"
    case $(grep -c '^Question: ' "$KORUN_PROMPT_FILE") in
      0) echo 'Keep the old API?' > "$KORUN_QUESTION_FILE" ;;
      1) echo 'Drop the table?' > "$KORUN_QUESTION_FILE" ;;
    esac
"""
IN_ORDER = "Question: Keep the old API?\n\nAnswer: Yes\n\nQuestion: Drop the table?\n\nAnswer: No\n\n"
FOR_LANES = {"labels": ["llm-ready"]}


@pytest.fixture
def shop(project):
    return project.commit(quick("a") | {"src/a": "good\n"}).lane('cat "$KORUN_PROMPT_FILE"', gates=QUICK_GATE)


def prompt(project, ticket_id="PLF-001"):
    """The ticket's part of what the next attempt is told."""
    project.korun("--queue", code=None)
    return project.show(ticket_id)["candidate"]["output"].split("## ")[0]


def answer_by_page(project, text):
    with Served(project) as server:
        server.post("/api/tickets/answer", {"ticket_id": "PLF-001", "answer": text})


@pytest.mark.parametrize(
    "answer",
    [
        lambda project, text: project.korun("retry", "PLF-001", "--note", text),
        lambda project, text: project.korun("ticket", "ready", "PLF-001", "--note", text),
        answer_by_page,
    ],
)
def test_each_answer_follows_its_question(shop, answer):
    shop.lane(ASKS, gates=QUICK_GATE).korun("task", "Tidy up\nMove the orders.")
    for question, text in (("Keep the old API?", "Yes"), ("Drop the table?", "No")):
        shop.korun("--queue")
        assert shop.ticket()["inputs"]["prompt"] == question
        answer(shop, text)
    assert IN_ORDER.replace("Question", "> Question").replace("Answer", "> Answer") in shop.korun().stdout
    assert prompt(shop) == "# PLF-001: Tidy up\n\nTidy up\nMove the orders.\n\n" + IN_ORDER


def test_an_outside_agents_questions_keep_the_request_and_their_order(shop):
    plan(shop, {"description": "About orders", "inputs": {"prompt": "Move them"}, **FOR_LANES})
    shop.korun("ticket", "input", "T-1", "--prompt", "Which one?", "--note", "I looked")
    shop.korun("ticket", "ready", "T-1", "--note", "KORU-12 has it")
    with serve(shop) as tools:
        tools.use("update_ticket", ticket_id="T-1", question="Which one?")
    shop.korun("retry", "T-1", "--note", "The second")
    assert prompt(shop, "T-1").split("\n\n")[1:-1] == [
        "About orders",
        "Move them",
        "Note: I looked",
        "Question: Which one?",
        "Answer: KORU-12 has it",
        "Question: Which one?",
        "Answer: The second",
    ]


@pytest.mark.parametrize("is_answered", [True, False])
def test_questions_that_the_first_release_stored_are_read_in_order(shop, is_answered):
    notes = ["korun: Keep the old API?", "Yes", "Keep the old API?", "korun: Drop the table?"]
    stored = {"description": "Move the orders.", "inputs": {"prompt": "Drop the table?"}, **FOR_LANES}
    state = "ready" if is_answered else "waiting_input"
    plan(shop, stored | {"outputs": {"notes": notes + ["No"] * is_answered}, "execution": {"state": state}})
    if not is_answered:
        shop.korun("retry", "T-1", "--note", "No")
    assert prompt(shop, "T-1") == "# T-1: ticket 1\n\nMove the orders.\n\n" + IN_ORDER


def test_a_model_gets_its_request_with_the_answer_and_not_the_question_alone(project):
    with Server((200, {"choices": [{"message": {"content": "A poem"}}]})) as model:
        ticket = {"executor": {"kind": "llm", "handler": model.url}, "description": "For the mail"}
        plan(project, ticket | {"inputs": {"prompt": "Write a poem"}}).korun(
            "ticket", "input", "T-1", "--prompt", "On?"
        )
        project.korun("ticket", "ready", "T-1", "--note", "Cats")
        project.korun("trust")
        project.korun("--queue")
    assert model.bodies[0]["messages"][0]["content"] == "Write a poem\n\nQuestion: On?\n\nAnswer: Cats"


def edit_by_command(project, key, text):
    project.korun("ticket", "update", "PLF-001", f"--{key}", text)


def edit_by_patch(project, key, text):
    with Served(project) as server:
        server.request("PATCH", "/tickets/PLF-001", {key: text})


def edit_by_page(project, key, text):
    with Served(project) as server:
        server.post("/api/tickets/update", {"ticket_id": "PLF-001", key.replace("name", "title"): text})


def edit_by_mcp(project, key, text):
    with serve(project) as tools:
        tools.use("update_ticket", ticket_id="PLF-001", **{key.replace("name", "title"): text})


@pytest.mark.parametrize("edit", [edit_by_command, edit_by_patch, edit_by_page, edit_by_mcp])
def test_new_text_replaces_the_old(shop, edit):
    shop.korun("task", "Paint it red\nUse a brush.")
    edit(shop, "name", "Paint it blue")
    assert "red" not in json.dumps([shop.ticket()[key] for key in ("name", "description", "inputs")])
    assert "Use a brush." in shop.ticket()["description"]
    edit(shop, "description", "Use a roller.")
    assert prompt(shop) == "# PLF-001: Paint it blue\n\nUse a roller.\n\n"


@pytest.mark.parametrize("filer", ["korun", "koru"])
def test_a_description_that_another_program_changed_replaces_the_old(shop, filer):
    if filer == "koru":
        task = {"id": "PLF-001", "name": "Paint it", "source": {"tool": "koru-cli-nl"}, **FOR_LANES}
        task |= {"description": "Paint it\nUse a brush.", "inputs": {"prompt": "Paint it\nUse a brush."}}
        shop.write({".planfile/sprints/current.yaml": yaml.safe_dump({"sprint": {"tickets": {"PLF-001": task}}})})
    else:
        with Served(shop) as server:
            server.post("/api/tickets/create", {"title": "Paint it", "description": "Use a brush."})
    sprint = ".planfile/sprints/current.yaml"
    stored = yaml.safe_load(shop.read(sprint))
    stored["sprint"]["tickets"]["PLF-001"]["description"] = "Use a roller."
    shop.write({sprint: yaml.safe_dump(stored)})
    assert prompt(shop) == "# PLF-001: Paint it\n\nUse a roller.\n\n"


def test_an_edit_while_it_asks_keeps_the_question(shop):
    shop.lane(ASKS, gates=QUICK_GATE).korun("task", "Paint it\nUse a brush.")
    shop.korun("--queue")
    shop.korun("ticket", "update", "PLF-001", "-d", "Use a roller.")
    assert "Keep the old API?" in shop.korun("show", "PLF-001").stdout
    shop.korun("retry", "PLF-001", "--note", "Yes")
    assert prompt(shop) == "# PLF-001: Paint it\n\nUse a roller.\n\nQuestion: Keep the old API?\n\nAnswer: Yes\n\n"


def test_a_person_is_shown_the_new_text(project):
    with Served(project.configure()) as server:
        server.post("/api/tickets/create", {"title": "Call Ann", "description": "On Monday", "for_lanes": False})
        server.request("PATCH", "/tickets/PLF-001", {"description": "On Friday"})
        assert server.get("/api/board")["groups"]["manual"]["cards"][0]["reason"] == "On Friday"
        assert "Monday" not in json.dumps(server.get("/api/review/PLF-001"))
    asked = project.korun("--queue", "--interactive", input="Called")
    assert "On Friday" in asked.stdout + asked.stderr


def test_a_prompt_of_its_own_outlasts_a_new_description_and_can_be_replaced(shop):
    plan(shop, {"description": "Old", "inputs": {"prompt": "Move them"}, **FOR_LANES})
    shop.korun("ticket", "update", "T-1", "-d", "New")
    assert shop.ticket("T-1")["inputs"]["prompt"] == "Move them"
    shop.korun("ticket", "update", "T-1", "--prompt", "Copy them")
    assert prompt(shop, "T-1") == "# T-1: ticket 1\n\nNew\n\nCopy them\n\n"


def test_a_lane_gets_the_description_of_a_scans_signal(shop):
    shop.commit({"old.py": "# TODO: a\n# TODO: b\n# TODO: c\n"}).korun("scan", "--apply", "--skip-gates")
    (ticket,) = (each for each in shop.tickets() if "old.py" in each["files"])
    shop.korun("ticket", "update", ticket["id"], "-p", "critical")
    assert ticket["description"].strip() in prompt(shop, ticket["id"])


@pytest.mark.parametrize("is_rewritten", [True, False])
def test_a_new_title_replaces_a_long_first_line_that_it_was_made_from(shop, is_rewritten):
    shop.korun("task", "Rename old " + "word " * 30 + "end\nMore")
    title = "Rename new" if is_rewritten else shop.ticket()["name"].replace("old", "new")
    shop.korun("ticket", "update", "PLF-001", "--name", title)
    assert shop.ticket()["description"] == "Rename new" + ("" if is_rewritten else " word" * 30 + " end") + "\nMore"
    assert "old" not in prompt(shop)


def test_a_long_title_is_kept_whole(shop):
    title = "Żółw " * 29 + "to the end"
    with Served(shop) as server, serve(shop) as tools:
        server.post("/api/tickets/create", {"title": title, "description": "More"})
        server.post("/api/tickets/create", {"title": title.replace(" to", "\nto"), "description": "More"})
        server.post("/tickets", {"name": title, "description": "More"}, status=201)
        tools.use("create_ticket", title=title, description="More")
    shop.korun("ticket", "create", title, "-d", "More")
    assert [(each["name"], each["description"]) for each in shop.tickets()] == [(title, "More")] * 5
    assert prompt(shop) == f"# PLF-001: {title}\n\nMore\n\n"
    shop.korun("task", title)
    assert shop.ticket("PLF-006")["description"] == title


def test_new_labels_leave_a_ticket_with_its_worker(shop):
    shop.korun("task", "Paint it")
    with Served(shop) as server:

        def worker():
            return server.get("/api/review/PLF-001")["card"]["kind"]

        before = shop.ticket()
        server.request("PATCH", "/tickets/PLF-001", {"labels": ["bug"]})
        assert (shop.ticket()["labels"], shop.ticket()["executor"]) == (["bug", "llm-ready"], before["executor"])
        server.post("/api/tickets/update", {"ticket_id": "PLF-001", "labels": []})
        shop.korun("ticket", "update", "PLF-001", "-l", "ui", "-l", "cart", "--remove-label", "cart")
        assert (shop.ticket()["labels"], worker()) == (["ui", "llm-ready"], "agent")
        shop.korun("ticket", "update", "PLF-001", "--worker", "human")
        assert (shop.ticket()["labels"], worker()) == (["ui"], "human")
        server.request("PATCH", "/tickets/PLF-001", {"labels": ["bug"]})
        assert worker() == "human"
        server.request("PATCH", "/tickets/PLF-001", {"worker": "agent"})
        assert worker() == "agent"
        shop.korun("ticket", "update", "PLF-001", "--remove-label", "llm-ready")
        assert worker() == "human"


def test_files_are_replaced_and_a_shell_ticket_has_no_worker(shop):
    plan(shop, {"files": ["old"]}, {"executor": {"kind": "shell", "handler": "true"}})
    shop.korun("ticket", "update", "T-1", "--files", "a", "--files", "../want/a", cwd=shop.path / "src")
    assert shop.ticket("T-1")["files"] == ["src/a", "want/a"]
    shop.korun("ticket", "update", "T-1", "--files", "")
    assert shop.ticket("T-1")["files"] == []
    assert "runs itself" in shop.korun("ticket", "update", "T-2", "--worker", "agent", code=2).stderr
