#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "faces/tui/diff_lines.hpp"
#include "faces/tui/editor.hpp"
#include "faces/tui/markdown.hpp"
#include "faces/tui/transcript.hpp"

namespace korun {
namespace {

std::string text_made_of(const Strings& pieces) {
  tui::use_utf8_locale();
  return join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
}

std::string any_markdown() {
  return text_made_of({"word ",
                       "한글",
                       "👍🏽",
                       "e\u0301",
                       "\n",
                       "\n\n",
                       "> ",
                       "- ",
                       "1. ",
                       "# ",
                       "**",
                       "*",
                       "`",
                       "```py\n",
                       "'",
                       "\\",
                       "|a|b|\n|-|-:|\n",
                       "|",
                       "[",
                       "](u)",
                       "<b>",
                       "\t",
                       "&#27;",
                       "\x1b[2J",
                       "\xff",
                       "    ",
                       "/*"});
}

std::string plain_text_of(const tui::StyledLines& lines) {
  std::string text;
  for (const auto& line : lines) {
    for (const auto& span : line) text += span.text;
    text += '\n';
  }
  return text;
}

RC_GTEST_PROP(Markdown, AnyTextIsPrintableAndFitsItsWidth, ()) {
  const std::string text = any_markdown();
  const int width = *rc::gen::inRange(13, 60);
  const tui::StyledLines lines = tui::markdown_lines(text, width);
  RC_ASSERT(printable(plain_text_of(lines)) == plain_text_of(lines));
  for (const auto& line : lines) RC_ASSERT(tui::cells_in(line) <= width);
}

TEST(Markdown, NestingOfAnyDepthKeepsItsText) {
  EXPECT_TRUE(plain_text_of(tui::markdown_lines(tui::repeated("> ", 5000) + "deep", 80)).contains("deep"));
}

TEST(Transcript, AReplyPartedAsItStreamsLooksAsIfItWereWhole) {
  std::string text;
  for (int step = 0; step < 3; ++step) {
    text += tui::repeated("Some **prose**.\n\n", 300) + "````md\n" + tui::repeated("```\n\n# no heading\n", 600) +
            "````\n\n" + tui::repeated("- an item\n", 1000) + "\n";
  }
  tui::TranscriptView transcript({}, false);
  for (std::size_t at = 0; at < text.size(); at += 333) transcript.show({events::AgentText{text.substr(at, 333)}});
  const auto bare = [](const tui::StyledLines& lines) {
    return std::string(trim(replace_all(plain_text_of(lines), " ", "")));
  };
  EXPECT_TRUE(bare(transcript.rows(43, 20'000)) == bare(tui::markdown_lines(text, 40)));
}

TEST(DiffLines, ContentThatLooksLikeAHeadingIsContent) {
  EXPECT_EQ(plain_text_of(tui::diff_lines("--- a/x\n+++ b/x\n@@ -7 +7 @@\n--- old\n+++ b/new\n", 40)),
            "x +1 -1\n   7 - -- old\n   7 + ++ b/new\n");
}

RC_GTEST_PROP(Editor, NoBytesFromTheTerminalBreakACharacterOrLoseTheCursor, ()) {
  const std::string bytes = text_made_of(
      {"a",      "word ",   "한",        "🇰🇷",        "e\u0301", "\n",   "\x7f",      "\x17",      "\x15",
       "\x0b",   "\x19",    "\x01",      "\x05",      "\x1b",    "\xed", "\x1b[A",    "\x1b[B",    "\x1b[C",
       "\x1b[D", "\x1b[3~", "\x1b[1;5D", "\x1b[1;5C", "\t",      "\r",   "\x1b[200~", "\x1b[201~", "\x1b["});
  const int width = *rc::gen::inRange(1, 12);
  const auto step = *rc::gen::inRange<std::size_t>(1, 9);
  tui::KeyDecoder decoder;
  tui::DraftEditor editor;
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    for (const auto& key : decoder.feed(bytes.substr(at, step))) editor.press(key);
    const tui::Panel panel = editor.view(width, 3);
    RC_ASSERT(printable(editor.text()) == editor.text());
    RC_ASSERT(panel.cursor->row >= 0 && panel.cursor->row < std::ssize(panel.rows) && panel.cursor->column <= width);
  }
}

}  // namespace
}  // namespace korun
