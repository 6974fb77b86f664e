import json
import shutil

import pytest
from samples import PYTHON


def doctor(project, *args, code=0):
    report = json.loads(project.korun("--doctor", "--format", "json", *args, code=code).stdout)
    return report | {"checks": {each["name"]: (each["status"], each["detail"]) for each in report["checks"]}}


def everything(project):
    return {path: path.stat().st_mtime_ns for path in project.scratch.rglob("*")}


def test_a_healthy_project_passes_and_nothing_is_written(project):
    project.commit(PYTHON).configure()
    project.env["KORU_PLANFILE_CMD"] = "planfile"
    before = everything(project)
    report = doctor(project, "--fix")
    assert everything(project) == before
    assert report["fix"]["warning_checks"] == ["planfile_binary", "model"]
    assert "not needed" in report["checks"]["planfile_binary"][1]
    assert report["checks"]["gates"] == ("pass", "test (pytest)")
    assert "collected" in report["checks"]["pytest_collect"][1]
    assert "- unset KORU_PLANFILE_CMD" in project.korun("doctor", "--fix").stdout


def test_a_bare_folder_is_told_what_to_run(project):
    shutil.rmtree(project.path / ".git")
    assert doctor(project, "--fix", code=1)["fix"]["commands"] == ["git init", "korun --init", "korun trust"]
    assert list(project.path.iterdir()) == []


@pytest.mark.parametrize(
    ("file", "check"),
    [
        ("koru.yaml", "koru_project_pipeline"),
        (".planfile/.koru/policy.yaml", "policy_yaml"),
        (".planfile/sprints/current.yaml", "planfile_sprints"),
        (".planfile/config.yaml", "planfile_config"),
        (".koru/topology.yaml", "topology"),
    ],
)
def test_a_broken_file_is_reported_with_its_line(project, file, check):
    project.configure().write({file: "a: 1\nb: c: d\n"})
    status, detail = doctor(project, code=1)["checks"][check]
    assert (status, f"{file}:2" in detail) == ("fail", True)


def test_an_untrusted_project_runs_nothing_outside_the_sandbox_and_calls_no_address(project):
    project.configure()
    mark = project.scratch / "ran"
    project.commit(PYTHON | {"conftest.py": f"open({str(mark)!r}, 'w')\nopen('ran', 'w')\n"})
    project.write({"koru.yaml": "sandbox: off\nproviders: {default: {base_url: 'http://127.0.0.1:9', model: m}}\n"})
    checks = doctor(project)["checks"]
    assert [checks[name][0] for name in ("trust", "sandbox", "pytest_collect", "model")] == [*["warn"] * 3, "skip"]
    assert not list(project.scratch.rglob("ran"))
    project.korun("trust")
    assert doctor(project, code=1)["checks"]["model"][0] == "fail"


def test_a_way_of_landing_that_the_policy_forbids_fails(project):
    project.commit(PYTHON).configure(work={"land": "branch"})
    failed = [detail for status, detail in doctor(project, code=1)["checks"].values() if status == "fail"]
    assert len(failed) == 1 and "llm.allow_branch_create" in failed[0]


def test_a_variable_with_a_value_is_refused(project):
    project.commit(PYTHON).configure().write({"koru.yaml": "gates: {test: {env: [MODE=test]}}\n"})
    assert "takes only the names of variables" in project.korun("scan", code=2).stderr


def test_a_ladder_with_an_unknown_lane_fails(project):
    project.configure(work={"ladder": ["fixers", "codex", "mien"]})
    assert "'mien'" in doctor(project, code=1)["checks"]["koru_project_pipeline"][1]


def test_a_ci_command_that_is_not_installed_fails(project):
    project.configure().write({".planfile/.koru/policy.yaml": "ci: {command: A=1 absent-tool check}\n"})
    assert "absent-tool" in doctor(project, code=1)["checks"]["ci_command"][1]
