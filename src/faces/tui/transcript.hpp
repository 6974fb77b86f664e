#pragma once

#include <deque>
#include <map>

#include "faces/tui/transcript_block.hpp"

namespace korun::tui {

// All that a chat has shown, and the window on it. Only what is in sight is laid out, so length costs nothing.
class TranscriptView {
 public:
  // `heading` stands at the top of each conversation. `verbose` keeps each request's tokens in sight.
  TranscriptView(std::vector<Remark> heading, bool verbose);

  void show(const Event& event);
  // If the work ended with a message or a diff that is taller than the window, goes to its start.
  void end_work();

  // The full transcript has whole results, and what steps and sub-agents say.
  bool is_full() const { return full_; }
  void set_full(bool full) { full_ = full; }
  // Exactly `height` rows. Scrolling uses the last size that was given.
  StyledLines rows(int width, int height);
  void scroll(int rows);
  void scroll_pages(int pages) { scroll(pages * std::max(1, height_ - 2)); }
  void go_to_start() { top_ = Place(); }
  void follow_end() { top_.reset(); }
  bool follows_end() const { return !top_; }

 private:
  struct Entry {
    TranscriptBlock block;
    StyledLines lines;
    std::pair<int, bool> laid_out_for;  // the width, and whether in full
  };
  struct Place {
    std::size_t entry = 0;
    int line = 0;
    auto operator<=>(const Place&) const = default;
  };

  void begin_conversation();
  void add(TranscriptBlock block);
  TranscriptBlock& changing(std::size_t entry);
  void add_prose(const std::string& ticket, const std::string& piece, bool is_detail);
  void add_output(const std::string& text);
  void add_result(const std::string& ticket, const events::ToolAnswered& answer);
  const StyledLines& lines_of(std::size_t entry);
  Place moved(Place place, int rows);
  Place last_top() { return moved({entries_.size(), 0}, -height_); }

  std::vector<Remark> heading_;
  bool verbose_;
  std::deque<Entry> entries_;
  TranscriptBlock::Kind last_kind_{};                       // of the last block that is no detail
  std::map<std::string, std::size_t> streams_;              // by ticket, the entry that more prose goes to
  std::map<std::string, std::deque<std::size_t>> awaited_;  // by who made them, the calls without a result
  std::optional<std::size_t> reading_;                      // where the message or diff at the end begins
  std::optional<Place> top_;                                // empty while it follows the end
  int width_ = 80;
  int height_ = 1;
  bool full_ = false;
};

}  // namespace korun::tui
