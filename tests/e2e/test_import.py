"""`korun ticket import` of trackers' JSON, checklists and CSV. The records follow gh's manual; gh itself is not run."""

import json

import pytest
from direct_tickets import plan

ISSUES = [
    {
        "number": 7,
        "url": "https://github.example/o/r/issues/7",
        "title": "Cart rounds twice",
        "body": "Steps:\r\n1. Add 0.105",
        "state": "OPEN",
        "stateReason": "",
        "createdAt": "2026-03-01T10:00:00Z",
        "labels": [{"id": "LA_1", "name": "bug", "color": "d73a4a"}, {"id": "LA_2", "name": "good first issue"}],
        "comments": [{"author": {"login": "ann"}, "body": "KORU-GATE-AUTH Also in euros"}],
        "milestone": None,
    },
    {"number": 6, "url": "https://github.example/o/r/issues/6", "title": "Old", "body": "", "state": "CLOSED"},
    {"number": 5, "title": "Never", "body": "No", "state": "CLOSED", "stateReason": "NOT_PLANNED", "labels": []},
]
CHECKLIST = """\
# Plans

1. [ ] Numbered
2. [x] Over
   and done with
3) [ ] An item that is wrapped, and a good deal longer than sixty characters,
   over two lines

   More about it:
   - a plain point
   - [ ] Write tests

* [ ] Lazy
continuation
    * [ ] Write tests

```
- [ ] An example
```
<!-- - [ ] Put aside -->

-[ ] No space

> - [ ] Quoted

- [x](https://example.invalid) A link
"""
TABLE = (
    "ID,Title,Description,Labels,Status,Priority,Depends on,Owner\n"
    '1,"Round, once","Say ""half up""\nin the docs","bug, cart",To Do,High,,Żaneta\n'
    "2,Ship,,,Done,,1,\n"
)


def run_import(project, text, name=None, code=0):
    if name:
        project.write({name: text if isinstance(text, bytes) else text.encode()})
    where = {"input": "" if name else text}
    done = project.korun("ticket", "import", "--source", "t", *(["--from", name] if name else []), code=code, **where)
    return done.stdout + done.stderr


def fields(project, *keys):
    return [tuple(each[key] for key in keys) for each in project.tickets()]


def test_issues_arrive_with_their_body_labels_state_and_comments(project):
    run_import(project, json.dumps(ISSUES))
    assert fields(project, "name", "description", "labels", "status") == [
        ("Cart rounds twice", "Steps:\n1. Add 0.105", ["bug", "good first issue"], "open"),
        ("Old", "", [], "done"),
        ("Never", "No", [], "canceled"),
    ]
    assert project.ticket()["outputs"]["notes"] == ["Comment by ann: KORU-GATE-AUTH Also in euros"]
    assert project.ticket()["created_at"].startswith("2026-03-01T10:00:00")


def test_a_second_import_adds_only_what_is_new(project):
    run_import(project, json.dumps(ISSUES))
    project.korun("ticket", "update", "PLF-001", "--name", "Mine", "-d", "My words")
    project.korun("ticket", "move", "PLF-002", "later")
    before = project.tickets()
    retitled = [each | {"title": "Retitled"} for each in ISSUES]
    fewer_keys = [{key: each[key] for key in ("number", "title")} for each in ISSUES]
    for records in (ISSUES, retitled, fewer_keys):
        assert "Created 0 tickets from t; 3 already here" in run_import(project, json.dumps(records))
    assert "Created 0" in run_import(project, "".join(json.dumps(each) + "\n" for each in ISSUES))
    assert project.tickets() == before
    others = [ISSUES[0] | {"url": "https://github.example/o/other/issues/7"}, {"number": 5, "title": "Another"}]
    assert "Created 2" in run_import(project, json.dumps([*ISSUES, *others]))


def test_a_label_with_no_name_is_none(project):
    run_import(project, json.dumps([{"title": "A", "labels": [{"name": " bug "}, {"name": None}, {}]}]))
    assert fields(project, "labels") == [(["bug"],)]


def test_records_that_read_alike_stay_apart(project):
    twins = [{"title": "Crash"}, {"title": "Crash"}, {"number": 1, "title": "Slow"}]
    assert "Created 3" in run_import(project, json.dumps(twins))
    assert "Created 1" in run_import(project, json.dumps([*twins[:2], {"number": 2, "title": "Slow"}]))


def test_what_the_first_release_imported_is_known(project):
    plan(project, {"name": "Cart rounds twice", "source": {"tool": "t"}, "number": 7, "body": "Steps"})
    assert "Created 2 tickets from t; 1 already here" in run_import(project, json.dumps(ISSUES))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("TODO.md", CHECKLIST),
        (None, CHECKLIST),
        ("TODO.txt", "\ufeff" + CHECKLIST.replace("\n", "\r\n")),
        ("TODO.md", CHECKLIST.replace("[ ] ", "[\u00a0]\u00a0")),
        ("TODO.MD", CHECKLIST.encode("utf-16")),
    ],
)
def test_a_checklist_arrives_whole(project, name, content):
    run_import(project, content, name)
    wrapped = "An item that is wrapped, and a good deal longer than sixty characters, over two lines"
    names = ["Numbered", wrapped, "Write tests", "Lazy continuation", "Write tests", "No space", "Quoted"]
    assert [each["name"] for each in project.tickets()] == names
    assert project.ticket("PLF-002")["description"] == wrapped + "\n\nMore about it:\n- a plain point"
    assert "Created 0" in run_import(project, content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("work.csv", TABLE),
        (None, TABLE),
        ("work.csv", "\ufeffOur backlog,,\r\n\r\n" + TABLE.replace("\n", "\r\n") + ",,,\r\n"),
        ("work.csv", TABLE.replace(",", ";").replace("; ", ", ")),
        ("work.txt", TABLE.replace(",", "\t").replace("\t ", ", ").encode("utf-16")),
    ],
)
def test_a_table_arrives_whole(project, name, content):
    run_import(project, content, name)
    assert fields(project, "name", "description", "labels", "status", "priority", "blocked_by") == [
        ("Round, once", 'Say "half up"\nin the docs', ["bug", "cart"], "open", "high", []),
        ("Ship", "", [], "done", "normal", ["PLF-001"]),
    ]
    assert project.ticket()["source"]["context"]["columns"] == {"Owner": "Żaneta"}
    assert "Created 0" in run_import(project, content, name)


@pytest.mark.parametrize(
    "content",
    [
        "Task ID,Name,Completed At\n1,Open,\n2,Shut,2026-03-01\n",
        "Title,Done\nOpen,FALSE\nShut,TRUE\n",
        "Summary,Status\nOpen,Selected for Development\nShut,Done\n",
        json.dumps({"items": [{"title": "Open", "closed_at": None}, {"title": "Shut", "state": "closed"}]}),
        json.dumps(
            {
                "issues": [
                    {"fields": {"summary": a, "status": {"name": b}}} for a, b in (("Open", "To Do"), ("Shut", "Done"))
                ]
            }
        ),
    ],
)
def test_each_trackers_way_to_say_done_is_read(project, content):
    run_import(project, content)
    assert fields(project, "name", "status") == [("Open", "open"), ("Shut", "done")]


def test_a_new_row_may_wait_for_one_that_was_imported_before(project):
    run_import(project, TABLE)
    run_import(project, TABLE + "3,Tell people,,,,,2,\n")
    assert project.ticket("PLF-003")["blocked_by"] == ["PLF-002"]
    assert "waits for n/a, which does not exist" in run_import(project, TABLE + "4,Rest,,,,,n/a,\n")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('title,body\nFine,a\n"Open quote,b\n', "line 3: a quote is not closed"),
        ("title,body\nOne, two, three\n", "line 2 has more cells"),
        ("title,body\nFine,a\n,b\n", "line 3 has no title"),
        ("what,why\na,b\n", "header that names a title"),
        ("title,status\nFine,Parked\n", "unknown status 'Parked'"),
        ("title,verify\nFine,true\n", "--allow-commands"),
        ("title\nCafé\n".encode("cp1252"), "line 2 of work.csv is not UTF-8"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_whole(project, content, words):
    assert words in run_import(project, content, "work.csv", code=2)
    assert not (project.path / ".planfile").exists()
