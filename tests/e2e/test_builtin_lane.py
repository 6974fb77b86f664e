"""The built-in agent, through the binary and a scripted model server."""

import signal

import pytest
from harness import wait_until
from scripted_model import Refusal, Reply, ScriptedModel, Silence, call

BROKEN = "def mean(numbers):\n    return sum(numbers) / (len(numbers) + 1)\n"
FIXED = "def mean(numbers):\n    return sum(numbers) / len(numbers)\n"
TEST = "from calc import mean\n\n\ndef test_mean():\n    assert mean([2, 4]) == 3\n"
KEY = "sk-scripted-0123456789abcdef"

EDIT = call("edit_file", path="calc.py", old_str="(len(numbers) + 1)", new_str="len(numbers)")
CHECK = call("bash", command="python3 -m pytest -q")
REPAIR = (EDIT, CHECK, "Fixed the divisor.")
RATE_LIMIT = Refusal(429, "slow down", {"Retry-After": "3600"})

both_wires = pytest.mark.parametrize("wire", ["ollama", "openai"])


@pytest.fixture
def broken(project):
    return project.commit({"calc.py": BROKEN, "test_calc.py": TEST})


def work(project, model, code=0, provider=None, **settings):
    """Runs the loop with one attempt for the built-in lane, and returns all that it printed."""
    settings = {"work": {"ladder": ["builtin"], "max_attempts": 1, "opinion": "off"}, **settings}
    project.configure(providers=model.providers(**provider or {}), **settings)
    if "KORUN_API_KEY" in project.env:
        (project.home / ".config/korun").mkdir(parents=True, exist_ok=True)
        (project.home / ".config/korun/config.yaml").write_text(f"send_keys_to: ['{model.url}']\n")
    done = project.auto(code=code)
    return done.stdout + done.stderr


def last_message(chat):
    return chat["messages"][-1]["content"]


@both_wires
def test_a_failing_test_gets_fixed(broken, wire):
    with ScriptedModel(call("read_file", path=str(broken.path / "calc.py")), *REPAIR, wire=wire) as model:
        work(broken, model)

    assert broken.read("calc.py") == FIXED
    assert broken.ticket()["status"] == "done"
    first, read, _, checked = model.chats
    for fact in ("test_mean", "assert 2.0 == 3", "(len(numbers) + 1)", "pytest"):
        assert fact in last_message(first)
    assert last_message(read).startswith("1\tdef mean(numbers):\n")
    assert "1 passed" in last_message(checked)
    assert last_message(checked).endswith("[exit code 0]")


@both_wires
def test_each_request_extends_the_one_before_on_one_connection(broken, wire):
    with ScriptedModel("Change the divisor.", *REPAIR, wire=wire) as model:
        work(broken, model)

    assert len(model.chats) == 4
    for before, after in zip(model.chats, model.chats[1:], strict=False):
        assert after["messages"][:-2] == before["messages"]
        assert after["tools"] == before["tools"]
    assert len({request.client_port for request in model.requests if request.body in model.chats}) == 1


def test_ollama_is_given_a_window_and_told_not_to_truncate(broken):
    facts = {"general.architecture": "llama", "llama.context_length": 8192}
    with ScriptedModel(*REPAIR, wire="ollama", pages={"/api/show": {"model_info": facts}}) as model:
        work(broken, model)

    assert model.chats[0]["options"]["num_ctx"] == 8192
    assert model.chats[0]["truncate"] is False


def test_a_call_written_as_text_is_run(broken):
    leaked = '```json\n{"name": "write_file", "arguments": {"path": "calc.py", "content": "' + FIXED + '"}}\n```'
    with ScriptedModel(leaked, CHECK, "Done.") as model:
        work(broken, model)

    assert broken.read("calc.py") == FIXED


@both_wires
def test_a_call_in_a_cut_off_or_broken_reply_is_not_run(broken, wire):
    stray = [("write_file", {"path": "stray.txt", "content": "x"})]
    with ScriptedModel(Reply(calls=stray, cut_off=True), Reply(calls=stray, broken=True), *REPAIR, wire=wire) as model:
        work(broken, model)

    assert "cut off" in last_message(model.chats[1])
    assert broken.read("calc.py") == FIXED
    assert not (broken.path / "stray.txt").exists()


def test_work_done_before_the_window_fills_is_judged(broken):
    with ScriptedModel(EDIT, Refusal(400, "This model's maximum context length is 8192 tokens")) as model:
        work(broken, model)

    assert broken.read("calc.py") == FIXED


def test_a_model_that_repeats_itself_is_stopped(broken):
    with ScriptedModel(call("grep", pattern="mean")) as model:
        work(broken, model, code=1)

    assert len(model.chats) == 4
    assert broken.ticket()["status"] == "blocked"


def test_a_question_reaches_the_user(broken):
    with ScriptedModel(call("ask_user", question="Which mean is meant?")) as model:
        output = work(broken, model, code=None)

    assert "Which mean is meant?" in output
    assert len(model.chats) == 1


def test_the_key_goes_only_into_the_request_header(broken):
    broken.env["KORUN_API_KEY"] = KEY
    with ScriptedModel(call("bash", command="env"), Refusal(500, f"trouble with {KEY}"), *REPAIR, key=KEY) as model:
        output = work(broken, model)

    assert broken.read("calc.py") == FIXED
    assert KEY not in output + str(model.chats)
    written = [file.read_bytes() for file in broken.scratch.rglob("*") if file.is_file()]
    assert any(b"/v1/chat/completions" in content for content in written)
    assert not any(KEY.encode() in content for content in written)


def test_a_refused_key_is_reported_without_the_key(broken):
    broken.env["KORUN_API_KEY"] = KEY
    with ScriptedModel(*REPAIR, key="another") as model:
        output = work(broken, model, code=None)

    assert output.count("refused the key") == 1
    assert KEY not in output


@both_wires
def test_an_absent_model_is_named_beside_those_on_offer(broken, wire):
    with ScriptedModel(*REPAIR, wire=wire) as model:
        output = work(broken, model, code=None, provider={"model": "absent"})

    assert "no model absent (it has scripted)" in output
    assert not model.chats


def test_an_unreachable_model_gives_one_message_and_changes_nothing(broken):
    with ScriptedModel() as model:
        broken.configure(providers=model.providers()).commit()

    done = broken.auto(code=None)

    assert done.returncode != 0
    assert (done.stdout + done.stderr).count(f"cannot reach {model.url}") == 1
    assert broken.git("status", "--porcelain") == ""
    assert broken.tickets() == []


def test_a_short_rate_limit_is_waited_out(broken):
    with ScriptedModel(Refusal(429, "slow down", {"Retry-After": "1"}), *REPAIR) as model:
        work(broken, model)

    limited, retried = [request for request in model.requests if request.body][:2]
    assert retried.body == limited.body
    assert retried.time - limited.time >= 1
    assert broken.read("calc.py") == FIXED


def test_a_long_rate_limit_spends_no_attempt(broken):
    with ScriptedModel(RATE_LIMIT, *REPAIR) as model:
        assert "limiting requests" in work(broken, model)

    assert broken.read("calc.py") == FIXED


def test_a_redirect_is_not_followed(broken):
    with ScriptedModel(*REPAIR) as other:
        moved = Refusal(307, "moved", {"Location": f"{other.url}/v1/chat/completions"})
        with ScriptedModel(moved) as model:
            assert "redirects" in work(broken, model, code=None)

    assert not other.requests


def test_a_silent_server_is_given_up_on_and_tried_again(broken):
    with ScriptedModel(Silence(), *REPAIR) as model:
        assert "sent nothing for" in work(broken, model, provider={"timeout": "2s"})

    assert broken.read("calc.py") == FIXED


def test_an_interrupt_ends_the_wait_for_a_model(broken):
    with ScriptedModel(Silence()) as model:
        broken.configure(providers=model.providers())
        with broken.start("auto", "--until-idle") as running:
            wait_until(lambda: model.chats)
            running.send_signal(signal.SIGINT)
            running.communicate(timeout=5)

    assert broken.ticket()["status"] == "open"


def test_an_address_alone_is_enough_and_bypasses_the_proxy(broken):
    broken.korun("--init")
    with ScriptedModel(*REPAIR) as model, ScriptedModel() as proxy:
        broken.env |= {"KORUN_BASE_URL": model.url, "http_proxy": proxy.url}
        broken.auto()

    assert broken.read("calc.py") == FIXED
    assert not proxy.requests


def test_a_local_ollama_model_is_found_and_a_cloud_one_passed_over(broken):
    models = [{"name": "coder", "remote_host": "https://example.invalid"}, {"name": "scripted"}]
    broken.korun("--init")
    with ScriptedModel(*REPAIR, wire="ollama", pages={"/api/tags": {"models": models}}) as model:
        broken.env["OLLAMA_HOST"] = model.url
        broken.auto()

    assert broken.read("calc.py") == FIXED
    assert {request.body["model"] for request in model.requests if request.body} == {"scripted"}
