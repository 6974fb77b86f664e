"""Kinds of project, of work and of login, on workers."""

import json
import signal

import pytest
from harness import wait_until
from nats_operator import make_operator
from registries import publish_npm_package, publish_wheel
from samples import FIX, NODE, PYTHON, QUICK_FIX, QUICK_GATE, quick
from workers import Fleet, leader_of, make_certificate


@pytest.fixture
def fleet(project):
    with Fleet(project) as made:
        yield made.serve()


def worker_of(project, ticket="PLF-001"):
    return project.ticket(ticket)["outputs"]["result"]["worker"]


def with_wheel(project, registry):
    """Only the runner has the dependency. Gives what a worker needs to find it."""
    publish_wheel(registry)
    project.commit(PYTHON | {"requirements.txt": "summing\n", ".gitignore": ".venv\n"})
    project.commit({"calc.py": "import summing\n" + project.read("calc.py")})
    project.run("python3", "-m", "venv", "--without-pip", ".venv")
    (packages,) = project.path.glob(".venv/lib/*/site-packages")
    (packages / "pytest.pth").write_text(f"{pytest.__path__[0]}/..\n")
    project.run("python3", "-m", "pip", "install", "--target", packages, "-i", f"{registry.url}/simple", "summing")
    return {"PIP_INDEX_URL": f"{registry.url}/simple"}


def with_npm_package(project, registry):
    publish_npm_package(registry)
    manifest = json.loads(NODE["package.json"]) | {"dependencies": {"summing": "1"}}
    project.commit(NODE | {"package.json": json.dumps(manifest), "calc.js": 'require("summing");\n' + NODE["calc.js"]})
    project.run("npm", "install", "--ignore-scripts", "--no-audit", "--no-package-lock", "--registry", registry.url)
    return {"npm_config_registry": registry.url}


@pytest.mark.parametrize("with_dependency", [with_wheel, with_npm_package])
def test_a_worker_installs_dependencies_once_and_only_if_it_may(fleet, registry, with_dependency):
    project = fleet.project
    env = with_dependency(project, registry)
    project.lane(FIX)
    fleet.join()
    bare = fleet.worker("bare", "--jobs", "4", env=env)
    run = project.start("auto", "--until-idle")
    assert "set worker.installs: true" in next(line for line in run.stdout if "retry" in line)
    run.send_signal(signal.SIGINT)
    run.communicate()
    bare.kill()
    fleet.worker("one", env=env, worker={"installs": True, "read": [str(project.signals)]})
    project.auto()
    # The first worker may have declined again before the signal came.
    status, *declined, last = project.outcomes()
    assert (status, set(declined), last) == ("done", {"lane-unavailable"}, "proved")
    (project.scratch / "registry").rename(project.scratch / "gone")
    project.korun("undo", "PLF-001")
    project.korun("retry", "PLF-001")
    project.write({"notes.txt": "another snapshot\n"}).auto()
    assert (project.outcomes()[0], worker_of(project)) == ("done", "one")


def test_a_project_in_a_subfolder(fleet):
    project = fleet.project.commit({f"apps/it/{name}": text for name, text in quick("a").items()} | {"top.txt": "x\n"})
    project.path /= "apps/it"
    project.lane(QUICK_FIX + "cat ../../top.txt", QUICK_GATE)
    fleet.join()
    fleet.worker("one")
    project.auto()
    assert (project.show()["receipt"]["files"], project.show()["candidate"]["output"]) == (["src/a"], "x")
    assert project.read("src/a").startswith("good") and worker_of(project) == "one"


def test_the_better_of_two_candidates_lands(fleet):
    lines = "$(grep -q lane-1 /proc/self/mountinfo && echo 2 || echo 9)"
    project = fleet.project.commit(quick("a"))
    project.lane(f"wait_for go; {QUICK_FIX} seq {lines} > extra.md", QUICK_GATE, candidates=2)
    fleet.join()
    fleet.worker("one")
    run = project.start("auto", "--until-idle")
    wait_until(lambda: len(fleet.lanes_at("go")) == 2)
    project.release_lane("go")
    run.communicate()
    assert project.read("extra.md") == "1\n2\n" and len(project.show()["attempts"][0]["candidates"]) == 2


def test_fixers_run_on_a_worker(fleet):
    project = fleet.project.commit({"ruff.toml": "[format]\n", "a.py": "import os\nx = ( 1 )\n"}).configure()
    fleet.join()
    fleet.worker("one")
    project.auto()
    assert (project.read("a.py"), project.show()["attempts"][0]["lane"], worker_of(project)) == (
        "x = 1\n",
        "fixers",
        "one",
    )


def test_hidden_tests_judge_on_a_worker_and_never_reach_its_lane(fleet):
    hidden = "from calc import add\ndef test_secret():\n    assert add(40407, 0) == 40407\n"
    project = fleet.project.commit(PYTHON | {"tests/hidden/test_more.py": hidden})
    look = "grep -r '4040[7]' . /run/korun; git cat-file --batch-all-objects --batch | grep -a '4040[7]'"
    script = f"{look}; grep -i -e hidden -e '4040[7]' $KORUN_PROMPT_FILE; sed -i 's/a - b/5/' calc.py"
    project.lane(script, {"test": {"hidden": ["tests/hidden/"]}}, max_attempts=2)
    fleet.join()
    worker = fleet.worker("one")
    project.auto(code=1)
    output = project.show()["candidate"]["output"]
    assert "a hidden test passed before and fails now" in output and "a hidden test" in worker.log
    assert "40407" not in output + project.read(".planfile/sprints/current.yaml")


def test_a_question_comes_back_and_its_answer_goes_out(fleet):
    asks = "grep -q 'use good' $KORUN_PROMPT_FILE || echo 'Which word?' > $KORUN_QUESTION_FILE;"
    project = fleet.project.commit(quick("a")).lane(asks + QUICK_FIX, QUICK_GATE)
    fleet.join()
    fleet.worker("one")
    assert "Which word?" in project.auto().stdout
    assert project.ticket()["execution"]["state"] == "waiting_input" and project.read("src/a").startswith("bad")
    project.korun("retry", "PLF-001", "--note", "use good")
    project.auto()
    assert project.outcomes() == ["done", "asked", "proved"]


def work_with_login(fleet, login, secret_file):
    """The file lies in a folder that lanes and gates are shown, as they are shown /etc."""
    project = fleet.project
    (project.signals / "neighbour").write_text("in plain sight\n")
    look = f"cat {project.signals}/neighbour {secret_file}"
    # On either machine, this gate fails if it can read the file.
    gates = QUICK_GATE | {"blind": {"run": f'[ "$({look})" = "in plain sight" ]', "read": [str(project.signals)]}}
    project.commit(quick("a")).lane(f"{look}; {QUICK_FIX}", gates)
    fleet.join(**{key: value for key, value in login.items() if key == "ca"})
    assert "cannot connect to NATS" in project.korun("fleet", code=1).stderr
    fleet.join(**login)
    fleet.worker("one", fleet=login)
    project.auto()
    assert [project.outcomes(each["id"]) for each in project.tickets()] == [["done", "proved"]]
    assert project.show()["candidate"]["output"] == "in plain sight"


def test_a_client_certificate_which_no_job_can_read(project):
    project.signals.mkdir()
    server, server_key = make_certificate(project.scratch, "server", "DNS:localhost")
    client, key = make_certificate(project.signals, "client", "DNS:client")
    with Fleet(project) as fleet:
        fleet.serve("--tlsverify", "--tlscert", server, "--tlskey", server_key, "--tlscacert", client)
        fleet.url = f"tls://localhost:{fleet.port}"
        work_with_login(fleet, {"ca": server, "certificate": client, "key": key}, key)


def test_a_creds_file_which_no_job_can_read(project):
    project.signals.mkdir()
    creds = project.signals / "fleet.creds"
    with Fleet(project) as fleet:
        fleet.serve("-c", make_operator(project.scratch, creds))
        work_with_login(fleet, {"credentials": str(creds)}, creds)


def test_a_worker_forgets_old_snapshots(fleet):
    project = fleet.project.commit(quick("a", "b", "c") | {"old.txt": "only in the first snapshot\n"})
    project.lane(QUICK_FIX, QUICK_GATE)
    fleet.join()
    worker = fleet.worker("one")
    old = project.git("rev-parse", "HEAD:old.txt").strip()
    project.auto("--limit", "1")
    project.write({"old.txt": None}).auto("--limit", "1")
    (state,) = project.scratch.glob("one-home/.local/state/korun/*-*")
    assert list(state.glob(f"store/**/*{old[2:]}"))
    # As if it had fetched a hundred more.
    for number in range(100):
        (state / f"downloaded/{number:040}").touch()
    project.auto()
    assert not list(state.glob(f"store/**/*{old[2:]}")) and len(list(state.glob("downloaded/*"))) == 2
    assert project.outcomes("PLF-003") == ["done", "proved"] and "given back" not in worker.log


def test_an_election_is_waited_out(project):
    """A result is handed in while its stream has no leader."""
    with Fleet(project) as fleet:
        servers = fleet.serve_cluster()
        project.commit(quick("a", "b")).lane(f"wait_for go; {QUICK_FIX}", QUICK_GATE)
        fleet.join(replicas=3, lease="20s")
        worker = fleet.worker("one")
        run = project.start("auto", "--until-idle")
        wait_until(lambda: fleet.lanes_at("go"))
        servers[leader_of("KORUN_DATA", servers["nats0"].monitor)].kill()
        project.release_lane("go")
        output = run.communicate(timeout=120)[0]
        assert [project.outcomes(each["id"]) for each in project.tickets()] == [["done", "proved"]] * 2, output
        assert worker.log.count("taken") == 2, worker.log


def test_a_token(project):
    with Fleet(project) as fleet:
        fleet.serve("--auth", "fleet-secret")
        assert "Authorization" in project.korun("fleet", "status", "--url", fleet.url, code=1).stderr
        project.env["KORUN_FLEET_TOKEN"] = "fleet-secret"
        assert "0 workers" in project.korun("fleet", "status", "--url", fleet.url).stdout
