#include "lang/syntax/syntax.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "lang/syntax/diff.hpp"
#include "lang/syntax/grammar.hpp"
#include "lang/toolchain.hpp"
#include "util/formats/toml.hpp"

namespace korun::syntax_test {

// "scope.name", with a ! if it is private.
std::string listed(const std::vector<lang::Definition>& definitions) {
  Strings names;
  for (const auto& [node, scope] : definitions) {
    std::string& name = names.emplace_back(node->is(lang::Role::is_private) ? "!" : "");
    for (const auto part : scope) name.append(part) += '.';
    name += node->name;
  }
  return join(names, " ");
}

std::string any_text(const Strings& pieces, std::size_t most) {
  return join(*rc::gen::container<Strings>(*rc::gen::inRange<std::size_t>(0, most), rc::gen::elementOf(pieces)), "");
}

TEST(Syntax, EveryQueryCompiles) {
  for (const auto& grammar : lang::Grammar::all()) EXPECT_TRUE(grammar.compile()) << grammar.compile().error().message;
}

TEST(Syntax, FindsDefinitionsTestsAndImports) {
  for (const auto& [path, text, definitions, tests, imported] : std::vector<std::array<std::string, 5>>{
           {"a.py",
            "\xEF\xBB\xBF"
            "import a.b\r\nfrom c import d as e\r\nN = '''\r\ndef fake(): pass'''\r\nclass TestA:\r\n  @mark(\r\n1)\r\n"
            "  async def test_x(self):\r\n    def local(): pass\r\ndef _b(): pass\r\n",
            "N TestA TestA.test_x !_b", "TestA.test_x", "a e"},
           {"a.go",
            "package a\nimport (\"x/y\"; z \"w\")\ntype t struct{}\nfunc (t) M() {}\nfunc TestA(t *T) {}\nvar s = "
            "`\nfunc F() {}`\n",
            "!t M TestA !s", "TestA", "y z"},
           {"a.ts",
            "import a, {b as c} from 'x'\nconst {d} = require('y')\nexport default class A { private m() {} }\n"
            "export const f = () => 1\ninterface I {}\ndescribe('g', () => { it('is', () => {}); /a/.test(b) })",
            "A !A.m f !I", "g.is", "a c d"},
           {"a.rs",
            "use a::{b, c};\npub struct S;\nimpl S { pub fn m() {} }\nmod tests { #[test]\n// why\n#[ignore] fn t() {} "
            "}",
            "S S.m !tests !tests.t", "!tests.t", "b c"},
           {"a.cpp", "class A { int m() { return 1; } };\nstatic int *f() {}\nTEST(S, t) {}\nTEST_CASE(\"u\") {}\n",
            "A A.m !f t", "t u", ""}}) {
    const lang::Syntax syntax = lang::Syntax::parse(path, text).value();
    Strings names;
    for (const lang::SyntaxNode* import : syntax.imports()) {
      for (const auto& binding : import->binds) names.emplace_back(binding.name);
    }
    EXPECT_EQ(syntax.error_line(), std::nullopt) << path;
    EXPECT_EQ((Strings{listed(syntax.definitions()), listed(syntax.tests()), join(names, " ")}),
              (Strings{definitions, tests, imported}));
  }
}

TEST(Syntax, SaysWhereAFileStopsParsing) {
  EXPECT_EQ(lang::Syntax::parse("a.py", "a = 1\ndef f(:\n  pass\n")->error_line(), 2);
  EXPECT_TRUE(lang::Syntax::parse("a.js", std::string(20'000, '[') + std::string(20'000, ']'))->error_line());
  EXPECT_TRUE(lang::Syntax::parse("a.js", std::string(std::size_t{5} << 20U, ' '))->error_line());
  EXPECT_FALSE(lang::Syntax::parse("chart.js/notes.txt", ""));
}

RC_GTEST_PROP(Syntax, AnyTextGivesATreeAndAnotherWordGivesAnEdit, ()) {
  const std::string path = *rc::gen::element<std::string>("a.py", "a.js", "a.rs", "a.go", "a.cpp");
  const std::string text = any_text(
      {"word", "word", "(", ")", "{", "}", "\n", " ", "\"", "`", ",", ";", "=", "@", "!", "\xff", "def f"}, 12);
  const lang::Syntax before = *lang::Syntax::parse(path, text);
  const lang::Syntax after = *lang::Syntax::parse(path, replace_all(text, "word", "other"));
  RC_ASSERT(lang::edits_between(before.root(), lang::Syntax::parse(path, text)->root()).empty());
  // A string that stands alone in Python is a remark.
  if (text.contains("word") && (path != "a.py" || !text.contains('"')) && !before.error_line())
    RC_ASSERT(!lang::edits_between(before.root(), after.root()).empty());
}

TEST(Toolchains, AMistakeInTheTableIsNamed) {
  for (const auto& [row, message] :
       {std::pair("{soruces: []}", "x.soruces is not a known key"),
        {"{sources: a}", "x.sources must be of the type array"},
        {"{tests: ['*.{a,b}']}", "x.tests has a mistake"},
        {"{tampering: '('}", "x.tampering has a mistake"},
        {"{markers: ['a ~ (']}", "x.markers has a mistake"},
        {"{gates: [{name: a, tool: b}]}", "x.gates.run is missing"},
        {"{gates: [{name: a, tool: b, run: c, report: tap}]}", "x.gates.report is none of its choices"},
        {"{regions: [{keys: a, prose: b}]}", "x.regions.prose is a second way"},
        {"{manifests: [{files: [a]}]}", "x.setup is missing"}}) {
    const auto read = lang::read_toolchains(std::string("x: ") + row);
    EXPECT_THAT(read ? "" : read.error().message, testing::StartsWith(message));
  }
}

TEST(Toolchains, TheSettingsOfferEveryReportFormat) {
  const auto names = lang::names_of(lang::ReportFormat());
  EXPECT_EQ(config::GateSection::report.spec().choices, join({names.begin(), names.end()}, " "));
}

RC_GTEST_PROP(Regions, AreWhatWasTransplanted, ()) {
  const std::vector<std::pair<std::string, Strings>> samples = {
      {"pyproject.toml",
       {"[tool.ruff]\n", "[tool.'pytest'.ini_options]\r\n", "[project]\n", "a = 1\n", "b = [\n  'é']\n", "tool = 1\n"}},
      {"a.rs", {"#[test] fn a() {}\n", "#[cfg(test)]\nmod b { const A: &str = \"\n\"; }\n", "fn c() {}\n"}},
      {"CMakeLists.txt", {"add_test(a\nb)\n", "set(a \")\")\n", "# add_test(\n"}}};
  const auto& [path, pieces] = samples[*rc::gen::inRange<std::size_t>(0, samples.size())];
  for (const auto& toolchain : lang::all_toolchains()) {
    for (const auto& rule : toolchain.regions) {
      if (!rule.files.match(path)) continue;
      const std::string from = any_text(pieces, 6);
      Strings got = rule.regions_in(path, rule.transplant(path, from, any_text(pieces, 6)));
      Strings wanted = rule.regions_in(path, from);
      std::ranges::sort(got);
      std::ranges::sort(wanted);
      RC_ASSERT(got == wanted);
    }
  }
}

TEST(Toml, ReadsBackWhatItWritesAndNamesTheLineOfAnError) {
  const Json read = parse_toml(
                        "\xEF\xBB\xBF"
                        "a = '😀'\r\n[[b.c]]\r\nd = [1, 2.5, true]\r\ne = 2027-01-04\r\n",
                        "a.toml")
                        .value();
  EXPECT_EQ(dump_json(read["b"]), R"({"c":[{"d":[1,2.5,true],"e":"2027-01-04"}]})");
  EXPECT_EQ(parse_toml(dump_toml(read), "").value(), read);
  EXPECT_THAT(parse_toml("a = 1\nb =\n", "a.toml").error().message, testing::StartsWith("a.toml:2: "));
  EXPECT_FALSE(parse_toml("[" + join(Strings(100'000, "a"), ".") + "]", ""));
}

}  // namespace korun::syntax_test
