"""Several projects in one repository, with their real tools and no settings."""

import json

import pytest
from harness import NODE_TOOLS, ROOT, put
from samples import CMAKE, FIX, GO, JEST, MAKE, NODE, PYTHON, RUST


def below(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def fixed(files):
    return {name: text.replace("a - b", "a + b") for name, text in files.items()}


def package(name, test="node --test", **more):
    return json.dumps({"name": name, "version": "1.0.0", "scripts": {"test": test, **more.pop("scripts", {})}, **more})


def gates_of(project):
    report = json.loads(project.korun("doctor", "--format", "json", code=None).stdout)
    return next(each["detail"] for each in report["checks"] if each["name"] == "gates")


FIX_ANYWHERE = "git grep -lz 'a - b' | xargs -0 sed -i 's/a - b/a + b/'"
OTHER_MODULE = {name: text.replace("example.test/calc", "example.test/other") for name, text in GO.items()}


@pytest.mark.parametrize(
    ("files", "gate", "test"),
    [
        (
            below("backend", PYTHON) | below("frontend", fixed(NODE)),
            "backend/test",
            "backend/tests/test_calc.py::test_add",
        ),
        (below("backend", fixed(PYTHON)) | below("my web", NODE), "my web/test", "my web/test/calc.test.js::adds"),
        (fixed(PYTHON) | below("plugin", PYTHON), "plugin/test", "plugin/tests/test_calc.py::test_add"),
        (fixed(GO) | below("tools/other", OTHER_MODULE), "tools/other/test", "tools/other/TestAdd"),
        (
            {"go.work": "go 1.19\n\nuse (\n\t./a\n\t./b\n)\n"} | below("a", fixed(GO)) | below("b", OTHER_MODULE),
            "test",
            "b.TestAdd",
        ),
        ({"go.work": "go 1.19\nuse .\n"} | fixed(GO) | below("b", OTHER_MODULE), "b/test", "b/TestAdd"),
        (fixed(PYTHON) | below("native", RUST), "native/test", "native/calc::tests::adds"),
        (below("core", CMAKE), "core/test", "core/adds"),
    ],
    ids=["bare root", "a space", "below the first", "nested module", "go.work", "not in go.work", "crate", "cmake"],
)
def test_a_failure_in_any_project_is_found_and_its_fix_lands(project, files, gate, test):
    project.commit(files).lane(FIX_ANYWHERE).auto()
    (ticket,) = project.tickets()
    assert (ticket["name"], ticket["status"]) == (f"Fix failing test {test}", "done")
    assert ticket["source"]["context"]["target"][0]["gate"] == gate


def test_an_old_failure_in_one_project_blocks_no_fix_in_another(project):
    project.commit(below("api", PYTHON) | below("web", NODE) | {"Makefile": "test:\n\tcd api && pytest\n"})
    printed = project.lane("sed -i 's/a - b/a + b/' web/calc.js").auto(code=1)
    assert {each["name"].split()[-1][:3]: each["status"] for each in project.tickets()} == {
        "api": "blocked",
        "web": "done",
    }
    assert "`make test` is not run" in printed.stdout + printed.stderr


def test_a_change_that_breaks_another_project_is_refused(project):
    project.commit(below("api", PYTHON) | below("web", fixed(NODE)))
    project.lane("sed -i 's/a - b/a + b/' api/calc.py; sed -i 's/a \\* b/0/' web/calc.js").auto(code=1)
    assert project.outcomes() == ["blocked", "regression"]


def test_a_lane_is_told_where_to_run_the_tests(project):
    project.commit(below("api", PYTHON)).lane('sh -c "$(grep -o "(cd .*)" "$KORUN_PROMPT_FILE")"').auto(code=1)
    assert "1 failed, 1 passed" in project.korun("show", "PLF-001").stdout


def test_a_nested_projects_settings_judge_too(project):
    project.commit(below("api", PYTHON)).lane(FIX + put("api/pytest.ini", "[pytest]")).auto()
    assert project.outcomes() == ["review", "settings"]


def test_a_linters_fixer_runs_in_its_project(project):
    project.commit(below("api", fixed(PYTHON) | {"ruff.toml": "", "unused.py": "import os\n\nX = 1\n"})).lane(
        "false"
    ).auto()
    assert project.outcomes() == ["done", "proved"] and "import" not in project.read("api/unused.py")


def workspace(project, manager, test):
    """`app` tests `calc`, which has no tests and is used through its ignored `dist`. pnpm and yarn are corepack's."""
    (project.home / "bin").mkdir()
    project.run(NODE_TOOLS / "corepack", "enable", "--install-directory", project.home / "bin")
    project.run("cp", "-r", ROOT / "build/corepack", project.home)
    project.env |= {"PATH": f"{project.home}/bin:{project.env['PATH']}", "COREPACK_HOME": f"{project.home}/corepack"}
    version = "workspace:*" if manager == "pnpm" else "*"
    built = {"main": "dist/calc.js", "scripts": {"build": "mkdir -p dist && cp calc.js dist"}}
    project.commit(
        {
            ".gitignore": "node_modules\ndist\n",
            "package.json": package("top", test, private=True, workspaces=["packages/*"]),
            "packages/calc/package.json": json.dumps({"name": "calc", "version": "1.0.0", **built}),
            "packages/calc/calc.js": NODE["calc.js"],
            "pnpm-workspace.yaml": "packages: [packages/*]\n",
            "packages/app/package.json": package(
                "app", f"{manager} exec -- node --test", dependencies={"calc": version}
            ),
            "packages/app/test/calc.test.js": NODE["test/calc.test.js"].replace("../calc.js", "calc"),
        }
    )
    project.run(manager, "install", "--offline")
    project.run(manager, "run", "build", cwd=project.path / "packages/calc")
    return project.commit()


@pytest.mark.parametrize("test", ["npm test --workspaces --if-present", "pnpm -r test", "yarn workspaces run test"])
def test_a_workspaces_packages_are_tested_on_a_fresh_build_of_those_they_use(project, test):
    fix = "sed -i 's/a - b/a + b/' packages/calc/calc.js; echo more >> NOTES.md"
    workspace(project, test.split()[0], test).lane(fix).auto()
    assert gates_of(project) == "packages/app/test (node:test)"
    assert project.outcomes() == ["done", "proved"]


def test_a_package_with_no_build_script_is_built_by_the_workspaces(project):
    build = "cp packages/calc/calc.js packages/calc/dist/"
    top = package(
        "top", "npm test -w app", workspaces=["packages/*"], scripts={"build": f"mkdir -p packages/calc/dist; {build}"}
    )
    calc = json.dumps({"name": "calc", "version": "1.0.0", "main": "dist/calc.js"})
    workspace(project, "npm", "").commit({"package.json": top, "packages/calc/package.json": calc})
    project.lane("sed -i 's/a - b/a + b/' packages/calc/calc.js").auto()
    assert project.ticket()["name"].startswith("Fix failing test") and project.outcomes() == ["done", "proved"]


@pytest.mark.parametrize(
    ("more", "script", "reason"),
    [
        ({}, put("static/app.js", "alert(1)"), "static/app.js, which no gate checks"),
        ({}, put("tool.php", "exit"), "tool.php, which no gate checks"),
        (
            below("web", JEST | {"package.json": package("web", "jest", devDependencies={"jest": "*"})}),
            "echo // >> web/calc.js",
            "as jest is not installed",
        ),
        (
            below("ml", {"pyproject.toml": "", "model.py": "", "test_model.py": "import torch\n"}),
            "echo X = 1 >> ml/model.py",
            "the ml/test gate cannot run",
        ),
        ({}, "echo 'dependencies = [\"six\"]' >> api/pyproject.toml", "changes the dependencies in api/pyproject.toml"),
    ],
    ids=["no project", "no language", "not installed", "cannot run", "dependencies"],
)
def test_a_change_to_what_no_gate_sees_is_held(project, more, script, reason):
    project.commit(below("api", PYTHON) | more).lane("sed -i 's/a - b/a + b/' api/calc.py\n" + script).auto()
    assert len(project.tickets()) == 1 and project.outcomes() == ["review", "uncovered"]
    assert reason in project.korun("show", "PLF-001").stdout


def test_it_stops_if_no_projects_tests_can_run(project):
    project.commit(below("ml", {"pyproject.toml": "", "test_model.py": "import torch\n"})).configure()
    assert "No module named 'torch'" in project.korun("scan", code=1).stderr


def test_one_languages_tests_run_although_anothers_in_the_same_folder_cannot(project):
    project.commit(PYTHON | {"package.json": package("web", "jest")})
    printed = project.lane("sed -i 's/a - b/a + b/' calc.py").auto()
    assert "jest: not found" in printed.stdout and project.outcomes() == ["done", "proved"]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"tests/CalcTest.php": "<?php\n"}, "tests/CalcTest.php"),
        (PYTHON | {"pytest.ini": "[pytest]\npython_files = check_*.py\n"}, "tests/test_calc.py"),
    ],
    ids=["no gate", "no tests found"],
)
@pytest.mark.parametrize("remedy", ["off", {"run": "true"}], ids=str)
def test_it_stops_if_there_are_tests_and_no_gate_runs_any(project, files, name, remedy):
    project.commit(files).configure()
    assert f"has tests, such as {name}, but no gate runs any" in project.korun("scan", code=1).stderr
    assert "no gate runs any" in project.lane("true").auto(code=1).stderr
    assert "Nothing new" in project.configure(gates={"test": remedy}).korun("scan").stdout


def test_examples_and_fixtures_are_no_projects(project):
    project.commit(fixed(GO) | below("examples/one", PYTHON) | below("testdata/two", PYTHON)).configure()
    gates = gates_of(project)
    assert "pytest" not in gates and "examples/one/" in gates and "testdata" not in gates


def test_tests_that_no_gate_runs_are_named(project):
    settings = {"pytest.ini": "[pytest]\ntestpaths = tests\n", "more/test_more.py": "def test_more():\n    assert 0\n"}
    printed = project.commit(fixed(PYTHON) | settings).configure().korun("scan")
    assert "no gate runs the tests in more/test_more.py" in printed.stdout + printed.stderr


@pytest.mark.parametrize(
    ("gates", "expected"),
    [
        ({"test": "off", "own": {"run": "true"}}, "own (true)"),
        ({"api/test": "off"}, "web/test (node:test)"),
        ({"test": {"run": "true"}}, "test (true)"),
        ({"web/test": {"run": "test -f calc.js"}}, "api/test (pytest), web/test (test -f calc.js)"),
    ],
)
def test_a_setting_names_one_projects_gate_or_that_of_each(project, gates, expected):
    project.commit(below("api", fixed(PYTHON)) | below("web", NODE if "web/test" in gates else fixed(NODE)))
    assert gates_of(project.configure(gates=gates)) == expected
    assert "Nothing new" in project.korun("scan").stdout


def test_a_makefiles_tests_run_beside_a_cmake_project_that_has_none(project):
    project.commit(MAKE | {"CMakeLists.txt": "project(calc NONE)\n"}).configure()
    assert gates_of(project) == "test (make test)"


def test_a_go_test_that_never_ends_gets_a_ticket(project):
    project.commit(GO).configure().korun("scan")
    project.commit({"calc.go": GO["calc.go"].replace("return a - b", "\n\tfor {\n\t}\n")})
    project.configure(gates={"test": {"timeout": "12s"}, "format": "off"}).korun("scan", "--apply")
    assert project.ticket()["name"] == "Fix failing test TestAdd"
