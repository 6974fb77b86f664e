"""Globs mean what they do in .gitignore, and one that korun does not understand is refused where it is written."""

import pytest
import yaml
from samples import QUICK_FIX, QUICK_GATE, quick
from tool_calls import tool, use_tools

POLICY = ".planfile/.koru/policy.yaml"


def forbid(project, *globs):
    policy = yaml.safe_load(project.read(POLICY))
    policy["llm"]["forbidden_paths"] += globs
    return project.write({POLICY: yaml.safe_dump(policy)})


@pytest.mark.parametrize(
    ("glob", "written", "outcome"),
    [
        ("keys/k[1-5].txt", "keys/k1.txt", "forbidden"),
        ("keys/k[1-5].txt", "keys/k6.txt", "gates"),
        ("keys/k[^a-z].txt", "keys/k1.txt", "forbidden"),
        ("keys/k[[:digit:]].txt", "keys/k1.txt", "forbidden"),
        (r"keys/\[id\].txt", "keys/[id].txt", "forbidden"),
    ],
)
def test_the_policy_forbids_by_bracket_sets(project, glob, written, outcome):
    project.commit(quick("a")).lane(f"{QUICK_FIX}mkdir keys; echo x > '{written}'", gates=QUICK_GATE, accept="gates")
    forbid(project, glob).auto(code=None)
    assert project.outcomes()[1] == outcome
    assert (project.path / written).exists() == (outcome == "gates")


def test_a_malformed_glob_in_the_policy_stops_the_run(project):
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE)
    said = forbid(project, "keys/k[1-5.txt").auto(code=2).stderr
    assert "policy.yaml" in said and "llm.forbidden_paths" in said and "'keys/k[1-5.txt'" in said
    assert "never closed" in said and project.read("src/a").startswith("bad")


@pytest.mark.parametrize(
    "settings",
    [
        "tools: {forbidden_patterns: ['*.{pem,key}']}",
        "gates: {test: {hidden: ['tests/[a']}}",
        "lanes: {mine: {command: x, env: ['AWS_[']}}",
        "work: {carry: ['data\\big']}",
        "work: {writable: ['!out']}",
        "permissions: {deny: ['read_file(k[5-1])']}",
        "permissions: {allow: ['edit_file([[:nope:]])']}",
    ],
)
def test_a_malformed_glob_in_the_settings_is_refused(project, settings):
    project.configure().write({"koru.yaml": settings})
    assert "is not a glob that korun understands" in project.korun("trust", code=2).stderr


def test_a_malformed_glob_in_a_flag_a_rule_or_a_tool_call_is_refused(project):
    project.commit({"a.py": "", ".kodrun/rules/a.md": "---\nglobs: 'src/[a'\n---\nBe brief.\n"}).configure()
    assert "never closed" in project.korun("ticket", "list", "--files", "[a", code=2).stderr
    assert "never closed" in project.korun("--command", "true", "--include", "[a", code=2).stderr
    listed = project.korun("knowledge", code=1)
    assert "never closed" in listed.stdout + listed.stderr
    assert "one glob for each" in use_tools(project, tool("find_files", pattern="*.{py,js}"))[0]
