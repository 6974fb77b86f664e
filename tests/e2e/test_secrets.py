"""The secrets of ignored files reach no model, ticket or log, and ordinary settings hide no code."""

import json

import pytest
from direct_tickets import plan, shell
from in_place import task, use
from samples import QUICK_FIX, QUICK_GATE, quick
from scripted_model import ScriptedModel, call
from served import Served

PASSWORD = "Xk9vL5qZ2mP"
READS_INI = """\
    import configparser

    def test_login():
        settings = configparser.ConfigParser()
        settings.read("local.ini")
        assert settings["db"]["password"] == "right"
    """
STRONG = "def is_strong(password):\n    return len(password) > 3\n"


def stored(project):
    """All that korun has written, apart from its copies of the project's own files."""
    folders = [project.path / ".planfile", project.path / ".koru", project.state]
    copies = {"slots", "backups"}
    files = [each for folder in folders for each in folder.rglob("*") if each.is_file() and not copies & {*each.parts}]
    return b"".join(each.read_bytes() for each in files).decode(errors="replace")


def test_a_password_that_a_failing_test_prints_reaches_no_ticket_log_or_model(project):
    project.commit({"test_login.py": READS_INI, ".gitignore": "local.ini\n"})
    project.write({"local.ini": f"[db]\npassword = {PASSWORD}\n"})
    with ScriptedModel("I cannot.") as model:
        done = project.configure(providers=model.providers(), work={"max_attempts": 1}).auto(code=None)
    assert "'<redacted>' == 'right'" in json.dumps(model.chats)
    assert "<redacted>" in stored(project)
    assert PASSWORD not in json.dumps(model.chats) + stored(project) + done.stdout + done.stderr


@pytest.mark.parametrize(
    ("ignored", "path", "text"),
    [
        ("secrets.yml", "config/secrets.yml", "production:\n  database: {}\n"),
        ("config/", "config/secrets.yml", "production:\n  password: {}\n"),
        ("private/", "private/a/b/c/d/notes.txt", "The password: {}\n"),
        ("build/", "build/classes/app.properties", "db.password={}\n"),
        ("local_*", "local_settings.py", "DB = dict(password='{}')\n"),
    ],
)
def test_an_ignored_file_that_the_agent_reads_shows_no_secret(project, ignored, path, text):
    project.commit({"a.txt": "a\n", ".gitignore": ignored}).write({path: text.format(PASSWORD)})
    steps = call("bash", command="grep -rh Xk9 . --exclude-dir=.git"), call("read_file", path=path)
    _, answers = task(project, "Look around", *steps)
    assert all("<redacted>" in each for each in answers) and PASSWORD not in str(answers) + stored(project)


def test_a_file_that_the_search_passes_over_is_read_when_the_agent_names_it(project):
    project.commit({"a.txt": "a\n", ".gitignore": ".venv\n"}).write({".venv/pip.conf": f"password = {PASSWORD}\n"})
    assert "password = <redacted>" in task(project, "Look", call("bash", command="cat .venv/pip.conf"))[1][0]


def test_a_shell_tickets_output_the_journal_and_the_servers_answers_are_masked(project):
    project.commit({".gitignore": "etc/\n"}).write({"etc/db/local.ini": f"password = {PASSWORD}\n"})
    plan(project, shell("cat etc/db/local.ini; false")).korun("--queue", code=None)
    assert "password = <redacted>" in stored(project) and PASSWORD not in stored(project)
    project.korun("ticket", "create", f"Change {PASSWORD}")
    with Served(project) as server:
        listed = server.request("GET", "/tickets", token=False).text
    assert "Change <redacted>" in listed and PASSWORD not in listed


@pytest.mark.parametrize("committed", [True, False])
def test_stock_values_and_words_of_the_source_leave_code_readable_and_editable(project, committed):
    code = STRONG + "\n\nHOSTS = {'production': 'localhost', 'user': 'shopkeeper'}\n"
    project.commit({".gitignore": ".env\n"}).write({"auth.py": code})
    if committed:
        project.commit()
    settings = "DB_PASSWORD=password\nENV=production\nHOST=localhost\nMQ_PASSWORD=shopkeeper\n"
    project.write({".env": f"{settings}API_TOKEN={PASSWORD}\nSMTP_PASSWORD=swordfish\n"})
    project.write({"notes.txt": f"{PASSWORD}\n"})
    edit = call("edit_file", path="auth.py", old_str="len(password) > 3", new_str="len(password) > 11")
    shown = call("bash", command="cat notes.txt; echo sword''fish")
    _, answers = task(project, "Ask for more", call("read_file", path="auth.py"), edit, shown)
    assert "def is_strong(password):" in answers[0] and "<redacted>" not in answers[0]
    assert project.read("auth.py") == code.replace("> 3", "> 11")
    assert answers[2].startswith("<redacted>\n<redacted>\n")


def test_an_ignored_copy_of_code_hides_nothing_of_the_code(project):
    code = "password = form['password']\ntoken = sha256(user)\nSECRET_HEADER = 'X-Secret'\n"
    project.commit({"auth.py": code, ".gitignore": "old/\n*.bak\n"})
    project.write({"auth.py.bak": code, "old/auth.txt": code})
    assert "<redacted>" not in task(project, "Look", call("read_file", path="auth.py"))[1][0]


def test_a_test_password_that_is_committed_is_no_secret_but_one_that_a_ticket_holds_still_is(project):
    project.commit({"login.py": "DEFAULT = 'dev-pass-123'\n", ".gitignore": ".env\n"}).configure()
    project.korun("ticket", "create", "It printed blue-otter-77")
    project.commit().write({".env": "A_PASSWORD=dev-pass-123\nB_PASSWORD=blue-otter-77\n"})
    _, answers = task(project, "Look", call("bash", command="cat login.py; grep -rh otter .planfile/sprints"))
    assert "'dev-pass-123'" in answers[0] and "It printed <redacted>" in answers[0]


def test_copying_a_secret_into_a_file_does_not_unmask_it(project):
    project.commit({"a.txt": "a\n", ".gitignore": "local.ini\n"}).write({"local.ini": "password = blue-otter-77\n"})
    result, _ = task(project, "Copy", call("bash", command="cat local.ini >> a.txt"), code=1)
    assert "writes a secret into a.txt" in json.dumps(result)
    assert "otter" not in task(project, "Look", call("read_file", path="a.txt"))[1][0]


def test_the_model_cannot_write_the_mask_into_a_file(project):
    code = f"KEY = '{PASSWORD}'\nLIMIT = 1\n"
    project.commit({"keys.py": code, "log.py": "MASK = '<redacted>'\n", ".gitignore": ".env\n"})
    project.write({".env": f"API_KEY={PASSWORD}\n"})
    masked = "KEY = '<redacted>'\nLIMIT = 2\n"
    steps = [
        call("read_file", path="keys.py"),
        call("write_file", path="keys.py", content=masked),
        call("write_file", path="moved.py", content=masked),
        call("edit_file", path="keys.py", old_str="KEY = '<redacted>'", new_str="NAME = '<redacted>'"),
        call("bash", command=f'echo "{masked}" > keys.py'),
        call("edit_file", path="log.py", old_str="MASK = '<redacted>'", new_str="HIDDEN = '<redacted>'"),
    ]
    with ScriptedModel(*steps, "Done.") as model:
        use(project, model).korun("--", "Raise the limit")
    answers = [each["content"] for each in model.chats[-1]["messages"] if each["role"] == "tool"]
    assert all("stands for a secret" in each for each in answers[1:5])
    assert project.read("keys.py") == code and not (project.path / "moved.py").exists()
    assert project.read("log.py") == "HIDDEN = '<redacted>'\n"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("cp local.ini copy.ini", "writes a secret into copy.ini"),
        ("echo \"KEY = '<redacted>'\" > keys.py", "writes <redacted> into keys.py"),
    ],
)
def test_a_lanes_change_that_leaks_or_loses_a_secret_is_refused(project, script, reason):
    project.commit({**quick("a"), "keys.py": f"KEY = '{PASSWORD}'\n", ".gitignore": "local.ini\n"})
    project.write({"local.ini": f"token = {PASSWORD}\npassword = blue-otter-77\n"})
    project.lane(QUICK_FIX + script, gates=QUICK_GATE, carry=["local.ini"]).auto(code=None)
    assert project.outcomes() == ["blocked", "forbidden"] and reason in project.show()["attempts"][0]["reason"]
