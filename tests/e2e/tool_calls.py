"""Has a scripted model make tool calls in the built-in lane, and gives back what it was told."""

from scripted_model import Reply, ScriptedModel


class Answers(list):
    """The result of each call; also what korun `printed`, and the model's `chats`."""


def use_tools(project, *calls, verify="test -e never", **settings):
    """Makes the calls, each a (name, arguments), in one reply. The change lands if `verify` then passes."""
    with ScriptedModel(Reply(calls=list(calls)), "Done.") as model:
        providers = model.providers(context_size=200_000)
        gates = {"test": {"run": "true"}}
        project.configure(
            providers=providers,
            gates=gates,
            work={"ladder": ["builtin"], "max_attempts": 1, "accept": "gates"},
            **settings,
        )
        project.korun("task", "Try the tools", "--verify", verify)
        done = project.korun("--queue", code=None)
    assert len(model.chats) > 1, done.stdout + done.stderr
    answers = Answers(each["content"] for each in model.chats[1]["messages"] if each["role"] == "tool")
    answers.printed, answers.chats = done.stdout + done.stderr, model.chats
    assert len(answers) == len(calls)
    return answers


def tool(name, /, **arguments):
    return (name, arguments)


def bash(command, **more):
    return tool("bash", command=command, **more)


def edit(path, old, new):
    return tool("edit_file", path=path, old_str=old, new_str=new)
