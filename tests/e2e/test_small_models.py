"""What the agent's loop does about small models and small windows, through the binary and a scripted server."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest
from scripted_model import Refusal, Reply, ScriptedModel, call
from test_builtin_lane import BROKEN, CHECK, EDIT, FIXED, REPAIR, TEST, last_message, work

OLD, NEW = "(len(numbers) + 1)", "len(numbers)"
ARGUMENTS = {"path": "calc.py", "old_str": OLD, "new_str": NEW}


@pytest.fixture
def broken(project):
    notes = {
        f"notes{n}.txt": "".join(f"line {line} of note {n}, to fill the window\n" for line in range(90))
        for n in range(8)
    }
    return project.commit({"calc.py": BROKEN, "test_calc.py": TEST, **notes})


def reads(count):
    return [call("read_file", path=f"notes{n}.txt") for n in range(count)]


def size(chat):
    """Its tokens, for a tokenizer that is harsher than korun's first guess."""
    return len(json.dumps([chat["messages"], chat.get("tools")])) // 3


def counted(reply, window=None, refusal=None):
    """A step that reports the request's true size, and refuses one larger than the window."""
    reply = Reply(reply) if isinstance(reply, str) else reply
    return lambda chat: refusal if window and size(chat) > window else replace(reply, usage=(size(chat), 20))


def assert_valid(chat):
    """Every call has its result right after it, and no two prompts or replies are neighbours."""
    awaited = []
    for before, message in pairwise(chat["messages"]):
        if message["role"] == "tool":
            assert message["tool_call_id"] == awaited.pop(0)
        else:
            assert not awaited
            assert message["role"] != before["role"]
            awaited = [each["id"] for each in message.get("tool_calls", [])]
    assert not awaited


@pytest.mark.parametrize(
    "text",
    [
        "<tool_call>\n<function=edit_file>\n"
        + "".join(f"<parameter={key}>\n{value}\n</parameter>\n" for key, value in ARGUMENTS.items())
        + "</function>\n</tool_call>",
        f"[edit_file(path='calc.py', old_str='{OLD}', new_str='{NEW}')]",
        f"edit_file\npath: calc.py\nold_str: {OLD}\nnew_str: {NEW}",
    ],
    ids=["xml", "python", "plain keys"],
)
def test_a_call_leaked_in_pieces_is_run_and_kept_as_a_call(broken, text):
    with ScriptedModel(f"I will fix it.\n{text}", CHECK, "Done.") as model:
        work(broken, model)

    assert broken.read("calc.py") == FIXED
    kept = model.chats[1]["messages"][-2]
    assert kept["content"] == "I will fix it."
    assert json.loads(kept["tool_calls"][0]["function"]["arguments"]) == ARGUMENTS


def test_an_unreadable_call_after_an_edit_is_not_taken_for_the_end(broken):
    unfinished = '<tool_call>{"name": "write_file", "arguments": {"path": "stray.txt", "content": "x'
    with ScriptedModel(EDIT, CHECK, unfinished, "Done.") as model:
        work(broken, model)

    assert "could not be read" in last_message(model.chats[3])
    assert not (broken.path / "stray.txt").exists()
    assert_valid(model.chats[3])


def test_prose_in_place_of_an_edit_forces_calls_until_the_edit(broken):
    with ScriptedModel("Change the divisor.", *reads(1), *REPAIR) as model:
        work(broken, model)

    assert [chat.get("tool_choice") for chat in model.chats] == [None, "required", "required", None, None]


def test_ollama_is_forced_through_a_schema(broken):
    forced = json.dumps({"name": "edit_file", "arguments": ARGUMENTS})
    with ScriptedModel("Change the divisor.", forced, CHECK, "Done.", wire="ollama") as model:
        work(broken, model)

    names = {choice["properties"]["name"]["enum"][0] for choice in model.chats[1]["format"]["anyOf"]}
    assert names == {"read_file", "edit_file", "write_file"}
    assert broken.read("calc.py") == FIXED


def test_an_edit_through_the_shell_is_not_nudged(broken):
    with ScriptedModel(call("bash", command="sed -i 's/ + 1//' calc.py"), "Done.") as model:
        work(broken, model)

    assert len(model.chats) == 2
    assert broken.ticket()["status"] == "done"


def test_claiming_success_after_a_failed_check_is_queried(broken):
    wrong = call("edit_file", path="calc.py", old_str="+ 1", new_str="+ 2")
    right = call("write_file", path="calc.py", content=FIXED)
    with ScriptedModel(wrong, CHECK, "Fixed.", right, CHECK, "Fixed now.") as model:
        work(broken, model)

    assert "last command failed" in last_message(model.chats[3])
    assert broken.read("calc.py") == FIXED


@pytest.mark.parametrize("leaked", [False, True], ids=["in its field", "in the text"])
def test_thinking_past_the_cap_is_ended_and_turned_off_for_a_reply(broken, leaked):
    thought = " ".join(f"idea {n}" for n in range(200))
    stray = [("write_file", {"path": "stray.txt", "content": "x"})]
    brooding = Reply(f"<think>{thought}</think>", stray) if leaked else Reply(calls=stray, thinking=thought)
    with ScriptedModel(brooding, *REPAIR, wire="ollama") as model:
        work(broken, model, agent={"think": True, "max_thinking_tokens": 100})

    assert [chat["think"] for chat in model.chats] == [True, False, True, True]
    assert "idea 3" in model.chats[1]["messages"][-2]["content"]
    assert not (broken.path / "stray.txt").exists()


def test_a_reply_that_repeats_one_phrase_is_broken_off(broken):
    with ScriptedModel("I will look at the file. " * 400, *REPAIR) as model:
        work(broken, model)

    assert "cut off" in last_message(model.chats[1])


def test_the_history_is_compacted_before_it_fills_the_window(broken):
    steps = [*reads(8), *REPAIR]
    with ScriptedModel(*map(counted, steps)) as model:
        work(broken, model, provider={"context_size": 8000})

    assert broken.read("calc.py") == FIXED
    assert len(model.chats) == len(steps)
    task = model.chats[0]["messages"][1]["content"]
    rewritten = [new for old, new in pairwise(model.chats) if new["messages"][:-2] != old["messages"]]
    assert 1 <= len(rewritten) <= 3
    assert "read_file notes0.txt" in rewritten[0]["messages"][1]["content"]
    for chat in model.chats:
        assert_valid(chat)
        assert chat["messages"][1]["content"].startswith(task)
        assert size(chat) + chat["max_tokens"] <= 8000 * 1.05


@pytest.mark.parametrize("words", ["maximum context length is 6000 tokens", "prompt is too long"])
def test_a_window_smaller_than_the_settings_say_is_learnt_from_the_refusal(broken, words):
    steps = [*reads(8), *REPAIR]

    def serve(chat):
        return Refusal(400, words) if size(chat) > 6000 else counted(steps.pop(0))(chat)

    with ScriptedModel(serve) as model:
        work(broken, model)

    assert not steps
    assert sum(size(chat) > 6000 for chat in model.chats) == 1


def test_a_window_too_small_for_a_summary_stops_with_the_cause(broken):
    def serve(chat):
        window = size(model.chats[0]) + 100
        return counted(reads(1)[0], window, Refusal(400, f"maximum context length is {window} tokens"))(chat)

    with ScriptedModel(serve) as model:
        work(broken, model, code=1)

    assert len(model.chats) == 2
    assert "the task and a summary of the work do not fit" in json.dumps(broken.show())


def test_compaction_can_be_turned_off(broken):
    with ScriptedModel(*reads(4), Refusal(400, "prompt is too long")) as model:
        work(broken, model, code=1, agent={"auto_compact": False})

    assert len(model.chats) == 5
    assert "auto_compact off" in json.dumps(broken.show())


def test_a_reply_to_a_silently_truncated_prompt_is_not_acted_on(broken):
    blind = Reply(calls=[("write_file", {"path": "stray.txt", "content": "x"})], usage=(2050, 20))
    with ScriptedModel(*map(counted, reads(4)), blind, *map(counted, REPAIR), wire="ollama") as model:
        work(broken, model)

    assert size(model.chats[5]) < size(model.chats[4])
    assert broken.read("calc.py") == FIXED
    assert not (broken.path / "stray.txt").exists()


def llama_pages(**abilities):
    properties = {"default_generation_settings": {"n_ctx": 8192}, "chat_template_caps": abilities}
    return {"/v1/models": {"data": [{"id": "scripted", "owned_by": "llamacpp"}]}, "/props": properties}


def test_llama_server_is_forced_through_a_schema_beside_the_same_tools(broken):
    with ScriptedModel("Change the divisor.", *REPAIR, pages=llama_pages()) as model:
        work(broken, model)

    assert "anyOf" in model.chats[1]["response_format"]["json_schema"]["schema"]
    assert model.chats[1]["tools"] == model.chats[0]["tools"]


@pytest.mark.parametrize("has_tools", [False, True])
def test_what_a_chat_template_would_drop_travels_as_text(broken, has_tools):
    with ScriptedModel(*REPAIR, pages=llama_pages(supports_tools=has_tools, supports_tool_calls=False)) as model:
        work(broken, model)

    system, _, called, result = model.chats[1]["messages"]
    assert ("tools" in model.chats[1]) == has_tools
    assert ('"name":"edit_file"' in system["content"]) != has_tools
    assert called["content"].startswith('<tool_call>\n{"name": "edit_file"')
    assert result["role"] == "user"
    assert result["content"].startswith("<tool_response>")
    assert broken.read("calc.py") == FIXED
