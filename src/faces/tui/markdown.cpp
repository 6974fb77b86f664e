#include "faces/tui/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <memory>
#include <numeric>

#include "faces/tui/highlight.hpp"

namespace korun::tui {
namespace {

// Each level of nesting takes room, so this also bounds the recursion.
constexpr int narrowest_block = 8;

std::string from_cmark(const char* text) { return text == nullptr ? "" : text; }

std::vector<cmark_node*> child_nodes(cmark_node* node) {
  std::vector<cmark_node*> children;
  for (auto* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child))
    children.push_back(child);
  return children;
}

// All the text under a node.
StyledLine inline_spans(cmark_node* root, TextStyle base = {}) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walker(cmark_iter_new(root), cmark_iter_free);
  StyledLine spans;
  std::vector<TextStyle> styles{base};
  for (auto step = cmark_iter_next(walker.get()); step != CMARK_EVENT_DONE; step = cmark_iter_next(walker.get())) {
    cmark_node* node = cmark_iter_get_node(walker.get());
    const auto type = cmark_node_get_type(node);
    const bool links = type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE;
    TextStyle style = styles.back();
    if (step == CMARK_EVENT_EXIT) {
      if (links || type == CMARK_NODE_EMPH || type == CMARK_NODE_STRONG) styles.pop_back();
      // The address is always in sight, so that a link cannot pass for another.
      const std::string url = from_cmark(cmark_node_get_url(node));
      if (links && (spans.empty() || spans.back().text != url)) spans.push_back(dimmed(" (" + url + ")"));
      if (type == CMARK_NODE_PARAGRAPH && node != root) spans.push_back({"\n"});
    } else if (links || type == CMARK_NODE_EMPH || type == CMARK_NODE_STRONG) {
      (links ? style.underline : type == CMARK_NODE_EMPH ? style.italic : style.bold) = true;
      styles.push_back(style);
    } else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) {
      spans.push_back({"\n"});
    } else if (const char* literal = cmark_node_get_literal(node)) {
      if (type == CMARK_NODE_CODE) style.tone = Tone::accent;
      spans.push_back({literal, style});
    }
  }
  return spans;
}

StyledLines table_row_lines(const StyledLines& cells, const std::vector<int>& widths, const std::uint8_t* alignments) {
  StyledLines lines;
  int start = 0;
  for (std::size_t column = 0; column < cells.size(); start += widths[column++] + 2) {
    const StyledLines parts = wrapped(cells[column], widths[column]);
    lines.resize(std::max(lines.size(), parts.size()));
    for (std::size_t row = 0; row < parts.size(); ++row) {
      const int spare = widths[column] - cells_in(parts[row]);
      const int before = alignments[column] == 'r' ? spare : alignments[column] == 'c' ? spare / 2 : 0;
      lines[row] = padded(std::move(lines[row]), start + before);
      append(lines[row], parts[row]);
    }
  }
  return lines;
}

// Where columns do not fit, each cell stands under the last, after its heading.
StyledLines table_as_records(const std::vector<StyledLines>& rows, int width) {
  StyledLines lines;
  for (std::size_t row = 1; row < rows.size(); ++row) {
    if (row > 1) lines.emplace_back();
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      StyledLine line = rows[0][column];
      line.push_back({": "});
      append(line, rows[row][column]);
      append(lines, wrapped(line, width));
    }
  }
  return lines;
}

StyledLines table_lines(cmark_node* table, int width) {
  std::vector<StyledLines> rows;
  std::vector<int> widths(cmark_gfm_extensions_get_table_columns(table), 1);
  for (auto* row : child_nodes(table)) {
    StyledLines cells;
    for (auto* cell : child_nodes(row)) cells.push_back(inline_spans(cell, {.bold = rows.empty()}));
    cells.resize(widths.size());
    for (std::size_t at = 0; at < cells.size(); ++at) widths[at] = std::clamp(cells_in(cells[at]), widths[at], width);
    rows.push_back(std::move(cells));
  }
  const int gaps = 2 * (static_cast<int>(widths.size()) - 1);
  while (std::accumulate(widths.begin(), widths.end(), gaps) > width) {
    if (--*std::ranges::max_element(widths) < narrowest_block) return table_as_records(rows, width);
  }
  StyledLines lines;
  for (const auto& row : rows) {
    append(lines, table_row_lines(row, widths, cmark_gfm_extensions_get_table_alignments(table)));
    if (&row == rows.data())
      lines.push_back({dimmed(repeated("─", std::accumulate(widths.begin(), widths.end(), gaps)))});
  }
  return lines;
}

StyledLines block_lines(cmark_node* node, int width);

StyledLines child_lines(cmark_node* node, int width, bool tight) {
  StyledLines lines;
  for (auto* child : child_nodes(node)) {
    if (!lines.empty() && !tight) lines.emplace_back();
    append(lines, block_lines(child, width));
  }
  if (lines.empty()) lines.emplace_back();
  return lines;
}

StyledLines list_lines(cmark_node* list, int width) {
  const bool tight = cmark_node_get_list_tight(list) != 0;
  const bool numbered = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
  const auto items = child_nodes(list);
  auto number = static_cast<std::size_t>(cmark_node_get_list_start(list));
  const std::size_t digits = std::to_string(number + items.size() - 1).size();
  StyledLines lines;
  for (auto* item : items) {
    const std::string mark = numbered ? fmt::format("{:>{}}. ", number++, digits) : "• ";
    if (!lines.empty() && !tight) lines.emplace_back();
    append(lines, hanging(child_lines(item, width - cells_in(mark), tight), {mark, {Tone::accent}},
                          {repeated(" ", cells_in(mark))}));
  }
  return lines;
}

StyledLines block_lines(cmark_node* node, int width) {
  if (width < narrowest_block) return wrapped(inline_spans(node), width);
  if (from_cmark(cmark_node_get_type_string(node)) == "table") return table_lines(node, width);
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_HEADING: {
      const Tone tone = cmark_node_get_heading_level(node) <= 2 ? Tone::accent : Tone::plain;
      return wrapped(inline_spans(node, {.tone = tone, .bold = true}), width);
    }
    case CMARK_NODE_CODE_BLOCK: {
      const StyledLine code =
          highlighted(printable(from_cmark(cmark_node_get_literal(node))), from_cmark(cmark_node_get_fence_info(node)));
      return hanging(wrapped(code, width - 2, Breaks::anywhere), dimmed("│ "), dimmed("│ "));
    }
    case CMARK_NODE_BLOCK_QUOTE:
      return hanging(child_lines(node, width - 2, false), dimmed("▌ "), dimmed("▌ "));
    case CMARK_NODE_LIST:
      return list_lines(node, width);
    case CMARK_NODE_THEMATIC_BREAK:
      return {{dimmed(repeated("─", width))}};
    default:
      return wrapped(inline_spans(node), width);
  }
}

// The backticks or tildes that a line starts with, if they are enough for a fence.
std::string_view fence_marks(std::string_view line) {
  line = trim(line);
  if (!line.starts_with("```") && !line.starts_with("~~~")) return {};
  const std::string_view marks = line.substr(0, line.find_first_not_of(line[0]));
  return line.substr(marks.size()).contains('`') ? std::string_view() : marks;
}

}  // namespace

StyledLines markdown_lines(std::string_view text, int width) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(cmark_parser_new(CMARK_OPT_DEFAULT),
                                                                           cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  const std::string safe = printable(text);
  cmark_parser_feed(parser.get(), safe.data(), safe.size());
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(cmark_parser_finish(parser.get()),
                                                                         cmark_node_free);
  return child_lines(document.get(), width, false);
}

std::optional<MarkdownCut> markdown_cut(std::string_view text, std::string_view fence) {
  // The longer a part has grown, the worse a place it takes.
  constexpr std::size_t between_blocks = 4000;
  constexpr std::size_t between_lines = 8000;
  constexpr std::size_t at_any_line = 32000;
  if (text.size() < between_blocks) return std::nullopt;
  bool after_blank = false;
  for (std::size_t at = 0, end = 0; (end = text.find('\n', at)) != std::string_view::npos; at = end + 1) {
    const std::string_view line = text.substr(at, end - at);
    const std::string_view marks = fence_marks(line);
    const bool closes = !fence.empty() && marks.starts_with(fence_marks(fence)) && marks == trim(line);
    const bool at_margin = !trim(line).empty() && line[0] != ' ' && line[0] != '\t';
    if (at >= between_blocks && fence.empty() && after_blank && at_margin) return MarkdownCut{at};
    const bool fits = fence.empty() ? at_margin && line[0] != '|' : !fence.starts_with(' ');
    if (at >= (fits ? between_lines : at_any_line) && !closes) return MarkdownCut{at, std::string(fence), true};
    if (closes || (fence.empty() && !marks.empty())) fence = closes ? std::string_view() : line;
    after_blank = trim(line).empty();
  }
  return std::nullopt;
}

}  // namespace korun::tui
