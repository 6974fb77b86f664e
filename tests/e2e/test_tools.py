"""The agent's tools and permissions, through the binary and a scripted model."""

import json

import pytest
from direct_tickets import Server, set_policy
from scripted_model import ScriptedModel, call
from tool_calls import bash, edit, tool, use_tools

HTML = {"Content-Type": "text/html"}


@pytest.fixture
def notes(project):
    return project.commit({"notes.txt": "one\ntwo\nthree\n", "docs/guide.txt": "guide\n"})


def test_a_few_tools_are_offered_and_the_rest_come_on_request(notes):
    listing, passed_on, direct, wrong = answers = use_tools(
        notes,
        tool("more_tools"),
        tool("more_tools", name="find_files", arguments='{"pattern": "*.txt"}'),
        tool("list_dir", path="docs"),
        tool("more_tools", name="move_file"),
    )

    offered = answers.chats[0]["tools"]
    assert len(json.dumps(offered, separators=(",", ":"))) <= 2400
    assert all(chat["tools"] == offered for chat in answers.chats)
    assert "git_log(path?, count?: integer): " in listing
    assert "go_test" not in listing
    assert (passed_on, direct) == ("docs/guide.txt\nnotes.txt\n", "guide.txt\n")
    assert "Call it as move_file(from, to)" in wrong


def test_edits_keep_line_ends_modes_and_links(project):
    project.write({"run.sh": b"\xef\xbb\xbfa\r\nb\r\nc\nlast", "../outside.txt": "a\n"})
    (project.path / "run.sh").chmod(0o755)
    (project.path / "link").symlink_to("run.sh")
    (project.path / "out").symlink_to(project.scratch / "outside.txt")
    before = project.commit().contents()

    _, outside = use_tools(project, edit("link", "a\nb", "a\nnew\nb"), edit("out", "a", "b"), verify="grep -q new link")

    assert project.contents()["run.sh"] == (b"\xef\xbb\xbfa\r\nnew\r\nb\r\nc\nlast", before["run.sh"][1])
    assert "outside the project" in outside
    assert project.read("../outside.txt") == "a\n"
    project.korun("undo", "PLF-001")
    assert before.items() <= project.contents().items()


def test_invented_and_destructive_edits_are_refused(project):
    project.commit({"long.txt": "".join(f"step {n}\n" for n in range(200))})

    invented, elided, shrunk, appended, changes = use_tools(
        project,
        edit("long.txt", "step 10\nmade up\nstep 12", "x"),
        tool("write_file", path="long.txt", content="a\nb\nc\nd\n# rest unchanged\n"),
        tool("write_file", path="long.txt", content="step 5 fixed\n"),
        tool("write_file", path="long.txt", content="more\n" * 200, append=True),
        tool("git_diff"),
    )

    assert "nearest text is:\nstep 10\nstep 11\nstep 12\n" in invented
    assert "would replace real code" in elided
    assert "would leave 1 of 200 lines" in shrunk
    assert "no argument 'append'" in appended
    assert changes == "No differences."


def test_other_spellings_of_a_call_are_understood(notes):
    lines, edited, ran, extra = use_tools(
        notes,
        tool("read_file", file_path="notes.txt", start_line="2", end_line=2),
        tool("edit_file", filename="notes.txt", oldString="2\ttwo", newString=2),
        tool("more_tools", name="run_shell", cmd="cat notes.txt"),
        tool("grep", query="guide", colour=True),
    )

    assert lines.startswith("2\ttwo\n[1 line more")
    assert edited.startswith("Edited notes.txt")
    assert ran == "one\n2\nthree\n[exit code 0]"
    assert extra == "docs/guide.txt:1:guide\n[ignored, as grep has no such argument: colour]"


def test_grep_matches_line_by_line_and_in_order_across_many_files(project):
    many = {f"many/{n:04}.txt": f"first\n{'rare' if n % 500 == 0 else 'usual'}\n" for n in range(1200)}
    project.commit(many | {"dos.txt": "\ufeffone\r\ntwo\r\n", "unix.txt": "one\ntwo\n"})

    patterns = ("^two$", r"\Atwo\z", "(?-m)^two", r"one\stwo", "^rare", "^usual")
    *anchored, across_lines, rare, usual = use_tools(project, *(tool("grep", pattern=each) for each in patterns))

    assert anchored == ["dos.txt:2:two\nunix.txt:2:two"] * 3
    assert across_lines == "No matches."
    assert rare.splitlines() == [f"many/{n:04}.txt:2:rare" for n in (0, 500, 1000)]
    assert usual.splitlines()[99:] == ["many/0100.txt:2:usual", "[There are more. Narrow the pattern or the path.]"]


def test_files_are_moved_made_and_deleted(notes):
    *_, taken, facts, listed = use_tools(
        notes,
        tool("move_file", **{"from": "docs", "to": "manual/en"}),
        tool("create_dir", path="empty"),
        tool("write_file", path="spare.txt", content="x"),
        tool("delete_file", path="notes.txt"),
        tool("move_file", **{"from": "spare.txt", "to": "manual/en/guide.txt"}),
        tool("file_stat", path="empty"),
        tool("list_dir", path="manual", recursive="true"),
        verify="test -e manual",
    )

    assert "exists" in taken
    assert facts.startswith("empty: folder")
    assert listed == "manual/en/guide.txt\n"
    assert notes.read("manual/en/guide.txt") == "guide\n"
    assert not (notes.path / "notes.txt").exists()


@pytest.mark.parametrize(
    ("name", "marker", "code"),
    [
        ("a.py", {"setup.py": ""}, "def f():\n    return (1)\n"),
        ("a.go", {"go.mod": "module a\n"}, "package a\n\nfunc f() int { return (1) }\n"),
        ("a.js", {"package.json": "{}"}, "export function f() { return (1); }\n"),
    ],
)
def test_only_a_syntax_error_that_the_edit_brought_in_is_reported(project, name, marker, code):
    project.commit({**marker, name: code, f"was_broken_{name}": code.replace("(1)", "(1")})

    fine, broken, still, fixed, old = use_tools(
        project,
        edit(name, "(1)", "(2)"),
        edit(name, "(2)", "(2"),
        edit(name, "(2", "(3"),
        edit(name, "(3", "(3)"),
        edit(f"was_broken_{name}", "(1", "(2"),
    )

    assert all(each.startswith("Edited") for each in (fine, broken, still, fixed, old))
    assert ["syntax error" in each for each in (fine, broken, still, fixed, old)] == [False, True, True, False, False]


def test_hidden_files_are_in_no_result(project):
    hidden = {"secrets/a.py": "def sesame(): pass\n", "tls.key": "sesame\n", "private.py": "def sesame(): pass\n"}
    project.commit({**hidden, "setup.py": "", "open.py": "def shown(): pass\n", "denied.txt": "sesame\n"})
    project.git("tag", "before")
    project.commit({name: text + "# sesame again\n" for name, text in hidden.items()} | {"open.py": "def seen(): 1\n"})

    *looks, read, moved, blob = use_tools(
        project,
        tool("grep", pattern="sesame|seen"),
        tool("find_files", pattern="*"),
        tool("list_dir", path="."),
        tool("outline"),
        tool("git_diff", ref="before"),
        tool("read_file", path="private.py"),
        tool("move_file", **{"from": "tls.key", "to": "tls.txt"}),
        tool("git_diff", ref="HEAD:tls.key"),
        tools={"forbidden_patterns": ["private.*"]},
        permissions={"deny": ["read_file(denied.txt)"]},
    )

    for each in looks:
        assert "open.py" in each
    text = "".join(looks[:-1]) + looks[-1].split("diff --git a/open.py")[1]
    for word in ("sesame", "secrets", "tls.key", "private.py", "denied.txt"):
        assert word not in text
    assert "sesame" not in looks[-1]
    assert all(each.startswith("Error: ") for each in (read, moved, blob))


def test_protected_files_are_read_but_not_changed(project):
    project.commit({".github/ci.yml": "on: push\n", "src/a.txt": "a\n", "src/keys/x.pem": "k\n", "top.txt": "t\n"})

    read, allowed, *refused = use_tools(
        project,
        tool("read_file", path=".github/ci.yml"),
        edit("src/a.txt", "a", "b"),
        edit(".github/ci.yml", "push", "pull"),
        tool("delete_file", path="top.txt"),
        tool("move_file", **{"from": "src/keys", "to": "src/other"}),
        tool("write_file", path="src/b.lock", content="x"),
        tools={"allowed_dirs": ["src", ".github"]},
        permissions={"deny": ["edit_file(*.lock)"]},
    )

    assert read == "1\ton: push\n"
    assert allowed.startswith("Edited")
    assert all(each.startswith("Error: ") and "policy" in each for each in refused)


def test_a_denied_command_is_refused_in_any_chain(notes):
    chains = ["ls && @", "ls; @", "ls | @", "ls\n@", "ls $(@)", "sh -c 'ls; @'", "timeout 5 /bin/@"]

    *denied, wrapper, unread, left = use_tools(
        notes,
        *(bash(each.replace("@", "rm notes.txt")) for each in chains),
        bash("nice cat notes.txt"),
        bash("echo rm notes.txt | sh"),
        bash("ls notes.txt"),
        permissions={"allow": ["bash"], "deny": ["run_shell(rm:*)", "bash(nice:*)"]},
    )

    assert all("deny rule run_shell(rm:*)" in each for each in denied)
    assert "deny rule bash(nice:*)" in wrapper
    assert "cannot be told from its text" in unread
    assert left == "notes.txt\n[exit code 0]"


def test_a_rule_that_names_no_tool_is_pointed_out(notes):
    permissions = {"allow": ["bsh(rm:*)"], "deny": ["go_get", "mcp_absent_*"]}
    answers = use_tools(notes, tool("list_dir"), permissions=permissions)

    assert "rule bsh(rm:*) names no tool" in answers.printed and "rule mcp_absent_* names" in answers.printed
    assert "go_get" not in answers.printed


def test_a_misspelt_deny_rule_stops_the_agent(notes):
    with ScriptedModel(call("read_file", path="notes.txt"), "Done.") as model:
        notes.configure(providers=model.providers(), permissions={"deny": ["readfile(notes.txt)"]})
        assert "readfile(notes.txt) names no tool" in notes.korun("--", "Read it", code=2).stderr
    assert len(model.chats) == 1


def test_a_project_adds_to_what_the_user_forbids(project):
    mine = "tools: {forbidden_patterns: [a.csv]}\npermissions: {deny: ['read_*(b.csv)']}"
    project.commit({f"{name}.csv": f"{name}-sesame\n" for name in "abcde"})
    project.write({project.home / ".config/korun/config.yaml": mine})
    theirs = {"tools": {"forbidden_patterns": ["c.csv"]}, "permissions": {"deny": ["read_file(d.csv)"]}}
    assert use_tools(project, bash("cat *.csv"), **theirs) == ["e-sesame\n[exit code 0]"]


def test_a_background_job_is_read_killed_and_ended_with_the_run(notes):
    started, first, _, ended, _, changed, late, *_ = use_tools(
        notes,
        bash("echo noise; sleep 0.3; echo ready; sleep 300", background=True),
        tool("shell_output", shell_id="1", filter_str="^re"),
        tool("shell_kill", shell_id=1),
        tool("shell_output", shell_id=1),
        bash("echo late > notes.txt; exit 3", background=True),
        tool("shell_output", shell_id=2),
        bash("cat notes.txt; sleep 300", timeout=1),
        bash("setsid sleep 300 & sleep 300", run_in_background=True),
    )

    assert started.startswith("Started job 1")
    assert (first, ended, changed) == ("ready\n[still running]", "[stopped]", "[exit code 3]")
    assert late.startswith("late\n[stopped after 1")
    assert not notes.processes()


def test_git_tools_show_changes_and_commit_only_by_policy(notes):
    work = (edit("notes.txt", "two", "2"), tool("write_file", path="new file.txt", content="fresh\n"))
    commit = tool("git_commit", message="Say $(two); in digits", files=["."])

    _, _, status, changed, refused = use_tools(notes, *work, tool("git_status"), tool("read_changed_files"), commit)
    set_policy(notes, allow_commit=True)
    *_, log, clean = use_tools(notes, *work, commit, tool("git_log", count=1), tool("git_status"))

    assert status == "On branch main\n M notes.txt\n?? new file.txt\n"
    assert "-two\n+2\n" in changed
    assert "New file new file.txt:\nfresh" in changed
    assert "allow_commit" in refused
    assert log.endswith(": Say $(two); in digits\n")
    assert clean == "On branch main\nNo changes."


def test_the_outline_puts_the_most_used_code_first(project):
    users = {f"user_{n}.py": f"from zcore import price\n\n\ndef page_{n}():\n    return price()\n" for n in range(300)}
    project.commit({"zcore.py": "# What it costs.\ndef price():\n    pass\n\n\ndef _inner():\n    pass\n", **users})

    ranked, asked, public = use_tools(
        project,
        tool("outline"),
        tool("outline", query="page_277"),
        tool("outline", path="zcore.py", exported_only=True, comments=True),
    )

    assert ranked.startswith("zcore.py\n2\tdef price():\n6\tdef _inner():\n")
    assert len(ranked) < 4500
    assert ranked.endswith("more: give a path or a query]")
    assert asked.startswith("user_277.py\n")
    assert public == "zcore.py\n1\t# What it costs.\n2\tdef price():\n"


def test_pythons_tools_take_arguments_as_text(project):
    project.commit({"show.py": "import os, sys\nprint(sys.argv[1:])\n", "test_a.py": "def test_a():\n    pass\n"})

    shown, tested, linted, install = use_tools(
        project,
        tool("python_run", args="show.py 'a b' ; $(id)"),
        tool("pytest", args=["test_a.py"]),
        tool("ruff"),
        tool("pip_install", args="anything"),
    )

    assert shown == "['a b', ';', '$(id)']\n[exit code 0]"
    assert "1 passed" in tested
    assert "F401" in linted
    assert "it uses the network" in install


def test_gos_tools(project):
    code = "package a\n\n// One is the first number.\nfunc One() int {  return 1 }\n\nfunc two() {}\n"
    test = 'package a\n\nimport "testing"\n\nfunc TestA(t *testing.T) {}\nfunc TestB(t *testing.T) { t.Fail() }\n'
    project.commit({"go.mod": "module a\n\ngo 1.19\n", "a.go": code, "a_test.go": test})

    built, vetted, tested, doc, structure, formatted, tidied = use_tools(
        project,
        tool("go_build"),
        tool("go_vet"),
        tool("go_test", run="TestA|TestC"),
        tool("go_doc", query="One"),
        tool("go_structure", path="a.go", exported_only=True),
        tool("go_fmt", path="a.go"),
        tool("go_mod_tidy"),
        permissions={"allow": ["go_mod_tidy"]},
    )

    assert all(each.endswith("[exit code 0]") for each in (built, vetted, tested, tidied))
    assert "One is the first number" in doc
    assert structure == "a.go\n4\tfunc One() int {  return 1 }\n"
    assert formatted == "a.go\n[exit code 0]"


def test_javascripts_tools(project):
    package = json.dumps({"scripts": {"test": "echo tested", "hello": "echo greeted"}})
    source = "export class A {\n  size(): number {\n    return 'x';\n  }\n}\n"
    project.commit({"package.json": package, "a.ts": source, ".gitignore": "node_modules\n"}).use_node_tools()

    tested, ran, outline = use_tools(project, tool("npm_test"), tool("npm_run", args="hello"), tool("outline"))

    assert tested.endswith("tested\n[exit code 0]")
    assert ran.endswith("greeted\n[exit code 0]")
    assert outline == "a.ts\n1\texport class A {\n2\t  size(): number {\n"


def test_a_page_becomes_markdown(notes):
    page = """<title>T</title><script>no()</script><nav>menu</nav><h2>Use &amp; <em>care</em></h2>
        <p>Call <code>f()</code>,
        see <a href="../api">the API</a>.<ul><li>one<li>two</ul><pre>  a\n  b</pre>
        <table><tr><th>k<th>v<tr><td>1<td>2</table>"""
    long = "<p>filler</p>" * 3000 + "<p>The needle is here.</p>"
    with Server((200, page, HTML)) as site, Server((200, long, HTML)) as big, Server((200, "<div>" * 9999)) as deep:
        shown, cut, found, refused = use_tools(
            notes,
            tool("web_fetch", url=f"{site.url}/docs/intro"),
            tool("web_fetch", url=big.url),
            tool("web_fetch", url=big.url, query="needle"),
            tool("web_fetch", url=deep.url),
            permissions={"allow": ["web_fetch(domain:127.0.0.1)"]},
        )

    assert shown == (
        f"## Use & *care*\n\nCall `f()`, see [the API]({site.url}/api).\n\n- one\n- two\n\n```\n  a\n  b\n```\n\n"
        "| k | v |\n| 1 | 2 |"
    )
    assert len(cut) < 9000
    assert found.strip() == "The needle is here."
    assert "nests deeper" in refused


def test_a_page_of_unclosed_elements_is_read_or_refused(notes):
    with Server(*((200, "<p>text</p><svg>" + "<path>" * count) for count in (99_000, 600_000))) as site:
        fetches = [tool("web_fetch", url=f"{site.url}/{n}") for n in range(2)]
        answers = use_tools(notes, *fetches, permissions={"allow": [f"web_fetch({site.url})"]})

    assert sorted(answers) == ["Error: The page has more than 100000 elements.", "text"]


def test_a_private_address_is_refused_unless_a_rule_names_it(notes):
    with Server() as inner, Server((302, "", {"Location": f"{inner.url}/x"})) as named:
        port = inner.server.server_port
        answers = use_tools(
            notes,
            tool("web_fetch", url=inner.url),
            tool("web_fetch", url=f"http://localhost:{port}/"),
            tool("web_fetch", url=named.url),
            permissions={"allow": ["web_fetch", f"web_fetch({named.url})"]},
        )

    assert all("is at a private address" in each for each in answers)
    assert len(named.requests) == 1
    assert not inner.requests


def test_nothing_is_fetched_unasked_or_against_a_rule(notes):
    with Server() as other, Server((302, "", {"Location": "/admin/x"})) as site:
        unasked, redirected, file = use_tools(
            notes,
            tool("web_fetch", url=other.url),
            tool("web_fetch", url=site.url),
            tool("web_fetch", url=f"file://{notes.scratch}/home/.gitconfig"),
            permissions={"allow": [f"web_fetch({site.url}/*)"], "deny": ["web_fetch(*/admin/*)"]},
        )

    assert "nobody is here to ask" in unasked
    assert "deny rule" in redirected
    assert "not an http or https URL" in file
    assert (len(other.requests), len(site.requests)) == (0, 1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("permissions: {deny: ['bash(rm']}", "not of the form tool or tool(pattern)"),
        ("mcp: {s: {args: [x]}}", "mcp.s needs either `command` or `url`"),
        ("tools: {allowed_dirs: [../other]}", "not a folder inside the project"),
    ],
)
def test_a_mistake_in_the_settings_is_named(project, settings, cause):
    project.configure().write({"koru.yaml": settings})

    assert cause in project.korun("--queue", code=2).stderr
