#pragma once

#include "faces/tui/editor.hpp"
#include "ops/chat/chat.hpp"

namespace korun::tui {

// A question to the user, with its diff or command and its choices.
class QuestionCard {
 public:
  explicit QuestionCard(ops::UserQuestion question) : question_(std::move(question)) {}

  // Gives the answer once there is one.
  std::optional<ops::UserAnswer> press(const Keystroke& key);
  // False if all of the diff or command is in sight.
  bool scroll(int rows);
  int page() const { return std::max(1, body_height_ - 1); }
  // Leaves the typed answer for the choices. False if it is not being typed.
  bool stop_typing();
  Panel view(int width, int height, bool focused);

 private:
  bool is_typing() const { return selected_ == question_.choices.size(); }
  std::string key_of(std::size_t choice) const;
  StyledLines body_rows(int width, int height);
  Panel choice_rows(int width, int height, bool focused);

  ops::UserQuestion question_;
  std::size_t selected_ = 0;  // past the choices for the typed answer
  DraftEditor typed_;
  StyledLines body_;
  int body_width_ = 0;
  int body_height_ = 0;
  int body_top_ = 0;
};

}  // namespace korun::tui
