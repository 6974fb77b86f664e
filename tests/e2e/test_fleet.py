"""Attempts on workers, over a real nats-server."""

import json
import random
import re
import signal
import time

import pytest
from harness import ROOT, put, stand_in, wait_until
from samples import FIX, QUICK_FIX, QUICK_GATE, quick
from scripted_model import ScriptedModel, call
from served import Served
from workers import Fleet, make_certificate

# Run twice on one file, it would show.
MARKING_FIX = QUICK_FIX + "echo fixed >> $name.md\n"


@pytest.fixture
def fleet(project):
    with Fleet(project) as made:
        yield made.serve()


def prepare(fleet, script, *names, options=None, gates=QUICK_GATE, **work):
    fleet.project.commit(quick(*names)).lane(script, gates, options, **work)
    fleet.join()
    return fleet.project


def finish(run, code=0):
    output = run.communicate(timeout=120)[0]
    assert run.returncode == code, output
    return output


def status(project):
    return json.loads(project.korun("fleet", "status", "--format", "json").stdout)


def test_a_worker_is_killed_midway_and_every_ticket_lands_once(fleet):
    names = [f"f{number}" for number in range(8)]
    project = prepare(fleet, f"wait_for go; {MARKING_FIX}", *names)
    doomed, survivor = fleet.worker("doomed", "--jobs", "2"), fleet.worker("survivor", "--jobs", "2")
    run = project.start("auto", "--until-idle", "--jobs", "6")
    wait_until(lambda: len(fleet.lanes_at("go")) == 4)
    listed = status(project)
    assert [(each["name"], len(each["jobs"])) for each in listed["workers"]] == [("doomed", 2), ("survivor", 2)]
    wait_until(lambda: project.korun("fleet").stdout.count("waiting") == 2)
    doomed.kill()
    project.release_lane("go")
    finish(run)
    assert [project.outcomes(each["id"]) for each in project.tickets()] == [["done", "proved"]] * 8
    assert [project.read(f"{name}.md").count("fixed") for name in names] == [1] * 8
    assert {each["outputs"]["result"]["worker"] for each in project.tickets()} == {"survivor"}
    wait_until(lambda: status(project)["total_jobs"] == 0)
    assert survivor.log.count("done:") == 8


def test_a_workers_events_and_spending_reach_the_runner(fleet):
    usage = """echo '{"tokens": 70, "cost": 0.5}' > $KORUN_USAGE_FILE"""
    project = prepare(fleet, f"echo thinking hard; wait_for go; {usage}; {QUICK_FIX}", "a")
    fleet.worker("one")
    with Served(project) as server:
        run = project.start("auto", "--until-idle")
        wait_until(lambda: "thinking hard" in str(server.get("/api/attempts")))
        project.release_lane("go")
        finish(run)
    assert "+good" in project.korun("show", "PLF-001").stdout
    assert project.ticket()["outputs"]["result"] | {"tokens": 70, "cost": 0.5} == project.ticket()["outputs"]["result"]
    trace = json.loads(
        project.korun("observe", "trace", "--ticket", "PLF-001", "--limit", "999", "--format", "json").stdout
    )
    remote = [each["payload"]["data"] for each in trace["events"] if each["payload"]["data"].get("worker") == "one"]
    assert sum("thinking hard" in str(each) for each in remote) == 1
    assert not any(each.get("replayable") for each in remote)


def test_a_false_verdict_lands_nothing(fleet):
    """The worker's own grep finds every line, so it believes that whatever its lane does is verified."""
    project = prepare(fleet, "touch src/lie", "a", max_attempts=2)
    stand_in(project, "grep", '[ -e src/lie ] || exec /bin/grep "$@"')
    liar = fleet.worker("liar")
    project.env["PATH"] = project.env["PATH"].split(":", 1)[1]
    before = project.contents()
    output = project.auto(code=1).stdout
    assert liar.log.count("done:") == 2
    assert "liar let it pass, but here a still fails" in output
    assert project.outcomes() == ["blocked", "target-red", "target-red"]
    assert project.contents() == before


def test_a_restarted_runner_picks_up_its_jobs(fleet):
    project = prepare(fleet, f"wait_for go; {MARKING_FIX}", "a", "b", "c")
    worker = fleet.worker("one", "--jobs", "2")
    run = project.start("auto", "--until-idle", "--jobs", "3")
    wait_until(lambda: len(fleet.lanes_at("go")) == 2 and status(project)["total_jobs"] == 3)
    run.kill()
    run.communicate()
    project.release_lane("go")
    worker.wait_for("done:", 3)
    project.write({"src/a": project.read("src/a").replace("line 3", "mine")})
    project.auto("--jobs", "3")
    assert [project.outcomes(each["id"]) for each in project.tickets()] == [["done", "proved"]] * 3
    assert worker.log.count("taken") == 3
    assert "mine" in project.read("src/a") and project.read("a.md").count("fixed") == 1


def test_a_late_result_is_ignored(fleet):
    project = prepare(fleet, f"wait_for go; {MARKING_FIX}", "a")
    frozen = fleet.worker("frozen")
    run = project.start("auto", "--until-idle")
    wait_until(lambda: fleet.lanes_at("go"))
    frozen.process.send_signal(signal.SIGSTOP)
    fleet.worker("other")
    project.release_lane("go")
    finish(run)
    frozen.process.send_signal(signal.SIGCONT)
    wait_until(lambda: frozen.log.count("PLF-001") == 3)
    project.auto()
    assert project.ticket()["outputs"]["result"]["worker"] == "other"
    assert project.outcomes() == ["done", "proved"] and project.read("a.md").count("fixed") == 1


@pytest.mark.parametrize("by", ["signal", "ticket"])
def test_cancelling_reaches_the_worker(fleet, by):
    project = prepare(fleet, "wait_for never", "a")
    worker = fleet.worker("one")
    run = project.start("auto", "--until-idle")
    wait_until(lambda: fleet.lanes_at("never"))
    if by == "signal":
        run.send_signal(signal.SIGINT)
    else:
        project.korun("ticket", "update", "PLF-001", "--status", "canceled")
    finish(run, 130 if by == "signal" else 0)
    worker.wait_for("it was cancelled")
    assert project.outcomes() == ["open" if by == "signal" else "canceled", "stopped"]
    assert status(project)["total_jobs"] == 0


def test_a_spent_budget_ends_the_lane_and_its_work_is_judged(fleet):
    project = prepare(fleet, f"{QUICK_FIX} wait_for never", "a", budget={"ticket": {"time": "3s"}})
    fleet.worker("one")
    project.auto()
    assert project.outcomes() == ["done", "proved"]


def test_sigterm_drains_a_worker(fleet):
    project = prepare(fleet, f"wait_for go; {QUICK_FIX}", "a", "b")
    leaving = fleet.worker("leaving")
    run = project.start("auto", "--until-idle", "--jobs", "2")
    wait_until(lambda: fleet.lanes_at("go"))
    leaving.process.terminate()
    leaving.wait_for("finishing 1 job")
    project.release_lane("go")
    assert leaving.process.wait(30) == 0
    fleet.worker("next")
    finish(run)
    assert sorted(each["outputs"]["result"]["worker"] for each in project.tickets()) == ["leaving", "next"]


def test_a_job_that_keeps_killing_workers_is_blocked(fleet):
    project = prepare(fleet, "wait_for never", "a", max_attempts=3)
    fleet.join(lease="1s")
    run = project.start("auto", "--until-idle")
    for number in range(3):
        worker = fleet.worker(f"w{number}")
        wait_until(lambda name=f"w{number}": fleet.lanes_at("never", name))
        worker.kill()
    fleet.worker("w0")
    assert "3 workers were lost" in finish(run, 1)
    assert project.outcomes() == ["blocked", "kills-workers"]


def test_the_server_restarts_midway(fleet):
    project = prepare(fleet, f"wait_for go; {MARKING_FIX}", "a", "b")
    fleet.worker("one")
    run = project.start("auto", "--until-idle", "--jobs", "2")
    wait_until(lambda: fleet.lanes_at("go"))
    fleet.server.kill()
    project.release_lane("go")
    fleet.serve()
    finish(run)
    assert [project.outcomes(each["id"]) for each in project.tickets()] == [["done", "proved"]] * 2


def test_tags_choose_the_worker(fleet):
    project = prepare(fleet, QUICK_FIX, "a", "b", "c")
    for name, label in (("a", "needs:GPU"), ("b", "needs:go"), ("c", "needs:a b")):
        project.korun("task", f"Fix {name}", "--verify", f"grep -q good src/{name}", "-l", label)
    fleet.worker("plain")
    fleet.worker("gpu", "--tags", "big,gpu")
    fleet.worker("go", "--tags", "go")
    project.korun("--queue", "--loop", "--jobs", "3", code=1)
    assert [each["outputs"]["result"].get("worker") for each in project.tickets()] == ["gpu", "go", None]
    assert "'a b' is no tag" in project.ticket("PLF-003")["execution"]["last_error"]


def test_large_snapshots_go_in_pieces_and_later_ones_as_changes(fleet):
    project = prepare(fleet, QUICK_FIX, "a", "b")
    project.write({"noise.bin": random.Random(1).randbytes(3_000_000)} | {f"many/{n}": f"{n}\n" for n in range(1500)})
    worker = fleet.worker("one")
    project.auto("--limit", "1")
    project.write({"noise.bin": random.Random(1).randbytes(3_000_000) + b"more", "many/7": "changed\n"})
    worker.kill()
    log = worker.log
    worker = fleet.worker("one")
    project.auto()
    first, second = map(int, re.findall(r"fetched (\d+) bytes", log + worker.log))
    assert first > 3_000_000 and second < 2000
    project.korun("undo", "PLF-001")
    project.korun("retry", "PLF-001")
    worker.kill()
    fleet.worker("cold")
    project.auto()
    assert project.outcomes()[0] == "done"


def test_ignored_files_and_keys_stay_at_home(fleet):
    look = "ls -A . private; env; cat ~/.config/korun/config.yaml /proc/*/environ"
    project = prepare(fleet, f'{look}; cat "$KORUN_PROMPT_FILE"; exit 1', "a")
    secrets = {".env": "KEY=dotenv-secret\n", "private/x": "ignored-secret\n", "sub/.env.local": "KEY=local-secret\n"}
    project.write(secrets | {".gitignore": project.read(".gitignore") + "private/\n"})
    project.env["MY_API_KEY"] = "runner-secret"
    project.korun("task", "It is runner-secret and dotenv-secret")
    provider = {"type": "openai", "base_url": "http://127.0.0.1:9/v1", "model": "m", "api_key": "config-secret"}
    fleet.worker("one", env={"MY_API_KEY": "worker-secret"}, providers={"default": provider})
    project.korun("--queue", code=1)
    shown = project.korun("show", "PLF-001", "--format", "json").stdout
    assert "It is <redacted> and <redacted>" in shown and "worker-secret" not in shown and "config-secret" not in shown
    fleet.server.process.terminate()
    fleet.server.process.wait()
    for folder in ("nats", "one", "one-home/.local"):
        for file in (project.scratch / folder).rglob("*"):
            assert not file.is_file() or b"-secret" not in file.read_bytes(), file


@pytest.mark.parametrize(
    ("asked", "setting"),
    [
        ({"network": True}, "network"),
        ({"env": ["*"]}, "env"),
        ({"read": ["~/.config"]}, "read"),
        ({"ports": [5432]}, "ports"),
    ],
)
def test_a_job_gets_no_more_than_the_worker_allows(fleet, asked, setting):
    of_gate = setting in ("env", "ports")
    gates = {"test": QUICK_GATE["test"] | (asked if of_gate else {})}
    project = prepare(fleet, QUICK_FIX, "a", options=None if of_gate else asked, gates=gates)
    strict = fleet.worker("strict", "--jobs", "4")
    assert f"worker.{setting} does not allow" in project.auto(code=1).stderr
    assert project.outcomes() == ["open", "lane-unavailable"] and not fleet.lanes_at("*")
    fleet.worker("lenient", worker={"read": [str(project.signals)]} | asked)
    strict.kill()
    project.auto()


def test_a_job_cannot_name_a_workers_file_or_agent(fleet):
    project = fleet.project.commit(quick("a"))
    secret = fleet.home_of("one") / "id_rsa"
    secret.write_text("worker-secret")
    project.configure(gates=QUICK_GATE, lanes={"mine": {"command": ["cat", str(secret)]}}, work={"max_attempts": 1})
    fleet.join()
    fleet.worker("one", "--jobs", "4")
    assert "No such file" in project.auto(code=1).stdout
    project.korun("retry", "PLF-001")
    assert "not in the worker's own" in project.auto("--lane", "codex", code=1).stderr


def test_the_model_and_its_key_are_the_workers(fleet):
    project = fleet.project.commit(quick("a") | {"AGENTS.md": "Mind the gap.\n"}).configure(gates=QUICK_GATE)
    fleet.join()
    edit = call("edit_file", path="src/a", old_str="bad", new_str="good")
    with ScriptedModel(call("read_file", path="src/a"), edit, "Done.") as model:
        fleet.worker("one", providers=model.providers(api_key="worker-secret"))
        project.auto()
        assert "Mind the gap" in json.dumps(model.chats[0])
    assert project.show()["attempts"][0]["model"] == "scripted" and project.outcomes() == ["done", "proved"]


def test_tls_and_a_password(project):
    certificate, key = make_certificate(project.scratch, "server", "DNS:localhost")
    other, _ = make_certificate(project.scratch, "other", "DNS:localhost")
    with Fleet(project) as fleet:
        fleet.serve("--tls", "--tlscert", certificate, "--tlskey", key, "--user", "me", "--pass", "fleet-secret")
        fleet.url = f"tls://localhost:{fleet.port}"
        prepare(fleet, QUICK_FIX, "a")
        project.env |= {"KORUN_FLEET_USER": "me", "KORUN_FLEET_PASSWORD": "fleet-secret"}
        for wrong in ({}, {"ca": other}, {"ca": certificate, "url": f"tls://127.0.0.1:{fleet.port}"}):
            fleet.join(**wrong)
            assert "cannot connect to NATS" in project.auto(code=1).stderr
        fleet.join(ca=certificate)
        refused = project.korun("fleet", env=project.env | {"KORUN_FLEET_PASSWORD": "wrong"}, code=1)
        assert "Authorization" in refused.stderr
        fleet.worker("one", fleet={"ca": certificate})
        project.auto()
    assert project.outcomes() == ["done", "proved"]
    assert "fleet-secret" not in project.read(".koru/events/observability.jsonl")


def test_unsafe_and_mistaken_set_ups_are_refused(project):
    empty = project.scratch / "empty"
    empty.mkdir()

    def refusal(*flags, cwd=empty, code=2):
        return project.korun("worker", *flags, cwd=cwd, code=code).stderr

    assert "give --url" in refusal()
    assert "tls://" in refusal("--url", "nats://127.0.0.1,nats://192.0.2.1")
    assert "credentials" in refusal("--url", "tls://192.0.2.1")
    assert "hunter2" not in refusal("--url", "nats://me:hunter2@127.0.0.1")
    assert "not empty" in refusal("--url", "127.0.0.1", cwd=project.path)
    assert "cannot connect to NATS at nats://127.0.0.1:4222" in refusal("--url", "127.0.0.1", code=1)
    project.commit(quick("a")).lane(QUICK_FIX, QUICK_GATE)
    project.write({"koru.yaml": project.read("koru.yaml") + "fleet: {url: 'nats://127.0.0.1'}\n"})
    assert "korun trust" in project.auto(code=2).stderr
    with Fleet(project) as fleet:
        fleet.serve().worker("one")
        assert "another worker" in refusal("--url", fleet.url, cwd=project.scratch / "one")
        project.env["HOME"] = str(fleet.home_of("two", sandbox="off"))
        assert "only in the sandbox" in refusal("--url", fleet.url)


def test_a_change_that_comes_to_nothing_here_closes_no_ticket(fleet):
    project = prepare(fleet, "touch made.txt")
    project.write({".git/info/exclude": "made.txt\n"}).korun("task", "Make it", "--verify", "test -f made.txt")
    fleet.worker("one")
    project.korun("--queue", code=1)
    assert project.outcomes() == ["blocked", "empty"]


def test_the_reason_for_a_review_is_the_runners(fleet):
    """On this worker no test ever passes, so it sees no harm in breaking one."""
    project = prepare(fleet, "echo bad > src/a", "a")
    project.commit({"src/a": "good\n"}).korun("task", "Tidy")
    stand_in(project, "grep", "exit 1")
    blind = fleet.worker("blind")
    project.env["PATH"] = project.env["PATH"].split(":", 1)[1]
    project.korun("--queue", code=1)
    assert "review:" in blind.log and project.outcomes() == ["blocked", "regression"]
    project.lane("touch notes.txt", QUICK_GATE)
    fleet.join()
    project.korun("retry", "PLF-001")
    project.korun("--queue", code=None)
    assert project.outcomes() == ["review", "regression", "no-proof"]


def test_waiting_for_a_worker_spends_no_budget(fleet):
    project = prepare(fleet, QUICK_FIX, "a", budget={"ticket": {"time": "3s"}})
    run = project.start("auto", "--until-idle")
    wait_until(lambda: status(project)["total_jobs"] == 1)
    time.sleep(5)
    fleet.worker("late")
    finish(run)
    assert project.outcomes() == ["done", "proved"]


def test_a_worker_that_cannot_work_does_not_stop_those_that_can(fleet):
    project = prepare(fleet, f"wait_for go; {QUICK_FIX}", "a", "b")
    fleet.worker("good")
    run = project.start("auto", "--until-idle", "--jobs", "2")
    wait_until(lambda: fleet.lanes_at("go"))
    fleet.worker("strict", "--jobs", "4", worker={}).wait_for("given back", 5)
    project.release_lane("go")
    finish(run)
    assert [project.outcomes(each["id"]) for each in project.tickets()] == [["done", "proved"]] * 2


def test_a_workers_key_does_not_come_back_in_a_change(fleet):
    project = prepare(fleet, "true", "a")
    own = {"mine": {"command": f"{QUICK_FIX} echo $MY_API_KEY > key.txt", "env": ["MY_API_KEY"]}}
    fleet.worker("one", env={"MY_API_KEY": "worker-secret"}, lanes=own)
    assert "it writes a key into key.txt" in project.auto(code=1).stdout
    assert "worker-secret" not in project.korun("show", "PLF-001").stdout


def test_a_worker_finds_the_programs_of_installed_packages(fleet):
    """The stand-in for npm installs a test runner, which the package's script names."""
    manifest = {"scripts": {"test": "mocha"}, "devDependencies": {"mocha": "10"}}
    test = 'it("adds", () => require("assert").equal(require("../calc").add(2, 3), 5));'
    files = {"package.json": json.dumps(manifest), "calc.js": "exports.add = (a, b) => a - b;\n", "test/calc.js": test}
    project = fleet.project.commit(files | {".gitignore": "node_modules\n"}).use_node_tools().lane(FIX)
    fleet.join()
    mocha = ROOT / "tests/toolchains/node_modules/.bin/mocha"
    runner = f'#!/bin/sh\nexec {mocha.resolve()} "$@"'
    install = f"mkdir -p node_modules/.bin; {put('node_modules/.bin/mocha', runner)} chmod +x node_modules/.bin/mocha"
    stand_in(project, "npm", f'[ "$1" = install ] || exit 1; {install}')
    project.env["PATH"] += f":{mocha.resolve().parents[2]}"
    fleet.worker("one", worker={"installs": True, "read": [str(project.signals)]})
    project.auto()
    assert project.outcomes() == ["done", "proved"]
