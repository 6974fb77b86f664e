"""All that a released korun stored opens whole. The archives were made by those releases, with stored_data.py."""

import pytest
from harness import ROOT
from in_place import use
from scripted_model import ScriptedModel
from stored_data import unpack, what_it_shows


@pytest.fixture(params=sorted((ROOT / "tests/e2e/releases").iterdir()), ids=lambda archive: archive.name)
def shown_then(request, project):
    return unpack(request.param, project)


def without_new_keys(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [without_new_keys(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_it_shows_all_that_the_release_showed_also_after_a_write(project, shown_then):
    assert without_new_keys(what_it_shows(project), shown_then) == shown_then
    assert "PLF-012" in project.korun("ticket", "create", "New").stdout
    project.korun("ticket", "delete", "PLF-012", "--force")
    assert without_new_keys(what_it_shows(project), shown_then) == shown_then


def test_a_held_change_is_accepted_and_a_landed_one_undone(project, shown_then):
    project.korun("accept", "PLF-003")
    project.korun("undo", "PLF-001")
    project.korun("accept", "PLF-002")
    assert (project.read("README"), project.read("src/a")[:3], project.read("src/b")[:4]) == (
        "How to run it.\n",
        "bad",
        "good",
    )
    assert [project.outcomes(f"PLF-00{number}")[0] for number in (1, 2, 3)] == ["blocked", "done", "done"]


def test_the_agents_changes_are_undone_even_that_of_a_killed_turn(project, shown_then):
    project.write({"later.txt": "mine\n"})
    assert '"Rewrite"' in project.korun("undo").stdout
    assert '"Shout"' in project.korun("undo").stdout
    assert [project.read(name) for name in ("other.txt", "notes.txt", "later.txt")] == [
        "three\n",
        "one\ntwo\n",
        "mine\n",
    ]
    project.korun("redo")
    assert project.read("notes.txt") == "ONE\ntwo\n"


def test_a_conversation_resumes(project, shown_then):
    with ScriptedModel("Because you asked.") as model:
        use(project, model).korun("-s", "talk", "--", "Why?")
    said = [each["content"] for each in model.chats[0]["messages"] if each["role"] in ("user", "assistant")]
    assert (said[0], said[-2:]) == ("Shout", ["It shouts now.", "Why?"])


def test_the_queue_goes_on_with_the_same_trust_and_claims(project, shown_then):
    project.korun("retry", "PLF-004", "--note", "Blue")
    project.korun("--queue", "--loop")
    assert project.read("signed") == "signed\n"
    assert [each["outcome"] for each in project.show("PLF-004")["attempts"]] == ["asked", "asked"]
    claimed = project.ticket("PLF-008")
    assert (claimed["status"], claimed["execution"]["assigned_to"]) == ("in_progress", "night-shift")
