#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "agent/knowledge/custom_commands.hpp"
#include "agent/knowledge/front_matter.hpp"
#include "agent/knowledge/passages.hpp"
#include "util/formats/yaml.hpp"

namespace korun {
namespace {

std::string text_from_pieces(const Strings& pieces) {
  return join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
}

RC_GTEST_PROP(FrontMatter, IsReadOrRefusedAtALineOfTheFile, ()) {
  const std::string text =
      "---\n" + text_from_pieces({"---\n", "\n", "\n", "globs: ", "scope", "tags", ": ", " ",   "[", "]",  "{",
                                  "}",     ",",  "*",  "'",       "\"",    " #",   "- ", "fix", "é", "&a", "<<"});
  Strings warnings;
  const auto rule = knowledge::read_rule({"a.md", text}, warnings);
  if (rule) RC_SUCCEED_IF(text.contains(rule->body));
  RC_ASSERT(!rule);
  const auto place = Pattern(R"(^a\.md:(\d+): )").find(rule.error().message);
  RC_ASSERT(place.has_value());
  RC_ASSERT(*parse_integer((*place)[1]) <= std::ranges::count(text, '\n') + 1);
}

RC_GTEST_PROP(FrontMatter, GivesBackAnyValueThatIsWrittenAsYaml, ()) {
  const std::string value(
      trim(text_from_pieces({"a", " ", ": ", " #", "*", "[", "]", "{", "}", "'", "\"", ",", "é", "@"})));
  const std::string text =
      "---\n" + emit_yaml({{"description", value}, {"tags", Json::array({value, "b"})}}) + "---\nBody";
  const auto matter = knowledge::FrontMatter::parse({"a.md", text});
  RC_ASSERT(matter.has_value());
  RC_ASSERT(matter->text("description").value() == value);
  RC_ASSERT(matter->list("tags").value().front() == (value.empty() ? "b" : value));
  RC_ASSERT(matter->body() == "Body");
}

RC_GTEST_PROP(Passages, KeepEveryWordAtItsLineAndWithinTheLimits, ()) {
  std::string text;
  int words = 0;
  const Strings pieces = {"\n",
                          "\n\n",
                          "\n# ",
                          "\n```\n",
                          "\n===\n",
                          " ",
                          std::string(300, 'x') + " ",
                          "word",
                          "word",
                          replace_all(std::string(700, '.'), ".", "€")};
  for (const auto& piece : *rc::gen::container<Strings>(rc::gen::elementOf(pieces)))
    text += piece == "word" ? fmt::format("{}", static_cast<char>('A' + (words++ % 26))) : piece;
  const auto most_lines = *rc::gen::inRange<std::size_t>(1, 20);
  const auto passages =
      knowledge::split_into_passages({"a.md", text}, most_lines, *rc::gen::inRange<std::size_t>(0, 30));
  for (const auto& each : passages) {
    RC_ASSERT(each.text.size() <= knowledge::largest_passage);
    RC_ASSERT(each.last_line - each.first_line < most_lines);
    RC_ASSERT(printable(each.text) == each.text);
  }
  const auto lines = split_lines(text);
  for (std::size_t number = 1; number <= lines.size(); ++number) {
    std::string held;
    for (const auto& each : passages) held += each.first_line <= number && number <= each.last_line ? each.text : "";
    const std::string line = replace_all(lines[number - 1], " ", "");
    RC_ASSERT(std::ranges::all_of(line, [&](char letter) { return held.contains(letter); }));
  }
}

RC_GTEST_PROP(CustomCommands, LoseNoWordOfTheArguments, ()) {
  const std::string arguments = text_from_pieces({"x", "x", " ", "\n", "\"", "'", "a=", "b=", "{{a}}", "="});
  const auto prompt = knowledge::expand_command({{.name = "c", .body = "{{a}} and {{b}}"}}, arguments);
  if (prompt) RC_ASSERT(std::ranges::count(*prompt, 'x') == std::ranges::count(arguments, 'x'));
}

}  // namespace
}  // namespace korun
