// The part of a ChatView that lays out a frame.

#include "faces/tui/chat_view.hpp"

namespace korun::tui {
namespace {

constexpr int narrowest_layout = 16;
constexpr std::size_t most_activity_rows = 4;

std::string placeholder_for(config::Mode mode) {
  return mode == config::Mode::plan   ? "Describe what to plan"
         : mode == config::Mode::edit ? "Describe the change"
                                      : "Ask about the project";
}

// The model's name gives way to the figures, and the hint to both, unless it is urgent.
StyledLine status_bar(const chat::ChatStatus& status, const std::string& hint, bool urgent, int width) {
  const std::vector<Phrase> phrases = chat::status_phrases(status);
  StyledLine bar{{" "}, {" " + phrases[0].text + " ", {.tone = phrases[0].tone, .bold = true, .reverse = true}}};
  for (std::size_t at = 1; at < phrases.size(); ++at)
    append(bar, {dimmed(at == 1 ? " " : " · "), {phrases[at].text, {phrases[at].tone}}});
  const int hint_cells = cells_in(hint) + 3;
  const int room = width - (urgent ? hint_cells : 1);
  if (const int excess = cells_in(bar) - room; excess > 0 && !status.model.empty()) {
    const StyledLine name = clipped({bar[3]}, std::max(10, cells_in(bar[3].text) - excess));
    bar.insert(bar.erase(bar.begin() + 3), name.begin(), name.end());
  }
  bar = clipped(std::move(bar), room);
  if (cells_in(bar) + hint_cells > width) return bar;
  bar = padded(std::move(bar), width - hint_cells + 2);
  bar.push_back({hint, {urgent ? Tone::caution : Tone::dim}});
  return bar;
}

}  // namespace

std::string ChatView::hint() const {
  if (leaves_next_) return "Ctrl+C again leaves";
  if (card_) return card_has_keys_ ? "Esc cancels" : "Tab to answer";
  if (composer_.is_suggesting()) return "Tab completes";
  if (!transcript_.follows_end()) return "↓ more: PgDn";
  return work_ ? "Esc interrupts" : "Shift+Tab: mode";
}

StyledLines ChatView::activity_rows(int width) const {
  constexpr std::array spinner = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  StyledLines rows;
  if (is_moving()) {
    const Duration taken = work_->elapsed();
    const std::string what = stopping_ ? "stopping" : activities_.contains("") ? activities_.at("") : "working";
    rows.push_back({{fmt::format("{} ", spinner.at(taken.count() / 100 % spinner.size())), {Tone::accent}},
                    {what},
                    dimmed(taken < std::chrono::seconds(1) ? "" : "  " + format_duration(taken))});
    for (const auto& [ticket, text] : activities_) {
      if (!ticket.empty() && rows.size() <= most_activity_rows)
        rows.push_back({{"  " + journal::one_line(ticket)}, dimmed("  " + text)});
    }
  }
  if (!queue_.empty()) {
    const std::string more = queue_.size() > 1 ? fmt::format(" ({} waiting)", queue_.size()) : "";
    rows.push_back({dimmed("↳ next" + more + ": " + journal::one_line(shorten(queue_.front(), 1000)))});
  }
  for (auto& row : rows) row = clipped(std::move(row), width);
  return rows;
}

Panel ChatView::lower_part(int width, int height, const chat::ChatStatus& status) {
  // Only a card that has been drawn takes keys, so that none can answer it unseen.
  card_has_keys_ = card_ && (card_has_keys_ || composer_.is_empty());
  Panel part{StyledLines(1)};
  append(part.rows, activity_rows(width));
  Panel draft;
  if (!card_has_keys_) {
    draft.rows = composer_.suggestion_rows(width, std::clamp(height / 3, 1, 10));
    const std::string placeholder = work_ ? "Type the next message meanwhile" : placeholder_for(status.mode);
    draft.add(
        composer_.view(width, card_ ? 1 : std::clamp(height / 3, 1, 12), chat::tone_of(status.mode), placeholder));
  }
  if (card_)
    part.add(card_->view(width, height - 2 - static_cast<int>(part.rows.size() + draft.rows.size()), card_has_keys_));
  part.add(draft);
  return part;
}

Panel ChatView::frame(int width, int height) {
  width = std::max(width, narrowest_layout);
  const chat::ChatStatus status = chat_.status();
  Panel lower = transcript_.is_full() ? Panel{StyledLines(1)} : lower_part(width, height, status);
  Panel whole{transcript_.rows(width, std::max(0, height - 1 - static_cast<int>(lower.rows.size())))};
  whole.add(lower);
  if (transcript_.is_full()) {
    whole.rows.push_back({{" "},
                          {" transcript ", {.bold = true, .reverse = true}},
                          {card_ ? " A question waits." : "", {Tone::caution}},
                          dimmed(" ↑ ↓ PgUp PgDn Home End scroll · Ctrl+O goes back")});
  } else {
    const bool urgent =
        leaves_next_ || (card_ ? !card_has_keys_ : !transcript_.follows_end() && !composer_.is_suggesting());
    whole.rows.push_back(status_bar(status, hint(), urgent, width));
  }
  // In a window too low for all, the bottom matters most.
  const int excess = static_cast<int>(whole.rows.size()) - height;
  whole.rows.erase(whole.rows.begin(), whole.rows.begin() + excess);
  if (whole.cursor) whole.cursor->row -= excess;
  return whole;
}

}  // namespace korun::tui
