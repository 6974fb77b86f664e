"""What a project's files teach the built-in agent: AGENTS.md, rules, snippets, skills and commands."""

import json
from itertools import pairwise

import pytest
import yaml
from in_place import CALC, FIX, use
from scripted_model import Reply, ScriptedModel, call
from tool_calls import tool, use_tools

# KodRun's own examples, with their front matter whole and their bodies cut short.
KODRUN = {
    ".kodrun/kodrun.yaml": """\
providers:
  default:
    base_url: "http://localhost:11434"
    model: "qwen3-coder:30b"
    context_size: 32768
    temperature: 0.7
  embed:
    base_url: "http://localhost:11434"
    model: "nomic-embed-text"

agent:
  provider: default
  auto_fix: true

rag:
  enabled: true
  provider: embed
""",
    ".kodrun/rules/service.md": """\
---
priority: high       # high | normal | low — inclusion order in the prompt
scope: coding        # coding | review | fix | all
globs: "internal/service/**"   # optional — path-scoped rule
---

Conventions: @.kodrun/docs/service.md
""",
    ".kodrun/rules/style.md": """\
---
priority: high
scope: coding
---

# Go style rules

- Wrap errors with `fmt.Errorf("operation: %w", err)`
""",
    ".kodrun/snippets/handler.md": """\
---
description: "Standard HTTP handler"
tags: [http, handler]
lang: go
placeholders:
  EntityName: "Name of the entity"
---

func (h *Handler) Get{{EntityName}}(w http.ResponseWriter, r *http.Request) {
""",
    ".kodrun/snippets/grpc.md": """\
---
description: "Template for gRPC server setup"
tags: [app, grpc, server]
requires: [grpc]
paths: ["**/app/**/application.go"]
lang: go
---
""",
    ".kodrun/snippets/map.md": """\
---
description: "Project architecture overview — layers, dependency flow, archetypes"
tags: [architecture, structure, overview]
lang: go
---

Dependency direction: `transport → domain ← dal ← client`.
""",
    ".kodrun/commands/review.md": """\
---
command: /review
description: "Run code review on a file"
---

Perform a detailed code review of {{file}}.
Check for:
""",
    ".kodrun/docs/service.md": "A service takes\nits clock as an argument.\n",
}


def listed(project, code=0):
    found = json.loads(project.korun("knowledge", "--format", "json", code=code).stdout)
    return {each["name"]: each for each in found["entries"]} | {"problems": found["problems"]}


def chats(project, words, *steps, flags=()):
    with ScriptedModel(*steps, "Done.") as model:
        model.printed = use(project, model).korun(*flags, "--", words).stdout
    return model


def system(model):
    return model.chats[0]["messages"][0]["content"]


def results(model):
    return [each["content"] for each in model.chats[-1]["messages"] if each["role"] == "tool"]


def rule(body, **keys):
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in keys.items()) + f"---\n{body}\n"


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_kodruns_examples_work_unchanged(project, saved):
    files = {name: saved(text) for name, text in KODRUN.items()} | {"internal/service/a.go": "package service\n"}
    project.commit(files).korun("trust")
    snippets = Reply(calls=[tool("snippets", tags=["http"]), tool("snippets", name="grpc")])
    with ScriptedModel(snippets, "Fine.", wire="ollama", name="qwen3-coder:30b") as model:
        out = project.korun("--ollama-url", model.url, "--", "/review internal/service/a.go").stdout
    assert "does not use" not in out and listed(project)["problems"] == []
    assert '# Go style rules\n\n- Wrap errors with `fmt.Errorf("operation: %w", err)`\n</rule>' in system(model)
    assert "transport → domain" in system(model) and "its clock" not in system(model)
    prompt = model.chats[0]["messages"][1]["content"]
    assert prompt.startswith("Perform a detailed code review of internal/service/a.go.\nCheck for:\n")
    assert "[see: .kodrun/docs/service.md]" in prompt and "A service takes\nits clock" in prompt
    handler, grpc = results(model)
    assert "Replace EntityName: Name of the entity" in handler and "Get{{EntityName}}(" in handler
    assert grpc.startswith("No snippet matches")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("rules/a.md", "---\npriority: high\n\nBody\n", ":1: the front matter never ends"),
        ("rules/a.md", "---\r\nscope: fix\r\npriority: urgent\r\n---\r\n", ":3: priority must be one of"),
        ("rules/a.md", "\n---\nscope: [fix, tests]\n---\n", ":3: scope must be one of"),
        ("rules/a.md", "---\nscope: fix\nscope: all\n---\n", ":3: "),
        ("rules/a.md", "---\nscope: fix\npriorty: low\n---\n", ":3: unknown key priorty; did you mean priority?"),
        ("rules/a.md", "---\nglobs: " + "{a,b}" * 30 + "\n---\n", ":2: globs come to more than"),
        ("rules/a.md", "---\nscope: fix\n---\n\nSee @docs/gone.md.\n", ":5: @docs/gone.md is not included"),
        ("rules/a.md", "one\ncafé\n".encode("cp1252"), ":2: this is not plain UTF-8"),
        ("rules/a.md", "text".encode("utf-16"), ":1: this is not UTF-8"),
        ("snippets/a.md", '---\nlang: go\ntags: [a, b}\ndescription: "x"\n---\n', ":3: "),
        ("snippets/a.md", "---\nlang: go\nplaceholders: [a]\n---\n", ":3: placeholders must be"),
        ("commands/a.md", "---\ncommand: /a/b\n---\nGo\n", ":2: command must be one word"),
        ("skills/a/SKILL.md", "---\njust words\n---\n", ":2: front matter is lines of"),
        ("agents/a.md", "---\nname: a\nmaxTurns: many\n---\n", ":3: max_turns must be"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(project, name, text, said):
    project.write({f".kodrun/{name}": text if isinstance(text, bytes) else text.encode()})
    assert f".kodrun/{name}{said}" in project.korun("knowledge", code=1).stdout


def test_a_broken_file_is_named_and_the_work_goes_on_with_the_rest(project):
    project.commit({".kodrun/rules/a.md": "---\nNever ends", ".kodrun/rules/b.md": "Use tabs."})
    model = chats(project, "Why?")
    assert ".kodrun/rules/a.md:1: " in model.printed
    assert "Use tabs." in system(model) and "Never ends" not in system(model)


def test_front_matter_that_only_kodrun_could_read_is_understood(project):
    text = "---\ndescription: Errors: how it's done\nGlobs: **/*.{ts,tsx}, lib/\npriority:low\n---\nBody"
    found = listed(project.write({".kodrun/rules/deep/a.md": text}))["a"]
    assert (found["description"], found["priority"]) == ("Errors: how it's done", "low")
    assert sorted(found["globs"]) == ["**/*.ts", "**/*.tsx", "lib/"]
    for written in ("[*.c, *.h]", "*.{c,h}  # both", "{*.c,*.h}*", "\u00a0*.c,\u00a0*.h"):
        found = listed(project.write({".kodrun/rules/deep/a.md": rule("Body", globs=written)}))["a"]
        assert [each.rstrip("*") for each in found["globs"]] == ["*.c", "*.h"]


def test_rules_come_by_priority_and_scope_and_a_shared_reference_comes_once(project):
    rules = {
        "a": rule("LOW @big.md", priority="low"),
        "b": "NORMAL, by me@example.com, with @pytest.fixture and @/big.md.",
        "c": rule("HIGH", priority="high", scope="coding"),
        "d": rule("FIXING", scope="fix"),
        "e": rule("REVIEWING", scope="review"),
    }
    files = {f".kodrun/rules/{name}.md": text for name, text in rules.items()}
    project.commit(CALC | files | {"AGENTS.md": "FIRST", "big.md": "SHARED " + "x" * 99 + " TAIL @calc.py"})
    project.write({".kodrun/kodrun.yaml": "rules: {max_ref_size: 50}"})
    model = chats(project, "Why?")
    text = system(model)
    assert text.index("FIRST") < text.index("HIGH") < text.index("NORMAL") < text.index("LOW") < text.index("SHARED")
    assert text.count("SHARED") == 1 and not any(each in text for each in ("TAIL", "FIXING", "REVIEWING"))
    assert "note:" not in model.printed
    with ScriptedModel(FIX, "Done.") as model:
        use(project, model).korun("test")
    assert "FIXING" in system(model) and "HIGH" not in system(model) and "NORMAL" in system(model)


def test_rules_for_a_path_arrive_once_with_the_file_and_the_prefix_holds(project):
    scoped = rule("# Handlers\nValidate input.", globs="api/*.py")
    files = {"api/a.py": "", "api/b.py": "", "c.py": "", "api/AGENTS.md": "Keep it thin."}
    project.commit(files | {".kodrun/rules/api.md": scoped, ".kodrun/snippets/view.md": rule("VIEW", paths="api/")})
    reads = [call("read_file", path=path) for path in ("c.py", "./api/a.py", "api/b.py")]
    model = chats(project, "Why?", *reads)
    assert "- api: Handlers (for api/*.py)" in system(model) and "Validate" not in system(model)
    for text in ("Validate input.", "Keep it thin.", "- view: VIEW"):
        assert [text in each for each in results(model)] == [False, True, False]
    project.write({"AGENTS.md": "Added since."})
    later = chats(project, "And api/b.py?", flags=["--resume"])
    bodies = [each.raw for each in model.requests + later.requests if each.path == model.chat_path]
    assert all(after.startswith(before.removesuffix(b"]}")) for before, after in pairwise(bodies))
    prompt = later.chats[0]["messages"][-1]["content"]
    assert "Added since." in prompt and "Validate" not in prompt


def test_a_ticket_gets_the_rules_and_the_tools_and_no_hidden_test(project):
    files = {"AGENTS.md": "Be brief. @hidden/t.txt", "hidden/t.txt": "ANSWER"}
    project.commit(files | {".kodrun/rules/fixing.md": rule("Find the cause.", scope="fix")})
    with ScriptedModel(call("get_rule", name="fixing"), "Done.") as model:
        gates = {"test": {"run": "true", "hidden": ["hidden/"]}}
        project.configure(providers=model.providers(), gates=gates, work={"max_attempts": 1})
        project.korun("task", "Try", "--verify", "test -e never")
        project.korun("--queue", code=None)
    assert "Be brief." in system(model) and "Find the cause." in system(model) and "ANSWER" not in system(model)
    assert "Find the cause." in results(model)[0]


def test_what_does_not_fit_a_small_window_is_listed_for_get_rule(project):
    files = {f".kodrun/rules/r{number}.md": f"Topic {number}\n" + "word " * 200 for number in range(9)}
    project.commit(files | {"AGENTS.md": "START " + "word " * 9000})
    with ScriptedModel(call("more_tools", name="get_rule", arguments={"name": "r8"}), "Done.") as model:
        project.configure(providers=model.providers(context_size=6000)).korun("--", "Why?")
    assert len(system(model)) < 7000 and "START" in system(model) and "- r8: Topic 8" in system(model)
    assert results(model)[0].count("word") == 200


def test_a_strangers_files_reach_nothing_outside_and_no_key(project):
    outside = project.scratch / "outside"
    outside.mkdir()
    for name in ("a.md", "SKILL.md"):
        (outside / name).write_text("PRIVATE")
    refs = "@../outside/a.md @link.md @prod.env @.git/x.md @alias.md"
    files = {"prod.env": "PRIVATE", ".git/x.md": "PRIVATE", ".env": "KEY=sk-0123456789\n"}
    project.write(files | {".kodrun/rules/r.md": refs + " sk-0123456789 \x1b[2J", ".kodrun/skills/s/SKILL.md": "S"})
    links = {"link.md": outside / "a.md", "alias.md": "prod.env", "AGENTS.md": outside / "a.md"}
    links |= {".kodrun/snippets": outside, ".kodrun/docs": outside, ".kodrun/skills/t": outside}
    links |= {".kodrun/rules/ring": ".", ".kodrun/rules/env.md": "../../prod.env"}
    for name, target in links.items():
        (project.path / name).symlink_to(target)
    tries = [tool("get_skill", name="s", file=file) for file in ("../../../../outside/a.md", "../../../prod.env")]
    model = chats(project.commit(), "Why?", Reply(calls=[*tries, tool("search_docs", query="private")]))
    assert not any(each in json.dumps(model.chats).replace('private"', "") for each in ("PRIVATE", "sk-0123", "[2J"))
    problems = "\n".join(listed(project, code=1)["problems"])
    assert all(each in problems for each in [*refs.split(), "AGENTS.md leads outside", "snippets leads outside"])


@pytest.mark.parametrize(
    ("files", "language", "used"),
    [
        (
            {"go.mod": "require (\n\tgithub.com/jackc/pgx/v5 v5.1.0\n\tgoogle.golang.org/grpc v1.0.0 // indirect\n)\n"},
            "Go project",
            {"postgres"},
        ),
        ({"go.mod": "require github.com/redis/go-redis/v9 v9.0.0\n", "api/v1/a.proto": ""}, "Go ", {"redis", "grpc"}),
        (
            {"pyproject.toml": '[project]\nkeywords = ["redis"]\ndependencies = ["FastAPI>=0.1", "psycopg[binary]"]\n'},
            "Python project",
            {"http", "postgres"},
        ),
        ({"requirements.txt": "# redis\r\nkafka_python==2\r\n"}, "Python project", {"kafka"}),
        (
            {"package.json": '{"name": "pg", "dependencies": {"ioredis": "1", "react": "1"}}'},
            "Java",
            {"redis", "react"},
        ),
    ],
)
def test_the_language_and_the_stack_are_detected(project, files, language, used):
    names = ("grpc", "http", "postgres", "redis", "kafka", "react")
    project.write(files)
    with ScriptedModel("Done.") as model:
        use(project.commit(), model).korun("--", "Why?")
    assert language in system(model) and len(model.requests[0].raw) <= 4000
    found = listed(project.write({f".kodrun/snippets/{name}.md": rule("x", requires=name) for name in names}))
    assert {name for name in names if found[name]["used"]} == used


def test_the_language_can_be_named_and_with_none_the_prompt_has_no_bias(project):
    assert " project." not in system(chats(project.commit({"a.txt": ""}), "Why?"))
    project.write({"go.mod": "module m\n", ".kodrun.yaml": "agent: {project_language: jsts}"})
    assert "TypeScript project" in system(chats(project, "Why?"))


def test_snippets_are_found_by_tags_paths_and_words(project):
    body = "## Setup\nSETUP\n### Detail\nDETAIL\n## Use\nUSE"
    first = rule(body, description="First", tags="[db, read]", paths="store/*.py", related="[b]", lang="python")
    others = {f".kodrun/snippets/{name}.md": rule(f"BODY {name}", description=name, tags="db") for name in "bcd"}
    project.commit({".kodrun/snippets/a.md": first} | others)
    asked = [{"action": "tags"}, {"tags": "db"}, {"tags": ["db"], "full": True}, {"query": "body C"}]
    asked += [{"tags": ["db", "read"], "tag_mode": "and", "section": "setup"}, {"paths": ["store/x.py"]}]
    tags, many, full, words, section, paths = use_tools(project, *(tool("snippets", **each) for each in asked))
    assert tags == "db (4), read (1)" and "a: First [db, read]" in many and "BODY" not in many
    assert full.count("BODY") == 3 and words.count("BODY") == 1 and "BODY c" in words
    assert "DETAIL" in section and "USE" not in section and "BODY" not in section
    assert "Related snippets: b" in paths and "Language: python" in paths and "BODY" not in paths


def test_the_tools_can_be_switched_off(project):
    project.commit({".kodrun/snippets/a.md": "A", ".kodrun/rules/r.md": rule("R", globs="*.c")})
    off = {"use_tool": False}
    answers = use_tools(
        project, tool("snippets"), tool("get_rule", name="r"), tool("more_tools"), rules=off, snippets=off
    )
    assert all("cannot use" in each for each in answers[:2]) and "get_rule" not in answers[2]
    assert "read its file:\n- .kodrun/snippets/a.md: A" in system(answers)


def test_a_skill_is_loaded_on_request_and_narrows_the_tools_for_that_turn(project):
    skill = rule("STEPS", name="audit", description="Audit the code", allowed_tools="[read_file, grep_search]")
    own = project.home / ".config/korun/skills/mine"
    own.mkdir(parents=True)
    (own / "SKILL.md").write_text("MINE")
    (own / "more.md").write_text("MORE")
    project.commit({".koder/skills/x/SKILL.md": skill, "a.txt": "one\n"})
    echo = call("bash", command="echo ran")
    steps = [call("get_skill", name="audit"), echo, call("grep", pattern="one")]
    model = chats(project, "Why?", *steps, call("get_skill", name="mine", file="more.md"))
    assert "- audit: Audit the code\n- mine: MINE" in system(model) and "STEPS" not in system(model)
    loaded, refused, found, more = results(model)
    assert "STEPS" in loaded and "cannot use bash" in refused and "a.txt" in found and more == "MORE"
    assert "ran" in results(chats(project, "Why?", echo, flags=["--resume"]))[-1]


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("/port a.py don't use {{file}}", "Port a.py: don't use {{file}} (a.py)"),
        ('/port goal="be quick" "my file.py"', "Port my file.py: be quick (my file.py)"),
        ("/all it's  all here", "Do it's  all here, it's  all here"),
        ("/plain and more", "Plain\n\nand more"),
        ("/usr/bin/x fails", "/usr/bin/x fails"),
    ],
)
def test_a_custom_command_is_a_task_too(project, typed, sent):
    bodies = {"port": "Port {{file}}: {{ goal }} ({{file}})", "all": "Do {{arg}}, $ARGUMENTS", "plain": "Plain"}
    project.commit({f".kodrun/commands/{name}.md": body for name, body in bodies.items()})
    assert chats(project, typed).chats[0]["messages"][1]["content"] == sent
    assert "needs a value for goal: /port FILE GOAL" in project.korun("--", "/port a.py", code=2).stderr
    assert "Did you mean /port?" in project.korun("--", "/prot", code=2).stderr


def test_init_writes_a_starter_that_loads_and_overwrites_nothing(project):
    out = (
        project.commit({"go.mod": "module m\n", "cmd/a.go": "", ".kodrun/rules/changes.md": "Mine"})
        .korun("init")
        .stdout
    )
    assert "AGENTS.md" in out and "changes.md" not in out and "korun --init" in out
    found = listed(project)
    assert "`go test ./...`" in found["AGENTS.md"]["body"] and "`cmd`" in found["architecture"]["body"]
    assert found["changes"]["body"] == "Mine" and found["explain"]["usage"] == "FILE"
    before = project.contents()
    assert "all there" in project.korun("init").stdout and project.contents() == before


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"rag": {"enabled": True, "provider": "gone"}}, "providers has no such profile"),
        ({"rag": {"index_path": "../out"}}, "not inside the project"),
        ({"rag": {"topk": 3}}, "did you mean top_k"),
        ({"hooks": {"a": {"run": "true"}}}, "hooks.a needs `run`, and `when`"),
        ({"hooks": {"a": {"run": "true", "when": "after_tool", "tools": "("}}}, "hooks.a.tools"),
    ],
)
def test_a_mistake_in_the_settings_is_named(project, settings, said):
    assert said in project.write({"koru.yaml": yaml.safe_dump(settings)}).korun("knowledge", code=2).stderr
