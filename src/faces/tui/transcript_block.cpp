#include "faces/tui/transcript_block.hpp"

#include "faces/tui/diff_lines.hpp"
#include "faces/tui/markdown.hpp"

namespace korun::tui {
namespace {

constexpr std::size_t brief_output_rows = 4;
constexpr std::size_t brief_edit_rows = 14;

StyledLines at_margin(StyledLines lines) { return hanging(std::move(lines), {"  "}, {"  "}); }

StyledLine left_out_note(std::size_t rows) {
  return {dimmed(fmt::format("… {} (Ctrl+O)", count_of(rows, "more line")))};
}

StyledLines call_lines(const TranscriptBlock& call, int width, bool full) {
  const std::string_view result = trim(call.text);
  const std::string_view ending = result.substr(result.rfind('\n') + 1);
  const bool ran = ending.starts_with("[exit code ") || ending.starts_with("[stopped after ");
  const bool failed = call.succeeded == false || (ran && ending != "[exit code 0]");
  const Tone tone = !call.succeeded ? Tone::dim : failed ? Tone::bad : Tone::good;
  const std::size_t verb = std::min(call.title.find(' '), call.title.size());
  const StyledLine title{{call.title.substr(0, verb), {Tone::strong}}, {call.title.substr(verb)}};
  StyledLines lines = hanging(wrapped(title, width), {"● ", {tone}}, {"  "});
  const std::string_view shown = full || failed ? result
                                 : ran          ? trim(result.substr(0, result.size() - ending.size()))
                                                : "";
  if (shown.empty()) return lines;
  StyledLines rows = wrapped({dimmed(std::string(shown))}, width - 2, ran ? Breaks::anywhere : Breaks::between_words);
  if (!full && rows.size() > brief_output_rows + 1) {
    // A command's verdict is at the end of its output, and an error's at the start.
    const std::size_t left_out = rows.size() - brief_output_rows;
    const auto first = rows.begin() + (ran ? 0 : static_cast<std::ptrdiff_t>(brief_output_rows));
    rows.insert(rows.erase(first, first + static_cast<std::ptrdiff_t>(left_out)), left_out_note(left_out));
  }
  append(lines, hanging(std::move(rows), dimmed("  └ "), {"    "}));
  return lines;
}

StyledLines edit_lines(const std::string& diff, int width, bool full) {
  StyledLines lines = diff_lines(diff, width);
  if (full || lines.size() <= brief_edit_rows + 1) return lines;
  lines[brief_edit_rows] = left_out_note(lines.size() - brief_edit_rows);
  lines.resize(brief_edit_rows + 1);
  return lines;
}

// What stands in backticks is for the user to type.
StyledLine with_commands_marked(const Remark& remark) {
  StyledLine line;
  for (const auto& [tone, text] : remark) {
    const bool marks = tone == Tone::plain && text.contains('`') && std::ranges::count(text, '`') % 2 == 0;
    const auto parts = marks ? split(text, '`') : std::vector<std::string_view>{text};
    for (std::size_t at = 0; at < parts.size(); ++at)
      line.push_back({std::string(parts[at]), {at % 2 == 0 ? tone : Tone::accent}});
  }
  return line;
}

// A mark such as ✓ at the start stands in the margin.
StyledLines remark_lines(const Remark& remark, int width) {
  StyledLine line = with_commands_marked(remark);
  TextSpan mark{"  "};
  for (const std::string_view sign : {"✓", "✗", "?", "·"}) {
    if (line.empty() || !line[0].text.starts_with(sign)) continue;
    mark = {std::string(sign) + " ", line[0].style};
    line[0].text.erase(0, sign.size());
    if (auto& first = line[line[0].text.empty() && line.size() > 1 ? 1 : 0].text; first.starts_with(' '))
      first.erase(0, 1);
    break;
  }
  return hanging(wrapped(line, width), mark, {"  "});
}

StyledLines own_lines(const TranscriptBlock& block, int width, bool full) {
  using enum TranscriptBlock::Kind;
  StyledLines lines;
  switch (block.kind) {
    case prompt:
      return hanging(wrapped({{block.text, {Tone::strong}}}, width), {"❯ ", {Tone::accent, true}}, {"  "});
    case prose:
      if (!block.title.empty()) lines = wrapped({{block.title, {Tone::special, true}}}, width);
      append(lines, markdown_lines(block.fence + "\n" + block.text, width));
      return at_margin(lines);
    case call:
      return call_lines(block, width, full);
    case edit:
      return hanging(edit_lines(block.text, width - 2, full), dimmed("  └ "), {"    "});
    case diff:
      return at_margin(diff_lines(block.text, width));
    case output:
      return at_margin(wrapped({{block.text}}, width, Breaks::anywhere));
    case remarks:
      for (const auto& remark : block.remarks) append(lines, remark_lines(remark, width));
  }
  return lines;
}

}  // namespace

StyledLines TranscriptBlock::lines(int width, bool full) const {
  if (is_detail && !full) return {};
  StyledLines all = own_lines(*this, width - 3, full);
  if (after_gap) all.emplace(all.begin());
  return all;
}

}  // namespace korun::tui
