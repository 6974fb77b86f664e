#include "util/formats/jsonc.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace korun {
namespace {

// Writes random settings as people do, and knows what they mean.
struct SettingsWriter {
  std::string line_end;
  std::string text;
  int comments = 0;

  static std::string pick(const Strings& choices) { return *rc::gen::elementOf(choices); }

  void gap() {
    const std::string kind = pick({"", "", " ", "\n", "\n\t", "\n    ", " // # \"}, /*\n", "/* # \" //\n, */"});
    text += replace_all(replace_all(kind, "\n", line_end), "#", "remark " + std::to_string(comments));
    comments += kind.contains('#') ? 1 : 0;
  }

  Json value(int depth) {
    const std::string kind = depth == 3 ? "" : pick({"", "{", "["});
    if (!kind.empty()) return container(kind == "{", depth + 1);
    const std::string scalar = pick({"1", "-2.5e3", "true", "null", R"("http://a/*b*/")", R"("\\\",}")", "\"żółw\""});
    text += scalar;
    return Json::parse(scalar);
  }

  Json container(bool is_object, int depth) {
    Json made = is_object ? Json::object() : Json::array();
    text += is_object ? "{" : "[";
    for (int left = *rc::gen::inRange(0, 4); left > 0; --left) {
      gap();
      if (is_object) {
        const std::string key = pick({"a", "b", "servers"});
        text += dump_json(key);
        gap();
        text += ":";
        gap();
        made[key] = value(depth);
      } else {
        made.push_back(value(depth));
      }
      gap();
      if (left > 1 || *rc::gen::arbitrary<bool>()) text += ",";
    }
    gap();
    text += is_object ? "}" : "]";
    return made;
  }
};

std::pair<std::string, Json> random_settings() {
  SettingsWriter writer{SettingsWriter::pick({"\n", "\r\n"}), SettingsWriter::pick({"", "\xEF\xBB\xBF"})};
  writer.gap();
  const Json meant = writer.container(true, 0);
  writer.gap();
  return {writer.text, meant};
}

std::string meaning_of(const std::string& text) {
  const auto parsed = parse_jsonc(text, "f");
  return parsed ? dump_json(with_sorted_keys(*parsed)) : parsed.error().message;
}

// Whether one text is the other with a single piece put in.
bool is_one_insertion(const std::string& shorter, const std::string& longer) {
  const auto same = std::ranges::mismatch(shorter, longer).in1 - shorter.begin();
  return longer.size() >= shorter.size() && longer.ends_with(shorter.substr(same));
}

RC_GTEST_PROP(Jsonc, ANewMemberIsOneInsertionAndCanBeTakenOutAgain, ()) {
  auto [text, meant] = random_settings();
  RC_ASSERT(meaning_of(text) == dump_json(with_sorted_keys(meant)));
  const Json entry = {{"command", "/a b/\tkorun"}, {"args", {"mcp-serve"}}};
  const auto added = with_jsonc_member(text, {"servers", "koru"}, entry, "f");
  RC_ASSERT(added.has_value() == (!meant.contains("servers") || meant["servers"].is_object()));
  if (!added) return;
  const bool had_neighbours = !field(meant, "servers").empty();
  meant["servers"]["koru"] = entry;
  RC_ASSERT(meaning_of(*added) == dump_json(with_sorted_keys(meant)));
  RC_ASSERT(is_one_insertion(text, *added));
  RC_ASSERT(!replace_all(*added, "\r\n", "").contains(text.contains('\r') ? '\n' : '\r'));
  const std::string removed = without_jsonc_member(*added, {"servers", "koru"}, "f").value();
  meant["servers"].erase("koru");
  RC_ASSERT(meaning_of(removed) == dump_json(with_sorted_keys(meant)));
  RC_ASSERT(is_one_insertion(text, removed));
  if (had_neighbours) RC_ASSERT(removed == text);
}

RC_GTEST_PROP(Jsonc, AnyMemberCanBeReplacedOrRemoved, ()) {
  auto [text, meant] = random_settings();
  const std::string replaced = with_jsonc_member(text, {"a"}, "new", "f").value();
  meant["a"] = "new";
  RC_ASSERT(meaning_of(replaced) == dump_json(with_sorted_keys(meant)));
  meant.erase("a");
  RC_ASSERT(meaning_of(without_jsonc_member(text, {"a"}, "f").value()) == dump_json(with_sorted_keys(meant)));
}

RC_GTEST_PROP(Jsonc, ADamagedTextIsRefusedOrStillEditedRightly, ()) {
  std::string text = random_settings().first;
  text.replace(*rc::gen::inRange<std::size_t>(0, text.size()), *rc::gen::inRange<std::size_t>(0, 3),
               SettingsWriter::pick({"", "\"", "/*", "//", ",", "}", "\\", std::string(1, '\0')}));
  const auto edited = with_jsonc_member(text, {"new"}, 1, "f");
  if (edited) RC_ASSERT(field(parse_jsonc(*edited, "f").value_or(Json()), "new") == 1);
  RC_ASSERT(without_jsonc_member(text, {"a"}, "f").has_value() == parse_jsonc(text, "f").has_value());
}

TEST(Jsonc, KeepsTheLayoutAndTheCommentsAroundAMember) {
  EXPECT_EQ(with_jsonc_member("{ // mine\n\t\"a\": 1\n}", {"s", "k"}, 2, "f").value(),
            "{ // mine\n\t\"s\": {\n\t\t\"k\": 2\n\t},\n\t\"a\": 1\n}");
  EXPECT_EQ(with_jsonc_member("// none yet", {"k"}, 2, "f").value(), "// none yet\n{\n  \"k\": 2\n}\n");
  EXPECT_EQ(without_jsonc_member("{\n  \"a\": 1, // one\n  \"k\": 2 // two\n}", {"k"}, "f").value(),
            "{\n  \"a\": 1 // one\n   // two\n}");
  EXPECT_TRUE(meaning_of("/* a\nb */\n{,}").contains("line 3"));
}

}  // namespace
}  // namespace korun
