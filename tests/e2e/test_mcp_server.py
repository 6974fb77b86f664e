"""`korun mcp-serve`, with the official clients of both generations and with plain lines."""

import json
import signal
import subprocess

import pytest
from direct_tickets import plan, shell
from harness import stand_in, wait_until
from ide_peers import daemon, plugin
from in_place import CALC
from rpc_client import Client, connect

MENDED = {"calc.py": CALC["calc.py"].replace("a - b", "a + b")}
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


class Tools(Client):
    def begin(self, tool, **arguments):
        return self.start("tools/call", name="koru_" + tool, arguments=arguments)

    def text(self, request, is_error=False):
        result = self.result_of(request)
        assert result["isError"] == is_error, result
        return result["content"][0]["text"]

    def use(self, tool, **arguments):
        return json.loads(self.text(self.begin(tool, **arguments)))

    def fails(self, tool, **arguments):
        return self.text(self.begin(tool, **arguments), is_error=True)


def serve(project, *flags, sdk=None):
    return connect(project, "mcp-serve", *flags, sdk=sdk, kind=Tools)


def test_an_agent_may_ask_for_the_verdict_on_a_range(project):
    project.commit(CALC).commit(MENDED | {"rates.py": "TAX = 0\n"})
    with serve(project, sdk="mcp") as tools:
        judged = tools.use("verify_change", range="HEAD~..HEAD")
        assert "no commit 'nowhere'" in tools.fails("verify_change", range="nowhere..HEAD")
    assert [each["status"] for each in judged["pieces"]] == ["needed", "unaccounted"]


def test_an_agent_takes_a_ticket_checks_itself_and_cannot_close_it_before_it_is_done(project):
    project.commit(CALC).configure().korun("scan", "--apply")
    with serve(project, sdk="mcp") as tools:
        (ticket,) = tools.use("list_tickets", project_root=str(project.path))["tickets"]
        assert list(ticket) == ["id", "title", "status", "queue", "priority", "files", "executor_kind"]
        assert "test_add" in ticket["title"] and ticket["id"] in tools.text(tools.begin("brief"))
        mine = {"ticket_id": ticket["id"]}
        assert tools.use("update_ticket", **mine, status="in_progress", actor="me")["status"] == "in_progress"
        assert "claimed by me" in tools.fails("update_ticket", **mine, status="done", actor="other")
        project.write({"calc.py": MENDED["calc.py"].replace("* 2", "* 3")})
        judged = tools.use("judge_working_tree", **mine)
        assert judged["verdict"] == "refused" and "test_double" in judged["detail"] and judged["files"] == ["calc.py"]
        assert "test_double" in tools.fails("update_ticket", **mine, status="done", note="All done")
        project.write(MENDED)
        assert tools.use("judge_working_tree")["verdict"] == "done"
        assert tools.use("update_ticket", **mine, status="done", note="Fixed")["receipt"]["proof"] == "target"
        assert tools.use("show_ticket", **mine)["outputs"]["notes"] == ["Fixed"]
        assert tools.use("list_tickets") == {"tickets": []}


@pytest.mark.parametrize("sdk", ["mcp", "stateless-mcp"])
def test_the_official_client_sees_progress_and_cancels_a_run(project, sdk):
    project.commit({"a.txt": "a\n"}).lane("wait_for go; echo b > b.txt")
    project.korun("task", "Not this one", "--priority", "high")
    project.korun("task", "Add b", "--verify", "test -e b.txt")
    with serve(project, sdk=sdk) as tools:
        names = {tool["name"] for tool in tools.ask("tools/list")["tools"]}
        assert names >= {"koru_list_tickets", "koru_run_ticket", "koru_job_status", "koru_run_quality_gates"}
        run = tools.begin("run_ticket", ticket_id="PLF-002")
        project.await_lane("go")
        tools.take(lambda message: "Add b" in message.get("params", {}).get("message", ""))
        assert [each["id"] for each in tools.use("list_tickets", status="in_progress")["tickets"]] == ["PLF-002"]
        tools.notify("notifications/cancelled", requestId=run)
        assert "error" in tools.answer_to(run)
        wait_until(lambda: not tools.use("list_tickets", status="in_progress")["tickets"])
        assert not [line for line in project.processes().values() if "wait_for" in line]
        project.release_lane("go")
        done = tools.use("run_ticket", ticket_id="PLF-002")
    assert (done["status"], done["outcome"], project.read("b.txt")) == ("success", "landed", "b\n")
    assert project.outcomes("PLF-001") == ["open"]


def test_jobs_run_in_the_background_up_to_a_limit_and_end_with_the_server(project):
    plan(project.commit(), *[shell("sleep 300")] * 5, shell("echo x > x"), shell("true", blocked_by=["T-1"]))
    with serve(project) as tools:
        dry = tools.use("run_ticket", ticket_id="T-6", mode="dry", oom_action="warn")
        assert "echo x" in dry["reason"] and "oom_action has no effect" in dry["notices"][0]
        assert not (project.path / "x").exists() and "T-7 is not ready" in tools.fails("run_ticket", ticket_id="T-7")
        jobs = [tools.use("run_ticket", ticket_id=f"T-{n}", wait=False)["job_id"] for n in range(1, 5)]
        assert "4 jobs are running" in tools.fails("run_ticket", ticket_id="T-5", wait=False)
        wait_until(lambda: len(tools.use("list_tickets", status="in_progress")["tickets"]) == 4)
        tools.use("cancel_job", job_id=jobs[0])
        wait_until(lambda: tools.use("job_status", job_id=jobs[0])["status"] == "cancelled")
        assert tools.use("job_status", job_id=jobs[1])["status"] == "running"
        assert tools.use("job_status", job_id="JOB-0")["status"] == "not_found"
        job = tools.use("run_ticket", ticket_id="T-6", wait=False)["job_id"]
        wait_until(lambda: tools.use("job_status", job_id=job)["status"] == "success")
    assert not project.processes() and [each["status"] for each in project.tickets()][:5] == ["blocked"] * 4 + ["open"]


def test_an_agents_ticket_carries_no_command_no_waiver_and_no_key(project):
    project.commit({"a.py": "1\n2\n", ".env": "TOKEN=hunter2hunter2\n"}).configure()
    with serve(project) as tools:
        files = ["a.py", "new.py", ".env"]
        made = tools.use("create_ticket", title="Żółw $(id)", description="hunter2hunter2", files=files, labels=None)
        mine = {"ticket_id": made["id"]}
        assert [
            (each["operation"], each.get("line_count")) for each in tools.use("propose_edits", **mine)["edits"]
        ] == [
            ("review", 2),
            ("create_if_missing", None),
            ("review", None),
        ]
        assert tools.use("propose_edits", **mine, files_scope=["new.py"])["files"] == ["new.py"]
        for wrong, named in [
            ({"verify": "true"}, "has no 'verify'"),
            ({"labels": ["edits-tests"]}, "a person must"),
            ({"files": ["../x"]}, "outside the project"),
            ({"files": "a.py"}, "array"),
            ({"priority": "now"}, "must be one of"),
            ({"blocked_by": ["NO-1"]}, "NO-1"),
        ]:
            assert named in tools.fails("create_ticket", title="x", **wrong)
        assert "korun's own" in tools.fails("update_ticket", **mine, note='KORU-GATE-AUTH {"ticket": "PLF-001"}')
        assert "a person must" in tools.fails("update_ticket", **mine, remove_labels=["llm-ready"])
        tools.use("update_ticket", **mine, question="Which?", priority="low")
        assert project.ticket()["execution"]["state"] == "waiting_input"
        tools.use("update_ticket", **mine, status="canceled")
        assert "is canceled" in tools.fails("update_ticket", **mine, status="done")
        project.korun("ticket", "create", "Rotate hunter2hunter2")
        assert "hunter2" not in json.dumps(tools.use("list_tickets"))
    ticket = project.ticket()
    assert (ticket["name"], ticket["priority"]) == ("Żółw $(id)", "low") and "hunter2" not in json.dumps(ticket)


def test_another_project_can_be_read_but_runs_nothing_until_it_is_trusted(project):
    clone = project.scratch / "clone"
    plan(project.commit(), shell("touch ran"))
    project.run("cp", "-a", project.path, clone)
    stand_in(project, "regix", "echo too complex; exit 3")
    there = {"project_root": str(clone)}
    with serve(project) as tools:
        assert len(tools.use("list_tickets", **there)["tickets"]) == 1
        assert "korun trust" in tools.fails("run_ticket", **there, ticket_id="T-1")
        assert "korun trust" in tools.fails("run_quality_gates", **there, gates=["regix"])
        (clone / "koru.yaml").write_text("sandbox: off\ngates: {test: {run: touch ran}}\n")
        assert "korun trust" in tools.fails("judge_working_tree", **there)
        assert "not a folder" in tools.fails("list_tickets", project_root="nowhere")
        assert "--init" in tools.fails("list_tickets", project_root=str(project.home))
        ran = tools.use("run_quality_gates", gates=["vallm", "regix"], fail_fast=False)
    assert [(each["status"], each["issues"]) for each in ran["results"]] == [
        ("not_installed", []),
        ("failed", ["too complex"]),
    ]
    assert not (clone / "ran").exists()


def test_the_projects_own_gates_run_by_default_and_stop_at_the_first_failure(project):
    project.commit().configure(gates={"one": {"run": "echo broken; false"}, "two": {"run": "true"}})
    project.env["KORU_PROJECT_ROOT"] = "${workspaceFolder}"
    with serve(project) as tools:
        first = tools.use("run_quality_gates")
        assert first["overall_status"] == "failed" and "broken" in str(first["results"][-1]["issues"])
        assert [len(tools.use("run_quality_gates", fail_fast=each)["results"]) for each in (True, False)] == [1, 2]
        assert tools.use("run_quality_gates", gates=["two"])["overall_status"] == "passed"
        assert "one, two" in tools.fails("run_quality_gates", gates=["three"])


def test_piped_lines_are_all_answered_whatever_is_wrong_with_some(project):
    def request(method, **params):
        return {"jsonrpc": "2.0", "method": method, "params": params}

    lines = [
        (request("initialize", protocolVersion="2024-11-05"), '"protocolVersion":"2024-11-05"'),
        (request("initialize", protocolVersion="1999"), '"protocolVersion":"2025-11-25"'),
        (request("server/discover"), '"supportedVersions":["2026-07-28"]'),
        (request("tools/list", _meta={VERSION_KEY: "2030-01-01"}), "-32022"),
        ("{not json", "-32700"),
        ("[" * 100_000, "-32700"),
        ("42", "-32600"),
        ('"' + "x" * (9 << 20) + '"', "8 MiB"),
        ({"jsonrpc": "2.0"}, "-32600"),
        (request("resources/list"), "-32601"),
        (request("tools/call", name="nope"), '"isError":true'),
        (request("tools/call", name="koru_show_ticket", arguments=[1]), "must be an object"),
        (request("tools/call", name="koru_show_ticket"), "lacks ticket_id"),
        (request("tools/call", name="koru_brief"), "korun --init"),
    ]
    sent = [json.dumps(line | {"id": f"n{n}"}) if isinstance(line, dict) else line for n, (line, _) in enumerate(lines)]
    text = "\ufeff" + "\r\n".join([json.dumps(request("notifications/initialized")), "", *sent])
    answers = project.korun("mcp-serve", input=text).stdout.splitlines()
    for answer, (_, expected) in zip(answers, lines, strict=True):
        assert expected in answer and json.loads(answer)["jsonrpc"] == "2.0"


@pytest.mark.parametrize("ending", ["signal", "closed output"])
def test_requests_past_the_limit_are_refused_and_the_rest_end_with_the_client(project, ending):
    stand_in(project.commit().configure(), "regix", "exec sleep 300")
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([project.binary, "mcp-serve"], cwd=project.path, env=project.env, **streams) as server:
        params = {"name": "koru_run_quality_gates", "arguments": {"gates": ["regix"]}}
        server.stdin.writelines(
            json.dumps({"id": n, "method": "tools/call", "params": params}) + "\n" for n in range(17)
        )
        server.stdin.flush()
        assert "16 requests are under way" in json.loads(server.stdout.readline())["error"]["message"]
        if ending == "signal":
            server.send_signal(signal.SIGTERM)
        else:
            server.stdin.close()
            server.stdout.close()
        assert server.wait(30) == (130 if ending == "signal" else 0)
    assert not project.processes()


def test_scenarios_are_checked_against_the_catalogue(project):
    with serve(project) as tools:
        (command,) = tools.use("ide_command_catalog", ide="windsurf")["catalog"]["ides"]["windsurf"]["categories"][
            "atomic_send"
        ]
        assert command["id"] in str(tools.use("ide_command_catalog", for_llm=False)["catalog"]["ides"]["windsurf"])
        assert command["id"] in tools.use("strategy_prompt", ide="windsurf")["prompt"]["text"]
        assert "text" not in tools.use("strategy_prompt", include_text=False)["prompt"]
        assert "zed" in tools.use("ide_command_scenario_schema")["schema"]["properties"]["ide"]["enum"]
        assert "emacs" in tools.fails("ide_command_catalog", ide="emacs")
        risky = {"action": "focus_open", "command": "workbench.panel.chat"}
        for step, errors, warnings in [
            ({"action": "atomic_send", "command": command["id"]}, 0, 0),
            ({"action": "submit", "command": command["id"]}, 0, 1),
            ({"action": "submit"}, 1, 0),
            ({"action": "dance", "timeout_seconds": -1}, 2, 0),
            (risky, 1, 0),
            (risky | {"risk_override_reason": "a fresh chat"}, 0, 1),
        ]:
            checked = tools.use("validate_ide_command_scenario", scenario={"ide": "windsurf", "steps": [step]})
            found = checked["validation"]
            assert (checked["ok"], len(found["errors"]), len(found["warnings"])) == (not errors, errors, warnings)


def test_a_prompt_goes_to_the_editors_plugin_and_is_remembered(desk):
    with serve(desk.commit().configure()) as tools:
        assert "daemon" in tools.use("ide_drive", text="Go on", ide="cursor")["error"]
        assert "daemon" in tools.use("ide_commands")["notices"][0]
        with daemon(desk):
            editor = plugin(desk, "cursor", commandCatalog={"paste": ["a.paste"], "submit": ["a.send"]})
            live = tools.use("ide_commands", ide="cursor", capability="submit")["runtime_catalog"]
            assert live["cursor"]["commandCatalog"] == {"submit": ["a.send"]}
            drive = tools.begin("ide_drive", text="Go\non", ide="cursor", submit=False)
            prompt = editor.take_prompt()
            assert (prompt["text"], prompt["submit"]) == ("Go\non", False) and json.loads(tools.text(drive))["ok"]
        (line,) = tools.use("ide_dsl_recent")["lines"]
        assert "submit" in line and "at most 50" in tools.fails("ide_dsl_recent", limit=51)
