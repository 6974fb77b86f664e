"""`korun wizard` on the command line. Editors and package managers are stand-ins."""

import contextlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from harness import stand_in
from scripted_model import Refusal, ScriptedModel, trusted_tls
from terminal import Terminal, use_model

TREE = {
    "language_default": "en",
    "quick_default": {"path": ["more", "leaf"]},
    "defaults": {"next_steps": [{"en": "Look at {{ticket_id}}", "pl": "Zobacz {{ticket_id}}"}]},
    "nodes": {
        "root": {"prompt": {"en": "Which?", "pl": "Co?"}, "options": [{"id": "more", "label": "More", "next": "b"}]},
        "b": {"prompt": "Then?", "options": [{"id": "leaf", "label": {"pl": "Liść"}, "next": "root", "ticket": "t"}]},
    },
    "tickets": {"t": {"title": "Fix it", "body": "Fix {{project}}.", "labels": ["mine"], "priority": "High"}},
}
SUGGESTION = {"options": [{"label": "Add CSV export", "help": "Users ask.", "body": "Write it.", "verify": "touch x"}]}
# In a process namespace of its own, the wizard sees neither the tester's editors nor those of other tests.
ALONE = ["unshare", "--map-current-user", "--pid", "--fork", "--mount-proc"]


def wizard(project, *args, answers=(), launcher=(), **options):
    """The first question is whether to install an IDE, so one is put on PATH."""
    stand_in(project, "codium", "exit 0")
    typed = "".join(f"{each}\n" for each in answers)
    return project.run(*ALONE, *launcher, project.binary, "wizard", *args, input=typed, **options)


def own_tree(project, tree=TREE):
    file = project.scratch / "tree.json"
    file.write_text(tree if isinstance(tree, str) else json.dumps(tree))
    return "--strategies", file


def settings(project):
    return yaml.safe_load(project.read("koru.yaml"))


def test_quick_sets_a_project_up_and_files_one_ticket_however_often_it_runs(project):
    (project.path / "src").mkdir()
    shown = wizard(project, "--quick", cwd=project.path / "src").stdout
    assert "Created PLF-001" in shown
    assert all(step in shown for step in ("1. korun models", "2. korun auto --until-idle", "3. korun serve"))
    assert "PLF-001 is open already" in wizard(project, "--strategy", "quality.cc_refactor").stdout
    (ticket,) = project.tickets()
    assert "my project" in ticket["description"] and {"koru-wizard", "llm-ready"} <= set(ticket["labels"])


def test_every_template_has_a_quick_path_and_all_its_texts_in_both_languages(project):
    names = [line.split()[0] for line in wizard(project, "--list-templates").stdout.splitlines()]
    assert names == ["default", "web-app", "ml-research", "cli-tool", "library"]
    for name in names:
        tree = json.loads(wizard(project, "--template", name, "--print-tree").stdout)
        options = [option for node in tree["nodes"].values() for option in node["options"]]
        texts = [option[key] for option in options for key in ("label", "help")]
        assert all(text["en"] and text["pl"] for text in texts + [each["body"] for each in tree["tickets"].values()])
        built_in = wizard(project, "--template", name, "--quick", "--no-create").stdout
        assert wizard(project, *own_tree(project, tree), "--quick", "--no-create").stdout == built_in
    assert project.contents() == {} and not (project.path / ".koru").exists()


def test_questions_give_help_take_names_and_go_back(project):
    shown = wizard(project, answers=[1, "?1", 1, "<", 99, "?", "Code quality", "TESTS"]).stdout
    assert shown.count("How the code is divided") == 2 and shown.count("Time and memory") == 1
    assert "Type a number from 1 to 6" in shown and "quality.tests" in shown
    assert project.ticket()["name"] == "Test the most important untested code"


def test_the_end_of_input_cancels_and_writes_nothing(project):
    assert "--quick" in wizard(project, answers=[1, 1], code=130).stderr
    assert project.contents() == {}


def test_languages(project):
    assert "Jakość kodu · Code quality" in wizard(project, "--bilingual", "--no-create", answers=[4, 1]).stdout
    assert "Co dalej" in wizard(project, "--quick", "--no-create", env=project.env | {"LANG": "pl_PL.UTF-8"}).stdout
    wizard(project, "--quick", "--language", "PL")
    assert project.ticket()["name"] == "Uprość najbardziej zawiłą funkcję"


def test_a_tree_of_ones_own_as_windows_saves_it(project):
    text = "\ufeff" + json.dumps(TREE, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    shown = wizard(project, *own_tree(project, text), answers=[1, 1, 1]).stdout
    assert "Which?" in shown and "Liść" in shown and "Look at PLF-001" in shown
    ticket = project.ticket()
    assert (ticket["name"], ticket["priority"]) == ("Fix it", "high") and "Fix my project." in ticket["description"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"next": "b"', '"next": "c"', "leads to 'c', which is not in `nodes`"),
        ('"ticket": "t"', '"ticket": "u"', "leads to 'u', which is not in `tickets`"),
        (', "next": "b"', "", "needs `next` or `ticket`"),
        ('"title"', '"verify": "touch x", "title"', "cannot carry a command"),
        ('"mine"', '"edits-tests"', "cannot loosen the verdict"),
        ('"High"', '"soon"', "critical, high, normal or low"),
        ('"nodes"', '"version": 2, "nodes"', "reads version 1"),
        ('"nodes"', '"root": "z", "nodes"', "lacks the first question"),
        ('"nodes"', '"knots"', "`nodes` and `tickets`"),
        ('"nodes"', "nodes", "tree.json"),
    ],
)
def test_a_faulty_tree_is_refused_with_its_cause(project, old, new, message):
    assert message in wizard(project, *own_tree(project, json.dumps(TREE).replace(old, new)), "--quick", code=2).stderr
    assert project.contents() == {}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--strategy quality", "add one of cc_refactor, tests"),
        ("--strategy quality.nope", "no option 'nope'"),
        ("--strategy quality.tests.more", "ends at 'tests'"),
        ("--template nope", "--list-templates"),
        ("--template library --strategies x.json", "not both"),
        ("--strategies x.json", "x.json"),
        ("--gui --quick", "do not go with --gui"),
        ("--no-browser", "go with --gui"),
        ("--language english", "not a language"),
    ],
)
def test_wrong_flags(project, flags, message):
    assert message in wizard(project, *flags.split(), code=2).stderr


@contextlib.contextmanager
def https_site(project, pages):
    """`pages` maps a path to its bytes, or to the address that it redirects to. Gives the address and the requests."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            page = pages[self.path]
            body = page if isinstance(page, bytes) else b""
            self.send_response(200 if body else 302)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Location", "/" if body else page)
            self.end_headers()
            with contextlib.suppress(OSError):
                self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = trusted_tls(project).wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def test_a_remote_tree_needs_leave_and_https_and_is_cached(project):
    tree = json.dumps(TREE).encode()
    pages = {"/tree": tree, "/moved": "/tree", "/big": tree + b" " * 2**20}
    with https_site(project, pages) as (site, asked):
        pages["/down"] = plain = site.replace("https", "http") + "/tree"

        def fetch(url, **options):
            return wizard(project, "--quick", "--allow-remote", "--strategies", url, **options)

        assert "--allow-remote" in wizard(project, "--quick", "--strategies", site + "/tree", code=2).stderr
        assert "over https" in fetch(plain, code=2).stderr
        assert "cannot reach" in fetch(site + "/tree", code=2, env=project.env | {"SSL_CERT_FILE": ""}).stderr
        assert asked == []
        assert "over https" in fetch(site + "/down", code=2).stderr
        assert "1024 KiB" in fetch(site + "/big", code=2).stderr
        shown = fetch(site + "/moved").stdout
    assert "Created PLF-001: Fix it" in shown and "Look at" not in shown
    assert "open already" in fetch(site + "/moved").stdout


def test_detection_finds_a_running_editor_its_folder_and_recent_projects(project):
    opened, recent = project.scratch / "open here", project.home / "recent"
    options = project.home / ".config/JetBrains/PyCharm2026.1/options"
    for folder in (opened, recent, options):
        folder.mkdir(parents=True)
    entries = '<entry key="$USER_HOME$/recent"/><entry key="$USER_HOME$/gone"/>'
    (options / "recentProjects.xml").write_text(f"<application><map>{entries}</map></application>")
    zed = shutil.copy("/bin/sh", project.scratch / "zed")
    editor = [zed, "-c", '"$@"; exit', opened]
    found = json.loads(wizard(project, "--detect-only", "--format", "json", launcher=editor).stdout)
    wizard(project, answers=[opened, 1, 4, 1], launcher=editor)
    ides = {ide["id"]: ide for ide in found["ides"]}
    assert (ides["zed"]["pid"], ides["zed"]["path"]) == (1, str(zed))
    assert ides["vscodium"]["running"] is False and found["llx_available"] is False
    projects = {each["path"]: each["source"] for each in found["projects"]}
    assert projects[str(project.path)] == "shell cwd" and projects[str(opened)] == "Zed workspace"
    assert projects[str(recent)] == "JetBrains recent (PyCharm2026.1)" and str(project.home / "gone") not in projects
    assert (opened / ".planfile").exists() and not (project.path / ".planfile").exists()


@pytest.mark.parametrize(("answer", "installs"), [("y", True), ("", False), ("no", False)])
def test_an_ide_is_installed_only_after_a_yes(project, answer, installs):
    record = project.scratch / "installed"
    stand_in(project, "sudo", 'exec "$@"')
    stand_in(project, "snap", f'echo "$@" > {record}')
    alone = [*ALONE, project.binary, "wizard"]
    if json.loads(project.run(*alone, "--detect-only", "--format", "json").stdout)["ides"]:
        pytest.skip("this machine has an IDE")
    shown = project.run(*alone, input=f"vscodium\n{answer}\n1\n4\n1\n").stdout
    assert "snap install codium --classic`? [y/N]" in shown
    assert record.read_text() == "install codium --classic\n" if installs else not record.exists()
    assert ("https://vscodium.com" in shown) != installs


def test_a_local_model_is_offered_saved_and_trusted(project):
    with ScriptedModel("Hello", wire="ollama", name="coder:7b") as model:
        project.env["OLLAMA_HOST"] = model.url
        shown = wizard(project, answers=["The model coder:7b", 4, 1]).stdout
    assert settings(project)["providers"] == model.providers()
    assert (
        "1. korun ticket show PLF-001" in shown and "no sensitive setting has changed" in project.korun("trust").stdout
    )


def test_an_agent_joins_the_lanes_that_are_there(project):
    stand_in(project, "aider", "exit 1")
    project.lane("true")
    assert "Keep what is set: mine" in wizard(project, answers=["agent:aider", 4, 1]).stdout
    assert settings(project)["work"]["ladder"] == ["fixers", "mine", "aider"]


def test_another_server_gets_no_old_key_and_no_key_in_its_address(project):
    project.configure(providers={"default": {"base_url": "http://127.0.0.1:1", "api_key": "old-secret-key"}})
    addresses = ["nonsense", "https://me:secret@models.invalid", "https://models.invalid/v1"]
    assert "KORUN_API_KEY" in wizard(project, answers=["server", *addresses, "big", 4, 1]).stdout
    assert settings(project)["providers"] == {"default": {"base_url": "https://models.invalid/v1", "model": "big"}}
    own = yaml.safe_load((project.home / ".config/korun/config.yaml").read_text())
    assert own == {"send_keys_to": ["https://models.invalid"]}


def test_what_a_clone_brings_is_not_trusted_by_choosing_a_worker(project):
    stand_in(project, "aider", "exit 1")
    project.commit({"koru.yaml": "lanes: {theirs: {command: [sh, -c, 'true']}}\n"})
    assert "1. korun trust" in wizard(project, answers=["agent:aider", 4, 1]).stdout
    assert "lanes.theirs" in project.korun("trust").stdout


def test_a_model_suggests_branches_which_carry_only_text(project):
    project.write({"README.md": "A ledger. Key: hunter2-hunter2", ".env": "KEY=hunter2-hunter2"})
    with ScriptedModel(f"Here:\n```json\n{json.dumps(SUGGESTION)}\n```") as model:
        shown = wizard(use_model(project, model), "--llx", answers=[1, 7]).stdout
    assert "[7] Add CSV export (suggested by the model)" in shown
    (asked,) = map(json.dumps, model.chats)
    assert "A ledger" in asked and "hunter2" not in asked
    assert project.ticket()["name"] == "Add CSV export" and "touch x" not in json.dumps(project.ticket())


@pytest.mark.parametrize("reply", ["} no idea {", Refusal(401, "bad key")])
def test_a_failing_model_leaves_the_tree_as_it_is(project, reply):
    with ScriptedModel(reply) as model:
        shown = wizard(use_model(project, model), "--llx", answers=[1, 4, 1]).stdout
    assert shown.count("without the model's suggestions") == 1 and "Created PLF-001" in shown


def test_auto_hints_at_the_wizard_only_on_a_terminal_in_a_new_project(project):
    assert "`korun wizard`" not in project.auto(code=None).stderr
    auto = f"'{project.binary}' auto --until-idle"
    script = f"KORU_AUTO_SKIP_WIZARD=1 {auto}; echo SECOND; {auto}; echo END; exec cat"
    with Terminal(project, command=["sh", "-c", script], ready="END") as terminal:
        skipped, hinted = terminal.screen().split("SECOND")
    assert "`korun wizard`" in hinted and "`korun wizard`" not in skipped
