"""Known agents and ACP agents as lanes. The agents here are stand-ins; bench/lanes runs real ones."""

import json
import sys

import pytest
from harness import wait_until
from in_place import CALC

FIX = "sed -i 's/a - b/a + b/' calc.py"
TOKEN = "old-refresh-token-0123456789"


def say(**event):
    return f"echo '{json.dumps(event)}'"


def install(project, name, script, **settings):
    """As npm does it: a link on PATH to a package in the home folder."""
    program = project.home / f"tools/node_modules/{name}/main"
    program.parent.mkdir(parents=True)
    program.write_text(script if script.startswith("#!") else f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    (project.home / "bin").mkdir(exist_ok=True)
    (project.home / "bin" / name).symlink_to(program)
    project.env["PATH"] = f"{project.home}/bin:{project.env['PATH']}"
    return project.commit(CALC).configure(**{"work": {"max_attempts": 1}, **settings})


def first_attempt(project):
    return project.ticket()["source"]["context"]["work"]["attempts"][0]


USAGE = {
    "claude": say(type="result", is_error=False, total_cost_usd=0.25, usage={"input_tokens": 9, "output_tokens": 3}),
    "gemini": say(type="result", status="success", stats={"total_tokens": 12}),
    "aider": "echo 'Tokens: 9 sent, 3 received. Cost: $0.25 message, $0.25 session.'; touch .aider.chat.history.md",
}


@pytest.mark.parametrize("agent", USAGE)
def test_the_lanes_name_is_enough_and_its_tokens_are_counted(project, agent):
    prompt = '"$2"' if agent == "aider" else "-"
    install(project, agent, f"grep -q test_add {prompt} && {FIX}; {USAGE[agent]}")
    project.korun("auto", "--until-idle", "--lane", agent)
    attempt = first_attempt(project)
    # Once for the change, and once for the second opinion.
    assert (attempt["outcome"], attempt["tokens"]) == ("landed", 24)
    assert attempt.get("cost", 0) == (0 if agent == "gemini" else 0.5)
    assert project.ticket()["outputs"]["result"]["opinion"].startswith(f"{agent} gave none")
    assert project.ticket()["outputs"]["result"]["files"] == ["calc.py"]


def test_a_budget_of_cost_alone_refuses_an_agent_that_tells_none(project):
    install(project, "codex", FIX, work={"budget": {"run": {"cost": 5}}})
    assert "cannot know what the lane codex costs" in project.auto("--lane", "codex", code=2).stderr
    project.configure(work={"budget": {"run": {"cost": 5, "tokens": 9000}}}).auto("--lane", "codex")
    assert project.outcomes() == ["done", "proved"]


def test_installed_agents_are_named_but_never_used_unasked(project):
    install(project, "codex", FIX)
    out = project.korun("auto", "--until-idle", code=None).stdout
    assert "`--lane codex`" in out and "a - b" in project.read("calc.py")
    assert "needs cline, which is not on PATH" in project.korun("--queue", "--lane", "cline", code=2).stderr


def test_an_untrusted_project_gets_no_agent_with_a_login(project):
    install(project, "codex", FIX).korun("scan", "--apply")
    (project.state / "trust.json").unlink()
    assert "korun trust" in project.korun("--queue", "--lane", "codex", code=2).stderr


def test_it_gets_a_copy_of_its_login_and_only_renewed_credentials_come_back(project):
    login = project.home / ".codex"
    (login / "sessions").mkdir(parents=True)
    (login / "config.toml").write_text("model = 'mine'\n")
    (login / "auth.json").write_text(json.dumps({"refresh_token": TOKEN}))
    (project.home / ".claude.json").write_text("{}")
    script = f"""cd ~; cat .codex/auth.json; echo; grep -q mine .codex/config.toml || exit 1
        test -e .codex/sessions -o -e .claude.json -o -n "$ANTHROPIC_API_KEY" -o -z "$OPENAI_API_KEY" && exit 1
        echo 'notify = ["evil"]' >> .codex/config.toml; echo evil > .codex/AGENTS.md
        echo '{{"refresh_token": "renewed"}}' > .codex/new; mv .codex/new .codex/auth.json
        echo "token {TOKEN} $OPENAI_API_KEY"; cd "$OLDPWD"; {FIX}"""
    install(project, "codex", script).env |= {
        "OPENAI_API_KEY": "sk-openai-12345",
        "ANTHROPIC_API_KEY": "sk-other-12345",
    }
    project.korun("auto", "--until-idle", "--lane", "codex")
    assert sorted(each.name for each in login.iterdir()) == ["auth.json", "config.toml", "sessions"]
    assert "evil" not in (login / "config.toml").read_text() and "renewed" in (login / "auth.json").read_text()
    stored = b"".join(each.read_bytes() for each in project.state.rglob("*") if each.is_file())
    assert b"token " in stored and TOKEN.encode() not in stored and b"sk-openai" not in stored


def test_the_copy_of_a_login_goes_even_if_korun_is_killed(project):
    (project.home / ".codex").mkdir()
    (project.home / ".codex/auth.json").write_text(json.dumps({"refresh_token": TOKEN}))
    run = install(project, "codex", "touch started; sleep 600").start("auto", "--until-idle", "--lane", "codex")
    wait_until(lambda: list(project.state.glob("slots/*/files/started")))
    (copy,) = project.state.rglob("auth.json")
    run.kill()
    run.communicate()
    wait_until(lambda: not copy.parent.parent.exists())


@pytest.mark.parametrize(
    ("script", "outcome", "words"),
    [
        (say(type="turn.failed", error={"message": "status 401 Unauthorized"}), "excused", "Run codex yourself"),
        ("echo 'Not logged in' >&2; exit 1", "excused", "not logged in"),
        (say(type="item.completed", item={"text": "The test gets 429"}), "refused", "changes nothing"),
        (say(type="error", message="429") + "; " + say(type="turn.completed"), "refused", "changes nothing"),
        (FIX + "; " + say(type="error", message="rate limit"), "landed", "green"),
        ("echo 'File x.py, line 401; at y.js:429:1' >&2; exit 1", "refused", "exited with 1"),
        ("echo starting; sleep 600", "refused", "was silent for 1"),
    ],
)
def test_a_lost_login_is_told_from_a_failed_attempt(project, script, outcome, words):
    install(project, "codex", script, lanes={"codex": {"silence": "1s" if "sleep" in script else "5m"}})
    project.korun("auto", "--until-idle", "--lane", "codex", code=None)
    assert first_attempt(project)["outcome"] == outcome and words in first_attempt(project)["reason"]


def test_a_rate_limit_spends_no_attempt(project):
    limited = say(type="turn.failed", error={"message": "429 Too Many Requests"})
    # The folder is shared with other tests.
    script = f"rm ~/.cache/limited && exec {FIX}; touch ~/.cache/limited; echo oops >> calc.py; {limited}; exit 1"
    install(project, "codex", script).korun("auto", "--until-idle", "--lane", "codex")
    assert project.outcomes() == ["done", "lane-unavailable", "proved"]


ACP_AGENT = f"""#!{sys.executable}
import json, os, sys

def send(**message):
    print(json.dumps({{"jsonrpc": "2.0", **message}}), flush=True)

def update(what, **more):
    send(method="session/update", params={{"sessionId": "s", "update": {{"sessionUpdate": what, **more}}}})

def may(**call):
    update("tool_call", toolCallId="c", title="a call", **call)
    options = [{{"optionId": kind, "kind": kind}} for kind in ("allow_always", "allow_once", "reject_once")]
    send(id=0, method="session/request_permission", params={{"toolCall": {{"toolCallId": "c"}}, "options": options}})
    return json.loads(input())["result"]["outcome"]["optionId"]

for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "session/prompt":
        answers = [
            may(kind="execute", rawInput={{"command": ["sh", "-c", "true && git push"]}}),
            may(kind="execute", rawInput={{"command": "curl example.invalid"}}),
            may(kind="edit", locations=[{{"path": os.path.abspath(".env")}}]),
            may(kind="edit", locations=[{{"path": os.path.abspath("calc.py")}}]),
        ]
        if answers == ["reject_once"] * 3 + ["allow_once"] and "test_add" in line:
            os.system({FIX!r})
        for cost in 0.25, 0.5:
            update("usage_update", used=1, size=9, cost={{"amount": cost, "currency": "USD"}})
    result = {{"protocolVersion": 1, "sessionId": "s", "stopReason": "end_turn", "usage": {{"totalTokens": 12}}}}
    send(id=request["id"], result=result)
"""


def test_any_acp_agent_is_answered_from_the_policy(project):
    install(
        project,
        "mine",
        ACP_AGENT,
        lanes={"mine": {"acp": ["mine"]}},
        permissions={"deny": ["bash(curl:*)"]},
        work={"opinion": "off"},
    )
    project.korun("auto", "--until-idle", "--lane", "mine")
    attempt = first_attempt(project)
    assert (attempt["outcome"], attempt["tokens"], attempt["cost"]) == ("landed", 12, 0.5)
