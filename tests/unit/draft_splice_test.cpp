#include "run/lanes/draft_splice.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace korun {
namespace {

std::optional<std::string> drafted(std::string_view path, std::string_view file, std::string_view draft) {
  return lanes::with_draft(path, file, draft, "f N");
}

TEST(Drafts, AMethodIsFittedIntoItsClass) {
  EXPECT_EQ(drafted("a.py", "class A:\n    def f(self):\n        return 1\n\n    def g(self):\n        return 2\n",
                    "def f(self):\n    return 3\n"),
            "class A:\n    def f(self):\n        return 3\n\n    def g(self):\n        return 2\n");
}

TEST(Drafts, ANameInTwoClassesNeedsItsClass) {
  const std::string file = "class A:\n  def f(s):\n    return 1\nclass B:\n  def f(s):\n    return 2\n";
  EXPECT_EQ(drafted("a.py", file, "def f(s):\n  return 3\n"), std::nullopt);
  EXPECT_EQ(drafted("a.py", file, "class B:\n  def f(s):\n    return 3\n"), replace_all(file, "2", "3"));
}

TEST(Drafts, OnlyNeededImportsAndHelpersComeAlong) {
  EXPECT_EQ(drafted("a.py", "import os\n\ndef f(x):\n    \"\"\"Kept.\"\"\"\n    return x\n",
                    "import math\nimport sys\ndef h(x):\n    return math.ceil(x)\ndef f(x):\n    return h(x)\n"
                    "def test_f():\n    assert f(1)\n"),
            "import os\nimport math\n\ndef f(x):\n    \"\"\"Kept.\"\"\"\n    return h(x)\n\ndef h(x):\n"
            "    return math.ceil(x)\n");
}

TEST(Drafts, AMissingImportIsAChangeOfItsOwn) {
  const std::string file = "class A:\n    def f(self):\n        return A(math.pi)\n";
  EXPECT_EQ(drafted("a.py", file, "import math\nfrom here import A\n" + file), "import math\n" + file);
}

TEST(Drafts, NewCommentsAreNoChange) {
  EXPECT_EQ(drafted("a.py", "def f():\n    return 1\n", "def f():\n    # Fixed\n    return 1  # now right\n"),
            std::nullopt);
}

TEST(Drafts, GoMethodsAreToldApartByTheirReceivers) {
  const std::string file = "package p\n\nfunc (a A) N() int {\n\treturn 1\n}\n\nfunc (b B) N() int {\n\treturn 2\n}\n";
  EXPECT_EQ(drafted("a.go", file, "func (b B) N() int {\n\treturn 3\n}\n"), replace_all(file, "2", "3"));
}

TEST(Drafts, AJavaScriptMethodMayComeWithoutItsClass) {
  const std::string file = "export class A {\n  f(x) {\n    return `\n}`;\n  }\n  g() {}\n}\n";
  EXPECT_EQ(drafted("a.js", file, "f(x) {\n  return x;\n}\n"), replace_all(file, "`\n}`", "x"));
}

TEST(Drafts, AFunctionWithASyntaxErrorIsReplaced) {
  const std::string file = "def g():\n    return 1\n\n\ndef f(a, b):\n    return (a + b\n";
  EXPECT_EQ(drafted("a.py", file, "def f(a, b):\n    return (a + b)\n"), replace_all(file, "+ b", "+ b)"));
  const std::string no_colon = "def f(a, b)\n    return a\n\n\ndef g():\n    return 1\n";
  EXPECT_EQ(drafted("a.py", no_colon, "def f(a, b):\n    return a\n"), replace_all(no_colon, "b)", "b):"));
}

RC_GTEST_PROP(Drafts, AnyOtherFunctionIsLeftAsItWas, ()) {
  const auto lines = *rc::gen::container<Strings>(
      rc::gen::element<std::string>("def f():", "class A:", "    return 2", "  x = (", ")", "", "\"\"\"", "import a",
                                    "    def f(self):", "        a()", "X = 1", "def a():", "# note"));
  const std::string kept = "def kept():\n    return 0\n";
  const auto after =
      drafted("a.py", kept + "def f():\n    return 1\n" + replace_all(kept, "kept", "last"), join(lines, "\n"));
  if (!after) return;
  RC_ASSERT(after->contains(kept) && after->ends_with(replace_all(kept, "kept", "last")));
}

}  // namespace
}  // namespace korun
