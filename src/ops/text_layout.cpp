#include "ops/text_layout.hpp"

namespace korun::ops {

std::string TextLayout::paint(Tone tone, std::string_view text) const {
  if (tone == Tone::plain || !colours) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", std::to_underlying(tone), text);
}

std::string TextLayout::paint_diff(const std::string& diff) const {
  const std::string safe = printable(diff);
  std::string text;
  for (const auto line : split(safe, '\n')) text += paint(journal::tone_of_diff_line(line), line) + "\n";
  return text;
}

std::string cut_to_width(const std::string& text, std::size_t width) {
  if (width < 3) return display_width(text) > width ? "" : text;
  std::string cut = text;
  for (std::size_t limit = std::min(text.size(), width * 4); display_width(cut) > width; --limit)
    cut = shorten(text, limit);
  return cut;
}

std::string columns(const std::vector<Strings>& rows, std::string_view indent) {
  const auto width_of = [](const std::string& cell) { return display_width(printable(cell)); };
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t each = 0; each + 1 < row.size(); ++each)
      widths[each] = std::max(widths[each], width_of(row[each]));
  }
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (std::size_t each = 0; each < row.size(); ++each) {
      text.append(row[each]).append(each + 1 < row.size() ? widths[each] + 2 - width_of(row[each]) : 0, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace korun::ops
