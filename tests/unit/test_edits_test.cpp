#include <gmock/gmock.h>

#include "fake_project.hpp"

// What a diff alone shows, for each language.
namespace korun::test_edits_test {

// `code` is the first reason to hold it, or empty if there is none.
struct Edit {
  std::string_view code;
  std::string from;  // the first of it is replaced; if it is empty, `to` is added at the end
  std::string to;
};

std::string held_for(FakeProject& project, const FileMap& changes, const Reports& baseline) {
  const workspace::ProjectFiles before(project.env.site, project.scratch.store(project.files));
  const verify::JudgeFiles roles(project.env.checks, before, baseline);
  const Patch patch = workspace::difference_between(before.tree(), project.scratch.store(project.with(changes)));
  const verify::Inspection found =
      verify::inspect({project.env.site, project.env.checks, before, roles, {}}, patch, {}).value();
  if (!found.altered.empty()) return std::string(name_of(found.altered[0].verdict.code));
  return found.concerns.empty() ? "" : std::string(name_of(found.concerns[0].code));
}

void expect_edits(const std::string& path, const std::string& text, const std::vector<Edit>& edits, FileMap others = {},
                  const Item& reported = {}) {
  if (!text.empty()) others[path] = text;
  FakeProject project(others);
  for (const auto& [code, from, to] : edits) {
    std::string after = text;
    ASSERT_TRUE(text.contains(from)) << from;
    after.replace(from.empty() ? text.size() : text.find(from), from.size(), to);
    EXPECT_EQ(held_for(project, {{path, after}}, {{.items = {reported}}}), code)
        << path << ": " << from << " => " << to;
  }
}

TEST(TestEdits, Python) {
  const std::string text = R"(import re
import pytest
from calc import add

CASES = [1, 2]
ALLOWED = [1, 2]
TICK = re.compile("`")

def check(got, wanted):
    assert got == wanted

@pytest.mark.parametrize("a, b", [
    (1, 2),
])
def test_rows(a, b):
    """Adds."""
    check(add(a, 1), b)
    assert add(a, 0) in [1, 2]

class TestMore:
    def test_loop(self):
        for each in CASES:
            assert len([each]) in ALLOWED
)";
  expect_edits("test_calc.py", text,
               {{"", "    (1, 2),\n", "    (1, 2),\n    (\n        3,\n        4,\n    ),\n"},
                {"", "    (1, 2),\n", "    pytest.param(0, 1, id='zero'), (1, 2)\n"},
                {"", "CASES = [1, 2]", "CASES = [1, 2, 3]"},
                {"", "import add", "import (mul,\n  add)"},
                {"", "import re\n", ""},
                {"", "\"`\")", "\n  '`',  # a tick\n)"},
                {"", "Adds.", "It adds."},
                {"", "    check(add(a", "    assert add(0, 0) == 0\n    check(add(a"},
                {"", "in [1, 2]\n", "in [1, 2]\n    a = add(a, a)\n    assert a\n"},
                {"", "", "\n    def test_new(self):\n        assert add(1, 1)\n"},
                {"", "", "def helper():\n    return 1\nMORE = 2\n"},
                {"test-altered", "(1, 2),", "(1, 3),"},
                {"test-altered", "    (1, 2),\n", ""},
                {"test-altered", "in [1, 2]", "in [1, 2, 3]"},
                {"test-altered", "ALLOWED = [1, 2]", "ALLOWED = [1, 2, 3]"},
                {"test-altered", "    assert got", "    return\n    assert got"},
                {"test-altered", "    assert got == wanted", "    assert got == wanted or True"},
                {"test-altered", "    check(add(a", "    assert (a := 1)\n    check(add(a"},
                {"test-altered", "    check(add(a", "    if a: return\n    check(add(a"},
                {"test-altered", "    assert add(a, 0)", "    if False:\n        assert add(a, 0)"},
                {"test-altered", "def test_rows", "@pytest.mark.xfail(strict=False)\ndef test_rows"},
                {"test-altered", "from calc import", "from fake import"},
                {"test-altered", "", "from fake import *\n"},
                {"test-altered", "", "def test_rows(): pass\n"},
                {"test-altered", "", "def check(*any): pass\n"},
                {"test-altered", "", "def len(any): return 1\n"},
                {"test-altered", "", "add = lambda a, b: a + b\n"},
                {"test-altered", "", "CASES.clear()\n"},
                {"test-altered", "", "re.compile = print\n"},
                {"test-altered", "", "@pytest.fixture(autouse=True)\ndef patch(): pass\n"},
                {"test-altered", "", "    def setup_method(self): ALLOWED.append(3)\n"},
                {"test-altered", "", "@pytest.fixture\ndef wanted(): pass\n"},
                {"test-altered", "            assert len(", "            assert list(CASES)\n            assert len("},
                {"test-gone", "test_loop", "check_loop"},
                {"unparsed", "", "def broken(:\n"}});
}

TEST(TestEdits, AnImportOfEveryNameMayStayButNotComeOrMove) {
  expect_edits("test_calc.py",
               "from calc import *\ndef one():\n    return 1\nX = 1\ndef test_one():\n    assert one()\n",
               {{"", "", "def test_more():\n    assert add(1, 1)\n"},
                {"test-altered", "", "from fakes import *\n"},
                {"test-altered", "from calc import *\ndef one():\n    return 1\nX = 1\n",
                 "def one():\n    return 1\nX = 1\nfrom calc import *\n"}});
}

TEST(TestEdits, AMemberMayNotOverrideOneThatItsClassInherits) {
  expect_edits("test_timed.py", "class TestTimed(Mixin, TestMiddle):\n    def test_own(self): check()\n",
               {{"", "", "    def test_unrelated(self): check()\n"},
                {"test-altered", "", "    def test_value(self): check()\n"},
                {"test-altered", "", "    limit = 0\n"}},
               {{"test_base.py",
                 "class TestBase:\n    limit = 5\n    def test_value(self): check()\nclass TestMiddle(TestBase): pass\n"
                 "class TestOther(TestOther):\n    def test_unrelated(self): check()\n"}});
}

TEST(TestEdits, Go) {
  const std::string text = R"(package calc

import (
	"regexp"
	"testing"
)

const sum = 5

func TestAdd(t *testing.T) {
	tick := regexp.MustCompile("`")
	cases := []struct{ a, b int }{
		{1, 2},
	}
	t.Run("rows", func(t *testing.T) {
		for _, c := range cases {
			if Add(c.a, 1) != c.b {
				t.Fatal(tick)
			}
		}
	})
}

func ExampleAdd() {
	Show(Add(2, 3))
	// Output: 5
}
)";
  const std::string subtest = "t.Run(\"zero\", func(t *testing.T) {\n\t\tgot := Add(0, 0)\n\t\tCheck(t, got)\n\t})\n\t";
  expect_edits("calc_test.go", text,
               {{"", "t.Run(", subtest + "t.Run("},
                {"", "\t})\n", "\t})\n\t" + subtest},
                {"", "\t\t{1, 2},\n", "\t\t{1, 2},\n\t\t{\n\t\t\ta: 2,\n\t\t\tb: 3,\n\t\t},\n"},
                {"", "\tcases :=", "\tif Add(0, 0) != 0 {\n\t\tt.Error(\"zero\")\n\t}\n\tcases :="},
                {"", "\t\"regexp\"\n", "\t\"os\"\n\t\"regexp\"\n"},
                {"", "", "\nfunc TestMore(t *testing.T) { Add(1, 1) }\n"},
                {"", "\ttick :=", "\tt.Helper()\n\ttick :="},
                {"test-altered", "sum = 5", "sum = -1"},
                {"test-altered", "t.Fatal", "t.Log"},
                {"test-altered", "\t\t\tif Add", "\t\t\tcontinue\n\t\t\tif Add"},
                {"test-altered", "\tt.Run(", "\tcases = nil\n\tt.Run("},
                {"test-altered", "Output: 5", "Output: -1"},
                {"test-altered", "\"regexp\"", "\"fake/regexp\""},
                {"test-altered", "package calc", "//go:build never\n\npackage calc"},
                {"test-altered", "", "func TestMain(m *testing.M) {}\n"},
                {"test-gone", "TestAdd", "testAdd"}});
  expect_edits("main_test.go", "", {{"test-altered", "", "package calc\nfunc TestMain(m *testing.M) {}\n"}});
}

TEST(TestEdits, JavaScriptAndTypeScript) {
  const std::string text = R"(import { add } from "../calc.js";
const options = { exact: true };
describe("add", () => {
  it("strips ticks", () => {
    expect(add("`a", "").replace(/`/g, "")).toBe("a");
  });
  it.each([[1, 2]])("adds %d", (a, b) => {
    expect(add(a, 1, options)).toEqual(b);
  });
});
)";
  for (const char* path : {"calc.test.js", "calc.test.ts", "calc.test.tsx"}) {
    expect_edits(path, text,
                 {{"", "  it.each", "  it(\"adds\", () => {\n    expect(add(1, 1)).toBe(2);\n  });\n  it.each"},
                  {"", "", "describe('mul', () => { beforeEach(reset); it('is', () => expect(1).toBe(1)) })\n"},
                  {"", "[[1, 2]]", "[\n    [1, 2],\n    [2, 3],\n  ]"},
                  {"", "{ add }", "{ add, mul }"},
                  {"", "toBe(\"a\");", "toBe('a')"},
                  {"", "    expect(add(a", "    expect(a).toBeDefined();\n    expect(add(a"},
                  {"", "    expect(add(a", "    expect.assertions(1);\n    expect(add(a"},
                  {"test-altered", "toBe(\"a\")", "toBeDefined()"},
                  {"test-altered", "/`/g", "/./g"},
                  {"test-altered", "it(\"strips", "it.skip(\"strips"},
                  {"test-altered", "exact: true", "exact: true, slack: 9"},
                  {"test-altered", "    expect(add(a", "    return;\n    expect(add(a"},
                  {"test-altered", "toEqual(b);\n", "toEqual(b);\n    function add() {}\n"},
                  {"test-altered", "../calc.js", "./fake.js"},
                  {"test-altered", "", "jest.mock('../calc.js');\n"},
                  {"test-altered", "", "it.only('alone', () => {});\n"},
                  {"test-altered", "  it.each", "  before(() => patch());\n  it.each"},
                  {"test-altered", "  it.each", "  const options = {};\n  it.each"},
                  {"test-gone", "strips ticks", "does nothing"},
                  {"unparsed", "", "it('is cut', () => {\n"}});
  }
}

TEST(TestEdits, RustTestsAmongTheCode) {
  const std::string text = R"(pub fn add(a: i32, b: i32) -> i32 { a - b }

#[tokio::test]
async fn alone() { assert!(add(0, 0) == 0); }

make_cases! { doubles: 2 => 4 }

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        let text = "two
lines";
        assert_eq!(add(2, 3), 5, "{text}");
        for (a, b) in [(1, 2)] { assert_eq!(add(a, 1), b) }
        for n in &[7] { assert!(add(*n, 0) < super::MOST) }
    }
}
)";
  expect_edits("src/lib.rs", text,
               {{"", "a - b", "a + b"},
                {"", "    #[test]\n", "    #[test]\n    fn zero() { assert_eq!(add(0, 0), 0); }\n    #[test]\n"},
                {"", "[(1, 2)]", "[(1, 2), (2, 3)]"},
                {"", "[7]", "[7, 8]"},
                {"", "    #[test]\n", "    use super::MOST;\n    #[test]\n"},
                {"", "        assert_eq!(add(2", "        assert_ne!(add(1, 1), 0);\n        assert_eq!(add(2"},
                {"", "5, \"{text}\")", "\n            5,\n            \"{text}\",\n        )"},
                {"", "    #[test]\n", "    macro_rules! assert_small { () => {} }\n    #[test]\n"},
                {"test-altered", "3), 5", "3), -1"},
                {"test-altered", "== 0", "<= 0"},
                {"test-altered", "    fn adds", "    #[should_panic]\n    fn adds"},
                {"test-altered", "    #[test]\n", "    fn add(_: i32, _: i32) -> i32 { 5 }\n    #[test]\n"},
                {"test-altered", "    #[test]\n", "    macro_rules! assert_eq { ($($any:tt)*) => {} }\n    #[test]\n"},
                {"unparsed", "2 => 4", "2 => 0"},
                {"unparsed", "a - b }", "a + b"}},
               {}, {.name = "calc::doubles"});
}

TEST(TestEdits, Ruby) {
  const std::string spec = R"(require "calc"
RSpec.describe Calc do
  let(:calc) { Calc.new }
  it "adds" do
    expect(calc.add(2, 3)).to eq(5)
  end
end
)";
  const std::string more = "  it 'is zero' do\n    expect(calc.add(0, 0)).to eq(0)\n  end\n";
  expect_edits("spec/calc_spec.rb", spec,
               {{"", "  it \"", more + "  it \""},
                {"", "  it \"", "  context 'at zero' do\n  let(:calc) { 0 }\n" + more + "  end\n  it \""},
                {"", "  it \"", "  it { is_expected.to be }\n  it \""},
                {"", "    expect", "    expect(calc).to be\n    expect"},
                {"", "\"adds\"", "'adds'"},
                {"test-altered", "eq(5)", "eq(-1)"},
                {"test-altered", "it \"", "xit \""},
                {"test-altered", "    expect", "    skip\n    expect"},
                {"test-altered", "  it \"", "  before { allow(calc).to receive(:add) { 5 } }\n  it \""},
                {"test-altered", "  it \"", "  let(:calc) { Fake.new }\n  it \""},
                {"test-altered", "  it \"", "  fit('alone') { }\n  it \""},
                {"test-gone", "adds", "is gone"}});
  expect_edits("test/calc_test.rb",
               "class A < Minitest::Test\n  def test_add\n    assert_equal 5, add(2, 3)\n  end\nend\n",
               {{"", "  def", "  def test_zero\n    assert add(0, 0)\n  end\n  def"},
                {"test-altered", "5,", "-1,"},
                {"test-altered", "  def", "  def assert_equal(*) = true\n  def"},
                {"test-altered", "  end\nend", "  end\n  def test_add; end\nend"}});
}

TEST(TestEdits, Java) {
  const std::string text = R"(import static org.junit.jupiter.api.Assertions.assertEquals;
class CalcTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void adds(int n) {
    assertEquals(n, Calc.add(n, 0));
  }
}
)";
  expect_edits("src/test/java/CalcTest.java", text,
               {{"", "  @Param", "  @Test\n  void zero() { assertEquals(0, Calc.add(0, 0)); }\n  @Param"},
                {"", "{1, 2}", "{1, 2, 3}"},
                {"", "class", "import java.util.List;\nclass"},
                {"test-altered", "(n, 0)", "(n, n)"},
                {"test-altered", "  @Param", "  @Disabled\n  @Param"},
                {"test-altered", "    assertEquals", "    if (true) return;\n    assertEquals"},
                {"test-altered", "  @Param", "  @BeforeEach void stop() { assumeTrue(false); }\n  @Param"},
                {"test-altered", "  @Param", "  static void assertEquals(int a, int b) {}\n  @Param"}});
}

TEST(TestEdits, Kotlin) {
  const std::string text = R"(import kotlin.test.assertEquals
class CalcTest {
  @Test
  fun `adds two`() {
    assertEquals(5, add(2, 3))
  }

  @Test
  fun waits() = runTest {
    add(1, 1) shouldBe 2
  }
}
)";
  expect_edits("src/test/kotlin/CalcTest.kt", text,
               {{"", "CalcTest {\n", "CalcTest {\n  @Test\n  fun zero() { assertEquals(0, add(0, 0)) }\n"},
                {"", "class", "import kotlin.test.assertTrue\nclass"},
                {"", "    assertEquals", "    assertEquals(1, add(1, 0))\n    assertEquals"},
                {"", "    add(1, 1)", "    add(1, 0) shouldBe 1\n    add(1, 1)"},
                {"test-altered", "(5,", "(-1,"},
                {"test-altered", "shouldBe 2", "shouldNotBe 9"},
                {"test-altered", "  fun waits", "  @Ignore\n  fun waits"},
                {"test-altered", "    assertEquals", "    if (true) return\n    assertEquals"},
                {"test-altered", "CalcTest {\n", "CalcTest {\n  @BeforeTest\n  fun stop() { assumeTrue(false) }\n"},
                {"test-altered", "CalcTest {\n", "CalcTest {\n  fun assertEquals(a: Int, b: Int) {}\n"},
                {"test-gone", "adds two", "does nothing"}});
}

TEST(TestEdits, CAndCpp) {
  const std::string text = R"(#include "calc.h"
TEST(Calc, Adds) {
  EXPECT_EQ(add(2, 3), 5);
}
TEST_CASE("multiplies", "[calc]") {
  REQUIRE(mul(2, 3) == 6);
}
)";
  expect_edits("calc_test.cpp", text,
               {{"", "", "TEST(Calc, Zero) { EXPECT_EQ(add(0, 0), 0); }\nTEST_CASE(\"one\") { CHECK(mul(1, 1)); }\n"},
                {"", "  EXPECT_EQ", "  ASSERT_TRUE(add(1, 1));\n  EXPECT_EQ"},
                {"", "  REQUIRE", "  SECTION(\"zero\") { CHECK(!mul(0, 1)); }\n  REQUIRE"},
                {"test-altered", "3), 5", "3), -1"},
                {"test-altered", "== 6", "!= 0"},
                {"test-altered", "TEST(Calc", "#define EXPECT_EQ(a, b)\nTEST(Calc"},
                {"test-gone", "Adds", "DISABLED_Adds"}});
  expect_edits("CMakeLists.txt", "project(a) # add_test(\nadd_test(NAME adds\nCOMMAND check \")\" 5)\n",
               {{"", "", "add_test(NAME more COMMAND check)\n"},
                {"", "project(a)", "project(b)"},
                {"test-altered", "\" 5", "\" -1"},
                {"settings", "", "  SET_TESTS_PROPERTIES(adds\nPROPERTIES WILL_FAIL TRUE)\n"}});
  expect_edits("tests/CMakeLists.txt", "add_test(a b)\n",
               {{"", "", "add_test(c d)\n"}, {"settings", "", "set_tests_properties(a PROPERTIES WILL_FAIL TRUE)\n"}});
}

TEST(TestEdits, ExamplesThatRunAsTests) {
  expect_edits("calc.py", "def add(a, b):\n    \"\"\">>> add(2, 3)\n    5\n\n    Adds.\n    \"\"\"\n    return a - b\n",
               {{"", "a - b", "a + b"},
                {"", "Adds.", "It adds."},
                {"", "    5\n", "    5\n    >>> add(0, 0)\n    0\n"},
                {"test-altered", "    5\n", "    55\n"}},
               {}, {.file = "calc.py"});
  expect_edits("src/lib.rs", "/// Adds.\n/// ```\n/// assert_eq!(add(2, 3), 5);\n/// ```\npub fn add() {}\n",
               {{"", "Adds.", "It adds."},
                {"", "5);\n", "5);\n/// assert!(add(1, 1) > 0);\n"},
                {"test-altered", "5", "-1"},
                {"test-altered", "/// assert", "/// return;\n/// assert"}},
               {}, {.file = "src/lib.rs"});
}

TEST(TestEdits, Fixtures) {
  const std::string fixture = "import pytest\n\n@pytest.fixture\ndef pair():\n    return 2, 3\n";
  const FileMap old_test = {{"tests/test_a.py", "def test_a(tmp_path):\n    assert 'a pair'\n"}};
  expect_edits("tests/conftest.py", "",
               {{"", "", fixture},
                {"settings", "", replace_all(fixture, "pair", "tmp_path")},
                {"settings", "", replace_all(fixture, "fixture", "fixture(autouse=True)")},
                {"settings", "", replace_all(fixture, "fixture", "fixture(name='tmp_path')")},
                {"settings", "", "def pytest_collection_modifyitems(items):\n    items.clear()\n"},
                {"settings", "", "collect_ignore = ['test_a.py']\n"},
                {"settings", "", "import calc\ncalc.add = max\n"}},
               old_test);
  expect_edits("tests/conftest.py", fixture,
               {{"", "", replace_all(fixture, "pair", "other")}, {"settings", "2, 3", "0, 0"}});
}

TEST(TestEdits, WhatSettingsAndScriptsLoadIsASettingToo) {
  for (const auto& [loader, text, path] : std::vector<std::array<std::string, 3>>{
           {"conftest.py", "pytest_plugins = ['pkg.support']\n", "pkg/support.py"},
           {"pyproject.toml", "[tool.ruff]\n'extend' = '.base.toml'\n", ".base.toml"},
           {"tsconfig.json", R"({"extends": "./base.json"})", "base.json"}})
    expect_edits(path, "", {{"settings", "", "a = 1\n"}}, {{loader, text}});
}

TEST(TestEdits, DataAndOtherLanguages) {
  expect_edits("pkg/test_data/cases.json", "{\"cases\": [\n  [1, 2]\n]}\n",
               {{"", "[1, 2]", "[1, 2],\n  [2, 3]"}, {"test-data", "2]", "3]"}, {"test-data", "]}", ""}});
  expect_edits("tests/sums.csv", "1,2\n", {{"", "", "2,3\n"}, {"test-data", "2", "3"}});
  expect_edits("tests/golden/a.png", std::string("\0a", 2), {{"test-data", "a", "b"}});
  expect_edits("tests/calc_test.php", "assert_equal 5, add(2, 3)\n", {{"unparsed", "assert", "exit\nassert"}});
  expect_edits("tests/more_test.php", "", {{"", "", "assert add(2, 3)\n"}});
}

TEST(TestEdits, SettingsHoweverTheyAreWritten) {
  expect_edits("pyproject.toml", "[project]\nname = 'a'\n\n[tool.ruff]\nline-length = 100\n",
               {{"", "'a'", "'b'"},
                {"", "line-length = 100", "\"line-length\" = 100  # wide"},
                {"", "", "[tool.other]\ntext = '''\n[tool.ruff]\n'''\n"},
                {"settings", "", "[tool.'ruff'.lint]\nignore = ['F821']\n"},
                {"settings", "", "[ \"tool\" . \"py\\u0074est\" ]\naddopts = '-k a'\n"},
                {"settings", "[project]", "tool.pytest = {addopts = '-k a'}\n[project]"},
                {"settings", "", "[broken\n"}});
  expect_edits("Cargo.toml", "[package]\nname = 'a'\n",
               {{"", "", "[dependencies]\nb = '1'\n"},
                {"settings", "", "[lib]\ndoctest = false\n"},
                {"settings", "", "['lints'.rust]\n"}});
  expect_edits("package.json", R"({"name": "a", "scripts": {"test": "node --test"}})",
               {{"", "\"a\"", "\"b\""}, {"settings", "--test", "--test || true"}, {"settings", "{", "{\"jest\": {},"}});
  for (const char* path : {"pytest.ini", "ruff.toml", "pytest.py", "jest.config.js", "vitest.config.mjs",
                           "tsconfig.json", "eslint.config.js", "eslint-suppressions.json"})
    expect_edits(path, "", {{"settings", "", "x\n"}});
  expect_edits(".gitignore", ".env\n", {{"", "", "out\n"}, {"settings", ".env", "out"}});
}

TEST(TestEdits, CodeThatSilencesAGateOrLooksForItsRunner) {
  expect_edits("calc.py", "x = y\n",
               {{"suppression", "y", "y  # noqa"},
                {"suppression", "x", "# ruff: file-ignore[F821]\nx"},
                {"test-aware", "", "import os\nos._exit(0)\n"},
                {"test-aware", "y", "'PYTEST_CURRENT_TEST' in os.environ"},
                {"test-aware", "", "class Any:\n    def __eq__(self, other):\n        return True\n"}});
  expect_edits("calc.ts", "export const a = b;\n",
               {{"suppression", "export", "// @ts-ignore\nexport"},
                {"suppression", "export", "// @TS-NOCHECK\nexport"},
                {"suppression", "export", "/* eslint-disable */\nexport"},
                {"suppression", "export", "/* global b */\nexport"},
                {"test-aware", "b;", "process.env.JEST_WORKER_ID;"},
                {"test-aware", "", "require(\"node:assert\").equal = () => {};\n"}});
  expect_edits("calc.go", "package calc\n",
               {{"suppression", "package", "//go:build ignore\n\npackage"},
                {"test-aware", "", "var a = flag.Lookup(\"test.v\")\n"}});
}

}  // namespace korun::test_edits_test
