#pragma once

#include "journal/remarks.hpp"

// Styled text, measured in the terminal's cells.
namespace korun::tui {

struct TextStyle {
  Tone tone = Tone::plain;
  bool bold = false;
  bool italic = false;
  bool underline = false;
  bool reverse = false;
};

struct TextSpan {
  std::string text;
  TextStyle style;
};

using StyledLine = std::vector<TextSpan>;
using StyledLines = std::vector<StyledLine>;

// Rows to draw, and where the cursor stands among them.
struct Panel {
  struct Cursor {
    int row = 0;
    int column = 0;
  };
  StyledLines rows;
  std::optional<Cursor> cursor;

  void add(const Panel& below);
};

// Makes the C library, and so ncurses, read text as UTF-8 whatever the user's locale. Call it before threads start.
void use_utf8_locale();

// A character here is what the user sees as one: a letter with its accents, a flag, a joined emoji.
std::size_t next_character(std::string_view text, std::size_t at);
std::size_t previous_character(std::string_view text, std::size_t at);
// What is sent to the terminal: no control character, and none whose width terminals disagree on.
std::wstring drawn_characters(std::string_view text);
int cells_in(std::string_view text);
int cells_in(const StyledLine& line);

enum class Breaks { between_words, anywhere };
// Where each row of one line begins. A row takes at least one character, however narrow.
std::vector<std::size_t> row_starts(std::string_view line, int width, Breaks breaks);
// Makes the text printable too. A newline begins a row; there is always at least one.
StyledLines wrapped(StyledLine text, int width, Breaks breaks = Breaks::between_words);
// At most `width` cells, with an ellipsis if it was cut.
StyledLine clipped(StyledLine line, int width);
StyledLine padded(StyledLine line, int width);
// Puts `first` before the first line, and `rest` before each other.
StyledLines hanging(StyledLines lines, const TextSpan& first, const TextSpan& rest);
// In a rounded border, which takes two cells on each side.
Panel boxed(const Panel& inside, int width, Tone tone);

TextSpan dimmed(std::string text);
std::string repeated(std::string_view text, int count);

}  // namespace korun::tui
