#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "fake_project.hpp"
#include "verify/accounting/split_change.hpp"
#include "verify/accounting/split_file.hpp"
#include "verify/accounting/ticket_words.hpp"
#include "verify/code_edits.hpp"

namespace korun::pieces_test {

struct Split {
  Split(const std::string& path, const std::string& before, const std::string& after)
      : project(FileMap{{path, before}}) {
    const workspace::ProjectFiles files(project.env.site, project.scratch.store(project.files));
    const verify::JudgeFiles judge_files(project.env.checks, files, {});
    const Patch patch = workspace::difference_between(files.tree(), project.scratch.store({{path, after}}));
    change = verify::split_change({project.env.site, project.env.checks, files, judge_files, {}}, patch, {}).value();
  }

  // "3 guard, old 7, 9 neutral"
  std::string summary() const {
    Strings words;
    for (const auto& piece : change.pieces) {
      const Piece& record = piece.record;
      const std::string line =
          record.added.first > 0 ? std::to_string(record.added.first) : fmt::format("old {}", record.removed.first);
      words.push_back(line + (record.status == Piece::Status::neutral ? " neutral"
                              : piece.loosens_guard()                 ? " guard"
                              : piece.gains(lang::Role::output)       ? " output"
                                                                      : ""));
    }
    std::ranges::sort(words);
    return join(words, ", ");
  }

  FakeProject project;
  verify::SplitChange change;
};

TEST(UnsafeCode, IsFoundInEachLanguage) {
  for (const auto& [path, safe, unsafe] : std::vector<std::array<std::string, 3>>{
           {"a.py", "ast.literal_eval(a)  # eval(a)\n", "eval(a)\n"},
           {"a.py", "get(url, verify=True)\n", "get(url, verify=False)\n"},
           {"a.ts", "evaluate(a);\n", "new Function(a);\n"},
           {"a.js", "f({rejectUnauthorized: true});\n", "f({rejectUnauthorized: false});\n"},
           {"a.js", "child.execFileSync(a);\n", "child.execSync(a);\n"},
           {"a.go", "package a\nvar c = C{}\n", "package a\nvar c = C{InsecureSkipVerify: true}\n"},
           {"a.rb", "a = SSL::VERIFY_PEER\n", "a = SSL::VERIFY_NONE\n"},
           {"a.rs", "fn f() { g() }\n", "fn f() { unsafe { g() } }\n"}}) {
    const auto gains = [file = path](const std::string& before, const std::string& after) {
      return verify::gained_unsafe_code(*verify::SourceEdit::parse({file, before, after})).has_value();
    };
    EXPECT_TRUE(gains(safe, unsafe)) << unsafe;
    EXPECT_FALSE(gains("", safe) || gains(unsafe, unsafe)) << safe;
  }
}

TEST(Pieces, FollowTheSyntax) {
  const std::string python =
      "import os\ndef f(a):\n    if not a:\n        raise Error\n    b = a + 1\n    return g(b)\n";
  const auto with = [&](const char* old, const char* now) { return replace_all(python, old, now); };
  for (const auto& [path, before, after, expected] : std::vector<std::array<std::string, 4>>{
           {"a.py", python, with("+ 1", "+ 2"), "5"},
           {"a.py", python, with("a + 1", "(a +\n         1)  # one more"), "old 0 neutral"},
           {"a.py", python, with("f(a)", "f(a: int) -> int"), "2 neutral"},
           {"a.py", python, with("b", "count"), "5 neutral, 6 neutral"},
           {"a.py", python, with("import os\n", ""), "old 1 neutral"},
           {"a.py", python, with("def f", "@cache\ndef f"), "2"},
           {"a.py", with("def f", "@login\ndef f"), python, "2 guard"},
           {"a.py", python, with("    if not a:\n        raise Error\n", "    a.sort()\n"), "3, old 3 guard"},
           {"a.py", python, with("not a:", "not a and b:"), "3 guard"},
           {"a.py", python, with("not a:", "not a or a < 0:"), "3"},
           {"a.py", python, with("    return g(b)", "    with lock:\n        return g(b)"), "6"},
           {"a.py", python, python + "def h():\n    print(1)\n    return 2\n", "7, 8 output"},
           {"a.py", "a(1, 2)\nb(3, 4)\n", "b(3, 4)\na(1, 2)\n", "2"},
           {"a.py", "'>>> f(1)'\n", "'>>> f(2)'\n", "1 neutral"},
           {"a.py", "x = (a + b) * c\n", "x = a + b * c\n", "1"},
           {"a.py", "S = {\n  'a': 1,\n  'b': 2\n}\n", "S = {\n  'a': 0,\n  'b': 2,\n  'c': 3\n}\n", "2, 4"},
           {"a.ts", "let a: A = 1;\n", "type B = A;\nlet a: B = 1;\n", "1 neutral, 2 neutral"},
           {"a.go", "package a\nvar A = 1\n", "package a\n//go:embed a\nvar A = 1\n", "2"},
           {"a.rs", "fn f() {}\n", "fn f() {}\n#[cfg(test)]\nmod t {}\n", "2 neutral"},
           {"A.java", "class A { @Admin void f() { g(); } }", "class A { void f() { g(); } }", "1 guard"},
           {"a.kt", "fun f(a: Int) {\n  require(a > 0)\n  g(a)\n}\n", "fun f(a: Int) {\n  g(a)\n}\n", "old 2 guard"},
           {"a.rb", "def f(a)\n  g(a)\nend\n", "def f(a)\n  puts a\n  g(a)\nend\n", "2 output"},
           {"a.js", "function f(a) {\n  g(a);\n}\n", "function f(a) {\n  debug(a);\n  g(a);\n}\n", "2 output"},
           {"a.json", "{\n \"a\": 1\n}\n", "{\n \"a\": 1,\n \"b\": {\n  \"c\": 2\n }\n}\n", "3"},
           {"a.yaml", "a: 1\nb:\n  c: 2\n", "# Note\na: 1\nb:\n  c: 3\n  d: 4\n", "4, 5"},
           {"a.yaml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n", "3, old 3"},
           {"README.md", "Old\n", "New\n", "old 0 neutral"},
           {"LICENSE.md", "Old\n", "New\n", "1"}}) {
    EXPECT_EQ(Split(path, before, after).summary(), expected) << after;
  }
}

struct Dialect {
  std::string path;
  std::string head;
  std::string block;  // opens one
  std::string end;    // of a statement
  std::string close;
};

std::string random_block(const Dialect& dialect, int depth) {
  const std::string indent(static_cast<std::size_t>(depth) * 2, ' ');
  std::string text;
  for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
    const int kind = *rc::gen::resize(100, rc::gen::inRange(0, depth < 3 ? 6 : 4));
    const int number = *rc::gen::resize(100, rc::gen::inRange(0, 3));
    if (kind < 4) text += fmt::format("{}f{}(a, {}){}\n", indent, kind, number, dialect.end);
    if (kind < 4) continue;
    text += indent + fmt::format(fmt::runtime(dialect.block), number) + "\n" + random_block(dialect, depth + 1);
    if (!dialect.close.empty()) text += indent + dialect.close + "\n";
  }
  return text;
}

TEST(Pieces, AnyCanBeTakenBackAndAllGiveTheOldCode) {
  const std::vector<Dialect> dialects = {{"a.py", "def f():\n", "if a > {}:", "", ""},
                                         {"a.js", "function f() {\n", "if (a > {}) {{", ";", "}"},
                                         {"a.go", "package a\nfunc f() {\n", "if a > {} {{", "", "}"},
                                         {"a.rs", "fn f() {\n", "if a > {} {{", ";", "}"},
                                         {"a.rb", "def f\n", "if a > {}", "", "end"},
                                         {"a.c", "void f() {\n", "if (a > {}) {{", ";", "}"}};
  for (const auto& dialect : dialects) {
    EXPECT_TRUE(rc::check([&] {
      const auto parse = [&](const std::string& text) { return lang::Syntax::parse(dialect.path, text).value(); };
      const auto program = [&] { return parse(dialect.head + random_block(dialect, 1) + dialect.close + "\n"); };
      const verify::ChangedFile file{.path = dialect.path, .before = program(), .after = program(), .is_source = true};
      std::vector<verify::Replacement> all;
      std::vector<verify::Replacement> some;
      for (const auto& piece : verify::split_file(file)) {
        append(all, piece.take_back);
        if (*rc::gen::arbitrary<bool>()) append(some, piece.take_back);
      }
      RC_LOG() << file.before.text() << file.after.text() << verify::with_replacements(file, all);
      RC_ASSERT(parse(verify::with_replacements(file, all)).root().hash == file.before.root().hash);
      RC_ASSERT(!parse(verify::with_replacements(file, some)).error_line());
    })) << dialect.path;
  }
}

TEST(TicketWords, MatchHoweverTheyAreSpelt) {
  for (const auto& [ticket, code, expected] : std::vector<std::tuple<const char*, const char*, bool>>{
           {"Add CSV export", "def to_csv(rows)", true},
           {"Exports should work", "fn doExport()", true},
           {"Parsing fails", "class HTTPParser", true},
           {"Add CSV export", "def add(n): return n * 2", false},
           {"The test should return true", "def test(): return true", false}}) {
    verify::TicketWords words;
    words.add(ticket);
    EXPECT_EQ(words.occur_in(code), expected) << ticket << " / " << code;
  }
}

}  // namespace korun::pieces_test
