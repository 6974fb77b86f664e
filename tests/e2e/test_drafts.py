"""Drafts: a small model writes the corrected function, and korun edits and checks."""

import json

import pytest
from in_place import CALC, FIX, use
from scripted_model import ScriptedModel, call

SMALL = {"/v1/models": {"data": [{"id": "scripted", "owned_by": "llamacpp", "meta": {"n_params": 3_000_000_000}}]}}
LARGE = {"/v1/models": {"data": [{"id": "scripted", "owned_by": "llamacpp", "meta": {"n_params": 30_000_000_000}}]}}
WRONG = "```python\ndef add(a, b):\n    return a * b\n```"
RIGHT = "It subtracts.\n```python\ndef add(a, b):\n    return a + b\n\nprint(add(1, 2))\n```\nAnd so on."
MENDED = CALC["calc.py"].replace("a - b", "a + b")


def prompts(model):
    return [chat["messages"][-1]["content"] for chat in model.chats]


def test_only_a_verified_draft_reaches_the_checkout(project):
    project.commit(CALC)
    with ScriptedModel("No idea.", "So. " * 100 + RIGHT, WRONG, WRONG, RIGHT, pages=SMALL) as model:
        result = json.loads(use(project, model).korun("test", "--format", "json").stdout)
    assert result["verdict"] == "done" and result["tokens"] > 0 and project.read("calc.py") == MENDED
    assert all("tools" not in chat for chat in model.chats) and len(set(prompts(model))) == 5
    assert "+    return a * b" in prompts(model)[4] and "assert 2 == 3" in prompts(model)[4]
    project.korun("undo")
    assert project.read("calc.py") == CALC["calc.py"]


def test_the_tools_take_over_from_drafts_that_fail(project):
    project.commit(CALC)
    with ScriptedModel(*[WRONG] * 6, FIX, "Done.", pages=SMALL) as model:
        use(project, model).korun("--", "Fix the failing test")
    assert ["tools" in chat for chat in model.chats[:7]] == [False] * 6 + [True]
    assert project.read("calc.py") == MENDED


@pytest.mark.parametrize(
    ("pages", "setting", "drafts"),
    [(LARGE, {}, False), (SMALL, {"drafts": False}, False), ({}, {"drafts": True}, True)],
)
def test_the_size_of_the_model_or_the_setting_decides(project, pages, setting, drafts):
    project.commit(CALC | {"koru.yaml": json.dumps({"agent": setting})})
    with ScriptedModel(RIGHT if drafts else FIX, "Done.", pages=pages) as model:
        use(project, model).korun("test")
    assert ("tools" not in model.chats[0]) == drafts


def test_a_draft_keeps_line_ends_and_obeys_the_rules_for_edits(project):
    project.commit(CALC | {"calc.py": "\ufeff" + CALC["calc.py"].replace("\n", "\r\n")})
    project.write({"koru.yaml": "tools: {allowed_dirs: [docs]}\n"})
    with ScriptedModel(RIGHT, pages=SMALL) as model:
        use(project, model).korun("test", code=1)
        assert "a - b" in project.read("calc.py")
        (project.path / "koru.yaml").unlink()
        project.korun("test")
    assert (project.path / "calc.py").read_bytes() == ("\ufeff" + MENDED.replace("\n", "\r\n")).encode()


def test_tickets_get_drafts_first(project):
    project.commit(CALC).korun("--init")
    with ScriptedModel(WRONG, WRONG, "def add(a, b):\n    return a + b", pages=SMALL) as model:
        out = use(project, model).korun("auto", "--until-idle").stdout
    assert "drafts" in out and len(model.chats) == 3 and project.read("calc.py") == MENDED


def test_a_failure_that_points_at_no_code_skips_the_drafts(project):
    project.commit({"a.txt": "one\n"}).korun("--init")
    project.korun("task", "Write b.txt", "--verify", "test -f b.txt")
    with ScriptedModel(call("write_file", path="b.txt", content="b\n"), "Done.", pages=SMALL) as model:
        use(project, model).korun("--queue")
    assert all("tools" in chat for chat in model.chats) and project.read("b.txt") == "b\n"


def test_a_draft_leaves_alone_what_the_failure_does_not_lead_to(project):
    code = (
        "def minus(a, b):\n    return a - b\n\n\n"
        + CALC["calc.py"].replace("a - b", "minus(a, b)")
        + "\n\ndef mine():\n    return 7\n"
    )
    project.commit(CALC).write({"calc.py": code})
    with ScriptedModel("```\ndef minus(a, b):\n    return a + b\ndef mine():\n    pass\n```", pages=SMALL) as model:
        use(project, model).korun("test")
    assert project.read("calc.py") == code.replace("a - b", "a + b")


@pytest.mark.parametrize(
    "rule", [{"tools": {"forbidden_patterns": ["calc.py"]}}, {"permissions": {"deny": ["read_file(calc.py)"]}}]
)
def test_no_prompt_quotes_a_file_that_is_hidden_from_the_tools(project, rule):
    project.commit(CALC).configure(**rule)
    with ScriptedModel("No idea.", pages=SMALL) as model:
        use(project, model).korun("test", code=1)
    assert "test_add" in prompts(model)[0] and "a - b" not in json.dumps(model.chats)


def test_a_key_in_the_code_is_neither_sent_nor_overwritten(project):
    key = "sk-ant-api03-" + "aB3" * 20
    project.commit(CALC | {"calc.py": f'KEY = "{key}"\n' + CALC["calc.py"]})
    rewrite = call("write_file", path="calc.py", content='KEY = "<redacted>"\n' + MENDED)
    with ScriptedModel(*[WRONG] * 6, rewrite, FIX, "Done.", pages=SMALL) as model:
        use(project, model).korun("test")
    assert key not in json.dumps(model.chats) and project.read("calc.py") == f'KEY = "{key}"\n' + MENDED
