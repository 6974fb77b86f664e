#include "faces/tui/cells.hpp"

#include <utf8proc.h>

#include <clocale>
#include <cwchar>
#include <span>

namespace korun::tui {
namespace {

constexpr int tab_cells = 4;
constexpr wchar_t replacement_character = 0xFFFD;

bool is_plain_ascii(char byte) { return byte >= ' ' && byte <= '~'; }

// Moves `at` past it.
wchar_t take_code_point(std::string_view text, std::size_t& at) {
  utf8proc_int32_t point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                       static_cast<utf8proc_ssize_t>(text.size() - at), &point);
  at += length > 0 ? static_cast<std::size_t>(length) : 1;
  return length > 0 ? point : replacement_character;
}

// The joiner, the selector of the emoji form, and skin tones.
bool changes_emoji(wchar_t point) {
  return point == 0x200D || point == 0xFE0F || (point >= 0x1F3FB && point <= 0x1F3FF);
}

// The part of `line` between two offsets into its whole text. `span` and `span_start` only move forward.
StyledLine slice_of(const StyledLine& line, std::size_t from, std::size_t to, std::size_t& span,
                    std::size_t& span_start) {
  StyledLine slice;
  while (from < to) {
    while (span_start + line[span].text.size() <= from) span_start += line[span++].text.size();
    slice.push_back({line[span].text.substr(from - span_start, to - from), line[span].style});
    from += slice.back().text.size();
  }
  return slice;
}

}  // namespace

void Panel::add(const Panel& below) {
  if (below.cursor) cursor = {below.cursor->row + static_cast<int>(rows.size()), below.cursor->column};
  append(rows, below.rows);
}

void use_utf8_locale() {
  if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) std::ignore = std::setlocale(LC_CTYPE, "");
}

std::size_t next_character(std::string_view text, std::size_t at) {
  if (at + 1 >= text.size()) return text.size();
  if (is_plain_ascii(text[at]) && is_plain_ascii(text[at + 1])) return at + 1;
  utf8proc_int32_t state = 0;
  for (wchar_t last = take_code_point(text, at); at < text.size();) {
    std::size_t after = at;
    const wchar_t next = take_code_point(text, after);
    if (utf8proc_grapheme_break_stateful(last, next, &state)) break;
    last = next;
    at = after;
  }
  return at;
}

std::size_t previous_character(std::string_view text, std::size_t at) {
  // Characters can only be told apart going forward, and one starts at each ASCII byte.
  std::size_t start = at == 0 ? 0 : at - 1;
  while (start > 0 && static_cast<unsigned char>(text[start]) >= 0x80U) --start;
  for (std::size_t next = start; next < at; next = next_character(text, start)) start = next;
  return start;
}

std::wstring drawn_characters(std::string_view text) {
  std::wstring drawn;
  for (std::size_t at = 0; at < text.size();) {
    const wchar_t point = take_code_point(text, at);
    if (point == '\t') {
      drawn.append(tab_cells, ' ');
    } else if (!changes_emoji(point)) {
      drawn += point == 0 || wcwidth(point) < 0 ? replacement_character : point;
    }
  }
  return drawn;
}

int cells_in(std::string_view text) {
  if (std::ranges::all_of(text, is_plain_ascii)) return static_cast<int>(text.size());
  int cells = 0;
  for (const wchar_t point : drawn_characters(text)) cells += std::abs(wcwidth(point));
  return cells;
}

int cells_in(const StyledLine& line) {
  int cells = 0;
  for (const auto& span : line) cells += cells_in(span.text);
  return cells;
}

std::vector<std::size_t> row_starts(std::string_view line, int width, Breaks breaks) {
  std::vector<std::size_t> starts{0};
  if (std::cmp_less_equal(line.size(), width) && !line.contains('\t')) return starts;
  int used = 0;
  std::size_t word = 0;
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t next = next_character(line, at);
    const bool is_gap = breaks == Breaks::between_words && line[at] == ' ';
    used += cells_in(line.substr(at, next - at));
    // The space after a full row stays with it.
    if (used > width + (is_gap ? 1 : 0) && at > starts.back()) {
      if (word > starts.back()) at = word;
      starts.push_back(at);
      used = 0;
      continue;
    }
    if (is_gap) word = next;
    at = next;
  }
  return starts;
}

StyledLines wrapped(StyledLine text, int width, Breaks breaks) {
  std::string whole;
  for (auto& span : text) whole += span.text = printable(span.text);
  StyledLines rows;
  std::size_t span = 0;
  std::size_t span_start = 0;
  for (const auto line : split(whole, '\n')) {
    const auto offset = static_cast<std::size_t>(line.data() - whole.data());
    const auto starts = row_starts(line, width, breaks);
    for (std::size_t row = 0; row < starts.size(); ++row) {
      std::size_t end = row + 1 < starts.size() ? starts[row + 1] : line.size();
      if (breaks == Breaks::between_words && end > starts[row] && line[end - 1] == ' ') --end;
      rows.push_back(slice_of(text, offset + starts[row], offset + end, span, span_start));
    }
  }
  if (rows.empty()) rows.emplace_back();
  return rows;
}

StyledLine clipped(StyledLine line, int width) {
  if (cells_in(line) <= width) return line;
  line = wrapped(std::move(line), width - 1, Breaks::anywhere).front();
  line.push_back(dimmed("…"));
  return line;
}

StyledLine padded(StyledLine line, int width) {
  line.push_back({repeated(" ", width - cells_in(line))});
  return line;
}

StyledLines hanging(StyledLines lines, const TextSpan& first, const TextSpan& rest) {
  for (auto& line : lines) line.insert(line.begin(), &line == lines.data() ? first : rest);
  return lines;
}

Panel boxed(const Panel& inside, int width, Tone tone) {
  const std::string rule = repeated("─", width - 2);
  Panel box{{{{"╭" + rule + "╮", {tone}}}}};
  box.add(inside);
  for (auto& row : std::span(box.rows).subspan(1)) {
    row = padded(clipped(std::move(row), width - 3), width - 3);
    row.insert(row.begin(), {"│ ", {tone}});
    row.push_back({"│", {tone}});
  }
  box.rows.push_back({{"╰" + rule + "╯", {tone}}});
  if (box.cursor) box.cursor->column += 2;
  return box;
}

TextSpan dimmed(std::string text) { return {std::move(text), {Tone::dim}}; }

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

}  // namespace korun::tui
