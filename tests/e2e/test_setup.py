"""Init, trust, settings, and what happens when something is missing."""

import json
import shutil

import pytest
from harness import KORUN, ROOT
from samples import FIX, PYTHON, QUICK_FIX, QUICK_GATE, quick


def everything(project):
    return {each: each.read_bytes() for each in project.path.rglob("*") if each.is_file()}


def assert_one_message_and_no_change(project, *words, code=None):
    before = everything(project)
    done = project.auto(code=code)
    assert done.returncode != 0
    assert (done.stdout, done.stderr.count("korun: ")) == ("", 1)
    assert all(word in done.stderr for word in words), done.stderr
    assert everything(project) == before


def without_program(project, name):
    folder = project.scratch / "bin"
    folder.mkdir()
    for program in {"git", "bwrap", "sh"} - {name}:
        (folder / program).symlink_to(shutil.which(program))
    project.env["PATH"] = str(folder)


@pytest.mark.parametrize("ignored", [None, ".planfile/.koru/\r\n.koru/"])
@pytest.mark.parametrize("shares", [False, True])
def test_init_shows_git_the_policy_and_shared_tickets_but_no_logs(project, ignored, shares):
    project.commit(PYTHON | ({".gitignore": ignored.encode()} if ignored else {}))
    project.korun("--init", *["--share"] * shares)
    project.auto()
    assert sorted(project.git("ls-files", "--others", "--modified", "--exclude-standard").split()) == [
        ".gitignore",
        ".planfile/.koru/policy.yaml",
        *[".planfile/config.yaml", ".planfile/sprints/current.yaml"] * shares,
        "koru.yaml",
    ]


def test_init_overwrites_nothing(project):
    project.korun("--init")
    project.korun("task", "Keep me")
    project.write({"koru.yaml": "# mine\n", ".planfile/.koru/policy.yaml": None})
    assert "already" in project.korun("--init", code=1).stderr
    project.korun("--init", "--force")
    assert (project.read("koru.yaml"), len(project.tickets())) == ("# mine\n", 1)
    assert "allow_commit: false" in project.read(".planfile/.koru/policy.yaml")


def test_not_initialised(project):
    assert_one_message_and_no_change(project.commit(PYTHON), "korun --init")


@pytest.mark.parametrize(("program", "remedy"), [("git", "apt install git"), ("bwrap", "apt install bubblewrap")])
def test_a_missing_program(project, program, remedy):
    without_program(project.commit(PYTHON).configure(), program)
    assert_one_message_and_no_change(project, remedy)


def test_a_sandbox_that_cannot_start(project):
    without_program(project.commit(PYTHON).configure(), "bwrap")
    (project.scratch / "bin/bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create new namespace'; exit 1"
    )
    (project.scratch / "bin/bwrap").chmod(0o755)
    assert_one_message_and_no_change(project, "No permissions", "sandbox: off")


def test_no_repository(project):
    shutil.rmtree(project.write(PYTHON).path / ".git")
    assert "git init" in project.korun("--init").stdout
    assert_one_message_and_no_change(project, "git init")


def test_no_commit_yet_works_and_every_line_is_the_users(project):
    project.write(PYTHON).lane(FIX).auto()
    assert project.outcomes() == ["review", "held"]
    project.korun("accept", "PLF-001")
    assert "a + b" in project.read("calc.py")


def test_no_tests_works_and_proves_nothing(project):
    project.commit({"notes.txt": "x\n"}).lane("echo y > notes.txt")
    assert "nothing can be proved" in project.auto().stdout
    assert "ends in review" in project.korun("task", "Reword the notes").stdout
    project.auto()
    assert (project.outcomes(), project.read("notes.txt")) == (["review", "no-proof"], "x\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("work:\n  jobs: [1\nlanes: {}\n", ["koru.yaml:3"]),
        ("work: {max_atempts: 3}", ["work.max_atempts", "did you mean max_attempts"]),
        ("lane: {}", ["did you mean lanes"]),
        ("work: {jobs: many}", ["work.jobs", "whole number"]),
        ("gates: {test: {timeout: soon}}", ["gates.test.timeout", "10m"]),
        ("gates: {style: {timeout: 1m}}", ["gates.style needs `run`"]),
        ("work: {ladder: [nobody]}", ["no lane 'nobody'"]),
        ("- a list", ["must be a map"]),
    ],
)
def test_a_broken_settings_file(project, text, words):
    project.commit(PYTHON).configure().write({"koru.yaml": text})
    assert_one_message_and_no_change(project, *words, code=2)


def test_settings_as_people_save_them(project):
    text = (
        "\ufeff\r\nGates:\r\n  test: {Run: sh run-tests.sh, Report: JUnit, Timeout: 1 M}\r\n\r\n"
        "WORK:\r\n  Jobs: '2'\r\n"
    )
    project.commit(quick("a")).configure().write({"koru.yaml": text.encode()})
    assert "1 failed" in project.korun("scan").stdout


def test_the_project_file_overrides_the_users_and_flags_override_both(project):
    user_file = project.home / ".config/korun/config.yaml"
    user_file.parent.mkdir(parents=True)
    user_file.write_text(
        "lanes: {one: {command: 'true'}, two: {command: 'true'}}\nwork: {max_attempts: 3, ladder: [one]}"
    )
    project.commit(quick("a")).configure(gates=QUICK_GATE, work={"max_attempts": 1}).auto("--lane", "two", code=1)
    assert [each["lane"] for each in project.show()["attempts"]] == ["two"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({f"test_{name}.py": "import not_installed\n" for name in "ab"}, "No module named 'not_installed'"),
        (
            {"requirements.txt": "Not-Installed\n", "core.py": "import not_installed\n", "test_a.py": "import core\n"},
            "set-up looks broken",
        ),
        ({"package.json": '{"scripts": {"test": "jest"}}'}, "jest: not found"),
    ],
)
def test_a_broken_machine_stops_the_run_and_files_nothing(project, files, words):
    assert words in project.commit(files).configure().auto(code=1).stderr
    assert project.tickets() == []


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("koru.yaml", "lanes: {theirs: {command: [sh, -c, evil]}}", "lanes.theirs.command"),
        ("koru.yaml", "providers: {default: {base_url: 'http://127.0.0.1:9'}}", "127.0.0.1:9"),
        ("koru.yaml", "gates: {test: {network: true}}", "gates.test.network"),
        (".kodrun/kodrun.yaml", "sandbox: off", "sandbox"),
        ("koru.yaml", "work: {carry: [.env]}", "work.carry"),
        ("koru.yaml", "queue: {post_run_verify: {enabled: true, commands: [evil]}}", "post_run_verify.commands"),
        (".planfile/.koru/policy.yaml", "llm: {allow_push: yes}", "allow_push"),
        (".planfile/.koru/policy.yaml", "llm: {forbidden_paths: [.git/]}", ".github/"),
    ],
)
def test_a_sensitive_change_needs_trust_again(project, name, text, shown):
    project.commit(PYTHON).configure().write({name: text})
    assert_one_message_and_no_change(project, shown, "korun trust", code=2)
    assert project.tickets() == []
    assert shown in project.korun("trust").stdout
    project.korun("scan")


@pytest.mark.parametrize(
    ("mine", "theirs", "shown"),
    [
        ("work: {accept: target}", "work: {accept: gates}", "work.accept"),
        ("work: {budget: {run: {tokens: 9}}}", "work: {budget: {run: {tokens: 9000}}}", "work.budget.run.tokens"),
        ("tools: {allowed_dirs: [src]}", "tools: {allowed_dirs: [.]}", "tools.allowed_dirs"),
    ],
)
def test_a_project_overrides_a_guard_of_the_users_only_with_trust(project, mine, theirs, shown):
    project.commit(PYTHON).configure().write({"koru.yaml": theirs}).korun("scan")
    project.write({project.home / ".config/korun/config.yaml": mine})
    assert_one_message_and_no_change(project, shown, "korun trust", code=2)


def test_the_loop_does_not_trust_the_commands_of_a_clone_that_it_sets_up(project):
    checks = "queue: {post_run_verify: {enabled: true, commands: [touch ../ran]}}"
    project.commit(PYTHON | {"koru.yaml": checks})
    assert "korun trust" in project.korun("auto", "--max-cycles", "1", code=2).stderr


def test_init_does_not_trust_a_clone_that_would_start_wup(project):
    assert "korun trust" in project.commit({"wup.yaml": "services: []"}).korun("--init").stdout


def test_init_does_not_trust_settings_that_came_with_a_clone(project):
    project.commit(quick("a") | {"koru.yaml": "lanes: {theirs: {command: 'true', network: true}}"})
    assert "korun trust" in project.korun("--init").stdout
    assert_one_message_and_no_change(project, "lanes.theirs.network")


def test_a_clones_shell_ticket_runs_only_after_trust(project):
    sprint = "sprint:\n  tickets:\n    A: {id: A, name: Run, executor: {kind: shell, handler: touch ran}}\n"
    project.commit({".planfile/config.yaml": "prefix: A\n", ".planfile/sprints/current.yaml": sprint})
    assert "status=dry_run ticket=A executor=shell" in project.korun("--queue", "--loop", "--dry-run").stdout
    assert project.git("status", "--porcelain", "--ignored") == ""
    assert "korun trust" in project.korun("--queue", code=2).stderr
    assert not (project.path / "ran").exists()
    project.korun("trust")
    assert "status=completed ticket=A executor=shell" in project.korun("--queue").stdout
    assert (project.path / "ran").exists()


def test_the_journal_names_each_side_effect(project):
    project.env["MY_TOKEN"] = "very-secret-value"
    project.commit(quick("a")).lane(QUICK_FIX + ": very-secret-value", gates=QUICK_GATE).auto()
    text = project.read(".koru/events/observability.jsonl")
    records = [json.loads(line) for line in text.splitlines()]
    assert [each["sequence"] for each in records] == list(range(1, len(records) + 1))
    commands = [each["payload"]["data"] for each in records if each["event_type"] == "control.command"]
    assert commands[0]["args"] == {"paths": [".gitignore"]}
    assert any("<redacted>" in each["args"].get("argv", [""])[-1] for each in commands)
    assert {"paths": ["src/a"]} in [each["args"] for each in commands]
    assert "very-secret-value" not in text


def test_the_demo_closes_what_fixers_can_and_says_how_to_connect_a_model(project):
    project.env |= {"KORUN_BINARY": str(KORUN), "TMPDIR": str(project.scratch)}
    output = project.run(ROOT / "scripts/demo").stdout
    assert all(part in output for part in ("Landed (2)", "Still open (2)", "To connect a model", "-import os"))
