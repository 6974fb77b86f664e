"""The endless loop. regix, wup and code2llm are stand-ins here."""

import contextlib
import json
import shutil
import time
from pathlib import Path

import jsonschema
import pytest
from direct_tickets import plan, shell, statuses
from harness import ROOT, put, stand_in, wait_until
from samples import FIX, PYTHON

SCHEMA = json.loads((ROOT / "schemas/koru-stdio-event.schema.json").read_text())
LONG_AGO = "2020-01-01T00:00:00Z"


def cycles(project, *flags, count=1, command=("autonomous", "up"), **options):
    """Runs that many cycles, and gives the payloads by type. Every line must fit the schema."""
    words = [*command, "--max-cycles", count, "--sleep-seconds", "0", "--emit-events", "jsonl", *flags]
    found = {}
    for line in project.korun(*words, **options).stdout.splitlines():
        event = json.loads(line)
        jsonschema.validate(event, SCHEMA)
        found.setdefault(event["type"], []).append(event["payload"])
    return found


@contextlib.contextmanager
def running(project, *flags, command="autonomous"):
    """The loop, asleep after its first cycle, with a timer too long to help any test."""
    run = project.start(command, "--sleep-seconds", "3600", *flags)
    try:
        assert any("IDLE" in line for line in run.stdout)
        yield run
    finally:
        run.terminate()
        run.communicate(timeout=30)


def test_one_cycle_sets_the_project_up_and_reports_in_korus_order(project):
    assert list(cycles(project, "--no-autopilot")) == [
        "SessionStarted",
        "CycleStarted",
        "ScanCompleted",
        "QueueIteration",
        "WupHealthChanged",
        "DiagnosticsCompleted",
        "AutopilotDecision",
        "CycleCompleted",
        "AutonomousStopped",
    ]
    brief = json.loads(project.korun("--context").stdout)
    assert brief["autonomy_loop"]["last_run_snapshot"]["cycle"] == 1


def test_it_wakes_for_a_ticket_and_for_a_file(project):
    project.commit(PYTHON).run("sh", "-c", FIX)
    project.commit().lane(FIX)
    with running(project) as run:
        plan(project, shell("true"))
        wait_until(lambda: statuses(project) == ["done"])
        project.commit({"calc.py": PYTHON["calc.py"]})
        wait_until(lambda: statuses(project) == ["done", "done"])
    assert "a + b" in project.read("calc.py")
    assert run.returncode == 0


def test_idle_it_does_not_run_at_all_and_ignored_files_start_no_cycle(project):
    plan(project.commit({".gitignore": "*.log\n"}))

    def switches(pid):
        lines = [
            line for task in Path(f"/proc/{pid}/task").iterdir() for line in (task / "status").read_text().splitlines()
        ]
        return [line for line in lines if "ctxt_switches" in line]

    def is_still(pid):
        before = switches(pid)
        time.sleep(0.5)
        return switches(pid) == before

    with running(project) as run:
        wait_until(lambda: is_still(run.pid))
        project.write({"server.log": "noise"})
        wait_until(lambda: is_still(run.pid))
        assert json.loads(project.read(".planfile/.koru/autonomy-telemetry.json"))["cycle"] == 1


@pytest.mark.parametrize("name", [".planfile/sprints/current.yaml", "koru.yaml"])
def test_a_failing_step_does_not_end_it(project, name):
    plan(project)
    with running(project) as run:
        good = project.read(name)
        project.write({name: "a: [\n"})
        assert any("ERROR" in line and name.split("/")[-1] in line for line in run.stdout)
        project.write({name: good})
        plan(project, shell("true"))
        wait_until(lambda: statuses(project) == ["done"])


@pytest.mark.parametrize("into", ["> log", "| cat > log"])
def test_its_own_log_in_the_project_does_not_keep_it_busy(project, into):
    plan(project).run("sh", "-c", f"timeout 3 {project.binary} autonomous --emit-events jsonl {into}", code=None)
    assert 1 <= project.read("log").count("CycleStarted") <= 6


def test_a_ticket_that_fails_its_check_is_not_run_again_at_once(project):
    project.configure(queue={"post_run_verify": {"enabled": True, "commands": "false"}})
    with running(plan(project, shell("echo x >> ../runs"))):
        assert (project.read("../runs"), statuses(project)) == ("x\n", ["open"])


def test_an_untrusted_shell_ticket_waits_and_the_loop_goes_on(project):
    plan(project, shell("touch ran"))
    shutil.rmtree(project.state)
    found = cycles(project, count=2)
    assert ["korun trust" in each["last_message"] for each in found["QueueIteration"]] == [True, True]
    assert not (project.path / "ran").exists()


def test_trusting_the_project_wakes_it(project):
    plan(project, shell("touch ran"))
    shutil.rmtree(project.state)
    with running(project):
        assert statuses(project) == ["open"]
        project.korun("trust")
        wait_until(lambda: statuses(project) == ["done"])


def test_the_gates_do_not_run_again_while_nothing_changes(project):
    project.commit().configure(gates={"test": {"run": "echo the-gate-runs"}})
    found = cycles(project, "--scan-skip-if-clean", "--scan-skip-after", "2", count=3)
    assert (len(found["ScanCompleted"]), found["ScanSkipped"][0]["reason"]) == (2, "clean_git_head_unchanged")
    assert (
        sum(
            "the-gate-runs" in line
            for line in project.read(".koru/events/observability.jsonl").splitlines()
            if "control.command" in line
        )
        == 1
    )


def test_the_pause_doubles_while_nothing_moves(project):
    found = cycles(plan(project), "--sleep-seconds", "0.02", "--max-sleep-seconds", "0.05", count=5)
    assert [each["seconds"] for each in found["Sleeping"]] == [0.02, 0.04, 0.05, 0.05]


def test_one_loop_for_each_project(project):
    plan(project)
    with running(project) as first:
        assert "--replace-existing" in project.korun("autonomous", "--max-cycles", "1", code=2).stderr
        cycles(project, "--allow-duplicate")
        assert first.poll() is None
        cycles(project, command=["auto"])
        assert first.wait(30) == 0


def test_sources_queues_and_stopping_for_input(project):
    plan(project, shell("true"), shell("true", execution={"queue": "other"}), {})
    found = cycles(project, "--ticket-sources", "queue", "--stop-on-waiting-input", count=5)
    assert "ScanCompleted" not in found
    assert found["AutonomousStopped"] == [{"reason": "waiting_input", "cycle": 1}]
    assert statuses(project) == ["done", "open", "open"]


def test_the_topology_is_obeyed(project):
    plan(project, shell("true"))
    project.korun("topology", "--disable-pipeline", "scan:on-change", "--disable-pipeline", "autoloop:queue")
    assert cycles(project)["ScanSkipped"][0]["reason"] == "topology:scan:on-change_disabled"
    assert statuses(project) == ["open"]
    cycles(project, "--no-topology-integration")
    assert statuses(project) == ["done"]


def test_stale_tickets_are_reopened(project):
    def started(**execution):
        return {"status": "in_progress", "updated_at": LONG_AGO, "execution": {"started_at": LONG_AGO, **execution}}

    plan(project, started(), started(lease_expires_at=LONG_AGO), started(lease_expires_at="2999-01-01T00:00:00Z"), {})
    project.korun("ticket", "start", "T-4")
    cycles(project)
    assert statuses(project) == ["in_progress", "open", "in_progress", "in_progress"]
    project.configure(queue={"in_progress_stale_minutes": 30})
    assert cycles(project)["QueueStaleReleased"] == [{"cycle": 1, "count": 1, "stale_minutes": 30}]
    assert statuses(project) == ["open", "open", "in_progress", "in_progress"]


def test_post_run_verify_reopens_twice_and_then_blocks(project):
    project.configure(queue={"post_run_verify": {"enabled": True, "commands": ["echo broken; exit 4", "touch no"]}})
    found = cycles(plan(project, shell("echo x >> runs", description="mine")), count=5)
    assert [each["outcomes"][0]["action"] for each in found["PostRunVerifyCompleted"]] == [
        "reopened",
        "reopened",
        "blocked",
    ]
    ticket = project.ticket("T-1")
    assert (ticket["execution"]["last_error"], ticket["description"]) == (
        "post_run_verify failed (exit 4): broken",
        "mine",
    )
    assert (project.read("runs"), (project.path / "no").exists()) == ("x\n" * 3, False)


def test_what_others_closed_is_verified_once(project):
    project.configure(queue={"post_run_verify": {"commands": "echo x >> runs"}})
    plan(project, {}, {"status": "done", "updated_at": LONG_AGO}).korun("ticket", "done", "T-1")
    assert "PostRunVerifyIdeCompleted" not in cycles(project)
    (verified,) = cycles(project, count=3, env=project.env | {"KORU_POST_RUN_VERIFY": "1"})["PostRunVerifyIdeCompleted"]
    assert verified["outcomes"] == [{"ticket_id": "T-1", "ok": True, "action": "verified"}]


def test_idle_diagnostics_keep_one_ticket_and_can_be_strict(project):
    stand_in(plan(project), "regix", "echo worse; exit 1")
    project.korun("topology", "--disable", "regix")
    assert cycles(project, command=["autonomous", "safe-up"])["DiagnosticsCompleted"][0]["status"] == "ok"
    project.korun("topology", "--enable", "regix")
    flags = ["--idle-diagnostics", "quick", "--diagnostic-tickets", "--diagnostic-ticket-queue", "ops"]
    cycles(project, *flags, "--ticket-sources", "queue", count=2)
    (ticket,) = project.tickets()
    assert (ticket["name"], "worse" in ticket["description"]) == ("[AUTO-DIAG] regix needs attention", True)
    found = cycles(project, *flags, "--ticket-sources", "queue", "--strict-diagnostics", count=9, code=2)
    assert found["AutonomousStopped"] == [{"reason": "strict_diagnostics_failure", "cycle": 1}]


def test_wup_is_watched_and_its_failures_become_tickets_that_close_again(project):
    stand_in(plan(project.write({"wup.yaml": "{}"})), "wup", 'echo "$@" > ../wup-args; exec sleep 600')
    project.korun("trust")

    def health(status):
        project.write({".wup/service-health.json": json.dumps({"api": {"status": status, "message": "500"}})})

    with running(project, "--wup-debounce", "9"):
        health("down")
        wait_until(lambda: statuses(project) == ["open"])
        assert project.ticket()["name"] == "[AUTO-DIAG] wup-api needs attention"
        health("up")
        wait_until(lambda: statuses(project) == ["done"])
    assert "--debounce 9" in project.read("../wup-args")
    assert project.processes() == {}


def test_code2llm_runs_when_idle_and_its_tickets_are_filed_once(project):
    report = "tickets: [{title: Split it, dedupe_key: k, executor: {kind: shell, handler: touch x}}]"
    stand_in(
        plan(project), "code2llm", put("project/planfile-tickets.yaml", report) + "touch project/analysis.toon.yaml"
    )
    (first,) = cycles(project, command=["auto"])["Code2llmDiscoveryCompleted"]
    assert (first["ran"], first["applied"]) == (True, ["Split it"])
    assert project.ticket()["executor"]["kind"] == "human"
    project.korun("ticket", "update", "PLF-001", "--status", "canceled")
    (second,) = cycles(project, command=["auto"])["Code2llmDiscoveryCompleted"]
    assert (second["ran"], second["skipped"]) == (False, ["Split it"])
    assert project.ticket("PLF-002")["name"].startswith("Project discovery")


def test_a_discovery_tickets_only_output_is_more_tickets(project):
    proposals = json.dumps([{"name": "Add div", "executor": {"kind": "shell", "handler": "touch x"}}])
    survey = f"echo junk > a.txt\n{put('proposed-tickets.json', proposals)}"
    project.commit({"a.txt": "a"}).lane(f'if grep -q discovery "$KORUN_PROMPT_FILE"; then\n{survey}fi')
    before = project.contents()
    cycles(project, command=["auto"], count=5)
    assert [(each["name"][:9], each["status"]) for each in project.tickets()] == [
        ("Project d", "done"),
        ("Add div", "blocked"),
    ]
    assert project.contents() == before


def test_koru_yaml_can_turn_discovery_off(project):
    project.configure(autonomy={"strategy": {"idle_discovery": {"enabled": False}}})
    cycles(project, command=["auto"], count=2)
    assert statuses(project) == []


def test_a_lane_that_is_out_is_not_tried_in_every_cycle(project):
    project.commit(PYTHON).lane("exit 127")
    assert [each["step"] for each in cycles(project, count=4)["StepFailed"]] == ["lanes"]
    assert project.outcomes() == ["open", "lane-unavailable"]


def test_flags_that_do_nothing_say_so(project):
    plan(project)
    assert "--onboarding has no effect" in project.korun("auto", "--max-cycles", "1", "--onboarding").stdout
    assert "--onboarding has no effect" in project.auto("--onboarding").stdout
    assert "--max-cycles" in project.auto("--max-cycles", "1", code=2).stderr
