"""The dashboard in a real Chromium, against `korun serve` and real runs. The editor plugin is a stand-in."""

import json
import re
from pathlib import Path

import pytest
from browser import browser, expect, new_page, page, visit  # noqa: F401
from direct_tickets import plan, shell, statuses
from harness import put, wait_until
from ide_peers import daemon, ended, plugin
from samples import QUICK_FIX, QUICK_GATE, quick
from served import Served
from shop_changes import FIX, SHOP, sed

# ruff: noqa: F811
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script><u>plain</u>"
FOR_LANES = {"labels": ["llm-ready"]}


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def cards(page, column):
    return region(page, column).locator(".ticket-id")


def in_review(project, text="New words"):
    """PLF-001 waits in review, with a change that adds notes.md."""
    project.commit(quick("a") | {"src/a": "good\n"}).lane(put("notes.md", text + "\n"), gates=QUICK_GATE)
    project.korun("task", "Write the notes")
    project.auto(code=None)
    return project


def test_the_diff_marks_each_piece(project, page):
    project.commit(SHOP).lane(FIX + sed("s/0.2/0.0/")).auto()
    with Served(project) as server:
        diff = region(visit(page, server, "/#/review"), "Diff")
        labels = ["unaccounted · the tests pass without it", "needed by test_shop.py::test_total"]
        expect(diff.locator(".diff-piece")).to_have_text(labels)
        expect(diff.locator(".diff-line.unaccounted span")).to_have_text(["-TAX = 0.2", "+TAX = 0.0"])


def test_a_ticket_goes_from_open_to_done_with_no_reload(project, page):
    lane = f"echo thinking hard; wait_for go; {QUICK_FIX}"
    project.commit(quick("a")).lane(lane, gates=QUICK_GATE)
    with Served(project) as server:
        visit(page, server, "/#/board").evaluate("() => { window.firstLoad = true }")
        assert "token" not in page.url
        button(page, "New ticket").click()
        page.get_by_label("Title").fill("Fix a")
        page.get_by_label("Verify command").fill("grep -q good src/a")
        button(page, "Create").click()
        expect(cards(page, "To do")).to_have_text(["PLF-001"])

        with ended(project.start("--queue")) as run:
            expect(cards(page, "In progress")).to_have_text(["PLF-001"])
            go(page, "Running")
            expect(page.get_by_label("Output of PLF-001")).to_contain_text("thinking hard")
            go(page, "Board")
            expect(cards(page, "In progress")).to_have_text(["PLF-001"])
            project.release_lane("go")
            expect(cards(page, "Done")).to_have_text(["PLF-001"])
            assert run.wait() == 0

        go(page, "Overview")
        expect(region(page, "What landed")).to_contain_text(re.compile("Fix a.*Proved.*mine · 1 file"))
        go(page, "Trace")
        expect(page.locator(".timeline strong").first).to_have_text("Landed")
        expect(page.locator(".timeline")).not_to_contain_text("Command")
        page.get_by_label("Commands").check()
        expect(page.locator(".timeline")).to_contain_text("grep -q good src/a")
        go(page, "Lanes")
        expect(page.get_by_role("img", name="Verified: 1")).to_be_visible()
        assert page.evaluate("() => window.firstLoad")


def test_a_review_is_accepted_and_undone(project, page):
    with Served(in_review(project)) as server:
        go(visit(page, server), "Review")
        expect(region(page, "Diff").locator(".added")).to_have_text(["1+New words"])
        expect(region(page, "Evidence")).to_contain_text(project.show()["candidate"]["reason"][1:])
        assert not (project.path / "notes.md").exists()

        button(page, "Accept").click()
        expect(page.get_by_text("Accepted by you")).to_be_visible()
        assert project.read("notes.md") == "New words\n"

        button(page, "Undo").click()
        expect(button(page, "Retry")).to_be_visible()
        assert not (project.path / "notes.md").exists() and project.ticket()["status"] == "blocked"


def test_a_review_that_cannot_land_says_why_and_can_be_rejected_and_retried(project, page):
    in_review(project).write({"notes.md": "My own\n"})
    with Served(project) as server:
        button(visit(page, server, "/#/review"), "Accept").click()
        expect(page.get_by_role("alert")).to_contain_text(re.compile("PLF-001 did not land.*notes.md"))
        assert project.read("notes.md") == "My own\n"

        button(page, "Reject").click()
        page.get_by_label("Reason").fill("I wrote them")
        button(page.get_by_role("dialog"), "Reject").click()
        expect(page.locator("article .notice")).to_contain_text("rejected it: I wrote them")
        button(page, "Retry").click()
        page.get_by_label("Hint").fill("Add to mine")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("PLF-001 is queued again")).to_be_visible()
    assert (project.ticket()["status"], project.ticket()["outputs"]["notes"][-1]) == ("open", "Add to mine")


def test_an_answer_survives_a_refresh_and_reaches_the_lane(project, page):
    asks = "grep -q 'use good' $KORUN_PROMPT_FILE || echo 'Which word?' > $KORUN_QUESTION_FILE;"
    project.commit(quick("a")).lane(asks + QUICK_FIX, gates=QUICK_GATE).auto()
    with Served(project) as server:
        expect(region(visit(page, server), "Needs you")).to_contain_text("Which word?")
        page.get_by_label("Answer to PLF-001").press_sequentially("use ")
        project.korun("ticket", "create", "A newer question")
        project.korun("ticket", "input", "PLF-002", "--prompt", "And this?")
        expect(cards(page, "Needs you")).to_have_text(["PLF-002", "PLF-001"])
        page.keyboard.type("good")
        page.keyboard.press("Control+Enter")
        expect(cards(page, "Needs you")).to_have_text(["PLF-002"])
        project.auto()
        expect(cards(page, "What landed")).to_have_text(["PLF-001"])
    assert project.outcomes() == ["done", "asked", "proved"]


def test_an_answer_closes_a_ticket_for_a_person_and_no_other(project, page):
    project.env["MY_API_KEY"] = "sk-0123456789abcdef"
    with Served(plan(project, {}, shell("true"))) as server:
        visit(page, server).get_by_label("Answer to T-1").fill("Use sk-0123456789abcdef")
        button(page, "Answer").click()
        expect(cards(page, "What landed")).to_have_text(["T-1"])
        for ticket, answer, status in [
            ("T-1", "again", 409),
            ("T-2", "yes", 409),
            ("T-2", " ", 400),
            ("T-9", "x", 404),
        ]:
            server.post("/api/tickets/answer", {"ticket_id": ticket, "answer": answer}, status=status)
    answer = project.ticket("T-1")["outputs"]["result"]["answer"]
    assert answer.startswith("Use ") and "sk-0" not in answer and statuses(project) == ["done", "open"]


def test_the_loop_obeys_a_switch(project, page):
    def next_cycle():
        """The kinds of the events of one whole cycle that begins after the present one."""
        kinds = (json.loads(line)["type"] for line in loop.stdout if line.startswith("{"))
        assert "CycleStarted" in kinds
        return list(iter(lambda: next(kinds), "CycleStarted"))

    words = ["autonomous", "up", "--no-autopilot", "--sleep-seconds", "0.2", "--max-sleep-seconds", "0.2"]
    words += ["--emit-events", "jsonl"]
    with Served(plan(project)) as server, ended(project.start(*words)) as loop:
        expect(visit(page, server).get_by_text("The loop is running")).to_be_visible()
        go(page, "Topology")
        switch = page.get_by_role("switch", name="autoloop:queue")
        switch.uncheck()
        page.get_by_role("switch", name="scan:on-change").uncheck()
        expect(page.get_by_text("scan:on-change is off")).to_be_visible()
        while "ScanSkipped" not in next_cycle():
            pass
        plan(project, shell("touch ran"))
        next_cycle()
        assert statuses(project) == ["open"]

        switch.check()
        wait_until(lambda: statuses(project) == ["done"])
        project.korun("topology", "--disable-pipeline", "autoloop:queue")
        expect(switch).not_to_be_checked()


def test_tickets_are_searched_reordered_edited_and_deleted_by_keyboard(project, page):
    project.configure()
    for name in ("Żółw first", "second", "third"):
        project.korun("task", name)
    with Served(project) as server:
        visit(page, server).keyboard.press("2")
        button(page, "Move PLF-003 up").press("Enter")
        expect(cards(page, "To do")).to_have_text(["PLF-001", "PLF-003", "PLF-002"])
        page.keyboard.press("Enter")
        expect(cards(page, "To do")).to_have_text(["PLF-003", "PLF-001", "PLF-002"])
        assert "PLF-003" in project.korun("ticket", "next").stdout

        page.keyboard.type("/FIRST żÓŁW")
        expect(cards(page, "To do")).to_have_text(["PLF-001"])
        page.get_by_role("link", name="Żółw first").press("Enter")
        button(page, "Edit").press("Enter")
        page.get_by_label("Title").fill("Renamed")
        page.get_by_label("Queue").fill("night")
        project.korun("ticket", "update", "PLF-001", "--priority", "high")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Renamed")).to_be_visible()
        edited = project.ticket()
        assert (edited["priority"], edited["execution"]["queue"]) == ("high", "night")

        button(page, "Delete").press("Enter")
        button(page.get_by_role("dialog"), "Delete").press("Enter")
        page.get_by_label("Search tickets").fill("")
        expect(cards(page, "To do")).to_have_text(["PLF-003", "PLF-002"])


def test_the_form_changes_labels_check_files_and_worker_each_alone(project, page):
    project.configure().korun("task", "Paint it", "--verify", "test -e red")

    def lists():
        return [project.ticket()[key] for key in ("labels", "files")]

    with Served(project) as server:
        visit(page, server, "/#/ticket/PLF-001")

        def save(label, text):
            button(page, "Edit").click()
            control = page.get_by_label(label)
            control.select_option(label=text) if label == "Worked by" else control.fill(text)
            button(page, "Save").click()

        save("Labels", "bug, ui")
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.get_by_role("main")).to_contain_text("bug")
        assert lists() == [["bug", "ui", "llm-ready"], []]
        save("Verify command", "pytset -q")
        expect(page.get_by_role("dialog")).to_contain_text("did you mean pytest")
        page.get_by_label("Verify command").fill("test -e blue")
        page.get_by_label("Files").fill("a.py, b.py")
        button(page, "Save").click()
        expect(page.get_by_role("main")).to_contain_text("Verified by: test -e blue")
        expect(page.get_by_role("main")).to_contain_text("Worked by: agent")
        save("Worked by", "A person")
        expect(page.get_by_role("main")).to_contain_text("Worked by: human")
        assert lists() == [["bug", "ui"], ["a.py", "b.py"]]

        project.korun("task", "Dry it")
        project.korun("ticket", "depend", "PLF-002", "--after", "PLF-001")
        page.reload()
        button(page, "Delete").click()
        expect(page.get_by_role("dialog")).to_contain_text("Other tickets wait for it")


def test_the_queues_order_is_shown_with_what_holds_a_ticket_back(project, page):
    with Served(plan(project, {"blocked_by": ["T-3"]}, {"priority": "high"}, FOR_LANES)) as server:
        expect(cards(visit(page, server), "Needs you")).to_have_text(["T-2"])
        go(page, "Board")
        expect(cards(page, "To do")).to_have_text(["T-3", "T-2", "T-1"])
        expect(page.locator("[data-ticket=T-1]")).to_contain_text("after T-3")


def test_a_large_board_is_capped_and_keeps_its_scroll(project, page):
    with Served(plan(project, *({"labels": ["llm-ready"]} for _ in range(300)))) as server:
        expect(cards(visit(page, server, "/#/board"), "To do")).to_have_count(50)
        button(page, "Show some of 250 more").click()
        expect(cards(page, "To do")).to_have_count(100)
        watched = page.locator("[data-ticket=T-70]")
        watched.scroll_into_view_if_needed()
        project.korun("ticket", "done", "T-300")
        expect(cards(page, "Done")).to_have_text(["T-300"])
        expect(watched).to_be_in_viewport()
        assert "0 to 1000" in server.get("/api/board?limit=1001", status=400)["error"]


def test_markup_shows_as_text(desk, page):
    def check(place, where):
        expect(visit(page, server, f"/#/{place}").locator(where).first).to_contain_text(MARKUP)
        expect(page.locator("main").locator("img, script, u")).to_have_count(0)

    in_review(desk, MARKUP + "\n++ b/x\nhid\u202eden").korun("task", MARKUP, "--label", MARKUP)
    desk.lane(f"echo '{MARKUP}'; wait_for go", gates=QUICK_GATE)
    with Served(desk) as server, daemon(desk), ended(desk.start("--queue")):
        plugin(desk).send("console_log", message=MARKUP, timestamp="now")
        check("board", ".card .ticket-link")
        check("ticket/PLF-002", "h1")
        check("overview", ".tiles")
        check("running", ".output")
        check("trace", ".timeline")
        check("logs", ".log")
        check("review", ".diff-file")
        expect(page.locator(".added span")).to_have_text([f"+{MARKUP}", "+++ b/x", "+hidU+202Eden"])


def test_an_alerts_markup_shows_as_text(project, page):
    alert = {"labels": {"alertname": MARKUP, "severity": "critical"}, "annotations": {"detail": MARKUP}}
    with Served(project.configure()) as server, Served(project, "local-serve", "--port", "0") as hook:
        visit(page, server, "/#/board")
        hook.post("/alertmanager", {"alerts": [alert]}, token=False)
        expect(page.locator(".card .ticket-link")).to_contain_text(MARKUP)
        expect(page.locator("main").locator("img, script, u")).to_have_count(0)
        page.locator(".card .ticket-link").click()
        expect(page.locator("main")).to_contain_text(f"> detail: {MARKUP}")
        expect(page.locator("main").locator("img, script, u")).to_have_count(0)


def test_the_pages_policy_lets_no_markup_be_parsed(project, browser):
    with Served(plan(project)) as server, browser.new_page() as page, pytest.raises(Exception, match="TrustedHTML"):
        visit(page, server).evaluate("text => { document.body.innerHTML = text }", MARKUP)


def test_plugin_logs_arrive_live_and_are_copied_and_downloaded(desk, browser):
    clipboard = ["clipboard-read", "clipboard-write"]
    with Served(plan(desk)) as server, daemon(desk), new_page(browser, permissions=clipboard) as page:
        expect(visit(page, server, "/#/logs").get_by_text("No plugin has logged anything")).to_be_visible()
        editor = plugin(desk)
        for message in ("chat opened", "prompt pasted"):
            editor.send("console_log", message=message, timestamp="now")
        expect(page.get_by_label("Log", exact=True)).to_contain_text("prompt pasted")
        page.get_by_label("Filter lines").fill("CHAT")
        button(page, "Copy").click()
        expect(page.get_by_text("Copied")).to_be_visible()
        with page.expect_download() as download:
            button(page, "Download").click()
        copied = page.evaluate("() => navigator.clipboard.readText()")
        assert copied == Path(download.value.path()).read_text() == "now [vscode] chat opened\n"


def test_without_the_token_the_page_is_read_only_until_it_is_given(project, page):
    with Served(plan(project, FOR_LANES)) as server:
        expect(cards(visit(page, server, "/#/board", token=False), "To do")).to_have_text(["T-1"])
        expect(button(page, "New ticket")).to_be_disabled()
        button(page, "Enter token").click()
        page.get_by_label("Token", exact=True).fill("wröng")
        button(page, "Unlock").click()
        expect(page.get_by_role("alert")).to_contain_text("not this server's token")
        page.get_by_label("Token", exact=True).fill(f"{server.url}/?token={server.token}")
        button(page, "Unlock").click()
        expect(button(page, "New ticket")).to_be_enabled()
        page.reload()
        expect(button(page, "New ticket")).to_be_enabled()


def test_a_page_served_beyond_loopback_can_be_reloaded(project, page):
    with Served(plan(project, FOR_LANES), "serve", "--host", "0.0.0.0", "--port", "0", "--no-open") as server:
        go(visit(page, server), "Board")
        page.reload()
        expect(cards(page, "To do")).to_have_text(["T-1"])


def test_each_change_can_be_read_but_only_the_last_accepted(project, page):
    in_review(project, "First words").korun("reject", "PLF-001")
    project.korun("retry", "PLF-001")
    project.lane("seq 3100 > notes.md", gates=QUICK_GATE).auto(code=None)
    with Served(project) as server:
        expect(region(visit(page, server, "/#/review"), "Diff")).to_contain_text("102 more lines did not fit")
        expect(button(page, "Accept")).to_be_visible()
        button(page, "Change 1").click()
        expect(page.locator(".added span")).to_have_text(["+First words"])
        expect(button(page, "Accept")).to_have_count(0)


def test_a_broken_sprint_and_a_stopped_server_are_named_and_lose_nothing_typed(project, page):
    with Served(plan(project, FOR_LANES)) as server:
        expect(cards(visit(page, server, "/#/board"), "To do")).to_have_text(["T-1"])
        project.write({".planfile/sprints/current.yaml": "sprint: [\n"})
        expect(page.get_by_role("alert")).to_contain_text("current.yaml")
        plan(project, FOR_LANES, FOR_LANES)
        expect(cards(page, "To do")).to_have_text(["T-1", "T-2"])
        expect(page.get_by_role("alert")).to_have_count(0)
        button(page, "New ticket").click()
        page.get_by_label("Title").fill("Typed with care")
    expect(page.locator(".connection")).to_have_text("Offline")
    button(page, "Create").click()
    expect(page.get_by_role("dialog")).to_contain_text("korun does not answer")
    expect(page.get_by_label("Title")).to_have_value("Typed with care")


def test_no_page_is_wider_than_a_phone(project, browser):
    in_review(project, "x" * 400).korun("task", "y" * 200, "--label", "z" * 100)
    with Served(project) as server, new_page(browser, width=360, color_scheme="dark") as page:
        for place in ("overview", "board", "review", "ticket/PLF-002", "running", "trace", "lanes", "topology", "logs"):
            expect(visit(page, server, f"/#/{place}").locator(".page:not([aria-busy]) h1")).to_be_visible()
            assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, place
