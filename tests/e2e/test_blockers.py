"""No ticket waits for ever, unnoticed, for one that is gone."""

import json

import pytest
from direct_tickets import plan, shell, statuses
from served import Served


def next_id(project):
    return json.loads(project.korun("ticket", "next", "--format", "json").stdout)["id"]


@pytest.mark.parametrize("status", ["open", "blocked", "review", "done"])
def test_deleting_a_blocker_frees_what_waited_and_says_so(project, status):
    plan(project, {"status": status}, {"blocked_by": ["T-1"]}, {"blocked_by": ["T-1", "T-2"]})
    deleted = project.korun("ticket", "delete", "T-1", "--force")
    assert "T-2 no longer waits" in deleted.stdout + deleted.stderr
    assert [each["blocked_by"] for each in project.tickets()] == [[], ["T-2"]]
    assert next_id(project) == "T-2"


def test_so_does_deleting_it_over_http_even_for_a_ticket_that_is_reopened_later(project):
    with Served(plan(project, {}, {"blocked_by": ["T-1"], "status": "canceled"})) as server:
        server.request("DELETE", "/tickets/T-1", status=204)
    project.korun("ticket", "reopen", "T-2")
    assert next_id(project) == "T-2"


def test_so_does_replacing_its_sprint(project):
    plan(project, {}, {"blocked_by": ["T-1"]}).korun("ticket", "move", "T-2", "later")
    project.write({"new.yaml": "tasks: [{id: N-1, name: New, executor: {kind: human}}]\n"})
    project.korun("--bootstrap", "--from", "new.yaml", "--force")
    assert project.ticket("T-2")["blocked_by"] == []


def test_gc_keeps_a_blocked_ticket_that_another_waits_for(project):
    plan(project, {"status": "blocked"}, {"blocked_by": ["T-1"]}, {"status": "blocked"}).korun("gc", "--apply")
    assert [(each["id"], each["blocked_by"]) for each in project.tickets()] == [("T-1", []), ("T-2", ["T-1"])]


def test_what_waited_for_a_merged_ticket_waits_for_its_work(project):
    plan(project, {"description": "In euros"}, {"blocked_by": ["T-1"]}, {"blocked_by": ["T-1"]})
    project.korun("ticket", "merge", "T-1", "T-3")
    assert [project.ticket(each)["blocked_by"] for each in ("T-2", "T-3")] == [["T-1", "T-3"], ["T-1"]]
    assert "In euros" in project.ticket("T-3")["outputs"]["notes"][-1]


@pytest.mark.parametrize("run", ["--queue --loop", "auto --until-idle", "autonomous up --max-cycles 1"])
def test_a_blocker_that_was_removed_by_hand_is_named(project, run):
    plan(project.commit(), shell("true", blocked_by=["T-9"])).korun("trust")
    said = project.korun(*run.split())
    assert "waits for T-9, which does not exist; `korun ticket prune-deps`" in said.stdout + said.stderr
    with Served(project) as server:
        assert server.get("/api/board")["groups"]["queued"]["cards"][0]["held"] == "missing:T-9"
    project.korun("ticket", "prune-deps")
    project.korun("--queue")
    assert statuses(project) == ["done"]
