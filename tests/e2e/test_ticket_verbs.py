import json
import shlex
import time

import pytest
import yaml
from harness import wait_until

CURRENT = ".planfile/sprints/current.yaml"
CONFIG = ".planfile/config.yaml"
SPRINT = """\
# The shop's plan
sprint:
  id: current
  objectives: [Export orders, Translate the shop]
  tickets:
    PLF-001:
      id: PLF-001
      name: Fix the cart  # asked for twice
      description: Totals are wrong
      x_own: 1
    # Not before the sale
    PLF-002:
      id: PLF-002
      name: Export orders
      blocked_by: [PLF-001]
      labels: [feature]
"""


@pytest.fixture
def store(project):
    return project.write({CONFIG: "prefix: PLF\nnext_id: 3\n", CURRENT: SPRINT})


def verb(project, line, **options):
    return project.korun("ticket", *shlex.split(line), **options).stdout


def report(project, line):
    return json.loads(verb(project, f"{line} --format json"))


def places(project):
    return {each["id"]: each["sprint"].split("-")[0] for each in report(project, "list -s all")}


def test_create_makes_a_store_and_refuses_what_it_should(project):
    for line in ("create x -s ../up", "create 'Fix <thing>'", "create x --sync", "create ' '"):
        verb(project, line, code=2)
    assert verb(project, "done PLF-001", code=1) == "✗ Ticket PLF-001 not found.\n"
    assert [each.name for each in project.path.iterdir()] == [".git"]
    assert verb(project, "create One -p High -l dedupe:a -i github --files a.py") == "✓ Created PLF-001: One\n"
    assert verb(project, "create Again -l dedupe:a") == "✓ Created PLF-001: One\n"
    (made,) = project.tickets()
    assert (made["priority"], made["integration"], made["source"]["tool"]) == ("high", ["github"], "human")


def test_a_ticket_from_claim_to_archive(store):
    store.write({CONFIG: "archive: {retain_terminal_days: 0}\n"})
    assert verb(store, "claim PLF-001 --assigned-to a --lease-seconds 60") == "✓ Claimed PLF-001 by a\n"
    assert report(store, "next") is None
    assert [each["reason"] for each in report(store, "next --debug")["skipped"]] == ["leased", "blocked_by:PLF-001"]
    for line in ("start PLF-001", "input PLF-001 --prompt Which? --env-key KEY", "ready PLF-001 -n This"):
        verb(store, line)
    assert report(store, "next")["inputs"]["env_keys"] == ["KEY"]
    verb(store, """complete PLF-001 --note Fixed --artifact cart.py --result-json '{"a": 1}'""")
    done = store.ticket()
    assert done["outputs"] == {"artifacts": ["cart.py"], "notes": ["This", "Fixed"], "result": {"a": 1}}
    assert [each["execution_state"] for each in done["history"]] == [
        "ready",
        "running",
        "waiting_input",
        "ready",
        "done",
    ]
    assert report(store, "next")["id"] == "PLF-002"
    assert store.read(CURRENT) == SPRINT[: SPRINT.index("    PLF-001")] + SPRINT[SPRINT.index("    # Not") :]
    archive = store.read(f".planfile/sprints/{done['sprint']}.yaml")
    assert "# asked for twice" in archive and "x_own: 1" in archive
    assert yaml.safe_load(store.read(".planfile/index/history-locations.yaml"))["tickets"] == {
        "PLF-001": done["sprint"]
    }
    assert "ticket reopen" in verb(store, "ready PLF-001", code=1)
    verb(store, "reopen PLF-001")
    assert report(store, "next")["id"] == "PLF-001"


@pytest.mark.parametrize(
    ("archive", "where"),
    [
        ("{}", "current"),
        ("{retain_terminal_days: 0, enabled: false}", "current"),
        ("{retain_terminal_days: 0, terminal_statuses: [canceled]}", "current"),
        ("{retain_terminal_days: 2}", "current"),
        ("{retain_terminal_days: 2, max_current_tickets: 1, retain_terminal_tickets: 1}", "current"),
        ("{retain_terminal_days: 2, max_current_tickets: 1, retain_terminal_tickets: 0}", "history"),
    ],
)
def test_archiving_obeys_the_config(store, archive, where):
    verb(store.write({CONFIG: f"archive: {archive}\n"}), "done PLF-001")
    assert places(store)["PLF-001"] == where


def test_failing_and_blocking_keep_the_description_and_the_ticket(store):
    store.write({CURRENT: SPRINT.replace("x_own: 1", "execution: {max_attempts: 2}")})
    verb(store, "fail PLF-001 -e first")
    assert report(store, "next")["execution"]["last_error"] == "first"
    verb(store, "fail PLF-001 -e second")
    assert [(each["id"], each["status"]) for each in report(store, "list --status failed")] == [("PLF-001", "blocked")]
    verb(store, "block PLF-001 -r stuck")
    assert (store.ticket()["description"], store.ticket()["outputs"]["notes"]) == (
        "Totals are wrong",
        ["BLOCKED: stuck"],
    )
    verb(store, "update PLF-001 --status open -d ''")
    assert report(store, "next")["description"] == ""
    verb(store, "update PLF-002 --status failed")
    assert "status: failed" not in store.read(CURRENT)


def test_one_of_sixteen_claims_wins(store):
    claims = [store.start("ticket", "claim", "PLF-001", f"--assigned-to=w{n}", "--lease-seconds=60") for n in range(16)]
    outputs = [each.communicate()[0] for each in claims]
    (winner,) = (number for number, each in enumerate(claims) if each.returncode == 0)
    assert store.ticket()["execution"]["assigned_to"] == f"w{winner}"
    assert sum(f"is claimed by w{winner} until" in each for each in outputs) == 15


def test_a_holder_whose_lease_ran_out_cannot_finish(store):
    verb(store, "claim PLF-001 --assigned-to slow --lease-seconds 1")
    wait_until(lambda: report(store, "next"))
    assert "ran out" in verb(store, "done PLF-001", code=1)
    verb(store, "claim PLF-001 --assigned-to quick --lease-seconds 60")
    for line in ("done PLF-001", "complete PLF-001 --assigned-to slow", "fail PLF-001 -e late"):
        assert "quick" in verb(store, line, code=1)
    verb(store, "done PLF-001 --assigned-to quick")
    assert store.ticket()["status"] == "done"


def test_acknowledged_writes_survive_killed_writers(store):
    verb(store, "import --source test", input=json.dumps([{"name": f"old {n}"} for n in range(50)]))
    lines = [["create", f"new {n}"] if n % 2 else ["done", f"PLF-{3 + n // 2:03}"] for n in range(100)]
    writers = [store.start("ticket", *line) for line in lines]
    for writer in writers[::-5]:
        writer.kill()
        time.sleep(0.01)
        assert "PLF-001" in yaml.safe_load(store.read(CURRENT))["sprint"]["tickets"]
    acknowledged = [line for line, writer in zip(lines, writers, strict=True) if "✓" in writer.communicate()[0]]
    assert len(acknowledged) >= 80
    tickets = report(store, "list -s all")
    found = [["create", each["name"]] for each in tickets]
    found += [["done", each["id"]] for each in tickets if each["status"] == "done"]
    assert [each for each in acknowledged if each not in found] == []
    assert len({each["name"] for each in tickets if each["name"].startswith("old")}) == 50


@pytest.mark.parametrize("driver", ["text", "union"])
def test_a_merge_without_koruns_driver_is_reported_and_loses_no_ticket(store, driver):
    store.commit({".gitattributes": f"*.yaml merge={driver}\n", ".gitignore": ".koru/\n"}).git(
        "checkout", "-qb", "theirs"
    )
    verb(store, "create Theirs")
    store.commit().git("checkout", "-q", "main")
    verb(store, "create Ours")
    store.write({".git/info/attributes": None}).commit().git("merge", "theirs", code=None)
    merged = store.read(CURRENT)
    assert "Ours" in merged and "Theirs" in merged
    for line in ("list", "next", "create More", "done PLF-001", "delete PLF-003 -f"):
        assert store.korun("ticket", *line.split(), code=2).stderr.split(".yaml:")[1][0].isdigit()
    assert store.read(CURRENT) == merged


def test_dependencies_refuse_cycles_and_ghosts_are_pruned(store):
    verb(store, "create Third")
    before = store.read(CURRENT)
    assert "PLF-003 → PLF-002 → PLF-001 → PLF-003" in verb(
        store, "depend PLF-003 --after PLF-002 --before PLF-001", code=1
    )
    for line in ("depend PLF-001 --after PLF-001", "depend PLF-001 --after PLF-404", "depend PLF-001"):
        verb(store, line, code=1)
    assert store.read(CURRENT) == before
    verb(store, "depend PLF-003 --after PLF-002")
    store.write({CURRENT: store.read(CURRENT).replace("PLF-001:", "PLF-009:", 1)})
    verb(store, "delete PLF-009 -f")
    assert report(store, "next") is None
    assert report(store, "prune-deps")["unblocked"] == ["PLF-002"]


def test_split_tree_merge_and_group(store):
    assert report(store, "split PLF-002 'CSV @ a.py, b.py' JSON --seq")["children"] == ["PLF-003", "PLF-004"]
    assert store.ticket("PLF-002")["blocked_by"] == ["PLF-001", "PLF-003", "PLF-004"]
    assert store.ticket("PLF-004")["blocked_by"] == ["PLF-003"]
    verb(store, "merge PLF-003 PLF-004")
    verb(store, "group sale PLF-004")
    kept = store.ticket("PLF-004")
    assert (kept["files"], kept["labels"]) == (["a.py", "b.py"], ["feature", "parent:PLF-002", "group:sale"])
    verb(store, "done PLF-004")
    assert (
        verb(store, "tree PLF-002") == "○ PLF-002 Export orders (open)\n   ✓ PLF-004 JSON (done)\nsubtasks: 1/1 done\n"
    )


def test_bulk_changes_ask_first_and_stay_in_the_folder(store):
    verb(store, "bulk-update --new-priority low --dry-run")
    verb(store, "delete -l feature", code=1)
    verb(store, "bulk-update --new-priority low --move-to-sprint ../up -f", code=2)
    verb(store, "move PLF-001 ../config", code=2)
    assert store.read(CURRENT) == SPRINT
    assert "Updated 2 ticket(s)" in verb(
        store, "bulk-update --add-label a --remove-label feature --move-to-sprint next -f"
    )
    assert [each["labels"] for each in report(store, "list -s next")] == [["a"], ["a"]]
    assert yaml.safe_load(store.read(CURRENT))["sprint"]["tickets"] == {}
    assert "not found: PLF-9" in verb(store, "delete PLF-9 PLF-002", input="y\n")
    assert places(store) == {"PLF-001": "next"}


def test_import_takes_all_or_nothing_and_no_command_unasked(store):
    many = [{"id": f"X-{n}", "title": f"Item {n}", "blocked_by": [f"X-{n + 1}"], "x_own": n} for n in range(120)]
    for last in (
        {"name": "a", "executor": {"kind": "Shell", "handler": "true"}},
        {"name": "a", "inputs": {"script": "true"}},
        {"name": "a", "source": {"context": {"verify": "true"}}},
        {"name": "a", "sprint": "../up"},
        {"name": "a", "id": "X-120", "blocked_by": ["X-0"]},
        {"description": "no name"},
    ):
        verb(store, "import --source t", input=json.dumps([*many, last]), code=2)
    assert store.read(CURRENT) == SPRINT
    many.append({"name": "a", "inputs": {"script": "true"}})
    assert "Created 121" in verb(store, "import --source t --allow-commands", input="\ufeff" + json.dumps(many))
    assert store.ticket("PLF-003")["blocked_by"] == ["PLF-004"]
    assert "x_own: 119" in store.read(CURRENT)


def test_checklists(store):
    store.write({"TODO.md": b"- [ ] Plain\r\n- [x] Over\r\n- [ ] a.py:3 - E1: long line\r\n"})
    verb(store, "import-todo -s todo")
    assert [(each["name"], each["files"]) for each in report(store, "list -s todo")] == [
        ("Plain", []),
        ("Fix E1", ["a.py"]),
    ]
    verb(store, "export-todo", code=1)
    verb(store, "export-todo --force")
    assert "- [ ] Fix the cart (PLF-001)\n" in store.read("TODO.md")
    verb(store, "import-todo -s again")
    store.write({"TODO.md": store.read("TODO.md") + "- [ ] Added by hand (soon)\n"})
    verb(store, "import-todo -s again")
    assert [each["name"] for each in report(store, "list -s again")] == ["Added by hand (soon)"]


def test_advice_from_wording(store):
    verb(store, "create 'Export the orders' -d ''")
    assert [(each["a"], each["b"]) for each in report(store, "duplicates -t 0.7")["duplicates"]] == [
        ("PLF-002", "PLF-003")
    ]
    assert report(store, "coverage")["uncovered"] == ["Translate the shop"]
    assert report(store, "decompose PLF-001")["atomic"]
    verb(store, "update PLF-001 -d 'Round once; test it and then ship it'")
    children = report(store, "decompose PLF-001 --apply")["children"]
    assert [store.ticket(each)["name"] for each in children] == ["Round once", "test it", "ship it"]


def test_validate(project):
    tasks = "tasks:\n- {id: A, file: a.py, line: 2}\n- {id: B, file: a.py, rule_id: E1}\n- {id: C, file: a.py}\n"
    project.write({"planfile.yaml": tasks, "a.py": "one\n", "found.json": '[{"rule": "e1", "path": "./a.py"}]'})
    assert [each["status"] for each in report(project, "validate -e found.json")["tickets"]] == [
        "stale",
        "current",
        "unknown",
    ]
    verb(project, "validate --fail-on-stale", code=1)
    verb(project, "validate B C --fail-on-stale")


def test_json_listings_follow_every_edit(store):
    store.tickets()
    store.write({CURRENT: SPRINT.replace("Fix the cart", "Fix the card")})
    verb(store, "update PLF-002 --name Other")
    assert [each["name"] for each in store.tickets()] == ["Fix the card", "Other"]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "1000000"),
        ("a: " + "[" * 5000, "100"),
        ("#" * (64 << 20) + "\na: 1", "65536 KiB"),
    ],
    ids=["aliases", "depth", "size"],
)
def test_hostile_files_are_refused_with_the_limit(store, text, limit):
    store.write({CURRENT: text.encode()})
    for args in (
        ["ticket", "next"],
        ["ticket", "import", "--source=t", "--from", CURRENT],
        ["--bootstrap", "--from", CURRENT],
    ):
        assert limit in store.korun(*args, code=2, timeout=30).stderr.replace(",", "")
