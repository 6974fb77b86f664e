"""The topology's switches, and the one that `korun off` and `koru off` set."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from direct_tickets import plan, shell, statuses
from harness import wait_until
from samples import QUICK_FIX, QUICK_GATE, quick
from served import Served
from test_mcp_server import serve

LOOPS = ["auto --until-idle", "autonomous up --max-cycles 1 --no-semcod-artifacts"]


@pytest.fixture
def shop(project):
    """One test is red, and one shell ticket is ready."""
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE)
    plan(project, shell("true")).korun("trust")
    return project


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize(
    ("switches", "expected"),
    [
        ("--disable-pipeline scan:on-change --disable-pipeline autoloop:queue", ["open"]),
        ("--disable-pipeline scan:on-change", ["done"]),
        ("--disable-pipeline autoloop:queue", ["open", "open"]),
        ("--disable koru", ["open"]),
        ("--disable planfile", ["open"]),
        ("--disable redup", ["done", "done"]),
    ],
)
def test_a_loop_leaves_out_what_is_off(shop, loop, switches, expected):
    shop.korun("topology", *switches.split())
    said = shop.korun(*loop.split()).stdout
    assert statuses(shop) == expected
    assert shop.read("src/a").startswith("good" if expected == ["done", "done"] else "bad")
    if "until-idle" in loop:
        assert ("is off; `korun topology --enable" in said) == ("redup" not in switches)


@pytest.mark.parametrize("loop", LOOPS)
def test_a_switch_in_the_middle_of_a_run_counts_from_the_next_ticket(shop, loop):
    shop.korun("topology", "--disable-pipeline", "scan:on-change")
    plan(shop, shell(f"{shop.binary} topology --disable-pipeline autoloop:queue"), shell("true")).korun("trust")
    shop.korun(*loop.split())
    assert statuses(shop) == ["done", "open"]


def test_switches_and_settings_that_are_sent_at_once_all_count(shop):
    with Served(shop) as server, ThreadPoolExecutor(30) as pool:
        before = server.get("/api/topology")
        changes = [
            pool.submit(server.post, "/api/topology", {"components": {name: not row["enabled"]}})
            for name, row in before["components"].items()
        ]
        changes += [pool.submit(shop.korun, "topology", "--disable-pipeline", name) for name in before["pipelines"]]
        changes += [pool.submit(shop.korun, "configure", "--set", f"gates.g{n}.run=true") for n in range(8)]
        for each in changes:
            each.result()
        after = server.get("/api/topology")
    assert all(row["enabled"] != before["components"][name]["enabled"] for name, row in after["components"].items())
    assert not any(row["enabled"] for row in after["pipelines"].values())
    assert len(yaml.safe_load(shop.read("koru.yaml"))["gates"]) == 9


def test_nothing_works_while_the_machines_switch_is_off(shop):
    shop.korun("off", "--reason", "a release")
    assert json.loads((shop.home / ".config/koru/killswitch").read_text())["reason"] == "a release"
    assert json.loads(shop.korun("status", "--json").stdout)["disabled"]
    for line in (*LOOPS, "--queue", "autoloop", "worker", "test", "-- fix it"):
        assert "(a release). `korun on`" in shop.korun(*line.split(), code=3).stderr
    with serve(shop) as tools:
        assert "switched off" in tools.fails("run_ticket", ticket_id="T-1")
    assert statuses(shop) == ["open"]
    shop.korun("on")
    assert not json.loads(shop.korun("status", "--json").stdout)["disabled"]
    shop.auto()
    assert statuses(shop) == ["done", "done"]


@pytest.mark.parametrize(
    ("name", "value", "file"),
    [
        ("KORU_GLOBAL_DISABLE", "1", None),
        ("KORU_GLOBAL_CONTROL_DIR", "~/control", "control/killswitch"),
        ("XDG_CONFIG_HOME", "~/xdg", "xdg/koru/killswitch"),
    ],
)
def test_korus_other_ways_to_set_it(shop, name, value, file):
    shop.env[name] = value.replace("~", str(shop.home))
    if file:
        (shop.home / file).parent.mkdir(parents=True)
        (shop.home / file).touch()
    shop.korun("--queue", code=3)
    shop.korun("on", code=0 if file else 1)


@pytest.mark.parametrize("loop", ["auto", "auto --until-idle"])
def test_it_stops_an_attempt_that_is_under_way(shop, loop):
    shop.lane(f"wait_for go; {QUICK_FIX}", gates=QUICK_GATE)
    run = shop.start(*loop.split())
    try:
        shop.await_lane("go")
        shop.korun("off")
        wait_until(lambda: run.poll() is not None)
    finally:
        run.kill()
    assert (run.returncode, "switched off" in run.communicate()[0]) == (3, True)
    assert "in_progress" not in statuses(shop)
    assert shop.read("src/a").startswith("bad")
