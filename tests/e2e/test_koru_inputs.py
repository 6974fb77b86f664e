"""Tickets and settings as koru 0.1.463 has them: llm tickets for a change, verify profiles and contracts."""

import re

import pytest
import yaml
from direct_tickets import Server, plan, shell, statuses
from samples import FIX, PYTHON, QUICK_GATE, quick

PROSE = (200, {"choices": [{"message": {"content": "You should change the minus to a plus."}}]})
REPAIR = "sed -i 1s/bad/good/ src/a"
CHECK = {"verify_command": "grep -q good src/a"}
CAPABLE = {"actor": "koru-shell", "allow_capabilities": ["code.patch.propose", "code.patch.stage"]}
# It has the outline and the commands of the one that `koru --init` writes.
STARTER = """\
set -e
echo "=== Universal Quality Gates ==="
if command -v pytest >/dev/null 2>&1 && [ -f pyproject.toml ]; then
  pytest -q
else
  echo "no runner" >&2
  exit 2
fi
if command -v wup >/dev/null; then wup status 2>/dev/null || { echo "wup"; exit 1; }; fi
echo "=== Quality Gates Complete ==="
"""


def llm(**inputs):
    return {"executor": {"kind": "llm"}, "inputs": {"prompt": "Fix a", **inputs}}


def project_with(project, ticket, script=REPAIR, work=None, **queue):
    project.commit(quick("a", "b") | {"src/b": "good\n"}).lane(script, gates=QUICK_GATE, **(work or {}))
    return plan(project.configure(**yaml.safe_load(project.read("koru.yaml")), queue=queue), ticket)


def reason(project):
    return project.ticket("T-1")["execution"]["last_error"]


@pytest.mark.parametrize(
    "ticket",
    [
        llm(expect_files_changed=True, **CHECK),
        llm(expect_files_changed="yes"),
        llm(**CHECK),
        llm(verify_profile="python-pytest"),
        llm() | {"labels": ["Refactor"]},
        llm() | {"executor": {"kind": "llm", "mode": "patch"}},
    ],
)
def test_prose_does_not_close_a_ticket_that_expects_a_change(project, ticket):
    with Server(PROSE) as model:
        project.env["KORU_LLM_ENDPOINT"] = model.url
        plan(project.commit(quick("a")), ticket).korun("trust")
        assert "connect a model" in project.korun("--queue").stdout
    assert (project.ticket("T-1")["status"], model.requests) == ("open", [])


def test_prose_closes_one_that_expects_none(project):
    with Server(PROSE) as model:
        project.env["KORU_LLM_ENDPOINT"] = model.url
        plan(project, llm(expect_files_changed=False) | {"labels": ["refactor"]}).korun("trust")
        project.korun("--queue")
    assert project.ticket("T-1")["status"] == "done"


@pytest.mark.parametrize(
    ("script", "outcomes"),
    [(REPAIR, ["done", "proved"]), ("echo Change bad to good.", ["blocked", "empty"]), ("echo x > c", ["blocked"])],
)
def test_a_lane_works_it_and_its_verify_command_decides(project, script, outcomes):
    project_with(project, llm(expect_files_changed=True, **CHECK), script).korun("--queue", code=None)
    assert project.outcomes("T-1")[: len(outcomes)] == outcomes


def test_it_cannot_be_closed_by_hand_or_imported_unasked(project):
    project_with(project, llm(expect_files_changed=True, **CHECK))
    assert "verify command" in project.korun("ticket", "done", "T-1", code=1).stdout
    record = '{"name": "a", "inputs": {"verify_command": "true"}}'
    assert "--allow-commands" in project.korun("ticket", "import", "--source", "t", input=record, code=2).stderr


def test_a_profile_is_the_verify_command(project):
    profiles = {"a-is-good": {"command": "grep -q good src/a", "timeout_s": 30, "description": "Checks a"}}
    project_with(project, llm(verify_profile="a-is-good"), verify_profiles=profiles).korun("--queue")
    assert project.outcomes("T-1") == ["done", "proved"]


def test_a_built_in_profile(project):
    plan(project.commit(PYTHON).lane(FIX), llm(verify_profile="python-pytest")).korun("--queue")
    assert project.outcomes("T-1") == ["done", "proved"]


@pytest.mark.parametrize(("more", "status"), [("echo bad > c.md", "done"), ('echo bad > "it\'s new.cfg"', "blocked")])
def test_a_profile_checks_the_tickets_files_and_the_changed_ones(project, more, status):
    profile = {"command": "! grep -q bad ${changed_files}", "allowed_extensions": [".cfg"], "timeout_s": 30}
    project.write({"a.cfg": "bad\n", "untouched.cfg": "bad\n"})
    ticket = llm(verify_profile="clean") | {"files": ["a.cfg"]}
    project_with(project, ticket, f"echo good > a.cfg; {more}", verify_profiles={"clean": profile})
    project.korun("--queue", code=None)
    assert project.ticket("T-1")["status"] == status


@pytest.mark.parametrize(
    ("inputs", "queue", "words"),
    [
        ({"verify_profile": "pyton-pytest"}, {}, "python-pytest"),
        ({"verify_profile": "custom-readonly", **CHECK}, {}, "verify_allowlist"),
        (CHECK, {"verify_require_profile": True, "verify_allowlist": ["true"]}, "verify_allowlist"),
        ({"contract": "smal", **CHECK}, {"contracts": {"small": CAPABLE}}, "which has: small"),
        ({"contract": "c", **CHECK}, {"contracts": {"c": CAPABLE | {"actor": "bot:x"}}}, "'bot:x'"),
        ({"contract": "c", **CHECK}, {"contracts": {"c": {"actor": "koru-shell"}}}, "code.patch.propose"),
        ({"contract": "c", "risk_class": "R2", **CHECK}, {"contracts": {"c": CAPABLE}}, "risk class"),
        ({"contract": "c", **CHECK}, {"contracts": {"c": CAPABLE | {"workspace": {"roots": ["/opt"]}}}}, "folders"),
    ],
)
def test_what_the_settings_do_not_allow_gets_no_attempt_and_cannot_be_closed(project, inputs, queue, words):
    project_with(project, llm(**inputs), **queue).korun("--queue", code=1)
    assert project.outcomes("T-1") == ["blocked"]
    assert words in reason(project)
    project.write({"src/a": "good\n"})
    project.korun("ticket", "claim", "T-1", "--assigned-to", "an-agent" if "bot" in words else "koru-shell")
    assert words in project.korun("ticket", "done", "T-1", code=1).stdout


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"allow_paths": ["src/**", "*.md"], "max_files": 2, "max_risk": "R1", "max_patch_bytes": 5000}, None),
        ({"allow_paths": ["src/*"]}, "it changes NEW.md"),
        ({"deny_paths": ["**/a"]}, "it changes src/a"),
        ({"deny_paths": ["src/"]}, "it changes src/a"),
        ({"max_files": 1}, "it changes 2 files"),
        ({"max_patch_bytes": 50}, "allows 50"),
    ],
)
def test_a_change_must_keep_to_its_contract(project, terms, words):
    contracts = {"small": CAPABLE | terms | {"max_attempts": 1}}
    script = f"{REPAIR}; echo x > NEW.md"
    project_with(project, llm(contract="small", **CHECK), script, {"max_attempts": 3}, contracts=contracts)
    project.korun("--queue", code=1 if words else 0)
    assert project.outcomes("T-1") == (["blocked", "contract"] if words else ["done", "proved"])
    if words:
        assert words in reason(project)
        project.korun("accept", "T-1", code=1)
        assert project.read("src/a").startswith("bad")


def test_a_change_that_is_not_meant_for_the_checkout_waits_in_review(project):
    project_with(project, llm(promotion_mode="artifact", **CHECK)).korun("--queue")
    assert project.outcomes("T-1") == ["review", "promotion"]
    assert project.read("src/a").startswith("bad")
    project.korun("accept", "T-1")
    assert project.read("src/a").startswith("good")


def test_the_queue_takes_one_named_ticket(project):
    plan(project, shell("true"), shell("true"), shell("true", blocked_by=["T-1"])).korun("trust")
    assert "T-3 is not ready" in project.korun("--queue", "--ticket", "T-3", code=1).stderr
    project.korun("--queue", "--loop", "--concurrency", "2", "--ticket", "T-2")
    assert statuses(project) == ["open", "done", "open"]


def test_korus_starter_script_is_no_gate_until_the_user_adds_to_it(project):
    policy = ".planfile/.koru/policy.yaml"
    project.commit(PYTHON).lane(FIX).write({policy: yaml.safe_dump({"ci": {"command": STARTER}})})
    assert "set -e" not in project.auto().stdout
    assert [each["status"] for each in project.tickets()] == ["done"]
    edited = STARTER.replace("  pytest -q\n", "  pytest -q\n  grep -q license pyproject.toml\n")
    project.write({policy: yaml.safe_dump({"ci": {"command": edited}})})
    found = project.korun("scan", "--gates-only").stdout
    assert re.search(r"ci .* fails", found)
    assert "set -e" not in found
