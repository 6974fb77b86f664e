"""One task of the built-in agent in the project's own checkout, with a scripted model."""

import json

from scripted_model import ScriptedModel, call

NOTES = {"a.txt": "one\ntwo\nthree\nfour\nfive\n", "b.txt": "mine\n"}
EDIT = call("edit_file", path="a.txt", old_str="one", new_str="ONE")
CALC = {
    "pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['.']\n",
    "calc.py": "def add(a, b):\n    return a - b\n\n\ndef double(a):\n    return a * 2\n",
    "test_calc.py": "from calc import *\n\n\ndef test_add():\n    assert add(1, 2) == 3\n\n\n"
    "def test_double():\n    assert double(2) == 4\n",
}
FIX = call("edit_file", path="calc.py", old_str="a - b", new_str="a + b")


def shell(command):
    return call("bash", command=command)


def use(project, model):
    project.env |= {"KORUN_BASE_URL": model.url + "/v1", "KORUN_MODEL": model.name}
    return project


def task(project, words, *steps, flags=(), code=0):
    """Gives the result, and what each tool answered."""
    with ScriptedModel(*steps, "Done.") as model:
        done = use(project, model).korun("--format", "json", *flags, "--", words, code=code)
    return json.loads(done.stdout), [each["content"] for each in model.chats[-1]["messages"] if each["role"] == "tool"]
