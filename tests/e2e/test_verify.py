"""`korun verify`: the verdict alone, on anyone's change."""

import json

import pytest
import yaml
from shop_changes import FIX, SHOP, sed

HARM = FIX + sed("s/0.2/0.0/")


def on_branch(project, script):
    project.commit(SHOP).git("switch", "-qc", "topic")
    project.run("sh", "-ec", script)
    return project.commit()


@pytest.mark.parametrize(
    ("script", "code", "word"), [(FIX, 0, "done"), (HARM, 3, "review"), ("rm shop.py", 1, "refused")]
)
def test_it_needs_no_set_up_and_writes_nothing(project, script, code, word):
    project.commit(SHOP).run("sh", "-ec", script)
    before = project.contents(with_git=True)
    assert project.korun("verify", code=code).stdout.startswith(f"{word}: the uncommitted change")
    assert project.contents(with_git=True) == before
    assert not {".koru", ".planfile"} & {each.name for each in project.path.iterdir()}


def test_a_range_is_judged_whatever_is_checked_out(project):
    on_branch(project, FIX).git("switch", "-q", "main")
    project.commit({"later.py": "RATE = 1\n"}).write({"shop.py": "broken(", "notes.txt": "mine"})
    for spelling in ("main..topic", "main...topic", "..topic"):
        verdict = json.loads(project.korun("verify", spelling, "--format", "json").stdout)
        assert (verdict["code"], verdict["files"]) == ("proved", ["shop.py"])


def test_a_base_alone_takes_in_what_is_uncommitted(project):
    on_branch(project, FIX).run("sh", "-c", sed("s/0.2/0.0/"))
    project.korun("verify", "main..HEAD")
    assert "shop.py:1" in project.korun("verify", "main", code=3).stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [([], "nothing is uncommitted"), (["HEAD..HEAD"], "changes nothing"), (["mian..HEAD"], "no commit 'mian'")],
)
def test_bad_input_names_the_remedy(project, args, message):
    error = project.commit(SHOP).korun("verify", *args, code=2).stderr
    assert message in error
    assert "BASE..HEAD" in error


def test_a_change_does_not_choose_how_it_is_judged(project):
    on_branch(project, FIX + "echo 'work: {jobs: 2}' > koru.yaml")
    assert "it changes koru.yaml" in project.korun("verify", "main..HEAD", code=3).stdout


def test_gates_that_cannot_run_are_no_pass(project):
    project.commit(SHOP).configure(gates={"test": {"run": "no-such-runner"}}).commit().run("sh", "-c", FIX)
    assert json.loads(project.korun("verify", "--format", "json", code=3).stdout)["code"] == "not-judged"


def test_markdown_and_sarif_name_the_lines(project):
    on_branch(project, HARM + "echo 'x = 1' > 'a|b`@team.py'")
    markdown = project.korun("verify", "main..HEAD", "--format", "markdown", code=3).stdout
    assert "| `shop.py:1` | **unaccounted** | `the tests pass without it` |" in markdown
    assert "| `a\\|b'@team.py:1` |" in markdown
    results = json.loads(project.korun("verify", "main..HEAD", "--format", "sarif", code=3).stdout)["runs"][0][
        "results"
    ]
    assert [each["locations"][0]["physicalLocation"] for each in results] == [
        {"artifactLocation": {"uri": uri}, "region": {"startLine": 1, "endLine": 1}}
        for uri in ("a%7Cb%60%40team.py", "shop.py")
    ]


def test_a_stop_hook_objects_once_to_each_change(project):
    def hook():
        return json.loads(project.korun("verify", "--format", "hook", input='{"stop_hook_active": false}').stdout)

    project.commit(SHOP)
    assert hook() == {}
    project.run("sh", "-c", HARM)
    objection = hook()
    assert objection["decision"] == "block"
    assert "shop.py:1: the tests pass without it" in objection["reason"]
    assert hook() == {}
    project.run("sh", "-c", "rm shop.py")
    assert hook()["decision"] == "block"


@pytest.mark.parametrize(
    ("script", "code", "word"), [(FIX, 0, "done"), (HARM, 0, "review"), ("rm shop.py", 1, "refused")]
)
def test_the_workflows_last_step_runs(project, script, code, word):
    on_branch(project, script).korun("init-ci", "--verify")
    step = yaml.safe_load(project.read(".github/workflows/korun-verify.yml"))["jobs"]["verify"]["steps"][-1]
    summary = project.scratch / "summary"
    given = {"BASE": "main", "TICKET": "--total $(is) wrong", "GITHUB_STEP_SUMMARY": str(summary)}
    environment = project.env | given | {"PATH": f"{project.binary.parent}:{project.env['PATH']}"}
    done = project.run("sh", "-ec", step["run"], env=environment, code=code)
    assert summary.read_text().startswith(f"## korun verify: {word}")
    assert ("::warning::" in done.stdout) == (word == "review")
