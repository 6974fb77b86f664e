#pragma once

#include "faces/tui/cells.hpp"
#include "faces/tui/keys.hpp"

namespace korun::tui {

// Text of several lines that is being typed. The cursor always stands between whole characters.
class DraftEditor {
 public:
  const std::string& text() const { return text_; }
  // With the cursor at its end.
  void set(std::string text);
  // False if the key is none of its own, or would leave the top or bottom row.
  bool press(const Keystroke& key);
  // If the cursor stands after a backslash, turns that into a line break.
  bool continue_line();

  // What stands between the last space and the cursor.
  std::string_view word() const { return std::string_view(text_).substr(word_start(), cursor_ - word_start()); }
  std::size_t word_start() const;
  void replace_word(const std::string& with);

  // At most `height` rows, around the cursor. Up and Down go by the last width that was given.
  Panel view(int width, int height);

 private:
  struct Row {
    std::size_t start = 0;
    std::size_t end = 0;
  };

  std::optional<std::size_t> target_of(std::string_view motion) const;
  void insert(std::string_view text);
  void erase_to(std::size_t target);
  bool move_by_row(int step);
  std::size_t line_start(std::size_t at) const { return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1; }
  std::size_t line_end(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }
  // The rows of the lines up to `reach` from the cursor's, and which of them has the cursor.
  std::pair<std::vector<Row>, int> rows_near(int reach) const;

  std::string text_;
  std::size_t cursor_ = 0;
  std::string cut_;  // for Ctrl+Y
  int width_ = 80;
  int cursor_row_ = 0;  // in the last view
};

}  // namespace korun::tui
