"""Changes that wait to land at the same time are judged together."""

import contextlib
import json
import re

from harness import wait_until
from samples import QUICK_FIX, QUICK_GATE, QUICK_RUNNER, quick

NAMES = "abcdef"


def land_at_once(project, script=QUICK_FIX, files=None, under=(), **work):
    """All six lanes finish while a lock keeps the first from landing."""
    project.commit(quick(*NAMES) | (files or {})).lane(f"wait_for go; {script}", QUICK_GATE, **work)
    run = project.start("auto", "--until-idle", "--jobs", "6", under=under)
    project.await_lane("go", 6)
    with project.holding("landing.lock"):
        project.release_lane("go")
        wait_until(
            lambda: sum('"waiting to land"' in each.read_text() for each in project.state.glob("live/*.jsonl")) == 6
        )
    return run


def batches(project):
    return sorted(each["outputs"]["result"].get("batch", 1) for each in project.tickets() if each["status"] == "done")


def test_waiting_changes_share_a_run_and_are_undone_one_by_one(project):
    land_at_once(project).communicate()
    assert batches(project) == [1, 5, 5, 5, 5, 5]
    for ticket, name in (("PLF-002", "b"), ("PLF-005", "e")):
        assert project.ticket(ticket)["outputs"]["result"]["files"] == [f"src/{name}"]
        assert f"took back its change to src/{name}" in project.korun("undo", ticket).stdout
    assert [project.read(f"src/{name}").split()[0] for name in NAMES] == ["good", "bad", "good", "good", "bad", "good"]


def test_a_red_batch_is_halved_until_the_clash_is_found(project):
    """Changes to c and to f pass alone and fail together."""
    clash = (
        """grep -q good src/c && grep -q good src/f && f='<failure/>'; echo "<testcase name='both'>$f</testcase>"\n"""
    )
    runner = QUICK_RUNNER.replace("      echo '</testsuite>'", f"      {clash}      echo '</testsuite>'")
    land_at_once(project, files={"run-tests.sh": runner}).communicate()
    assert sorted(project.read(f"src/{name}").split()[0] for name in "cf") == ["bad", "good"]
    assert all(project.read(f"src/{name}").startswith("good") for name in "abde")
    assert "both passed before and fails now" in json.dumps(project.tickets())
    assert max(batches(project)) in (2, 3)


SHARED = {"shared": "".join(f"{number}\n" for number in range(70))}


def test_changes_to_one_file_are_merged_and_undone_alone(project):
    land_at_once(
        project, f'{QUICK_FIX} sed -i "$(echo $name | tr a-f 1-6)0a by $name" shared', SHARED, accept="gates"
    ).communicate()
    assert batches(project) == [1, 5, 5, 5, 5, 5]
    project.korun("undo", "PLF-003")
    assert re.findall("by (.)", project.read("shared")) == list("abdef")


def test_changes_that_conflict_are_made_again(project):
    land_at_once(project, f'{QUICK_FIX} sed -i "10a by $name" shared', SHARED, accept="gates").communicate()
    assert sorted(re.findall("by (.)", project.read("shared"))) == list(NAMES)
    assert "checkout-moved" in json.dumps(project.tickets())


def test_a_kill_in_the_middle_of_a_batch_takes_all_of_it_back(project):
    inject = "inject=renameat2:signal=KILL:when=4"
    tracer = ["strace", "-f", "-b", "execve", "-o", "/dev/null", "-e", "trace=renameat2", "-e", inject]
    land_at_once(project, f"{QUICK_FIX} echo once >> src/$name", under=tracer, accept="gates").communicate()
    project.korun("scan")
    assert len(batches(project)) == sum(project.read(f"src/{name}").startswith("good") for name in NAMES) == 1
    project.auto()
    assert [project.read(f"src/{name}").count("once") for name in NAMES] == [1] * 6


def test_a_change_that_was_refused_just_before_a_kill_does_not_land(project):
    project.commit(quick("a")).lane(f"wait_for go; {QUICK_FIX}", QUICK_GATE)
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    with contextlib.ExitStack() as tickets_held:
        with project.holding("landing.lock"):
            project.release_lane("go")
            wait_until(lambda: any('"waiting to land"' in each.read_text() for each in project.state.glob("live/*")))
            project.write({"want/a": "better\n"})
            tickets_held.enter_context(project.holding(project.path / ".planfile/.store.lock"))
        wait_until(lambda: any('"refused"' in each.read_text() for each in project.state.glob("candidates/*.json")))
        run.kill()
        run.communicate()
    project.auto(code=1)
    assert project.read("src/a").startswith("bad")
