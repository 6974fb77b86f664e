"""The ladder, retries, questions, budgets and the report."""

import json

import pytest
from harness import wait_until
from samples import FIX, PYTHON, QUICK_FIX, QUICK_GATE, quick

USES = """echo '{"tokens": 600, "cost": 0.25}' > $KORUN_USAGE_FILE;"""


def test_a_retry_starts_afresh_and_is_told_what_failed(project):
    first = FIX + "sed -i 's/a \\* b/a ** b/' calc.py"
    project.commit(PYTHON).lane(
        f"if grep -q earlier $KORUN_PROMPT_FILE; then cat $KORUN_PROMPT_FILE; {FIX} else {first}; fi", max_attempts=2
    ).auto()
    assert project.outcomes() == ["done", "regression", "proved"]
    prompt = project.show()["candidate"]["output"]
    for part in (
        "assert -1 == 5",
        "def add(a, b):",
        "test_mul passed before and fails now",
        "+    return a ** b",
        "assert 8 == 6",
    ):
        assert part in prompt
    assert "a * b" in project.read("calc.py")
    assert "a ** b" in project.korun("show", "PLF-001", "--candidate", "1").stdout


def test_a_ticket_climbs_the_ladder_and_then_is_blocked_with_the_reason(project):
    lanes = {"cheap": {"command": "touch one"}, "dear": {"command": "touch two"}}
    project.commit(quick("a")).configure(lanes=lanes, gates=QUICK_GATE).auto(code=1)
    assert [each["lane"] for each in project.show()["attempts"]] == ["cheap", "cheap", "dear", "dear"]
    assert "a still fails" in project.ticket()["execution"]["last_error"]
    project.auto()
    assert len(project.show()["attempts"]) == 4


def test_what_the_fixers_cannot_close_stays_open_for_a_later_lane(project):
    project.commit({"ruff.toml": "", "a.py": "import os\nprint(x)\n"}).configure()
    assert "To connect a model" in project.auto().stdout
    project.auto()
    assert project.outcomes() == ["open", "target-red"]
    project.lane("echo 'print(1)' > a.py", accept="gates").auto()
    assert project.outcomes() == ["done", "target-red", "gates"]


def test_racing_lands_the_smallest_verified_candidate(project):
    # Each racer learns which it is from the slot that it is in.
    slot = "$(grep -o 'lane-[0-9]' /proc/self/mountinfo | head -1)"
    script = (
        f"wait_for go; case {slot} in lane-1) {QUICK_FIX} seq 9 > extra.md;; "
        f"lane-2) touch wrong;; *) {QUICK_FIX} seq 2 > extra.md;; esac"
    )
    project.commit(quick("a")).lane(script, gates=QUICK_GATE, candidates=3)
    run = project.start("auto", "--until-idle")
    project.await_lane("go", 3)
    project.release_lane("go")
    assert run.wait() == 0
    assert project.read("extra.md") == "1\n2\n"
    assert len(project.show()["attempts"][0]["candidates"]) == 3


def test_a_question_makes_its_ticket_wait_and_no_other(project):
    asks = (
        "grep -q 'use good' $KORUN_PROMPT_FILE || [ $KORUN_TICKET != PLF-001 ] || "
        "{ echo 'Which word?' > $KORUN_QUESTION_FILE; };"
    )
    project.commit(quick("a", "b")).lane(asks + QUICK_FIX, gates=QUICK_GATE)
    assert "Which word?" in project.auto().stdout
    assert (project.ticket()["execution"]["state"], project.outcomes("PLF-002")[0]) == ("waiting_input", "done")
    assert project.read("src/a").startswith("bad")
    project.korun("retry", "PLF-001", "--note", "use good")
    project.auto()
    assert project.outcomes() == ["done", "asked", "proved"]


def test_tickets_for_people_and_blocked_ones_stall_nothing(project):
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE)
    sprint = """\
        sprint:
          tickets:
            A: {id: A, name: By hand, priority: critical}
            B: {id: B, name: After it, priority: critical, blocked_by: [A], executor: {kind: agent}}
            C: {id: C, name: Fails, priority: critical, executor: {kind: shell, handler: exit 3}}
        """
    project.write({".planfile/sprints/current.yaml": sprint}).auto(code=1)
    assert [each["status"] for each in project.tickets()] == ["open", "open", "blocked", "done"]


def test_a_rate_limit_spends_no_attempt(project):
    project.commit(quick("a")).lane(
        "[ -e ~/.cache/tried ] || { touch ~/.cache/tried; exit 75; }; rm ~/.cache/tried;" + QUICK_FIX, gates=QUICK_GATE
    ).auto()
    assert project.outcomes() == ["done", "lane-unavailable", "proved"]


def test_a_lane_that_cannot_start_spends_no_attempt_and_is_named(project):
    project.commit(quick("a", "b")).configure(lanes={"mine": {"command": ["no-such-agent"]}}, gates=QUICK_GATE)
    assert "no-such-agent" in project.auto(code=1).stderr
    assert (project.outcomes(), project.outcomes("PLF-002")) == (["open", "lane-unavailable"], ["open"])


def test_attempts_are_counted_across_restarts(project):
    project.commit(quick("a")).lane("wait_for go; kill -SEGV $$", gates=QUICK_GATE, max_attempts=2)
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    run.kill()
    run.wait()
    project.release_lane("go")
    project.auto(code=1)
    assert project.outcomes() == ["blocked", "interrupted", "empty"]
    project.korun("retry", "PLF-001")
    project.auto(code=1)
    assert len(project.show()["attempts"]) == 4


@pytest.mark.parametrize(("budget", "word"), [({"tokens": "1k"}, "token"), ({"cost": 0.5}, "cost")])
def test_a_tickets_budget_blocks_it(project, budget, word):
    project.commit(quick("a")).lane(USES, gates=QUICK_GATE, max_attempts=9, budget={"ticket": budget})
    assert f"its {word} budget is spent" in project.auto(code=1).stdout
    assert project.outcomes() == ["blocked", "empty", "empty"]


def test_a_budget_of_cost_alone_refuses_a_model_with_no_price(project):
    providers = {"default": {"type": "openai", "base_url": "http://models.invalid/v1", "model": "big"}}
    project.commit(quick("a")).configure(providers=providers, gates=QUICK_GATE, work={"budget": {"run": {"cost": 5}}})
    assert "give the provider a `price`" in project.auto(code=2).stderr


def test_a_time_budget_stops_the_lane_and_what_it_did_is_judged(project):
    project.commit(quick("a")).lane(QUICK_FIX + "sleep 300", gates=QUICK_GATE, budget={"ticket": {"time": "1s"}}).auto()
    assert project.outcomes() == ["done", "proved"]


def test_time_spent_before_a_kill_counts(project):
    project.commit(quick("a")).lane("sleep 300", gates=QUICK_GATE, max_attempts=9, budget={"ticket": {"time": "3s"}})
    run = project.start("auto", "--until-idle")
    wait_until(lambda: list(project.state.glob("claims/*.spend")))
    run.kill()
    run.wait()
    project.auto(code=1)
    killed, last = project.show()["attempts"]
    assert killed["code"] == "interrupted"
    assert killed["seconds"] >= 1
    assert killed["seconds"] + last["seconds"] >= 3


def test_the_runs_budget_survives_a_restart(project):
    project.commit(quick("a", "b", "c")).lane(USES + QUICK_FIX, gates=QUICK_GATE, budget={"run": {"tokens": 1000}})
    for _ in range(2):
        assert "the run's token budget is spent" in project.auto().stdout
        assert [each["status"] for each in project.tickets()] == ["done", "done", "open"]
    project.auto("--reset-budget")
    assert project.outcomes("PLF-003")[0] == "done"


def test_a_run_that_ends_idle_leaves_the_next_a_fresh_budget(project):
    project.lane(USES + QUICK_FIX, gates=QUICK_GATE, budget={"run": {"tokens": 1000}})
    for name in "abc":
        project.commit(quick(name)).auto()
    assert [each["status"] for each in project.tickets()] == ["done"] * 3


def test_the_report_counts_by_lane(project):
    lanes = {"weak": {"command": USES + "touch x"}, "strong": {"command": USES + QUICK_FIX}}
    project.commit(quick("a", "b")).configure(lanes=lanes, gates=QUICK_GATE).auto("--lane", "weak", "--lane", "strong")
    strong, weak = json.loads(project.korun("report", "--format", "json").stdout)["lanes"]
    assert (weak["attempts"], weak["verified"], weak["refusals"], weak["tokens"]) == (4, 0, {"target-red": 4}, 2400)
    assert (strong["verified"], strong["per_verified"]["tokens"], strong["per_verified"]["cost"]) == (2, 600, 0.25)
    assert "4 target-red" in project.korun("report").stdout
