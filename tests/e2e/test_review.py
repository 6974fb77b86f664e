"""korun review: what the model is shown, what is kept of its findings, and the cache."""

import json
import threading

import pytest
from in_place import use
from scripted_model import ScriptedModel

FILES = {
    "pyproject.toml": "",
    "prices.py": "def net(price, rate):\n    return price / rate\n\n\ndef unused():\n    pass\n",
    "cart.py": "from prices import net\n\n\ndef total(items):\n    return 0\n",
    "old.py": "x = 1\n",
    ".kodrun/rules/money.md": "---\nscope: review\nglobs: cart.py\n---\nMoney is never a float.\n",
}
CHANGES = {
    "cart.py": "from prices import net\n\n\ndef total(items):\n    return sum(net(each, 0) for each in items)\n",
    "new file.py": "import cart\n",
    "notes.md": "prose\n",
    "secret.env": "KEY=abcdefgh12345678\n",
}
FOUND = """cart.py:2 - major
CODE: `return sum(net(each, 0) for each in items)`
WHAT: It divides by zero.\x1b]0;title\x07
FIX: Pass the rate.

cart.py:4 - blocker
CODE: eval(items)
WHAT: There is no such line.
"""


def prompt_of(body):
    return body["messages"][-1]["content"]


def reviewer(body):
    if "how these files fit together" in prompt_of(body):
        return "cart.py:5 - minor\nWHAT: The rate belongs to prices.\n\nghost.py:1 - major\nWHAT: No such file."
    return FOUND if "file cart.py" in prompt_of(body) else "NO_ISSUES"


def review(project, model, *flags, code=1):
    return json.loads(use(project, model).korun("review", "--format", "json", *flags, code=code).stdout)


def test_findings_are_checked_merged_and_cached_by_content(project):
    before = project.commit(FILES).write(CHANGES).contents(with_git=True)
    with ScriptedModel(reviewer) as model:
        first = review(project, model)
        assert first["files"] == ["cart.py", "new file.py"] and first["dropped"] == 2 and len(model.chats) == 3
        [finding] = first["findings"]
        assert (finding["path"], finding["line"], finding["severity"]) == ("cart.py", 5, "major")
        assert finding["problem"] == "It divides by zero. The rate belongs to prices."
        cart, other, _ = map(prompt_of, model.chats)
        assert "Money is never a float" in cart and "def net(price, rate)" in cart and "in lines 5." in cart
        assert "unused" not in cart and "Money" not in other and project.contents(with_git=True) == before

        requests = len(model.requests)
        project.write(CHANGES)
        assert review(project, model)["findings"] == first["findings"] and len(model.requests) == requests
        project.write({"new file.py": "import cart\n\ncart.total([])\n"})
        assert review(project, model)["asked"] == 1


def test_files_are_reviewed_side_by_side(project):
    project.commit({f"{name}.py": "x = 1\n" for name in "abcd"}).configure(agent={"max_parallel_tasks": 4})
    together = threading.Barrier(4, timeout=30)

    def answer(body):
        if "You review the file" in prompt_of(body) and ".py" in prompt_of(body).splitlines()[0]:
            together.wait()
        return "NO_ISSUES"

    with ScriptedModel(answer) as model:
        assert "No finding in" in use(project, model).korun("review", "--all").stdout
    assert not together.broken


def test_a_ref_takes_in_commits_and_a_path_narrows_it(project):
    project.commit(FILES).git("tag", "start")
    project.commit(CHANGES)
    with ScriptedModel(reviewer) as model:
        assert "No code has changed" in use(project, model).korun("review").stdout and not model.chats
        assert review(project, model, "start", "--path", "cart.py")["files"] == ["cart.py"]
        assert "is no commit" in project.korun("review", "nowhere", code=2).stderr
    assert "abcdefgh" not in json.dumps(model.chats)


def test_findings_become_a_plan_tickets_or_sarif(project):
    project.commit(FILES).korun("--init")
    project.commit().write(CHANGES)
    with ScriptedModel(reviewer) as model:
        use(project, model)
        text = project.korun("review", code=1).stdout
        assert "cart.py:5  major" in text and "\x1b" not in text
        assert "1. Fix cart.py" in project.korun("review", "--format", "plan", code=1).stdout
        [result] = json.loads(project.korun("review", "--format", "sarif", code=1).stdout)["runs"][0]["results"]
        assert result["level"] == "warning" and result["locations"][0]["physicalLocation"]["region"]["startLine"] == 5
        assert [review(project, model, "--tickets")["tickets"] for _ in range(2)] == [["PLF-001"], []]
    assert project.ticket()["files"] == ["cart.py"] and "llm-ready" in project.ticket()["labels"]


def test_a_finding_survives_a_wrong_path_and_a_remark_on_its_line(project):
    project.commit(FILES).write({"cart.py": FILES["cart.py"].replace("0", "1"), "old.py": None})
    with ScriptedModel("path/to/file:9 - major\nCODE: return 1  # wrong\nWHAT: Why one?") as model:
        result = review(project, model)
    assert result["findings"][0]["line"] == 5 and result["deleted"] == ["old.py"]
    assert "-    return 0" in prompt_of(model.chats[0])


@pytest.mark.parametrize("reply", ["Looks nice, I suppose.", "Line 5 is a blocker. Otherwise:\nNO_ISSUES"])
def test_an_unreadable_reply_is_no_clean_review_and_is_not_cached(project, reply):
    project.commit(FILES).write({"cart.py": CHANGES["cart.py"]})
    with ScriptedModel(reply, "NO_ISSUES") as model:
        done = use(project, model).korun("review", code=1)
        assert "not reviewed: cart.py" in done.stderr and "The review is incomplete" in done.stdout
        assert review(project, model, code=0)["asked"] == 1


def test_a_long_file_is_reviewed_where_it_changed(project):
    lines = [f"value_{number} = {number}\n" for number in range(3000)]
    project.commit({"big.py": "".join(lines)})
    lines[2500] = "value_2500 = None\n"
    project.write({"big.py": "".join(lines)})
    with ScriptedModel("NO_ISSUES") as model:
        review(project, model, code=0)
    [prompt] = map(prompt_of, model.chats)
    assert "value_2500 = None" in prompt and "value_10 =" not in prompt


def test_overviews_and_documents_reach_the_reviewer(project):
    overview = "---\ndescription: Layers\ntags: [architecture]\n---\nPrices know nothing of carts.\n"
    project.commit(
        FILES | {".kodrun/snippets/map.md": overview, ".kodrun/docs/net.md": "A cart total sums net items.\n"}
    )
    project.configure(rag={"enabled": True}).commit().write({"cart.py": CHANGES["cart.py"]})
    with ScriptedModel("NO_ISSUES") as model:
        review(project, model, code=0)
    cart, architecture = map(prompt_of, model.chats)
    assert "A cart total sums" in cart and "Prices know nothing" in architecture
