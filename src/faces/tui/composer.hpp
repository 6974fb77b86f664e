#pragma once

#include "faces/tui/editor.hpp"
#include "ops/chat/chat.hpp"

namespace korun::tui {

// The box where the user types: an editor, with the history and the completion of /commands and @files.
class Composer {
 public:
  explicit Composer(ops::Chat& chat);

  // Gives the line, if the key sends it.
  std::optional<std::string> press(const Keystroke& key);
  bool is_empty() const { return editor_.text().empty(); }
  // Up brings it back.
  void clear();
  // Puts lines that were not sent before what is typed.
  void take_back(const Strings& lines);
  bool is_suggesting() const { return !suggestions_.empty(); }
  void suggest_again();
  // False if none were shown.
  bool hide_suggestions();

  StyledLines suggestion_rows(int width, int height) const;
  Panel view(int width, int height, Tone tone, const std::string& placeholder);

 private:
  std::optional<std::string> enter();
  void recall(int step);
  void keep_in_history(const std::string& line);

  ops::Chat& chat_;
  DraftEditor editor_;
  Strings history_;  // the last is the draft that was left for an earlier line
  std::size_t recalled_ = 0;
  std::vector<ops::ChatSuggestion> suggestions_;
  std::size_t selected_ = 0;
  bool suggests_ = false;
};

}  // namespace korun::tui
