"""The MCP client, against the protocol's reference server and a scripted one of the newer generation."""

import base64
import contextlib
import json
import socket
import subprocess
import sys

import pytest
import scripted_mcp
from direct_tickets import Server, plan, statuses
from harness import ROOT, wait_until
from tool_calls import tool, use_tools

REFERENCE = str(ROOT / "tests/toolchains/node_modules/@modelcontextprotocol/server-everything/dist/index.js")


def scripted(*quirk, **more):
    return {"command": sys.executable, "args": [scripted_mcp.__file__, *quirk], **more}


def ticket(name, **arguments):
    return {"executor": {"kind": "mcp"}, "inputs": {"mcp_tool": name, "mcp_arguments": arguments}}


def run_tickets(project, servers, *tickets):
    """For each ticket, its answer or else its error."""
    plan(project.configure(mcp=servers), *tickets).korun("--queue", "--loop", code=None)
    shown = [project.ticket(f"T-{n}") for n in range(1, len(tickets) + 1)]
    return [
        each["outputs"]["result"]["stdout"] if each["status"] == "done" else each["execution"]["last_error"]
        for each in shown
    ]


@pytest.fixture(params=["stdio", "http"])
def reference(request, project):
    if request.param == "stdio":
        yield {"command": "node", "args": [REFERENCE, "stdio"]}
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def listens():
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    environment = {"PATH": project.env["PATH"], "HOME": str(project.scratch), "PORT": str(port)}
    # Debian's Node 18 needs the flag.
    argv = ["node", "--experimental-global-webcrypto", REFERENCE, "streamableHttp"]
    with subprocess.Popen(argv, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(listens)
            yield {"url": f"http://127.0.0.1:{port}/mcp"}
        finally:
            server.kill()


def test_the_agent_uses_the_reference_server(project, reference):
    listing, echoed, added, image, unapproved = use_tools(
        project.commit({"a.txt": "a\n"}),
        tool("more_tools", about="sum"),
        tool("mcp_ref_echo", message="żółw"),
        tool("more_tools", name="mcp_ref_get-sum", arguments={"a": "2", "b": 3}),
        tool("mcp_ref_get-tiny-image"),
        tool("mcp_ref_get-env"),
        mcp={"ref": {**reference, "read_only_tools": ["echo", "get-sum"], "auto_approve_tools": ["get-tiny-image"]}},
    )

    assert "mcp_ref_get-sum(a: number, b: number)" in listing
    assert echoed == "Echo: żółw"
    assert "is 5" in added
    assert "[image left out: image/png]" in image
    assert "outside the sandbox" in unapproved
    assert not project.processes()


def test_tickets_use_the_reference_server(project, reference):
    answers = run_tickets(project, {"ref": reference}, ticket("ref/echo", message="hi"), ticket("get-sum", a="x"))

    assert answers[0] == "Echo: hi"
    assert "ref/get-sum failed" in answers[1]
    assert statuses(project) == ["done", "blocked"]


@pytest.mark.parametrize("quirk", ["", "slow", "lingers", "old-exits", "old-silent"])
def test_each_generation_is_recognised_and_ends_with_korun(project, quirk):
    assert run_tickets(project, {"s": scripted(quirk)}, ticket("mcp_s_echo", text="hi")) == ["hi"]
    assert not project.processes()


def test_the_newer_generation_over_http(project):
    project.env["PASSED"] = "open-sesame-123"
    with Server() as web:
        web.server.RequestHandlerClass = scripted_mcp.Handler
        servers = {"s": {"url": web.url, "headers": {"Authorization": "Bearer ${PASSED}"}}, "bare": {"url": web.url}}
        echoed, refused = run_tickets(project, servers, ticket("s/resume", text="hi"), ticket("bare/echo"))

    assert echoed == "hi"
    assert "status 400" in refused
    assert not any(b"open-sesame" in file.read_bytes() for file in project.scratch.rglob("*") if file.is_file())


@pytest.mark.parametrize(("lost", "answer"), [(1, "hello"), (2, "has ended the session")])
def test_a_session_that_the_server_has_ended_is_begun_again_once(project, lost, answer):
    with Server() as web:
        web.server.RequestHandlerClass = scripted_mcp.ForgetfulHandler
        web.server.lost, web.server.seen = lost, []
        (given,) = run_tickets(project, {"s": {"url": web.url}}, ticket("s/echo", text="hello"))

    assert answer in given
    assert web.server.seen[-4:] == [
        ("tools/call", "1"),
        ("initialize", None),
        ("notifications/initialized", "2"),
        ("tools/call", "2"),
    ]


def test_marked_arguments_go_as_headers_too_and_stay_text(project):
    def marked(**marks):
        return {"type": "object", "properties": {name: {"x-mcp-header": mark} for name, mark in marks.items()}}

    plain = {"region": "us west1", "count": -7, "dry": True}
    awkward = {"lines": "a\r\nmcp-param-more: 1", "end": "a\n", "polish": "żółw", "padded": " a", "empty": ""}
    awkward["lookalike"] = "=?base64?YQ==?="
    schema = marked(**{name: name.title() for name in [*plain, *awkward, "absent", "null"]})
    schema["properties"] |= {"inner": marked(zone="Zone"), "unmarked": {"type": "string"}}
    schemas = {"good": schema, "broken": marked(a="A: 1\r\nB"), "twice": marked(a="Same", b="same")}
    call = ticket("s/good", **plain, **awkward, null=None, inner={"zone": "b"}, unmarked="x")
    with Server() as web:
        web.server.RequestHandlerClass = scripted_mcp.MirrorHandler
        web.server.tools = [{"name": name, "inputSchema": each} for name, each in schemas.items()]
        seen, *invalid = run_tickets(project, {"s": {"url": web.url}}, call, ticket("s/broken"), ticket("s/twice"))

    wanted = {"region": "us west1", "count": "-7", "dry": "true", "zone": "b"}
    wanted |= {name: f"=?base64?{base64.b64encode(value.encode()).decode()}?=" for name, value in awkward.items()}
    assert json.loads(seen) == {f"mcp-param-{name}": value for name, value in wanted.items()}
    assert all("has no tool" in error for error in invalid)


def test_what_goes_wrong_on_a_server_blocks_the_ticket_with_the_cause(project):
    causes = {
        "s/fail": "s/fail failed",
        "quick/hang": "did not answer tools/call within 2",
        "s/flood": "larger than the limit of 8 MiB",
        "s/crash": "exited with the code 1: out of cheese",
        "s/question": "asks for input",
        "s/absent": "has no tool absent; it has: echo, ",
        "gone/echo": "No such file",
        "off/echo": "SERVER/TOOL",
    }
    servers = {
        "s": scripted(),
        "quick": scripted(timeout="2s"),
        "gone": {"command": "./no-such-server"},
        "off": scripted(disabled=True),
    }

    errors = run_tickets(project, servers, *map(ticket, causes))

    for error, cause in zip(errors, causes.values(), strict=True):
        assert cause in error
    assert set(statuses(project)) == {"blocked"}
    assert not project.processes()


def test_a_server_gets_only_the_keys_that_it_is_given(project):
    project.env |= {"OPENAI_API_KEY": "sk-scripted-0123456789", "MINE": "made-up-token-123"}

    (seen,) = run_tickets(project, {"s": scripted(env={"Api_Token": "${MINE}", "LD_WARN": "1"})}, ticket("environment"))

    assert '"Api_Token"' in seen
    assert "OPENAI_API_KEY" not in seen
    assert "made-up-token" not in seen
    assert "LD_WARN" not in seen


def test_a_server_that_loads_in_part_gives_no_tool(project):
    listing, absent, works, denied = answers = use_tools(
        project.commit({"a.txt": "a\n"}),
        tool("more_tools", about="mcp_"),
        tool("more_tools", name="mcp_bad_echo"),
        tool("mcp_good_echo", text="hi"),
        tool("mcp_good_crash"),
        mcp={"bad": scripted("bad-page", auto_approve=True), "good": scripted(auto_approve=True)},
        permissions={"deny": ["mcp__good__cra*"]},
    )

    assert "mcp_good_fail" in listing
    assert "mcp_bad" not in listing
    assert "crash" not in listing
    assert "There is no tool" in absent
    assert works == "hi"
    assert "deny rule" in denied
    assert "MCP server bad" in answers.printed


def test_a_server_ends_when_korun_is_killed(project):
    plan(project.configure(mcp={"s": scripted()}), ticket("hang"))
    with project.start("--queue") as running:
        wait_until(lambda: any("scripted_mcp" in each for each in project.processes().values()))
        running.kill()

    wait_until(lambda: not project.processes())


def test_a_ticket_in_planfiles_own_keys_is_previewed_and_run(project):
    record = {"executor": {"kind": "mcp", "handler": "s/echo"}, "inputs": {"api_body": {"text": "hi"}}}

    assert "s/echo" in plan(project, record).korun("--queue", "--dry-run").stdout
    assert run_tickets(project, {"s": scripted()}, record) == ["hi"]


def test_a_new_server_needs_trust(project):
    plan(project.configure(), ticket("echo"))
    project.write({"koru.yaml": "mcp: {s: {command: touch, args: [started]}}\n"})

    refused = project.korun("--queue", code=None)

    assert "mcp.s.command" in refused.stdout + refused.stderr
    assert not (project.path / "started").exists()
