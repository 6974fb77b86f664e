"""Stashing, switching, pulling and cleaning cost the user neither work nor tickets."""

import copy
import json
import re

import pytest
import yaml
from direct_tickets import plan, shell
from harness import stand_in, wait_until
from samples import LINES, QUICK_FIX, QUICK_GATE, quick

SPRINT = ".planfile/sprints/current.yaml"
STORES = ["ignored", "shared", "added by force"]


def set_up(project, store, script=QUICK_FIX, names="a"):
    project.commit(quick(*names) | {"notes": "one\n"})
    project.korun("--init", *(["--share"] if store == "shared" else []))
    project.lane(script, gates=QUICK_GATE)
    if store == "added by force":
        project.git("add", "-f", ".planfile/config.yaml", SPRINT)
    return project.commit()


def start_run(project):
    run = project.start("auto", "--until-idle")
    project.await_lane("go")
    return run


def end_run(project, run):
    project.release_lane("go")
    out = run.communicate()[0]
    assert run.returncode == 0, out
    return out


def names(project):
    listed = json.loads(project.korun("ticket", "list", "-s", "all", "--format", "json").stdout)
    return {each["id"]: each["name"] for each in listed}


def clone_of(project, name):
    """Has the same HOME, so korun keeps its state beside the other's."""
    project.git("clone", "-q", ".", project.scratch / name)
    other = copy.copy(project)
    other.path = project.scratch / name
    return other


@pytest.mark.parametrize("flags", [[], ["--include-untracked"], ["--all"]], ids=str)
@pytest.mark.parametrize("store", STORES)
def test_a_stash_during_a_run_pops_cleanly_and_no_id_is_given_twice(project, store, flags):
    set_up(project, store, "wait_for go;" + QUICK_FIX).korun("ticket", "create", "Mine")
    run = start_run(project.write({"notes": "stashed\n"}))
    project.git("stash", *flags)
    end_run(project, run)
    assert "PLF-003" in project.korun("ticket", "create", "Meanwhile").stdout
    if "--all" in flags:
        project.run("rm", "-rf", ".koru", ".planfile/.koru/index")
    project.git("stash", "pop")
    assert (project.read("notes"), project.read("src/a")) == ("stashed\n", "good\n" + LINES)
    assert names(project) == {"PLF-001": "Mine", "PLF-002": "Fix failing test a", "PLF-003": "Meanwhile"}
    assert project.outcomes("PLF-002") == ["done", "proved"]
    assert list(yaml.safe_load(project.read(SPRINT))["sprint"]["tickets"]) == list(names(project))


def test_a_store_that_was_never_committed_can_be_stashed_too(project):
    project.commit({"notes": "one\n"}).korun("--init", "--share")
    project.korun("ticket", "create", "First")
    project.git("stash", "--include-untracked")
    project.korun("ticket", "create", "Second")
    project.git("stash", "pop")
    assert names(project) == {"PLF-001": "First", "PLF-002": "Second"}


def test_a_change_to_a_file_that_is_stashed_meanwhile_waits(project):
    set_up(project, "ignored", "wait_for go;" + QUICK_FIX)
    run = start_run(project.write({"src/a": "bad\n" + LINES + "mine\n"}))
    project.git("stash")
    assert "your work on src/a is in a git stash" in end_run(project, run)
    project.git("stash", "pop")
    project.korun("accept", "PLF-001")
    assert project.read("src/a") == "good\n" + LINES + "mine\n"


def test_a_stash_that_is_applied_and_kept_stops_nothing(project):
    set_up(project, "shared").korun("ticket", "create", "First")
    project.git("stash")
    project.git("stash", "apply")
    project.commit().korun("ticket", "create", "Second")
    assert "Second" in project.read(SPRINT)


@pytest.mark.parametrize("store", STORES)
def test_an_aborted_rebase_with_autostash_leaves_no_ticket_in_progress(project, store):
    set_up(project, store, "wait_for go;" + QUICK_FIX)
    upstream = clone_of(project, "upstream").commit({"notes": "theirs\n"})
    run = start_run(project.commit({"notes": "ours\n"}))
    project.git("pull", "--rebase", "--autostash", upstream.path, "main", code=1)
    assert "rebase is in progress" in end_run(project, run)
    project.git("rebase", "--abort")
    assert project.git("stash", "list") == "" and project.outcomes() == ["review", "held"]
    project.korun("accept", "PLF-001")
    assert project.read("src/a").startswith("good")


@pytest.mark.parametrize("actor", [[], ["--actor", "night"]], ids=str)
@pytest.mark.parametrize("how", [("auto", "--until-idle"), ("autonomous", "self-heal"), ("retry", "PLF-001")], ids=str)
def test_a_claim_that_comes_back_with_an_old_sprint_file_holds_nothing(project, actor, how):
    set_up(project, "ignored", "wait_for go;" + QUICK_FIX).lane(
        "wait_for go;" + QUICK_FIX, gates=QUICK_GATE, max_attempts=2
    )
    project.korun("scan", "--apply", "--gates-only")
    run = project.start("--queue", *actor)
    project.await_lane("go")
    claimed = project.read(SPRINT)
    end_run(project, run)
    project.write({SPRINT: claimed.encode()}).git("restore", "src/a")
    project.korun(*how)
    assert project.outcomes()[0] == ("done" if how[0] == "auto" else "open")


def test_a_persons_claim_stands_and_the_run_names_it(project):
    set_up(project, "ignored").korun("scan", "--apply", "--gates-only")
    project.korun("ticket", "claim", "PLF-001", "--assigned-to", "colleague")
    project.korun("ticket", "start", "PLF-001")
    out = project.auto().stdout
    assert "colleague" in out and "Nothing to do" not in out and project.outcomes() == ["in_progress"]


@pytest.mark.parametrize(
    ("leave", "back", "reason"),
    [
        (["switch", "-q", "other"], ["switch", "-q", "main"], "it was made on main, and the checkout is on other now"),
        (["switch", "-qd", "HEAD"], ["switch", "-q", "main"], "the checkout is on a detached HEAD now"),
        (["bisect", "start"], ["bisect", "reset"], "a git bisect is in progress"),
    ],
)
def test_nothing_lands_on_another_branch(project, leave, back, reason):
    set_up(project, "ignored", "wait_for go;" + QUICK_FIX, "ab").git("branch", "other")
    run = start_run(project)
    project.git(*leave)
    assert reason in end_run(project, run) and project.git("status", "--short") == ""
    assert [each["status"] for each in project.tickets()] == ["review", "open"]
    project.git(*back)
    project.korun("accept", "PLF-001")
    project.auto()
    assert project.git("status", "--short") == " M src/a\n M src/b\n"


def test_the_next_run_says_that_the_branch_is_another(project):
    set_up(project, "ignored").auto()
    project.git("switch", "-qc", "other")
    done = project.auto()
    assert "the checkout has gone from main to other" in done.stdout + done.stderr


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
@pytest.mark.parametrize("store", ["shared", "added by force"])
def test_two_clones_file_tickets_and_pull_without_a_conflict(project, store, how):
    other = clone_of(set_up(project, store), "other")
    project.korun("ticket", "create", "Theirs")
    other.korun("trust")
    other.auto()
    other.commit().korun("ticket", "create", "After it")
    other.korun("ticket", "depend", "PLF-002", "--after", "PLF-001")
    other.commit().git("pull", "-q", "--no-edit", how, project.commit().path, "main")
    filed = {name: ticket for ticket, name in names(other).items()}
    assert filed["Theirs"] == "PLF-001" and len(set(filed.values())) == 3
    assert other.ticket(filed["After it"])["blocked_by"] == [filed["Fix failing test a"]]
    assert other.git("status", "--short") == ""
    project.git("pull", "-q", "--ff-only", other.path, "main")
    assert names(project) == names(other)
    other.korun("undo", filed["Fix failing test a"])
    other.korun("ticket", "create", "One more")
    assert len(names(other)) == 4


def test_so_do_two_that_file_them_in_different_sprints(project):
    other = clone_of(set_up(project, "shared"), "other")
    other.korun("ticket", "create", "Mine", "-s", "backlog")
    command = {"name": "Theirs", "executor": {"kind": "shell", "handler": "touch ran"}}
    project.korun("ticket", "import", "--source", "human", "--allow-commands", input=json.dumps([command]))
    other.korun("trust")
    other.commit().git("pull", "-q", "--rebase", project.commit().path, "main")
    assert names(other) == {"PLF-001": "Mine", "PLF-002": "Theirs"}
    assert "came through git" in other.korun("--queue", "--loop", code=None).stdout
    other.korun("ticket", "create", "Third")
    project.git("pull", "-q", "--ff-only", other.commit().path, "main")
    assert names(project) == names(other) == {"PLF-001": "Mine", "PLF-002": "Theirs", "PLF-003": "Third"}
    assert not (other.path / "ran").exists()


def test_a_clone_that_has_only_closed_a_ticket_merges_too(project):
    set_up(project, "shared").korun("ticket", "create", "First")
    other = clone_of(project.commit(), "other")
    other.korun("ticket", "done", "PLF-001")
    project.korun("ticket", "create", "Second")
    other.commit().git("pull", "-q", "--no-rebase", "--no-edit", project.commit().path, "main")
    assert [each["status"] for each in other.tickets()] == ["done", "open"]


def test_a_pull_with_autostash_renumbers_the_ticket_that_was_not_pushed(project):
    other = clone_of(set_up(project, "shared"), "other")
    project.korun("ticket", "create", "Pushed")
    other.korun("ticket", "create", "Mine")
    other.git("pull", "-q", "--rebase", "--autostash", project.commit().path, "main")
    assert names(other) == {"PLF-001": "Pushed", "PLF-002": "Mine"}


@pytest.mark.parametrize("store", ["shared", "ignored"])
def test_tickets_that_git_takes_away_are_named_once_with_the_way_back(project, store):
    if store == "ignored":
        strangers_branch(set_up(project, store))
    else:
        set_up(project, store)
    project.korun("ticket", "create", "Mine")
    project.git(*(["merge", "-q", "theirs"] if store == "ignored" else ["reset", "-q", "--hard"]))
    command = re.search(r"1 ticket .* korun (ticket import .*)", project.korun("ticket", "list").stderr)[1]
    assert names(project) == {} and project.korun("ticket", "list").stderr == ""
    project.korun(*command.split())
    assert list(names(project).values()) == ["Mine"]


def test_a_command_says_that_its_change_waits_for_a_stash(project):
    set_up(project, "shared").korun("ticket", "create", "First")
    project.git("stash")
    assert "they are in a git stash" in project.korun("ticket", "create", "Second").stderr


@pytest.mark.parametrize("how", [["clean", "-fdxq"], ["stash", "-uq"]], ids=str)
def test_a_policy_that_git_takes_away_still_forbids(project, how):
    project.commit(quick("a")).lane(QUICK_FIX + "mkdir keys; touch keys/k", gates=QUICK_GATE)
    project.git("add", "koru.yaml", ".gitignore")
    project.git("commit", "-qm", "settings")
    project.write({".planfile/.koru/policy.yaml": "llm: {forbidden_paths: [keys/]}"}).korun("trust")
    project.auto(code=1)
    project.git(*how)
    project.korun("retry", "PLF-001")
    done = project.auto(code=1)
    assert "still holds" in done.stdout + done.stderr and project.outcomes() == ["blocked", "forbidden", "forbidden"]


def test_a_password_that_is_typed_into_a_ticket_stays_out_of_a_shared_store(project):
    set_up(project, "shared").commit({".gitignore": ".koru/\n.env\n"}).write({".env": "DB_PASSWORD=Xk9vL5qZ2mP\n"})
    project.korun("task", "Log in with Xk9vL5qZ2mP")
    project.korun("ticket", "fail", "PLF-001", "-e", "Xk9vL5qZ2mP was refused")
    assert "Xk9v" not in project.read(SPRINT) and "Log in with <redacted>" in project.read(SPRINT)


def test_two_changes_to_one_value_are_a_conflict_that_names_its_line(project):
    set_up(project, "shared").korun("ticket", "create", "First")
    other = clone_of(project.commit(), "other")
    other.korun("ticket", "create", "Second")
    for each, name in ((project, "One"), (other, "Two")):
        each.korun("ticket", "update", "PLF-001", "--name", name)
        each.commit()
    other.git("pull", "--no-rebase", project.path, "main", code=1)
    assert "current.yaml:" in other.korun("ticket", "list", code=2).stderr and "<<<<<<< ours" in other.read(SPRINT)


@pytest.mark.parametrize(("store", "most"), [("ignored", 0), ("shared", 55), ("added by force", 55)])
def test_five_tickets_add_few_lines_to_the_diff_and_keep_all_their_evidence(project, store, most):
    set_up(project, store, names="abcde").auto()
    diff = project.git("diff", "--", ".planfile")
    assert sum(line.startswith("+ ") for line in diff.splitlines()) <= most and "missing line" not in diff
    assert project.git("status", "--short", "--", ":!src", ":!.planfile") == ""
    ticket = project.ticket("PLF-003")
    assert (ticket["outputs"]["result"]["files"], "missing line" in ticket["description"]) == (["src/c"], True)


def test_no_claim_or_output_is_written_to_a_shared_store(project):
    set_up(project, "shared", "wait_for go; echo lane output")
    ticket = {"name": "Fail", "executor": {"kind": "shell", "handler": "echo $((6 * 7))xyz; false"}}
    project.korun("ticket", "import", "--source", "human", "--allow-commands", input=json.dumps([ticket]))
    run = start_run(project)
    assert project.outcomes("PLF-002")[0] == "in_progress" and "in_progress" not in project.read(SPRINT)
    project.release_lane("go")
    run.communicate()
    assert "42xyz" in project.ticket()["execution"]["last_error"] and "42xyz" not in project.read(SPRINT)


def test_a_shared_store_takes_edits_by_hand_and_keeps_the_rest(project):
    set_up(project, "shared", "true").auto(code=1)
    edited = (
        project.read(SPRINT).replace("status: blocked", "status: open  # try again") + "    MY-1:\n      name: Mine\n"
    )
    project.write({SPRINT: edited.encode()})
    assert (project.outcomes(), names(project)["MY-1"], project.read(SPRINT)) == (["open", "empty"], "Mine", edited)
    project.korun("ticket", "update", "PLF-001", "--priority", "low")
    assert project.read(SPRINT) == edited.replace("priority: high", "priority: low")


def test_attempts_come_back_with_the_branch_that_has_their_ticket(project):
    set_up(project, "shared").git("branch", "old")
    project.auto()
    project.commit().git("switch", "-q", "old")
    assert names(project) == {}
    project.git("switch", "-q", "main")
    assert (project.outcomes(), project.git("status", "--short")) == (["done", "proved"], "")


def test_pruning_keeps_the_change_of_a_ticket_that_is_on_another_branch(project):
    set_up(project, "shared").lane(QUICK_FIX, gates=QUICK_GATE, keep="1KB").commit().git("branch", "old")
    project.auto()
    project.commit().git("switch", "-q", "old")
    (project.state / "pruned.json").unlink()
    project.korun("scan")
    project.git("switch", "-q", "main")
    project.korun("undo", "PLF-001")
    assert project.read("src/a").startswith("bad")


def test_answers_follow_their_questions_in_another_clone(project):
    asks = 'echo "Question $(grep -c ^Question "$KORUN_PROMPT_FILE")?" > "$KORUN_QUESTION_FILE"'
    set_up(project, "shared", asks).korun("task", "Tidy up")
    for answer in ("Yes", "No"):
        project.korun("--queue")
        project.korun("retry", "PLF-001", "--note", answer)
    brief = clone_of(project.commit(), "other").korun().stdout
    assert re.findall(r"Question \d|Answer: \w+", brief) == ["Question 0", "Answer: Yes", "Question 1", "Answer: No"]


@pytest.mark.parametrize("flags", [[], ["--share"]], ids=str)
def test_tickets_come_back_after_git_clean(project, flags):
    project.commit(quick("a")).korun("--init", *flags)
    project.lane(QUICK_FIX, gates=QUICK_GATE).auto()
    project.git("clean", "-fdxq")
    assert not (project.path / ".planfile").exists()
    assert "PLF-002" in project.korun("ticket", "create", "Next", cwd=project.path / "src").stdout
    project.korun("undo", "PLF-001")
    assert project.read("src/a").startswith("bad") and "Fix failing test a" in project.read(SPRINT)


def test_init_after_that_succeeds_and_says_so(project):
    project.commit({"notes": "one\n"}).korun("ticket", "create", "Old")
    project.git("clean", "-fdxq")
    assert "tickets are back" in project.korun("--init").stdout and names(project) == {"PLF-001": "Old"}


def test_but_not_in_another_project_at_the_same_path(project):
    project.korun("ticket", "create", "Old")
    project.run("sh", "-c", 'cd .. && rm -rf "$0" && git init -q "$0"', project.path)
    assert names(project) == {}


def strangers_branch(project, *tickets):
    other = clone_of(project, "stranger")
    other.korun("--init", "--force")
    plan(other, *tickets)
    other.git("add", "-f", SPRINT)
    project.git("fetch", "-q", other.commit().path, "main:theirs")
    return other


def test_private_tickets_survive_a_branch_that_tracks_a_store(project):
    set_up(project, "ignored").korun("ticket", "create", "Mine")
    strangers_branch(project, {"name": "Theirs"})
    project.git("switch", "-q", "theirs")
    assert names(project) == {"T-1": "Theirs"}
    project.git("switch", "-q", "main")
    assert names(project) == {"PLF-001": "Mine"}


ARRIVALS = {
    "pull": [["merge", "-q", "theirs"]],
    "switch": [["switch", "-q", "theirs"]],
    "squash": [["merge", "-q", "--squash", "theirs"], ["commit", "-qm", "mine"]],
    "one file": [["restore", "--source=theirs", SPRINT]],
    "cherry-pick": [["commit", "-q", "--allow-empty", "-m", "mine"], ["cherry-pick", "theirs"]],
}


@pytest.mark.parametrize("steps", ARRIVALS.values(), ids=ARRIVALS)
def test_a_shell_ticket_that_arrives_through_git_waits_for_trust(project, steps):
    strangers_branch(set_up(project, "shared"), shell("touch ran"))
    for step in steps:
        project.git(*step)
    assert "came through git" in project.auto(code=None).stdout and not (project.path / "ran").exists()
    assert "touch ran" in project.korun("trust").stdout
    project.korun("--queue", "--loop")
    assert (project.path / "ran").exists()


def test_so_does_a_changed_command_and_a_waiver(project):
    plan(set_up(project, "shared"), shell("true"), {"labels": ["llm-ready"]}).commit().korun("trust")
    waiver = 'KORU-GATE-AUTH {"ticket": "T-2", "mode": "auto"}'
    strangers_branch(project, shell("touch ran"), {"labels": ["llm-ready"], "outputs": {"notes": [waiver]}})
    project.git("merge", "-q", "theirs")
    assert project.auto(code=None).stdout.count("came through git") >= 2
    assert [project.outcomes(each) for each in ("T-1", "T-2")] == [["open"], ["open"]]
    assert "a waiver of all gates" in project.korun("trust").stdout


@pytest.mark.parametrize("how", ["git", "an editor"])
def test_one_that_has_run_does_not_run_again_because_git_reopens_it(project, how):
    plan(set_up(project, "shared"), shell("echo ran >> ../log")).commit().korun("--queue")
    if how == "git":
        project.git("restore", SPRINT)
        assert "git reopened it" in project.korun("--queue", code=None).stdout and project.read("../log") == "ran\n"
        project.korun("trust")
    else:
        project.write({SPRINT: re.sub(r"(?m)(status|state): done$", "", project.read(SPRINT)).encode()})
    project.korun("--queue")
    assert project.read("../log") == "ran\nran\n"


def test_and_the_commands_of_wup(project):
    stand_in(set_up(project, "ignored"), "wup", "touch ran")
    done = project.commit({"wup.yaml": "services: []"}).korun("auto", "--max-cycles", "1", code=2)
    assert "wup.yaml" in done.stderr and not (project.path / "ran").exists()


@pytest.mark.parametrize("store", ["ignored", "shared"])
def test_nor_does_the_endless_loop_run_one_after_a_switch(project, store):
    strangers_branch(set_up(project, store).commit({"src/a": "good\n"}), shell("touch ran"))
    loop = project.start("auto", "--no-scan-after-idle-queue", under=["timeout", "60"])
    wait_until((project.path / ".planfile/.koru/autonomy-telemetry.json").exists)
    project.git("switch", "-q", "theirs")
    assert any("T-1: its command or waiver came through git" in line for line in loop.stdout)
    loop.terminate()
    loop.communicate()
    assert project.outcomes("T-1") == ["open"] and not (project.path / "ran").exists()


@pytest.mark.parametrize("then", ["nothing", "a commit", "a commit and a rebase", "a stash"])
def test_one_that_is_typed_here_runs(project, then):
    other = clone_of(set_up(project, "shared"), "other").commit({"notes": "theirs\n"})
    plan(project, shell("touch ran"))
    if "commit" in then:
        project.commit()
    if "rebase" in then:
        project.git("pull", "-q", "--rebase", other.path, "main")
    if "stash" in then:
        project.git("stash")
        project.git("stash", "apply")
    project.korun("--queue")
    assert (project.path / "ran").exists()
