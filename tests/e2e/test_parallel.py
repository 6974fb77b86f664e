from direct_tickets import plan, shell
from samples import QUICK_FIX, QUICK_GATE, quick

NAMES = list("abcdef")
# Not the same when applied twice.
FIX_AND_LOG = QUICK_FIX + "echo $name >> log-$name.md\n"


def assert_each_landed_once(project):
    assert [each["status"] for each in project.tickets()] == ["done"] * len(NAMES)
    assert [project.read(f"log-{name}.md") for name in NAMES] == [f"{name}\n" for name in NAMES]


def test_jobs_work_at_the_same_time(project):
    project.commit(quick(*NAMES)).lane("wait_for go;" + FIX_AND_LOG, gates=QUICK_GATE)
    run = project.start("auto", "--until-idle", "--jobs", "4")
    project.await_lane("go", 4)
    project.release_lane("go")
    assert run.wait() == 0
    assert_each_landed_once(project)


def test_two_processes_share_a_project(project):
    project.commit(quick(*NAMES)).lane("wait_for go;" + FIX_AND_LOG, gates=QUICK_GATE)
    runs = [project.start("auto", "--until-idle", "--jobs", "2") for _ in range(2)]
    project.await_lane("go", 4)
    project.release_lane("go")
    assert [each.wait() for each in runs] == [0, 0]
    assert_each_landed_once(project)
    assert all(len(project.show(each["id"])["attempts"]) == 1 for each in project.tickets())


def test_of_two_tickets_that_pass_alone_and_fail_together_the_second_does_not_land(project):
    gates = QUICK_GATE | {"apart": {"run": "! { [ -e log-a.md ] && [ -e log-b.md ]; }"}}
    project.commit(quick("a", "b")).lane("wait_for go;" + FIX_AND_LOG, gates=gates, jobs=2)
    run = project.start("auto", "--until-idle")
    project.await_lane("go", 2)
    project.release_lane("go")
    assert run.wait() == 1
    assert sorted(project.outcomes(each["id"]) for each in project.tickets()) == [
        ["blocked", "checkout-moved", "regression"],
        ["done", "proved"],
    ]
    assert len(list(project.path.glob("log-*"))) == 1


def test_a_ticket_that_a_person_closes_meanwhile_does_not_land(project):
    project.commit(quick("a")).lane("wait_for go;" + QUICK_FIX, gates=QUICK_GATE)
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    project.run("sed", "-i", "s/^      status: in_progress/      status: canceled/", ".planfile/sprints/current.yaml")
    project.release_lane("go")
    assert run.wait() == 0
    assert (project.outcomes()[0], project.read("src/a")[:3]) == ("canceled", "bad")


def test_until_idle_has_no_limit_of_tickets(project):
    plan(project.commit(), *[shell("true")] * 51).configure().auto()
    assert project.ticket("T-51")["status"] == "done"
