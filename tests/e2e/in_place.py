"""One task of the built-in agent in the project's own checkout, with a scripted model."""

import json

from scripted_model import ScriptedModel, call

NOTES = {"a.txt": "one\ntwo\nthree\nfour\nfive\n", "b.txt": "mine\n"}
EDIT = call("edit_file", path="a.txt", old_str="one", new_str="ONE")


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
