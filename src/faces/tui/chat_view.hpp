#pragma once

#include "faces/tui/card.hpp"
#include "faces/tui/composer.hpp"
#include "faces/tui/transcript.hpp"

namespace korun::tui {

// What the full screen shows, and what each key does to it. It touches neither the terminal nor another thread.
class ChatView {
 public:
  // What a key asks of the caller.
  enum class Wish { none, interrupt, leave, suspend, repaint };
  using Reply = std::function<void(std::optional<ops::UserAnswer>)>;

  ChatView(ops::Chat& chat, bool verbose);

  void show(const Event& event);
  Wish press(const Keystroke& key);
  // `reply` is called at most once.
  void ask(ops::UserQuestion question, Reply reply);
  void withdraw_question() { card_.reset(); }

  // The next line that the user has sent, which is now shown.
  std::optional<std::string> take_line();
  void begin_work();
  void end_work();
  bool is_working() const { return work_.has_value(); }
  // Whether a frame changes with time alone.
  bool is_moving() const { return work_ && !card_ && !transcript_.is_full(); }
  // In the full transcript the mouse is the terminal's, to select text with.
  bool wants_wheel() const { return !transcript_.is_full(); }

  // Exactly `height` rows, of which the caller must cut any that is too wide.
  Panel frame(int width, int height);

 private:
  Wish press_in_transcript(const Keystroke& key);
  bool scroll_by(const Keystroke& key);
  Wish back_out(const Keystroke& key);
  void answer(std::optional<ops::UserAnswer> answer);
  Wish interrupt();

  Panel lower_part(int width, int height, const chat::ChatStatus& status);
  StyledLines activity_rows(int width) const;
  std::string hint() const;

  ops::Chat& chat_;
  TranscriptView transcript_;
  Composer composer_;
  std::optional<QuestionCard> card_;
  Reply reply_;
  bool card_has_keys_ = false;  // not while the user is in the middle of a draft
  Strings queue_;
  std::optional<Stopwatch> work_;
  bool stopping_ = false;
  std::map<std::string, std::string> activities_;  // by ticket
  bool leaves_next_ = false;                       // the last key was an idle Ctrl+C
};

// For /help.
std::vector<std::pair<std::string, std::string>> chat_view_keys();

}  // namespace korun::tui
