#include "util/formats/yaml.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "util/core/time.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// The document as JSON text, or the error.
std::string yaml_reading(std::string_view text) {
  const auto value = parse_yaml(text, "f");
  return value ? dump_json(*value) : value.error().message;
}

std::string yaml_patched(std::string_view text, std::string_view wanted) {
  const auto patched = patch_yaml(text, "f", parse_yaml(wanted, "wanted").value());
  return patched ? *patched : patched.error().message;
}

int pick_below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }

std::string tricky_text() {
  static const Strings pieces = {"a",    "ż", "😀", " ",      "  ",     "\n",     "\n", "\t",   "\r",
                                 "#",    ":", "-",  "?",      "'",      "\"",     "\\", "yes",  "~",
                                 "1.10", "0", "<<", "\u0085", "\u2028", "\uFEFF", "\a", "---",  "|",
                                 "...",  "&", "*",  "!",      "[",      "}",      ",",  {'\0'}, "\x7f"};
  std::string text;
  for (int left = pick_below(6); left > 0; --left) text += *rc::gen::elementOf(pieces);
  return text;
}

Json random_value(int depth) {
  const int kind = pick_below(depth > 0 ? 10 : 6);
  if (kind == 0) return *rc::gen::element(Json(), Json(true), Json(1e300), Json(-1e-7), Json(UINT64_MAX));
  if (kind == 1) return *rc::gen::arbitrary<std::int64_t>();
  if (kind == 2) return *rc::gen::arbitrary<double>();
  if (kind < 6) return tricky_text();
  Json value = kind < 8 ? Json::array() : Json::object();
  for (int left = pick_below(4); left > 0; --left) {
    (value.is_array() ? value[value.size()] : value[tricky_text()]) = random_value(depth - 1);
  }
  return value;
}

void mutate_value(Json& value) {
  const int action = pick_below(6);
  if (action == 0 || !value.is_structured() || value.empty()) {
    value = random_value(2);
    return;
  }
  const auto chosen = std::next(value.begin(), pick_below(static_cast<int>(value.size())));
  if (action == 1) {
    value.erase(chosen);
  } else if (action == 2) {
    (value.is_array() ? value[value.size()] : value[tricky_text()]) = random_value(1);
  } else {
    mutate_value(*chosen);
  }
}

}  // namespace

TEST(Yaml, ScalarsMeanWhatTheyDoToPyYaml) {
  EXPECT_EQ(yaml_reading("[yes, Off, y, ~, '1', 010, 0x1F, 0b11, 1_000, 1:30, -7, 1.10, 1.e+3, 1e3, 09, .5, !!str 1]"),
            R"([true,false,"y",null,"1",8,31,3,1000,90,-7,1.1,1000.0,"1e3","09",0.5,"1"])");
  EXPECT_EQ(yaml_reading("on: 2027-01-31\n007: 99999999999999999999"),
            R"({"on":"2027-01-31","007":"99999999999999999999"})");
  EXPECT_EQ(yaml_reading("# nothing\n"), "null");
  EXPECT_EQ(yaml_reading("\xEF\xBB\xBF---\r\na: |\r\n  b\r\n  c\r\n---\r\n"), R"({"a":"b\nc\n"})");
}

TEST(Yaml, OwnKeysWinOverMergedOnesAndEarlierOverLater) {
  EXPECT_EQ(yaml_reading("[&a {x: 1, y: 1}, &b {y: 2, z: 2}, {<<: [*a, *b], x: 3}, {<<: *b, '<<': 4}]"),
            R"([{"x":1,"y":1},{"y":2,"z":2},{"x":3,"y":1,"z":2},{"<<":4,"y":2,"z":2}])");
}

TEST(Yaml, ErrorsNameTheLine) {
  EXPECT_THAT(yaml_reading("ż: 1\nb: 2\nż: 3\n"), StartsWith("f:3: the key 'ż' is already on line 1"));
  EXPECT_THAT(yaml_reading("a: 'x\n<<<<<<< ours\n=======\n>>>>>>> theirs\n y'"), StartsWith("f:2: a merge conflict"));
  for (const auto* text : {"a: 1\nb: c: d", "a: 1\nb: \xff", "a: 1\nb: *c", "a: 1\nb: &b [*b]", "a: 1\n--- b",
                           "a: 1\nb: !!python/name:os.system ''", "a: 1\n[b]: 2", "a: 1\n<<: 2", "a: 1\nb: !!int x"}) {
    EXPECT_THAT(yaml_reading(text), StartsWith("f:2: ")) << text;
  }
}

TEST(Yaml, ErrorsNameCausesThatAreHardToSee) {
  EXPECT_THAT(yaml_reading("a:\n\tb: 1\n"), HasSubstr("not tabs"));
  EXPECT_THAT(yaml_reading("a:\u00A01\nb: 2\n"), HasSubstr("no-break space"));
  EXPECT_THAT(yaml_reading("```yaml\na: 1\n```\n"), HasSubstr("Markdown fence"));
}

TEST(Yaml, LimitsAreNamed) {
  std::string bomb = "a0: &a0 [x, x]\n";
  std::string tower = bomb;
  for (int level = 1; level < 120; ++level) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
    tower += fmt::format("a{0}: &a{0} [*a{1}]\n", level, level - 1);
  }
  EXPECT_THAT(yaml_reading(bomb), HasSubstr("limit of 1000000 values"));
  EXPECT_THAT(yaml_reading(tower), HasSubstr("limit of 100 levels"));
  EXPECT_THAT(yaml_reading(std::string(1'000'000, '[')), HasSubstr("limit of 100 levels"));
  EXPECT_THAT(yaml_reading(std::string(max_yaml_bytes + 1, ' ')), HasSubstr("limit of 64 MiB"));
}

TEST(Yaml, LargeMapsTakeLinearTime) {
  std::string text;
  for (int key = 0; key < 100'000; ++key) text += fmt::format("key{}: x\n", key);
  const Stopwatch watch;
  EXPECT_EQ(emit_yaml(parse_yaml(text, "f").value()), text);
  EXPECT_LT(to_seconds(watch.elapsed()), 15);
}

TEST(Yaml, EmitsReadableBlocks) {
  const Json value = {{"text", "one\ntwo"}, {"list", {"yes", "1.10", "a\xff", {{"k", 1e20}}}}, {"none", Json::array()}};
  EXPECT_EQ(emit_yaml(value, 1),
            " text: |-\n   one\n   two\n list:\n - 'yes'\n - '1.10'\n - a\uFFFD\n - k: 1.0e+20\n none: []\n");
}

TEST(Yaml, VeryLongKeysReadBack) {
  const Json value = Json::array({Json::object({{std::string(2000, 'k'), {1, 2}}})});
  EXPECT_EQ(yaml_reading(emit_yaml(value)), dump_json(value));
  EXPECT_EQ(yaml_reading(emit_flow_yaml(value)), dump_json(value));
}

RC_GTEST_PROP(Yaml, AnyValueReadsBack, ()) {
  const Json value = random_value(3);
  RC_ASSERT(yaml_reading(emit_yaml(value, pick_below(3))) == dump_json(value));
  RC_ASSERT(yaml_reading(emit_flow_yaml(value)) == dump_json(value));
}

RC_GTEST_PROP(YamlPatch, ReachesAnyValue, (bool flow)) {
  Json value = {{"a", random_value(3)}, {"b", random_value(3)}};
  std::string text = flow ? emit_flow_yaml(value) : emit_yaml(value);
  for (int step = 0; step < 4; ++step) {
    mutate_value(value);
    RC_LOG() << text << "\nwanted: " << dump_json(value) << '\n';
    text = patch_yaml(text, "f", value).value();
    RC_ASSERT(with_sorted_keys(parse_yaml(text, "f").value()) == with_sorted_keys(value));
  }
}

TEST(YamlPatch, KeepsCommentsBesideWhatChanges) {
  EXPECT_EQ(
      yaml_patched("ż: ó # one\nb: [] # two\nc: 1\nd:\n  - x # three\n  - y\n", "{ż: \"p\\nq\", b: [1], d: [x, z]}"),
      "ż: |- # one\n  p\n  q\nb: # two\n- 1\nd:\n  - x # three\n  - z\n");
  EXPECT_EQ(yaml_patched("a: 1\n    # note\n", "a: \"p\\nq\""), "a: \"p\\nq\"\n    # note\n");
  EXPECT_EQ(yaml_patched("a: |-  # one\n  p\nb: # two\n- 1\n", "{a: 1, b: []}"), "a: 1  # one\nb: [] # two\n");
  EXPECT_EQ(yaml_patched("# only this", "a: 1"), "# only this\na: 1\n");
}

TEST(YamlPatch, AliasesKeepTheirValueWhenTheAnchorChanges) {
  EXPECT_EQ(yaml_patched("a: &x\n  k: 1\nb: *x\nc:\n  <<: *x\n", "{a: {k: 2}, b: {k: 1}, c: {k: 1}}"),
            "a: &x\n  k: 2\nb: {k: 1}\nc:\n  <<: {k: 1}\n");
  EXPECT_EQ(yaml_patched("a: &x {k: 1}\nb:\n  <<: *x\n  j: 1\n", "{a: {k: 1}, b: {k: 2, j: 1}}"),
            "a: &x {k: 1}\nb:\n  <<: *x\n  j: 1\n  k: 2\n");
}

}  // namespace korun
