"""--queue with the executors that run in the project itself."""

import json
import shutil
import socket
import time

import pytest
from direct_tickets import HANG_UP, Server, api, plan, shell, statuses
from harness import wait_until
from samples import FIX, PYTHON


def drain(project, *flags, **options):
    return project.korun("--queue", "--loop", *flags, **options)


def completion(text, **choice):
    usage = {"prompt_tokens": 7, "completion_tokens": 2}
    return 200, {"model": "m", "choices": [{"message": {"content": text}, **choice}], "usage": usage}


def llm(**inputs):
    return {"executor": {"kind": "llm"}, "inputs": {"prompt": "Say hi", **inputs}}


def test_blockers_come_first_then_bugs_and_a_human_ticket_stalls_nothing(project):
    def logs(name, **more):
        return shell(f"echo {name} >> order", **more)

    plan(
        project,
        {"priority": "critical"},
        logs("waiter", priority="critical", blocked_by=["T-5"]),
        logs("feature", priority="high"),
        logs("bug", labels=["bug"]),
        logs("blocker", priority="low"),
    )
    done = drain(project)
    assert project.read("order").split() == ["blocker", "waiter", "bug", "feature"]
    assert "completed=4 failed=0 waiting=1 last_status=waiting_input waiting_ticket=T-1" in done.stdout
    assert [project.ticket(f"T-{n}")["priority"] for n in (4, 5)] == ["normal", "low"]


def test_many_waiting_tickets_do_not_hide_one_that_can_run(project):
    plan(project, *[{"priority": "high"}] * 50, shell("true"))
    assert "status=completed ticket=T-51" in project.korun("--queue").stdout


def test_a_failure_keeps_the_description_and_records_the_output(project):
    plan(project, shell("echo out; echo err >&2; exit 3", description="mine"))
    assert "status=failed ticket=T-1 executor=shell" in project.korun("--queue", code=1).stdout
    ticket = project.ticket("T-1")
    assert (ticket["status"], ticket["description"], ticket["execution"]["attempt"]) == ("blocked", "mine", 1)
    head, rest = ticket["outputs"]["notes"][0].split("\n", 1)
    assert json.loads(head.removeprefix("KORU-SHELL-RUN "))["exit_code"] == 3
    assert rest.split() == ["---", "stdout", "---", "out", "---", "stderr", "---", "err"]


def test_a_shell_ticket_with_no_script_is_not_done(project):
    plan(project, {"executor": {"kind": "shell"}})
    project.korun("--queue", code=1)
    assert statuses(project) == ["blocked"]


def test_an_unknown_kind_stays_open_and_holds_up_nothing(project):
    plan(project, {"executor": {"kind": "pigeon"}, "priority": "high"}, shell("true"))
    assert "last_status=unsupported_executor" in drain(project, code=1).stdout
    assert statuses(project) == ["open", "done"]


def test_shell_tickets_need_neither_git_nor_the_gates(project):
    plan(project, {"labels": ["llm-ready"], "priority": "high"}, shell("touch ran"))
    shutil.rmtree(project.path / ".git")
    drain(project)
    assert statuses(project) == ["open", "done"]


def test_a_dry_loop_lists_the_tickets_and_leaves_no_trace(project):
    plan(project, shell("touch one"), shell("touch two"))
    before = {each: each.stat().st_mtime_ns for each in project.scratch.rglob("*")}
    lines = drain(project, "--dry-run").stdout.splitlines()
    assert lines[::2] == [f"koru queue: status=dry_run ticket=T-{n} executor=shell" for n in (1, 2)]
    assert lines[1::2] == ["touch one", "touch two"]
    assert {each: each.stat().st_mtime_ns for each in project.scratch.rglob("*")} == before


def test_named_queues_and_the_limit_of_iterations(project):
    plan(project, shell("true"), *[shell("true", execution={"queue": "night"})] * 2)
    assert "last_status=completed" in drain(project, "--queue-name", "night", "--max-iterations", "1").stdout
    assert statuses(project) == ["open", "done", "open"]


def test_a_ticket_under_a_running_lease_is_left_alone(project):
    plan(project, shell("true"))
    project.korun("ticket", "claim", "T-1", "--assigned-to", "other", "--lease-seconds", "600")
    assert "status=idle" in project.korun("--queue").stdout


def test_the_run_log(project):
    plan(project, shell("true"), shell("false"), {}, shell("true", execution={"queue": "other"}))
    drain(project, "--queue-name", "other", "--no-log")
    drain(project, "--actor", "me")
    (log,) = (project.path / ".planfile/.koru/runs").iterdir()
    start, *iterations, end = map(json.loads, log.read_text().splitlines())
    assert (start["type"], start["mode"], start["actor"], start["run_id"]) == ("run.start", "loop", "me", log.stem)
    assert [(each["iteration"], each["status"], each["exit_code"]) for each in iterations] == [
        (1, "completed", 0),
        (2, "failed", 1),
        (3, "waiting_input", None),
    ]
    assert (end["completed"], end["failed"], end["waiting"]) == (["T-1"], ["T-2"], ["T-3"])


def test_keys_from_the_environment_and_dotenv_stay_out_of_tickets_and_logs(project):
    project.write({".env": "DB_PASSWORD=from-the-dotenv\n"})
    plan(project, shell("echo $MY_TOKEN; cat .env; false"))
    drain(project, env=project.env | {"MY_TOKEN": "from-the-environment"})
    stored = "".join(each.read_text(errors="replace") for each in project.path.glob(".*/**/*.*l") if each.is_file())
    assert "<redacted>" in stored
    assert "from-the" not in stored


def test_credentials_written_in_a_ticket_stay_out_of_the_journal(project):
    with Server((500, "you sent hush-in-a-header")) as server:
        inputs = {"api_headers": {"Authorization": "Bearer hush-in-a-header"}, "api_body": {"password": "hush"}}
        script = ": 'Authorization: Bearer hush-in-a-script' https://me:hush@host"
        drain(plan(project, api(server.url, api_method="POST", **inputs), shell(script)))
    assert server.bodies == [{"password": "hush"}]
    assert "hush" not in "".join(each.read_text() for each in project.path.glob(".koru/events/obs*"))
    assert "gave 500: you sent <redacted>" in project.korun("show", "T-1").stdout


def test_a_script_that_blocks_its_own_ticket_is_not_called_done(project):
    plan(project, shell(f"{project.binary} ticket block $KORUN_TICKET")).korun("--queue", code=1)


def test_a_person_answers_with_interactive(project):
    plan(project, {"inputs": {"prompt": "Which \x1b[2Jcolour?"}}, {})
    done = drain(project, "--interactive", input="blue\nor green\n")
    assert "Which colour?" in done.stdout
    assert statuses(project) == ["done", "open"]
    assert project.ticket("T-1")["outputs"]["notes"] == ["blue\nor green"]


def test_an_api_ticket_sends_what_it_says(project):
    with Server((201, "made")) as server:
        inputs = {"api_method": "post", "api_headers": {"X-Token": "hush-hush", "X-N": 5}, "api_body": {"a": [1]}}
        drain(plan(project, api(server.url + "/x", **inputs)))
    (request,) = server.requests
    assert (request["method"], request["path"], server.bodies) == ("POST", "/x", [{"a": [1]}])
    assert (
        request["headers"].items() >= {"x-token": "hush-hush", "x-n": "5", "content-type": "application/json"}.items()
    )
    assert project.ticket("T-1")["outputs"]["result"] == {"exit_code": 0, "status_code": 201, "stdout": "made"}
    assert "hush-hush" not in project.read(".koru/events/observability.jsonl")


@pytest.mark.parametrize(
    ("inputs", "first", "requests", "status"),
    [
        ({}, (503, ""), 2, "done"),
        ({}, HANG_UP, 2, "done"),
        ({}, (404, ""), 1, "blocked"),
        ({}, (429, "", {"Retry-After": "86400"}), 1, "blocked"),
        ({"api_method": "POST"}, (503, ""), 1, "blocked"),
        ({"api_method": "POST"}, HANG_UP, 1, "blocked"),
        ({"api_method": "POST"}, (429, "", {"Retry-After": "0"}), 2, "done"),
        ({"api_method": "POST", "api_headers": {"Idempotency-Key": "k"}}, HANG_UP, 2, "done"),
    ],
)
def test_a_request_is_repeated_only_where_that_is_safe(project, inputs, first, requests, status):
    with Server(first, (200, "ok")) as server:
        drain(plan(project, api(server.url, **inputs)))
    assert (len(server.requests), statuses(project)) == (requests, [status])


def test_a_post_that_never_reached_the_server_is_tried_again(project):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        run = plan(project, api(f"http://127.0.0.1:{port}/", api_method="POST")).start("--queue")
        wait_until(lambda: '"POST /"' in project.read(".koru/events/observability.jsonl"))
        time.sleep(0.05)
    with Server(port=port) as server:
        assert run.wait(30) == 0
    assert len(server.requests) == 1


def test_a_redirect_takes_no_header_to_another_server(project):
    with Server() as other, Server((302, "", {"Location": "/b"}), (302, "", {"Location": other.url})) as named:
        drain(plan(project, api(named.url, api_headers={"X-Token": "t"})))
    assert ["x-token" in each["headers"] for each in named.requests + other.requests] == [True, True, False]
    assert statuses(project) == ["done"]


def test_an_llm_ticket_stores_the_answer_and_its_usage(project):
    project.write({".env": "OPENAI_API_KEY=key-in-the-dotenv\n"})
    plan(project, llm(llm_model="m", system_prompt="Be brief", llm_max_tokens=9))
    with Server((503, ""), completion("hi")) as server:
        drain(project, env=project.env | {"KORU_LLM_ENDPOINT": server.url})
    assert server.bodies[1] == {
        "model": "m",
        "messages": [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Say hi"}],
        "temperature": 0,
        "max_tokens": 9,
    }
    assert server.requests[1]["headers"]["authorization"] == "Bearer key-in-the-dotenv"
    result = project.ticket("T-1")["outputs"]["result"]
    assert (result["stdout"], result["llm_model"], result["usage"]["prompt_tokens"]) == ("hi", "m", 7)


def test_an_llm_ticket_sends_its_schema_and_headers_to_the_very_address(project):
    schema = {"type": "object", "required": ["a"]}
    with Server(completion('{"a": 1}')) as server:
        plan(project, llm(llm_endpoint=server.url + "/my/chat", response_schema=schema))
        drain(project, env=project.env | {"KORU_LLM_HTTP_REFERER": "https://me.test", "KORU_LLM_X_TITLE": "Mine"})
    (request,) = server.requests
    assert (request["path"], request["headers"]["http-referer"]) == ("/my/chat", "https://me.test")
    assert request["headers"]["x-title"] == "Mine"
    assert set(server.bodies[0]) == {"model", "messages", "temperature", "response_format"}
    assert server.bodies[0]["response_format"]["json_schema"] == {"name": "ticket_response", "schema": schema}
    assert project.ticket("T-1")["outputs"]["result"]["stdout"] == '{"a": 1}'


def test_neither_a_ticket_nor_dotenv_can_send_a_key_elsewhere(project):
    keys = {"OPENAI_API_KEY": "openai-key", "OPENROUTER_API_KEY": "router-key"}
    with Server(completion("hi")) as server:
        project.write({".env": f"KORU_LLM_ENDPOINT={server.url}\n"})
        drain(plan(project, llm(llm_endpoint=server.url)), env=project.env | keys)
    assert "authorization" not in server.requests[0]["headers"]


@pytest.mark.parametrize(
    "answer",
    [
        completion(" "),
        completion("h", finish_reason="length"),
        completion(None, message={"content": None, "refusal": "I cannot help"}),
        (200, "<html>"),
    ],
)
def test_an_empty_or_broken_reply_is_a_failure(project, answer):
    with Server(answer) as server:
        plan(project, llm(llm_endpoint=server.url)).korun("--queue", code=1)
    assert statuses(project) == ["blocked"]


def test_an_llm_ticket_without_a_key_stays_open(project):
    assert "OPENROUTER_API_KEY" in plan(project, llm()).korun("--queue", code=1).stdout
    assert statuses(project) == ["open"]


@pytest.mark.parametrize("kind", [shell, api, lambda url: llm(llm_endpoint=url)])
def test_nothing_of_an_untrusted_project_runs(project, kind):
    with Server() as server:
        plan(project, kind(server.url))
        shutil.rmtree(project.state)
        assert "korun trust" in drain(project, code=2).stderr
    assert (server.requests, statuses(project)) == ([], ["open"])


def test_management_events_are_posted_and_a_dead_server_changes_nothing(project):
    plan(project, shell("true"), shell("true"))
    with Server() as server:
        env = project.env | {"KORU_EVENTS_URL": server.url + "/events/ingest"}
        project.korun("--queue", env=env)
        project.korun("task", "more", env=env)
    assert [(each["tool"], each["action"]) for each in server.bodies] == [
        ("koru.queue", "started"),
        ("koru.queue", "iteration"),
        ("koru.queue", "completed"),
        ("koru.task", "created"),
    ]
    assert server.bodies[1]["details"]["ticket_id"] == "T-1"
    assert "status=completed ticket=T-2" in project.korun("--queue", env=env).stdout


def test_a_lane_is_told_when_others_wait_for_its_ticket(project):
    project.commit(PYTHON).lane(
        'grep AUTO-REPAIR "$KORUN_PROMPT_FILE" > "$KORUN_QUESTION_FILE" || echo calm > "$KORUN_QUESTION_FILE"'
    )
    drain(plan(project, {"labels": ["llm-ready"]}, {"blocked_by": ["T-1"]}, {"labels": ["llm-ready"]}))
    assert "AUTO-REPAIR" in project.ticket("T-1")["inputs"]["prompt"]
    assert project.ticket("T-3")["inputs"]["prompt"] == "calm"


def test_a_dead_workers_ticket_is_queued_again_and_its_partial_work_can_be_read(project):
    project.commit(PYTHON).lane(f"echo half done > notes.md; wait_for go; {FIX}", max_attempts=2)
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    run.kill()
    run.wait()
    assert "would release PLF-001" in project.korun("auto", "self-heal", "--dry-run").stdout
    assert statuses(project) == ["in_progress"]
    project.korun("auto", "self-heal")
    assert project.outcomes() == ["open", "interrupted"]
    assert "+half done" in project.korun("show", "PLF-001").stdout
    project.release_lane("go")
    project.auto()
    assert project.outcomes() == ["done", "interrupted", "proved"]
