#include "faces/tui/composer.hpp"

#include "chat/chat_history.hpp"

namespace korun::tui {

Composer::Composer(ops::Chat& chat)
    : chat_(chat), history_(chat::sent_lines(chat.project())), recalled_(history_.size()) {
  history_.emplace_back();
}

void Composer::suggest_again() {
  const std::string_view word = editor_.word();
  const bool completes = suggests_ && (word.starts_with('@') || editor_.word_start() == 0);
  suggestions_ = completes ? chat_.suggestions(word) : std::vector<ops::ChatSuggestion>();
  // What is typed in full comes first, so that Enter sends it.
  std::ranges::stable_partition(suggestions_, [&](const ops::ChatSuggestion& each) { return each.word == word; });
  selected_ = 0;
}

bool Composer::hide_suggestions() {
  suggests_ = false;
  return !std::exchange(suggestions_, {}).empty();
}

void Composer::keep_in_history(const std::string& line) {
  history_.pop_back();
  std::erase(history_, line);
  append(history_, {line, ""});
  recalled_ = history_.size() - 1;
}

void Composer::clear() {
  keep_in_history(editor_.text());
  editor_.set("");
  hide_suggestions();
}

void Composer::take_back(const Strings& lines) {
  if (!lines.empty()) editor_.set(join(lines, "\n") + (is_empty() ? "" : "\n" + editor_.text()));
}

void Composer::recall(int step) {
  if (step < 0 ? recalled_ == 0 : recalled_ + 1 == history_.size()) return;
  if (recalled_ + 1 == history_.size()) history_.back() = editor_.text();
  recalled_ += step;
  editor_.set(printable(history_[recalled_]));
}

std::optional<std::string> Composer::enter() {
  if (!suggestions_.empty() && suggestions_[selected_].word != editor_.word()) {
    const ops::ChatSuggestion chosen = suggestions_[selected_];
    editor_.replace_word(chosen.word + " ");
    hide_suggestions();
    const bool is_whole = chosen.word.starts_with('/') && (chosen.usage.empty() || chosen.usage.starts_with('['));
    if (!is_whole) return std::nullopt;
  }
  if (editor_.continue_line() || trim(editor_.text()).empty()) return std::nullopt;
  std::string line(trim(editor_.text()));
  editor_.set(line);
  clear();
  chat::remember_sent_line(chat_.project(), line);
  return line;
}

std::optional<std::string> Composer::press(const Keystroke& key) {
  if (key.name == "enter") return enter();
  const bool goes_up = key.name == "up" || key.name == "ctrl+p";
  const bool goes_down = key.name == "down" || key.name == "ctrl+n";
  if (const std::size_t count = suggestions_.size(); count > 0 && (goes_up || goes_down)) {
    selected_ = (selected_ + (goes_up ? count - 1 : 1)) % count;
    return std::nullopt;
  }
  const bool completes = key.name == "tab" && !suggestions_.empty();
  if (completes) editor_.replace_word(suggestions_[selected_].word + " ");
  if (!editor_.press(key) && (goes_up || goes_down)) recall(goes_up ? -1 : 1);
  suggests_ = key.name == "text" || key.name == "backspace" || key.name == "tab";
  suggest_again();
  return std::nullopt;
}

StyledLines Composer::suggestion_rows(int width, int height) const {
  const std::size_t shown = std::min<std::size_t>(suggestions_.size(), height);
  const std::size_t first = std::min(selected_ - std::min(selected_, shown / 2), suggestions_.size() - shown);
  int column = 0;
  for (const auto& each : suggestions_) column = std::max(column, cells_in(each.word) + cells_in(each.usage) + 5);
  StyledLines rows;
  for (std::size_t at = first; at < first + shown; ++at) {
    const ops::ChatSuggestion& each = suggestions_[at];
    const TextStyle style = at == selected_ ? TextStyle{Tone::accent, true} : TextStyle();
    StyledLine row{{at == selected_ ? "❯ " : "  ", style},
                   {journal::one_line(each.word), style},
                   dimmed(" " + journal::one_line(each.usage) + " ")};
    if (!each.help.empty()) row = padded(std::move(row), std::min(column, 28));
    row.push_back({journal::one_line(each.help), {at == selected_ ? Tone::plain : Tone::dim}});
    row.insert(row.begin(), {"  "});
    rows.push_back(clipped(std::move(row), width));
  }
  if (shown < suggestions_.size())
    rows.push_back({dimmed(fmt::format("    {} of {}", selected_ + 1, suggestions_.size()))});
  return rows;
}

Panel Composer::view(int width, int height, Tone tone, const std::string& placeholder) {
  Panel panel = editor_.view(width - 6, height);
  if (is_empty()) panel.rows = {{dimmed(placeholder)}};
  panel.rows = hanging(std::move(panel.rows), {"❯ ", {tone, true}}, {"  "});
  panel.cursor->column += 2;
  return boxed(panel, width, editor_.text().starts_with('!') ? Tone::caution : Tone::dim);
}

}  // namespace korun::tui
