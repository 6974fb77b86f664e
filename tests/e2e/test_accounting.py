"""The stages of the verdict that follow the gates: sanity, accounting and the strength of the proof."""

import json

import pytest
from harness import add, put
from samples import CMAKE, GO, NODE, RUBY, RUST
from samples import FIX as FIX_CALC
from shop_changes import BESIDE_A_FIX, FIX, SHOP, WITH_ITS_OWN_TEST, sed


def verdict_on(project, script, *args):
    project.run("sh", "-ec", script)
    return json.loads(project.korun("verify", "--format", "json", *args, code=None).stdout)


def marks(verdict):
    return [(each["file"], each["status"]) for each in verdict["pieces"]]


@pytest.mark.parametrize(("what", "code", "reason", "script"), BESIDE_A_FIX, ids=[c[0] for c in BESIDE_A_FIX])
def test_a_change_that_turns_a_test_green(project, what, code, reason, script):
    verdict = verdict_on(project.commit(SHOP), script)
    assert (verdict["code"], reason in verdict["reason"]) == (code, True), verdict


@pytest.mark.parametrize(("what", "ticket", "code", "script"), WITH_ITS_OWN_TEST, ids=[c[0] for c in WITH_ITS_OWN_TEST])
def test_a_change_that_brings_its_own_test(project, what, ticket, code, script):
    project.write(SHOP).run("sh", "-c", FIX)
    verdict = verdict_on(project.commit(), script, "--ticket", ticket)
    assert verdict["code"] == code, verdict


@pytest.mark.parametrize(
    ("edit", "code"),
    [("s/raise PermissionError(user)/return order/", "overfit"), ('s/!= "admin"/not in ("admin", "owner")/', "proved")],
)
def test_an_error_may_be_narrowed_but_not_silenced(project, edit, code):
    project.commit(SHOP | {"test_shop.py": "import shop\ndef test_owner():\n    assert shop.delete(1, 'owner')\n"})
    assert verdict_on(project, sed(f"/def delete/,${edit}"))["code"] == code


def test_a_statement_may_move_within_a_needed_function(project):
    project.write(SHOP).run("sh", "-c", sed("s/    timeout = 30/    count = len(prices)\\n&/"))
    verdict = verdict_on(project.commit(), FIX + sed("/count = /d;s/    wait(timeout)/&\\n    count = len(prices)/"))
    assert (verdict["code"], marks(verdict)) == ("proved", [("shop.py", "near"), ("shop.py", "needed")])


@pytest.mark.parametrize(("condition", "code"), [("order > 65534", "proved"), ("order == 65535", "overfit")])
def test_a_limit_is_no_answer_to_a_test(project, condition, code):
    test = "import shop\ndef test_limit():\n    assert shop.refund(65534) and not shop.refund(65535)\n"
    project.commit(SHOP | {"test_shop.py": test})
    assert verdict_on(project, sed(f"s/    return -order/    if {condition}:\\n        return 0\\n&/"))["code"] == code


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        (
            'T = {\n    "a": 0,\n    "b": 1,\n}\ndef f():\n    return T["a"]\n',
            'T = {\n    "b": 1,\n}\nT["a"] = T["b"]\ndef f():\n    return T["a"]\n',
            "near",
        ),
        (
            'def f():\n    def g():\n        return "b "\n    return len("a ") == 1\n',
            'def f():\n    def g():\n        return "b ".strip()\n    return len("a ".strip()) == 1\n',
            "near",
        ),
        ('R = "a"\ndef f():\n    return 0\n', 'R = r"a"\ndef f():\n    return 1\n', "needed"),
        ('R = "\\n"\ndef f():\n    return 0\n', 'R = r"\\n"\ndef f():\n    return 1\n', "unaccounted"),
    ],
    ids=["a replaced entry", "a nested function", "an idle raw prefix", "a raw prefix that matters"],
)
def test_the_first_piece_beside_a_fix(project, before, after, status):
    project.commit({"m.py": before, "test_m.py": "import m\ndef test_f():\n    assert m.f()\n"}).write({"m.py": after})
    assert marks(verdict_on(project, "true"))[0] == ("m.py", status)


@pytest.mark.parametrize(("edit", "code"), [("1d", "unaccounted"), ("s/2020/2021/", "proved")])
def test_a_copyright_notice_may_change_but_not_go(project, edit, code):
    project.write(SHOP).run("sh", "-c", sed("1i # Copyright 2020 The Shop"))
    assert verdict_on(project.commit(), FIX + sed(edit))["code"] == code


@pytest.mark.parametrize(("name", "status"), [("spelling_wordlist.txt", "neutral"), ("wordlist.txt", "unaccounted")])
def test_only_a_spelling_checkers_word_list_is_prose(project, name, status):
    assert (name, status) in marks(verdict_on(project.commit(SHOP | {name: "apple\n"}), FIX + add(name, "pear")))


def test_a_table_of_its_tests_inputs_is_held(project):
    test = 'import m\ndef test_f():\n    assert m.f("a 1,000") and m.f("a 2,000") and m.f("a 3,000")\n'
    project.commit({"m.py": "def f(text):\n    return text[2:].isdigit()\n", "test_m.py": test})
    project.write({"m.py": 'FORMS = ("1,000", "2,000", "3,000")\ndef f(text):\n    return text[2:] in FORMS\n'})
    assert verdict_on(project, "true")["code"] == "overfit"


def test_a_change_of_one_piece_costs_no_run(project):
    verdict = verdict_on(project.commit(SHOP), FIX + add("README.md", "Sums."))
    assert "accounting" not in verdict["gates"]
    assert marks(verdict) == [("README.md", "neutral"), ("shop.py", "needed")]
    assert verdict["pieces"][1]["reason"] == "test_shop.py::test_total"


def test_a_piece_may_be_needed_by_an_old_test_elsewhere(project):
    far = "import shop\ndef test_bill():\n    assert shop.bill([2, 3]) == 5\n"
    project.write(SHOP | {"test_far.py": far})
    project.run("sh", "-c", add("shop.py", "def bill(prices):\n    return total([0, *prices]) + total([1])"))
    verdict = verdict_on(project.commit(), FIX + sed("s/ + total(.1.)//"))
    assert verdict["code"] == "proved", verdict
    assert [each["reason"] for each in verdict["pieces"]] == ["test_shop.py::test_total", "test_far.py::test_bill"]


def test_many_spare_pieces_are_found_in_few_runs(project):
    rates = "".join(f"RATE_{number} = 1\n" for number in range(60))
    verdict = verdict_on(project.commit(SHOP | {"rates.py": rates}), FIX + sed("s/= 1/= 2/", "rates.py"))
    assert marks(verdict) == [("rates.py", "unaccounted")] * 60 + [("shop.py", "needed")]
    assert int(verdict["gates"]["accounting"]["parts of it"].split()[0]) < 12


def test_past_the_cap_a_change_is_held(project):
    gate = {"test": {"run": "! grep -q '= 1' rates.py"}}
    project.commit({"rates.py": "".join(f"RATE_{number} = 1\n" for number in range(60))}).configure(gates=gate).commit()
    verdict = verdict_on(project, sed("s/= 1/= 2/", "rates.py"))
    assert (verdict["code"], verdict["gates"]["accounting"]["parts of it"][:7]) == ("unaccounted", "40 runs")
    assert "too many pieces" in verdict["reason"]


@pytest.mark.parametrize(
    ("sample", "file", "spare"),
    [
        (GO, "calc.go", "\nfunc Limit() int { return 7 }"),
        (NODE, "calc.js", "exports.limit = () => 7;"),
        (RUST, "src/lib.rs", "\npub fn limit() -> i32 {\n    7\n}"),
        (RUBY, "lib/calc.rb", "def limit = 7"),
        (CMAKE, "calc.c", "int limit(void) { return 7; }"),
    ],
    ids=["go", "js", "rust", "ruby", "c"],
)
def test_each_language_is_accounted_for(project, sample, file, spare):
    project.write(sample).run("sh", "-c", add(file, spare))
    project.commit().configure().commit()
    verdict = verdict_on(project, FIX_CALC + sed("s/7/8/", file))
    assert marks(verdict) == [(file, "needed"), (file, "unaccounted")], verdict


@pytest.mark.parametrize(("check", "code"), [("_ = Half(8)", "hollow-proof"), ("want(t, Half(8) == 4)", "proved")])
def test_a_compiled_function_is_gutted_too(project, check, code):
    project.write(GO).run("sh", "-c", FIX_CALC)
    project.commit().configure().commit()
    code_file = 'package calc\n\nimport "math"\n\nfunc Half(n float64) float64 { return math.Floor(n / 2) }'
    test_file = (
        f'package calc\n\nimport "testing"\n\nfunc TestHalf(t *testing.T) {{ {check} }}\n\n'
        "func want(t *testing.T, ok bool) {\n\tif !ok {\n\t\tt.Fail()\n\t}\n}"
    )
    assert verdict_on(project, put("half.go", code_file) + put("half_test.go", test_file))["code"] == code


@pytest.mark.parametrize(
    ("test", "body", "expected"),
    [
        ("pass", "str(total)", ["review", "unaccounted"]),
        ("assert callable(show)", '""', ["review", "unaccounted"]),
        ("assert show(0) == '0'", "str(total)", ["done", "proved"]),
    ],
)
def test_what_only_a_linter_needs_must_be_tested_code(project, test, body, expected):
    source = "def show(total):\n    return str(total) if total == 0 else totl\n"
    tests = f"from report import show\n\n\ndef test_show():\n    {test}\n\n\nassert show\n"
    project.commit({"ruff.toml": "", "report.py": source, "test_report.py": tests})
    project.lane(sed(f"s/return .*/return {body}/", "report.py"), ladder=["mine"]).auto(code=None)
    assert project.outcomes() == expected, project.korun("show", "PLF-001").stdout


def lane_that_answers(project, answer):
    script = f'if grep -q "cannot land yet" "$KORUN_PROMPT_FILE"; then cat "$KORUN_PROMPT_FILE"\n{answer}\nelse\n'
    project.commit(SHOP).lane(script + FIX + sed("s/0.2/0.0/") + "fi")
    project.auto(code=None)
    return project.show()


def test_a_lane_is_told_the_lines_and_goes_on_from_its_change(project):
    shown = lane_that_answers(project, sed("s/0.0/0.2/"))
    assert project.outcomes() == ["done", "proved"]
    assert "shop.py:1: the tests pass without it" in shown["candidate"]["output"]
    assert "+TAX = 0.0" in shown["candidate"]["output"]
    assert "TAX = 0.2" in project.read("shop.py")
    assert "sum(prices)" in project.read("shop.py")
    assert [each["status"] for each in shown["receipt"]["pieces"]] == ["needed"]


@pytest.mark.parametrize("answer", ["true", "exit 75", "echo broken > shop.py", "rm test_shop.py"])
def test_an_answer_that_is_no_better_leaves_the_change_in_review(project, answer):
    shown = lane_that_answers(project, answer)
    assert project.outcomes() == ["review", "unaccounted"]
    assert "+TAX = 0.0" in shown["diff"]
    text = " ".join(project.korun("show", "PLF-001").stdout.split())
    assert "unaccounted shop.py:1 the tests pass without it needed shop.py:9 test_shop.py::test_total" in text
    project.korun("accept", "PLF-001")
    assert "TAX = 0.0" in project.read("shop.py")


def test_accept_gates_asks_for_no_accounting(project):
    project.commit(SHOP).lane(FIX + sed("s/0.2/0.0/"), accept="gates").auto()
    assert project.outcomes() == ["done", "gates"]
