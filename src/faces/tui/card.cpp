#include "faces/tui/card.hpp"

#include "faces/tui/diff_lines.hpp"

namespace korun::tui {

std::string QuestionCard::key_of(std::size_t choice) const {
  if (choice < question_.keys.size()) return question_.keys.substr(choice, 1);
  return choice < 9 ? std::to_string(choice + 1) : "";
}

std::optional<ops::UserAnswer> QuestionCard::press(const Keystroke& key) {
  const bool takes_text = !question_.free_text.empty();
  const std::size_t count = question_.choices.size() + (takes_text ? 1 : 0);
  if (is_typing() && (typed_.press(key) || (key.name == "enter" && typed_.continue_line()))) return std::nullopt;
  if (key.name == "up" || key.name == "down") selected_ = (selected_ + (key.name == "up" ? count - 1 : 1)) % count;
  if (key.name == "tab" && takes_text) selected_ = is_typing() ? 0 : count - 1;
  if (key.name == "enter" && !is_typing()) return ops::UserAnswer{selected_};
  if (key.name == "enter" && !trim(typed_.text()).empty())
    return ops::UserAnswer{.text = std::string(trim(typed_.text()))};
  for (std::size_t at = 0; key.name == "text" && at < question_.choices.size(); ++at) {
    if (lower(key.text) == key_of(at) || key.text == std::to_string(at + 1)) return ops::UserAnswer{at};
  }
  // Where letters choose, a sentence must not begin by just typing: its first letter could be one of them.
  if (takes_text && (key.name == "paste" || (key.name == "text" && question_.keys.empty()))) {
    selected_ = count - 1;
    typed_.press(key);
  }
  return std::nullopt;
}

bool QuestionCard::stop_typing() {
  if (!is_typing() || question_.choices.empty()) return false;
  selected_ = 0;
  return true;
}

bool QuestionCard::scroll(int rows) {
  body_top_ += rows;
  return std::ssize(body_) > body_height_;
}

StyledLines QuestionCard::body_rows(int width, int height) {
  if (std::exchange(body_width_, width) != width) {
    body_ = diff_lines(question_.diff, width);
    if (!question_.subject.empty())
      append(body_, wrapped({{question_.subject, {Tone::accent}}}, width, Breaks::anywhere));
  }
  const int all = static_cast<int>(body_.size());
  body_height_ = all <= height ? all : std::max(height - 1, 1);
  body_top_ = std::clamp(body_top_, 0, all - body_height_);
  StyledLines rows(body_.begin() + body_top_, body_.begin() + body_top_ + body_height_);
  if (all > body_height_) {
    rows.push_back({{fmt::format("Lines {} to {} of {}. PgDn and PgUp show the rest.", body_top_ + 1,
                                 body_top_ + body_height_, all),
                     {Tone::caution}}});
  }
  return rows;
}

Panel QuestionCard::choice_rows(int width, int height, bool focused) {
  const auto lead = [&](bool chosen, const std::string& key) {
    return StyledLine{{chosen && focused ? "❯ " : "  ", {Tone::accent, true}}, dimmed(fmt::format("{:<5}", key))};
  };
  const std::size_t count = question_.choices.size();
  const std::size_t shown = std::min<std::size_t>(count, height);
  const std::size_t first = std::min(selected_ - std::min(selected_, shown / 2), count - shown);
  Panel panel;
  for (std::size_t at = first; at < first + shown; ++at) {
    StyledLine& row = panel.rows.emplace_back(lead(at == selected_, key_of(at)));
    const TextStyle style = !focused          ? TextStyle{Tone::dim}
                            : at == selected_ ? TextStyle{Tone::accent, true}
                                              : TextStyle();
    row.push_back({journal::one_line(question_.choices[at]), style});
    row = clipped(std::move(row), width);
  }
  if (shown < count) panel.rows.push_back({dimmed(fmt::format("       … {} in all", count))});
  if (question_.free_text.empty()) return panel;
  Panel typed = typed_.view(width - 8, 3);
  if (typed_.text().empty()) typed.rows = {{dimmed(journal::one_line(question_.free_text) + "…")}};
  for (auto& row : typed.rows) {
    const StyledLine margin = &row == typed.rows.data() ? lead(is_typing(), "Tab") : lead(false, "");
    row.insert(row.begin(), margin.begin(), margin.end());
  }
  typed.cursor->column += 7;
  if (!focused || !is_typing()) typed.cursor.reset();
  panel.add(typed);
  return panel;
}

Panel QuestionCard::view(int width, int height, bool focused) {
  const int inner = width - 4;
  Panel inside{wrapped({{question_.text, {Tone::strong}}}, inner)};
  const Panel choices = choice_rows(inner, std::clamp(height - 8, 3, 12), focused);
  const StyledLines body = body_rows(inner, height - 4 - static_cast<int>(inside.rows.size() + choices.rows.size()));
  if (!body.empty()) inside.rows.emplace_back();
  append(inside.rows, body);
  inside.rows.emplace_back();
  inside.add(choices);
  return boxed(inside, width, question_.keys.empty() ? Tone::accent : Tone::caution);
}

}  // namespace korun::tui
