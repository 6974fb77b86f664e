"""topology, many repositories, configure, init-ci, git, tagi (a stand-in) and dsl."""

import json
import os
import pty
import subprocess

import pytest
import yaml
from harness import stand_in
from samples import FIX, PYTHON

POLICY = ".planfile/.koru/policy.yaml"


def test_the_topology_is_switched_in_place(project):
    mine = "# mine\r\ncomponents:\r\n  Wup: {enabled: yes}  # why\r\n  own: {role: r}\r\n"
    project.write({".koru/topology.yaml": mine.encode()})
    shown = json.loads(project.korun("topology", "--disable", "wup", "--format", "json").stdout)
    assert (project.path / ".koru/topology.yaml").read_bytes().decode() == mine.replace("yes", "false")
    assert (shown["components"]["own"]["enabled"], shown["pipelines"]["gate:sumr"]["enabled"]) == (True, False)
    assert project.korun("topology", "--is-enabled", "wup", code=1).stdout == "false\n"
    assert project.korun("topology", "--enabled-components-for", "idle-diagnostics").stdout == "regix,redup,testql\n"
    project.korun("topology", "--disable-pipeline", "idle-diagnostics")
    assert project.korun("topology", "--enabled-components-for", "idle-diagnostics").stdout == "\n"


def test_an_unknown_id_changes_nothing(project):
    project.korun("topology", "--is-enabled", "nope", code=2)
    assert "regix" in project.korun("topology", "--disable", "wup", "--enable", "nope", code=2).stderr
    assert not (project.path / ".koru").exists()


def repositories(project, *names):
    project.write({f"{name}/.git/HEAD": "" for name in names})


def test_only_the_repositories_that_failed_are_tried_again(project):
    repositories(project, "semcod/good", "semcod/late", "semcod/bad one", "other/x")
    script = "sh -c 'echo >> runs; case $PWD in *good) ;; *late) [ $(wc -l < runs) = 2 ];; *) echo why; false;; esac'"
    done = project.korun("--workspace", ".", "--command", script, code=1)
    assert done.stdout == f"koru: repos=3 succeeded=2 failed=1 rounds=3\nFAILED: {project.path}/semcod/bad one\n"
    assert "why" in done.stderr
    assert {path.parent.name: len(path.read_text()) for path in project.path.rglob("runs")} == {
        "good": 1,
        "late": 2,
        "bad one": 3,
    }


def test_jobs_run_at_once(project):
    repositories(project, "r/a", "r/b")
    meet = "sh -c 'touch here; until [ -e ../a/here -a -e ../b/here ]; do sleep 0.01; done'"
    flags = ["--include", "r/*", "--max-rounds", "1", "--timeout", "20"]
    assert "succeeded=2" in project.korun("autoloop", "--command", meet, "--jobs", "2", *flags).stdout
    assert "not closed" in project.korun("--command", "echo 'a", code=2).stderr


def test_autoloop_without_a_command_is_the_endless_loop(project):
    ticket = {"id": "A", "name": "a", "executor": {"kind": "shell"}, "inputs": {"script": "touch ran"}}
    project.configure().write({".planfile/sprints/current.yaml": json.dumps({"sprint": {"tickets": {"A": ticket}}})})
    assert "no use for TYPO" in project.korun("autoloop", "TYPO=1", code=2).stderr
    project.korun("autoloop", "MAX_CYCLES=1", "ENABLE_SCAN=false", "ENABLE_AUTOPILOT_DRIVE=false")
    assert (project.path / "ran").exists()


def test_configure_keeps_comments_and_fixes_a_broken_file(project):
    project.configure().write({"koru.yaml": "# mine\nwork:\n  jobs: 1  # few\n  jbos: 3\n"})
    project.korun("configure", "--set", "work.jobs=2", "--unset", "work.jbos")
    assert project.read("koru.yaml") == "# mine\nwork:\n  jobs: 2  # few\n"
    assert "korun trust" in project.korun("configure", "--set", "lanes.a.command=echo a: b # c").stdout
    assert yaml.safe_load(project.read("koru.yaml"))["lanes"] == {"a": {"command": "echo a: b # c"}}


@pytest.mark.parametrize("setting", ["work.jobs=many", "work.jbos=2", "zebra=1", "providers.a.api_key=k", "work"])
def test_configure_refuses_a_bad_setting(project, setting):
    before = project.configure().read("koru.yaml")
    project.korun("configure", "--set", setting, code=2)
    assert project.read("koru.yaml") == before


def test_configure_asks_on_a_terminal(project):
    assert "--set" in project.korun("configure", code=2).stderr
    ours, theirs = pty.openpty()
    os.write(ours, b"\n\n\n3\n\n\n")
    options = {"cwd": project.path, "env": project.env, "stdin": theirs, "stderr": theirs, "timeout": 30}
    subprocess.run([project.binary, "configure"], check=True, **options)
    os.close(ours)
    os.close(theirs)
    assert yaml.safe_load(project.read("koru.yaml")) == {"work": {"jobs": 3}}


def test_configure_keeps_korus_own_file(project):
    project.korun("configure", "--enable", "mesh", code=2)
    project.korun("configure", "--non-interactive", "--port", "9000", "--queue-name", "a b")
    config = json.loads(project.korun("configure", "--enable", "mesh,vision", "--format", "json").stdout)
    assert (config["schema"], config["mesh"]["enabled"], config["serve"]["port"]) == ("koru.config/v2", True, 9000)
    assert "export KORU_QUEUE_NAME='a b'\n" in project.korun("configure", "--format", "shell").stdout


def test_the_workflows_steps_run_the_gates(project):
    assert "no gates" in project.commit({"a": ""}).korun("init-ci", code=1).stderr
    project.commit(PYTHON | {"ruff.toml": ""}).korun("init-ci")
    name = ".github/workflows/koru-ci.yml"
    gates = [each for each in yaml.safe_load(project.read(name))["jobs"]["gates"]["steps"] if "if" in each]

    def results():
        return {each["name"]: project.run("bash", "-ec", each["run"], code=None).returncode for each in gates}

    assert results() == {"lint": 0, "test": 1}
    project.run("sh", "-c", FIX + "\nrm -r __pycache__")
    assert results() == {"lint": 0, "test": 0}
    assert "left as it is" in project.write({name: "mine"}).korun("init-ci").stdout
    assert project.read(name) == "mine"


def allow(project, *switches):
    project.write({POLICY: yaml.safe_dump({"llm": {f"allow_{each}": True for each in switches}})})
    return project


def test_a_commit_needs_the_policy_and_leaves_forbidden_paths_out(project):
    project.commit({"gone": ""}).configure().write({"gone": None, "a*": "", "id.pem": ""})
    assert "allow_commit" in project.korun("git", "commit", "-am", "x", code=2).stderr
    assert "korun trust" in allow(project, "commit").korun("git", "commit", "-am", "x", code=2).stderr
    project.korun("trust")
    assert "a*" in project.korun("git", "commit", "-am", "x", "--dry-run").stdout
    assert "id.pem" in project.korun("git", "commit", "-m", "x", "--add", "a*", "id.pem", code=2).stderr
    assert "allow_push" in project.korun("git", "commit", "-am", "x", "--push", code=2).stderr
    assert project.git("diff", "--cached", "--name-only") == ""
    assert "id.pem" in project.korun("git", "commit", "-am", "Fix the shutdown").stderr
    shown = project.git("show", "--name-only", "--no-renames", "--format=%s").split("\n")
    assert shown == ["Fix the shutdown", "", ".gitignore", "a*", "gone", "koru.yaml", ""]
    project.git("add", "id.pem")
    assert "Unstage" in project.korun("git", "commit", "-m", "x", code=2).stderr


def test_a_push_needs_the_policy_and_is_never_forced(project):
    project.commit({"a": ""}).git("init", "-q", "--bare", "../remote")
    project.git("remote", "add", "origin", "../remote")
    assert "allow_push" in project.configure().korun("git", "push", code=2).stderr
    allow(project, "push").korun("trust")
    project.korun("git", "push", "origin", "+main", code=2)
    project.korun("git", "push", "--dry-run")
    assert project.git("ls-remote", "origin") == ""
    project.korun("git", "push", "--set-upstream")
    assert project.git("rev-parse", "origin/main") == project.git("rev-parse", "HEAD")


def test_tagi_commits_only_with_leave(project):
    assert "not installed" in project.configure().korun("tagi", "status", code=1).stderr
    stand_in(project, "tagi", 'echo "$@"')
    assert project.korun("tagi", "auto", "--dry-run").stdout == "auto . --no-push --dry-run\n"
    assert "allow_commit" in project.korun("tagi", "safe", code=2).stderr
    allow(project, "commit").korun("trust")
    assert "forbids" in project.korun("tagi", "safe", code=2).stderr
    assert "--yes" in project.commit().korun("tagi", "auto", code=1).stderr
    assert "allow_push" in project.korun("tagi", "deploy", "--yes", code=2).stderr
    assert project.korun("tagi", "auto", "--yes", "--message", "m").stdout == "auto . --no-push --template=m\n"
    project.git("init", "-q", "--bare", "../remote")
    project.git("remote", "add", "origin", "../remote")
    allow(project, "commit", "push").commit().korun("trust")
    project.korun("tagi", "deploy", "--yes")
    assert project.git("rev-parse", "origin/main") == project.git("rev-parse", "HEAD")


def test_a_scenario_goes_to_json_and_back(project):
    text = 'FUNC: f\nGOAL: Fill\nSET "pump" 1\nWAIT 2s\nIF a > 1\nERROR "say "no""\nCORRECT "full"\n'
    project.write({"a.dsl": b"\xef\xbb\xbf# note\r\n" + text.replace("\n", "\r\n").encode() + b"wiat 3\r\n"})
    assert "line 9" in project.korun("dsl", "to-library", "a.dsl", "-o", "a.json").stderr
    (goal,) = json.loads(project.read("a.json"))["goals"]
    assert goal["steps"][:2] == [{"type": "set", "instruction": 'SET "pump" 1'}, {"type": "wait", "duration": "2s"}]
    assert project.korun("dsl", "to-dsl", "a.json").stdout == text
    assert json.loads(project.korun("dsl", "roundtrip", input=text).stdout)["ok"]
    assert "span lines" in project.korun("dsl", "to-dsl", input='[{"name": "a\\nGOAL: b"}]', code=2).stderr
