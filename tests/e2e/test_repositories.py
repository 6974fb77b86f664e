"""Checkouts as they really are."""

import os

import pytest
from harness import Project
from samples import FIX, LINES, PYTHON, QUICK_FIX, QUICK_GATE, quick


def test_a_submodules_files_are_there_and_can_be_fixed(project):
    library = Project(project.scratch, "library").commit({"a": "bad\n"})
    project.commit({name: text for name, text in quick("a").items() if name != "src/a"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "src")
    project.commit().git("init", "-q", "empty nested")
    project.lane(QUICK_FIX, gates=QUICK_GATE).auto()
    assert project.git("-C", "src", "status", "--short") == " M a\n"


def test_lfs_files_are_judged_and_committed_by_their_content(project):
    project.git("lfs", "install")
    project.commit(quick("a") | {".gitattributes": "src/* filter=lfs -text\nwant/* filter=lfs -text\n"})
    allow(project.lane(QUICK_FIX, gates=QUICK_GATE, land="commit"), "allow_commit").auto()
    assert project.read("src/a").startswith("good\n")
    assert project.git("show", "HEAD:src/a").startswith("version https://git-lfs")
    assert project.git("status", "--short", "src") == ""


@pytest.mark.parametrize("land", ["checkout", "commit"])
def test_line_ends_stay_as_they_are_on_disk(project, land):
    files = {
        "calc.py": b"\xef\xbb\xbfdef add(a, b):\r\n    return a - b\r\nmul = int.__mul__",
        ".gitattributes": "*.py text eol=crlf\n",
    }
    project.commit(PYTHON | files).lane(FIX + "git status --short", land=land)
    allow(project, "allow_commit").auto()
    assert (project.path / "calc.py").read_bytes() == files["calc.py"].replace(b"a - b", b"a + b")
    assert project.show()["candidate"]["output"] == "M calc.py"
    assert (
        project.git("diff", "--numstat", "HEAD" if land == "checkout" else "HEAD~", "--", "calc.py")
        == "1\t1\tcalc.py\n"
    )


def test_links_and_modes_survive_landing_and_undo(project):
    project.write(quick("a") | {"tool": "x\n", "plain": "x\n", "was-file": "x\n", "was-folder/x": "x\n"})
    (project.path / "src/a").chmod(0o640)
    (project.path / "tool").chmod(0o750)
    (project.path / "link").symlink_to("tool")
    (project.path / "outward").symlink_to("/etc")
    script = (
        "echo y >> tool; chmod +x plain; ln -sf plain link; rm -r was-*; mkdir was-file; touch was-file/x was-folder"
    )
    before = project.commit().lane(QUICK_FIX + script, gates=QUICK_GATE, accept="gates").contents()
    project.auto()
    modes = [(project.path / name).stat().st_mode & 0o777 for name in ("src/a", "tool", "plain")]
    assert (modes, os.readlink(project.path / "link")) == ([0o640, 0o750, 0o755], "plain")
    assert (project.path / "was-file/x").is_file()
    assert (project.path / "was-folder").is_file()
    project.korun("undo", "PLF-001")
    assert project.contents() == before


def test_odd_file_names_land_and_are_shown_harmlessly(project):
    names = ["-rf", ":magic", "new\nline", 'quo"te*', "zażółć 名", "\x1b[2J", os.fsdecode(b"\xff\xfe")]
    project.commit(quick("a") | {f"odd/{name}": "old\n" for name in names})
    before = project.lane(
        QUICK_FIX + 'cd odd; for f in *; do echo new >> "./$f"; echo new > "../$f.2"; done',
        gates=QUICK_GATE,
        accept="gates",
    ).contents()
    assert "\x1b" not in project.auto().stdout + project.korun("show", "PLF-001").stdout
    assert [project.read(f"odd/{name}") + project.read(f"{name}.2") for name in names] == ["old\nnew\nnew\n"] * len(
        names
    )
    project.korun("undo", "PLF-001")
    assert project.contents() == before


def test_a_tracked_file_that_git_would_ignore_is_in_the_snapshot(project):
    project.commit(quick("a")).commit({".gitignore": "src/\n"}).lane(QUICK_FIX, gates=QUICK_GATE).auto()
    assert project.outcomes() == ["done", "proved"]


def test_an_edit_of_the_same_size_in_the_same_instant_is_seen(project):
    project.commit(quick("a")).configure(gates=QUICK_GATE)
    for first_line, expected in [("good", "1 passed"), ("evil", "1 failed")] * 3:
        project.write({"src/a": f"{first_line}\n"})
        os.utime(project.path / "src/a", (0, 0))
        assert expected in project.korun("scan").stdout


def test_a_file_too_large_to_snapshot_is_still_readable(project):
    with (project.commit(quick("a")).path / "data").open("wb") as file:
        file.truncate(100 << 20)
    project.lane(QUICK_FIX + "wc -c < data", gates=QUICK_GATE).auto()
    assert project.show()["candidate"]["output"] == str(100 << 20)


def test_a_project_in_a_monorepos_subfolder(project):
    project.commit(
        {f"services/calc/{name}": text for name, text in PYTHON.items()}
        | {"shared.txt": "x\n", "test_elsewhere.py": "1/0\n"}
    )
    project.path /= "services/calc"
    project.lane(FIX + "cat ../../shared.txt").auto(cwd=project.path / "tests")
    assert [each["name"] for each in project.tickets()] == ["Fix failing test tests/test_calc.py::test_add"]
    assert (project.show()["receipt"]["files"], project.show()["candidate"]["output"]) == (["calc.py"], "x")
    project.korun("undo", "PLF-001")
    project.korun("retry", "PLF-001")
    project.lane(FIX + "echo y > ../../shared.txt").auto()
    assert "outside the project" in project.ticket()["outputs"]["result"]["reason"]


def test_a_linked_worktree(project):
    main = project.commit(quick("a")).path
    project.git("worktree", "add", "-q", "../linked")
    project.path = project.scratch / "linked"
    project.lane(QUICK_FIX + "git log --oneline | wc -l", gates=QUICK_GATE).auto()
    assert (project.read("src/a")[:4], (main / "src/a").read_text()[:3]) == ("good", "bad")
    assert project.show()["candidate"]["output"] == "2"


def start_conflict(project, operation):
    project.git("checkout", "-qb", "other")
    for branch in ("other", "main"):
        project.git("checkout", "-q", branch)
        project.write({"shared": branch}).git("add", "shared")
        project.git("commit", "-qm", branch)
    project.git(operation, "other", code=1)


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_nothing_starts_during_a_merge_or_rebase(project, operation):
    start_conflict(project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE), operation)
    before = project.contents(with_git=True)
    assert f"git {operation} --abort" in project.auto(code=1).stderr
    assert (project.contents(with_git=True), project.tickets()) == (before, [])


@pytest.mark.parametrize("references", ["files", "reftable"])
@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_nothing_starts_during_a_cherry_pick_or_revert(project, operation, references):
    if references == "reftable":
        project.run("rm", "-r", ".git")
        if project.run("git", "init", "-b", "main", "--ref-format=reftable", code=None).returncode:
            pytest.skip("reftable needs git 2.45")
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE).korun("scan")
    start_conflict(project, operation)
    assert f"git {operation} --abort" in project.auto(code=1).stderr


def test_nothing_lands_during_a_merge_that_began_meanwhile(project):
    project.commit(quick("a")).lane("wait_for go;" + QUICK_FIX, gates=QUICK_GATE)
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    start_conflict(project, "merge")
    project.release_lane("go")
    run.wait()
    assert (project.outcomes()[0], project.read("src/a")[:3]) == ("review", "bad")


def allow(project, *switches):
    project.write({".planfile/.koru/policy.yaml": "llm:\n" + "".join(f"  {each}: true\n" for each in switches)})
    project.korun("trust")
    return project


@pytest.mark.parametrize("land", ["commit", "branch"])
def test_committing_needs_the_policys_leave(project, land):
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE, land=land)
    assert "allow_commit" in project.auto(code=2).stderr


def test_a_commit_holds_that_change_alone(project):
    allow(project.commit(quick("a", "b")).lane(QUICK_FIX, gates=QUICK_GATE, land="commit"), "allow_commit")
    project.run(
        "sh", "-c", "echo staged >> src/a; git add src/a; echo unstaged >> src/a; echo x > other; git add other"
    )
    project.auto()
    assert project.git("log", "--format=%s", "--numstat", "-2").split() == [
        "Fix",
        "failing",
        "test",
        "b",
        "1",
        "1",
        "src/b",
        "Fix",
        "failing",
        "test",
        "a",
        "1",
        "1",
        "src/a",
    ]
    assert project.git("diff", "--cached", "--numstat") == "1\t0\tother\n1\t0\tsrc/a\n"
    assert project.git("diff", "--numstat", "src") == "1\t0\tsrc/a\n"


def sign_commits(project, land):
    project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE, land=land)
    for name, value in {"commit.gpgSign": "yes", "gpg.format": "ssh", "user.signingKey": project.home / "key"}.items():
        project.git("config", name, value)
    return allow(project, "allow_commit", "allow_branch_create")


def test_a_commit_is_signed_if_git_is_set_to(project):
    project.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", project.home / "key")
    sign_commits(project, "commit").auto()
    assert "BEGIN SSH SIGNATURE" in project.git("cat-file", "commit", "HEAD")


@pytest.mark.parametrize(("land", "status", "line"), [("commit", "done", "good"), ("branch", "review", "bad")])
def test_a_change_that_cannot_be_signed_is_kept(project, land, status, line):
    assert "signing failed" in sign_commits(project, land).auto(code=None).stdout
    assert (project.outcomes()[0], project.read("src/a").split()[0]) == (status, line)
    assert project.git("rev-list", "--count", "--all") == "1\n"


def test_a_change_that_builds_on_uncommitted_work_stays_uncommitted(project):
    allow(project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE, land="commit"), "allow_commit")
    assert "left uncommitted" in project.write({"src/a": "bad\nmine\n" + LINES}).auto().stdout
    assert (project.git("rev-list", "--count", "HEAD"), project.read("src/a")) == ("1\n", "good\nmine\n" + LINES)


def test_a_branch_leaves_the_checkout_alone(project):
    allow(
        project.commit(quick("a")).lane(QUICK_FIX, gates=QUICK_GATE, land="branch"),
        "allow_commit",
        "allow_branch_create",
    )
    before = project.contents()
    project.auto()
    project.auto()
    assert (project.contents(), len(project.tickets())) == (before, 1)
    assert project.git("diff", "--numstat", "main", "korun/PLF-001") == "1\t1\tsrc/a\n"
    project.korun("undo", "PLF-001")
    assert project.git("branch", "--list", "korun/*") == ""


def test_git_in_the_sandbox_ignores_packages_that_only_the_users_own_rules_ignore(project):
    project.commit(PYTHON).write({".git/info/exclude": "node_modules\n", "node_modules/a/index.js": ""})
    project.lane(FIX + "ls node_modules && git status --short").auto()
    assert project.show()["candidate"]["output"] == "a\n M calc.py"
