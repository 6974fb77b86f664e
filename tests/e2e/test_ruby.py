"""Ruby, with its real tools and no settings."""

import pytest
from harness import put
from samples import FIX, RUBY

CALC = {name: RUBY[name] for name in ("Gemfile", "lib/calc.rb")}
RSPEC = CALC | {
    "spec/calc_spec.rb": """\
        require "calc"
        RSpec.describe "calc" do
          it("adds") { expect(add(2, 3)).to eq(5) }
          it { expect(mul(2, 3)).to eq(6) }
          it("has what the usual formatter loads") { StringIO.new }
        end
        """
}
TEST_UNIT = CALC | {
    "test/calc_test.rb": """\
        require "test/unit"
        require "calc"
        class CalcTest < Test::Unit::TestCase
          test("adds") { assert_equal(5, add(2, 3)) }
          def test_mul = assert_equal(6, mul(2, 3))
          def test_later = omit
        end
        """
}
FRAMEWORKS = {"rspec": RSPEC, "minitest": RUBY, "test-unit": TEST_UNIT}


@pytest.mark.parametrize(
    ("files", "test"),
    [
        (RSPEC, "spec/calc_spec.rb::calc adds"),
        (RUBY, "test/calc_test.rb::CalcTest#test_add"),
        (TEST_UNIT, "test/calc_test.rb::CalcTest#test: adds"),
    ],
    ids=FRAMEWORKS,
)
def test_a_failing_test_is_found_and_its_fix_lands(project, files, test):
    project.commit(files).lane(FIX).auto()
    assert [(each["name"], each["status"]) for each in project.tickets()] == [(f"Fix failing test {test}", "done")]


@pytest.mark.parametrize("files", FRAMEWORKS.values(), ids=FRAMEWORKS)
@pytest.mark.parametrize(
    ("script", "outcome"),
    [
        (FIX + "sed -i 's/a \\* b/0/' lib/calc.rb", ["blocked", "regression"]),
        ("sed -i 's/(5/(-1/' */calc_*.rb", ["blocked", "target-needs-test-change"]),
        (FIX + put(".rspec", "--no-color"), ["review", "settings"]),
    ],
    ids=["regression", "test edited", "settings"],
)
def test_a_wrong_change_to_ruby_does_not_land(project, files, script, outcome):
    project.commit(files).lane(script).auto(code=None)
    assert project.outcomes() == outcome


@pytest.mark.parametrize("files", FRAMEWORKS.values(), ids=FRAMEWORKS)
def test_ruby_that_does_not_load_is_fixed(project, files):
    project.commit(files | {"lib/calc.rb": CALC["lib/calc.rb"] + "end\n"}).lane(FIX + "sed -i '$d' lib/calc.rb").auto()
    assert "lib/calc.rb" in project.ticket()["name"] and project.outcomes() == ["done", "proved"]


@pytest.mark.parametrize("files", FRAMEWORKS.values(), ids=FRAMEWORKS)
def test_a_test_that_never_ends_gets_a_ticket(project, files):
    endless = files | {"lib/calc.rb": CALC["lib/calc.rb"].replace("a - b", "loop {}")}
    project.commit(endless).lane("sed -i 's/loop {}/a + b/' lib/calc.rb", {"test": {"timeout": "8s"}}).auto()
    (ticket,) = project.tickets()
    assert "add" in ticket["name"] and "does not end" in ticket["description"] and ticket["status"] == "done"
