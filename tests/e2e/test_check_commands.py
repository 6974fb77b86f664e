"""korun build, test, lint and fix, with the real toolchains."""

import shutil

import pytest
from in_place import CALC, FIX, use
from scripted_model import ScriptedModel, call

CMAKE = "cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_library(a a.c)\n"
CARGO = {"Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n', ".gitignore": "Cargo.lock\n"}
BROKEN = {
    "python": ({"setup.py": "", "a.py": "x = (1 oops)\n"}, "a.py"),
    "go": ({"go.mod": "module a\n\ngo 1.19\n", "a.go": "package a\n\nvar X = 1 oops\n"}, "a.go"),
    "js": ({"package.json": "{}", "a.js": "const x = 1 oops;\n"}, "a.js"),
    "rust": ({**CARGO, "src/lib.rs": "pub const X: i32 = 1 oops;\n"}, "src/lib.rs"),
    "cmake": ({"CMakeLists.txt": CMAKE, "a.c": "int x = 1 oops;\n"}, "a.c"),
    "make": ({"Makefile": "all:\n\tcc -fsyntax-only a.c\n", "a.c": "int x = 1 oops;\n"}, "a.c"),
}


@pytest.mark.parametrize("toolchain", BROKEN)
def test_build_reports_and_then_fixes(project, toolchain):
    files, name = BROKEN[toolchain]
    assert name in project.commit(files).korun("--no-fix", "build", code=1).stdout
    with ScriptedModel(call("edit_file", path=name, old_str=" oops", new_str=""), "Done.") as model:
        assert "Verified" in use(project, model).korun("build").stdout
    assert "oops" in model.chats[0]["messages"][-1]["content"] and "oops" not in project.read(name)


def test_test_fixes_what_fails_and_asks_no_model_when_nothing_does(project):
    project.commit({**CALC, "test_other.py": "def test_fine():\n    assert 1\n"})
    with ScriptedModel(FIX, "Done.") as model:
        use(project, model)
        assert "Nothing fails" in project.korun("test", "test_other.py").stdout
        assert "assert -1 == 3" in project.korun("test", "--no-fix", code=1).stdout
        assert model.requests == []
        assert "Verified" in project.korun("test").stdout
    project.korun("undo")
    project.configure(agent={"auto_fix": False}).korun("test", code=1)


def test_changing_the_test_is_no_fix(project):
    with ScriptedModel(call("edit_file", path="test_calc.py", old_str="== 3", new_str="== -1"), "Done.") as model:
        assert "changing what judges it" in use(project.commit(CALC), model).korun("test", code=1).stdout


def test_lint_uses_the_linters_own_fixes_before_any_model(project):
    project.commit({"setup.py": "", "a.py": "import os\n\nx = 1\n", "b.py": "import re\n\ny = 1\n"})
    assert "Verified" in project.korun("lint", "a.py").stdout
    assert "import" not in project.read("a.py") and "import" in project.read("b.py")


def test_lint_runs_clang_tidy_on_a_cmake_project(project):
    if not (tidy := shutil.which("clang-tidy-19")):
        pytest.skip("`make lint` installs clang-tidy")
    (project.scratch / "bin").mkdir()
    (project.scratch / "bin/clang-tidy").symlink_to(tidy)
    project.env["PATH"] += f":{project.scratch}/bin"
    project.commit({"CMakeLists.txt": CMAKE, ".clang-tidy": "Checks: 'misc-redundant-expression'\n"})
    project.commit({"a.c": "int same(int x) { return x == x; }\n"})
    assert "a.c:1" in project.korun("lint", "--no-fix", code=1).stdout


def test_fix_takes_only_what_concerns_its_file(project):
    project.commit({**CALC, "ruff.toml": "lint.select = ['F821']\n", "lib/a.py": "x = 1\ny = z\n"})
    with ScriptedModel(call("edit_file", path="lib/a.py", old_str="= z", new_str="= x"), "Done.") as model:
        output = use(project, model).korun("fix", "a.py", cwd=project.configure().path / "lib").stdout
    assert "nothing proves lib/a.py:2: only a linter needs it" in output
    assert "test_add" not in model.chats[0]["messages"][-1]["content"]


def test_what_cannot_be_checked_names_the_remedy(project):
    project.commit({"a.txt": ""})
    assert "gates.lint.run" in project.korun("lint", code=2).stderr
    assert "no nowhere.py" in project.korun("fix", "nowhere.py", code=2).stderr
    assert "outside the project" in project.korun("fix", "../x", code=2).stderr
