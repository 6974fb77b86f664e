"""Help, hints, completion, and the links that stand in for koru and planfile."""

import math
import re
import shlex

import pytest
from direct_tickets import plan
from harness import KORUN, ROOT


def test_links_named_koru_and_planfile_work(project):
    for name in ("koru", "planfile"):
        (project.scratch / name).symlink_to(KORUN)
    project.run("../koru", "--init")
    assert "Created PLF-001" in project.run("../planfile", "ticket", "create", "Hello").stdout
    assert "Active ticket: `PLF-001`" in project.run("../koru").stdout
    assert "Everyday commands" in project.run("../planfile").stdout


def test_help_fits_40_lines_of_a_narrow_terminal_and_points_to_the_rest(project):
    text = project.korun("--help").stdout
    assert sum(max(1, math.ceil(len(line) / 80)) for line in text.splitlines()) <= 40
    places = [text.index(f"korun {name} ") for name in ("--init", "auto", "task", "show")]
    assert places == sorted(places)
    assert "`korun help --all`" in text and "tagi" not in text
    assert project.korun("help").stdout == text


def test_help_all_lists_every_command_once_with_those_of_koru_apart(project):
    groups = project.korun("help", "--all").stdout.split("\n\n")
    names = {group.split(":")[0]: re.findall(r"(?m)^  korun (\S+)", group) for group in groups}
    assert sorted(name for group in names.values() for name in group) == sorted(
        project.korun("--complete", "").stdout.split()
    )
    assert {"tagi", "--context", "autoloop"} <= set(names["For those who come from koru"])
    assert {"task", "ticket"} == set(names["Tickets"])


@pytest.mark.parametrize("words", ["ticket list", "--init", "help"])
def test_help_explains_one_command(project, words):
    assert project.korun("help", *words.split()).stdout == project.korun(*words.split(), "--help").stdout


@pytest.mark.parametrize(("group", "other"), [("auto", "self-heal"), ("models", "pull"), ("knowledge", "forget")])
def test_help_of_a_group_with_a_default_names_its_other_commands(project, group, other):
    assert f"\n  {other} " in project.korun(group, "--help").stdout


def test_a_group_alone_shows_its_whole_usage(project):
    assert "Usage: korun queue " in project.korun("queue").stdout


def test_a_task_in_place_of_a_command_is_told_its_form(project):
    assert "`korun -- TASK`" in project.korun("Add a flag", code=2).stderr


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("autox", "'korun auto'"),
        ("help acept", "'korun accept'"),
        ("ticket lisst", "'korun ticket list'"),
        ("auto safeup", "'korun auto safe-up'"),
        ("--queu", "--queue"),
        ("auto --max-cycle 1", "--max-cycles"),
    ],
)
def test_did_you_mean(project, words, hint):
    assert f"Did you mean {hint}?" in project.korun(*words.split(), code=2).stderr


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("ac", ["accept", "acp"]),
        ("--qu", ["--queue"]),
        ("ticket comp", ["complete"]),
        ("auto --until", ["--until-idle"]),
        ("auto --emit-events ''", ["human", "jsonl"]),
        ("show ''", ["T-1", "T-2"]),
    ],
)
def test_completion_in_bash(project, typed, offers):
    plan(project).write(
        {".planfile/sprints/current.yaml": "tickets: {T-1: {name: a}, T-2: {name: b}, $(x): {name: c}}"}
    )
    script = f"""eval "$(korun completion bash)"; COMP_WORDS=(korun {typed}); COMP_CWORD={len(shlex.split(typed))}
    _korun; printf '%s\\n' "${{COMPREPLY[@]}}" """
    env = project.env | {"PATH": f"{KORUN.parent}:/usr/bin:/bin"}
    assert project.run("bash", "-c", script, env=env).stdout.split() == offers


def test_the_packaged_completions_in_fish_and_zsh(project):
    project.env["PATH"] = f"{KORUN.parent}:/usr/bin:/bin"
    project.run(ROOT / "packaging/generate", KORUN, "share")
    fish = project.run("fish", "-c", "source share/korun.fish; complete -C 'korun ticket comp'")
    assert fish.stdout.split() == ["complete"]
    script = """zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell 'fpath=($PWD/share $fpath); autoload compinit; compinit -u; echo set""up'
    zpty -r shell text '*setup*'
    zpty -w -n shell $'korun auto --until\\t'
    zpty -r shell text '*until-idle*' && echo completed"""
    assert project.run("zsh", "-fc", script, timeout=30).stdout == "completed\n"


def test_trust_lists_what_would_run_outside_the_sandbox(project):
    ticket = "{name: a, executor: {kind: shell}, inputs: {script: make deploy}}"
    plan(project).write({".planfile/sprints/current.yaml": f"tickets: {{T-1: {ticket}, T-2: {{name: b}}}}"})
    assert project.korun("trust").stdout.splitlines()[-1].split() == ["T-1", "shell", "make", "deploy"]
