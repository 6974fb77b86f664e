#include "faces/tui/editor.hpp"

#include <map>

#include "run/queue/ticket_job.hpp"

namespace korun::tui {
namespace {

using KeyMeanings = std::map<std::string_view, std::string_view>;

// Each key's motion, by the name of its plainest key.
const KeyMeanings& moving_keys() {
  static const KeyMeanings keys = {{"ctrl+b", "left"},        {"ctrl+f", "right"},        {"ctrl+a", "home"},
                                   {"ctrl+e", "end"},         {"alt+b", "ctrl+left"},     {"alt+f", "ctrl+right"},
                                   {"alt+left", "ctrl+left"}, {"alt+right", "ctrl+right"}};
  return keys;
}

const KeyMeanings& erasing_keys() {
  static const KeyMeanings keys = {
      {"backspace", "left"},          {"delete", "right"},     {"ctrl+d", "right"}, {"ctrl+w", "ctrl+left"},
      {"alt+backspace", "ctrl+left"}, {"alt+d", "ctrl+right"}, {"ctrl+u", "home"},  {"ctrl+k", "end"}};
  return keys;
}

constexpr int lowest_row = 1000;
constexpr std::string_view word_gaps = " \t\n";

}  // namespace

void DraftEditor::set(std::string text) {
  text_ = std::move(text);
  cursor_ = text_.size();
  cursor_row_ = lowest_row;
}

std::optional<std::size_t> DraftEditor::target_of(std::string_view motion) const {
  if (motion == "left") return previous_character(text_, cursor_);
  if (motion == "right") return next_character(text_, cursor_);
  if (motion == "home") return line_start(cursor_);
  if (motion == "end") return line_end(cursor_);
  if (motion == "ctrl+right")
    return std::min(text_.find_first_of(word_gaps, text_.find_first_not_of(word_gaps, cursor_)), text_.size());
  if (motion != "ctrl+left") return std::nullopt;
  const std::string_view before = std::string_view(text_).substr(0, cursor_);
  return before.substr(0, before.find_last_not_of(word_gaps) + 1).find_last_of(word_gaps) + 1;
}

void DraftEditor::insert(std::string_view text) {
  text_.insert(cursor_, text);
  cursor_ += text.size();
  cursor_row_ = lowest_row;
}

void DraftEditor::erase_to(std::size_t target) {
  const auto [from, to] = std::pair(std::min(cursor_, target), std::max(cursor_, target));
  text_.erase(from, to - from);
  cursor_ = from;
}

bool DraftEditor::press(const Keystroke& key) {
  const std::string& name = key.name;
  if (name == "up" || name == "down") return move_by_row(name == "up" ? -1 : 1);
  if (name == "text" || name == "paste" || name == "ctrl+y") {
    insert(name == "ctrl+y" ? cut_ : key.text);
  } else if (name == "alt+enter" || name == "shift+enter" || name == "ctrl+j") {
    insert("\n");
  } else if (const auto erasing = erasing_keys().find(name); erasing != erasing_keys().end()) {
    const std::size_t target = *target_of(erasing->second);
    const std::size_t from = std::min(cursor_, target);
    if (erasing->second != "left" && erasing->second != "right" && target != cursor_)
      cut_ = text_.substr(from, std::max(cursor_, target) - from);
    erase_to(target);
  } else {
    const auto target = target_of(moving_keys().contains(name) ? moving_keys().at(name) : name);
    cursor_ = target.value_or(cursor_);
    return target.has_value();
  }
  return true;
}

bool DraftEditor::continue_line() {
  if (cursor_ == 0 || text_[cursor_ - 1] != '\\') return false;
  erase_to(cursor_ - 1);
  insert("\n");
  return true;
}

std::size_t DraftEditor::word_start() const {
  return std::string_view(text_).substr(0, cursor_).find_last_of(word_gaps) + 1;
}

void DraftEditor::replace_word(const std::string& with) {
  erase_to(word_start());
  insert(with);
}

std::pair<std::vector<DraftEditor::Row>, int> DraftEditor::rows_near(int reach) const {
  std::size_t first = line_start(cursor_);
  std::size_t last = line_end(cursor_);
  for (; reach > 0; --reach) {
    if (first > 0) first = line_start(first - 1);
    if (last < text_.size()) last = line_end(last + 1);
  }
  std::vector<Row> rows;
  int cursor_row = 0;
  for (std::size_t start = first, end = 0; start <= last; start = end + 1) {
    end = line_end(start);
    for (const std::size_t at :
         row_starts(std::string_view(text_).substr(start, end - start), width_, Breaks::between_words)) {
      if (at > 0) rows.back().end = start + at;
      if (start + at <= cursor_) cursor_row = static_cast<int>(rows.size());
      rows.push_back({start + at, end});
    }
  }
  return {rows, cursor_row};
}

bool DraftEditor::move_by_row(int step) {
  const auto [rows, from] = rows_near(1);
  const int to = from + step;
  if (to < 0 || to >= std::ssize(rows)) return false;
  const std::string_view text = text_;
  int column = cells_in(text.substr(rows[from].start, cursor_ - rows[from].start));
  // The end of a row that was wrapped is the start of the next.
  const Row row = rows[to];
  const std::size_t end = row.end == line_end(row.start) ? row.end : previous_character(text, row.end);
  for (cursor_ = row.start; cursor_ < end && column > 0;) {
    const std::size_t next = next_character(text, cursor_);
    column -= cells_in(text.substr(cursor_, next - cursor_));
    cursor_ = next;
  }
  cursor_row_ += step;
  return true;
}

Panel DraftEditor::view(int width, int height) {
  width_ = width;
  const auto [rows, cursor_row] = rows_near(height);
  const int count = std::min(height, static_cast<int>(rows.size()));
  const int top =
      std::clamp(cursor_row - std::clamp(cursor_row_, 0, count - 1), 0, static_cast<int>(rows.size()) - count);
  cursor_row_ = cursor_row - top;
  Panel panel;
  for (int at = top; at < top + count; ++at)
    panel.rows.push_back({{text_.substr(rows[at].start, rows[at].end - rows[at].start)}});
  const std::size_t start = rows[cursor_row].start;
  panel.cursor = {cursor_row_, std::min(width, cells_in(std::string_view(text_).substr(start, cursor_ - start)))};
  return panel;
}

}  // namespace korun::tui
