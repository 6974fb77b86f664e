#include <cmark-gfm.h>

#include <memory>
#include <set>

#include "ops/tickets/ticket_changes.hpp"
#include "ops/tickets/ticket_formats.hpp"
#include "util/core/pattern.hpp"

namespace korun::ops {
namespace {

// What the Markdown parser says of one line. Lines count from 0, and an end is the line after the last.
struct ChecklistLine {
  bool is_literal = false;  // in a fenced block or an HTML comment
  std::size_t block_end = 0;
  std::size_t item_end = 0;  // of the innermost list item; zero outside any
  bool is_heading = false;
};

bool is_literal_block(cmark_node* node) {
  int length = 0;
  int offset = 0;
  char fence = 0;
  if (cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK) return trim(cmark_node_get_literal(node)).starts_with("<!--");
  return cmark_node_get_fenced(node, &length, &offset, &fence) != 0;
}

std::vector<ChecklistLine> checklist_outline(std::string_view text, std::size_t count) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()), cmark_iter_free);
  std::vector<ChecklistLine> lines(count);
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const auto type = cmark_node_get_type(node);
    const bool is_inline = (type & CMARK_NODE_TYPE_MASK) != CMARK_NODE_TYPE_BLOCK;
    if (is_inline || cmark_iter_get_event_type(walk.get()) != CMARK_EVENT_ENTER) continue;
    const auto first = static_cast<std::size_t>(std::max(cmark_node_get_start_line(node), 1) - 1);
    // The end of a block that closes itself may be given as the line before.
    const auto end = std::min(count, std::max(first + 1, static_cast<std::size_t>(cmark_node_get_end_line(node))));
    const bool is_literal = is_literal_block(node);
    for (std::size_t at = first; at < end; ++at)
      lines[at] = {is_literal, end, type == CMARK_NODE_ITEM ? end : lines[at].item_end, type == CMARK_NODE_HEADING};
  }
  return lines;
}

struct ChecklistBox {
  bool ticked;
  std::string place;  // its heading and the boxes that it is under
  std::size_t title_end;
  std::size_t end;
  std::size_t indent;
  std::string title;
  std::string rest;
};

std::vector<ChecklistBox> checklist_boxes(std::string_view text) {
  // People also write a box where Markdown sees no item: with no space after the dash, or indented too far.
  static const Pattern box(R"(^([\s>]*(?:(?:[-*+]|\d+[.)])\s*)*)\[(\s*|\s*[xX]\s*)\](?:$|([^(:].*)))");
  const auto lines = split_lines(text);
  const auto outline = checklist_outline(text, lines.size());
  std::vector<ChecklistBox> boxes;
  std::vector<std::size_t> open;  // the boxes whose items hold this line, the innermost last
  std::string heading;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const ChecklistLine& line = outline[at];
    std::erase_if(open, [&](std::size_t each) { return boxes[each].end <= at; });
    if (const auto found = line.is_literal ? std::nullopt : box.find(lines[at])) {
      std::string place = open.empty() ? heading : boxes[open.back()].place + "\n" + boxes[open.back()].title;
      open.push_back(boxes.size());
      boxes.push_back({!trim((*found)[2]).empty(), std::move(place), line.block_end,
                       std::max(line.item_end, line.block_end), (*found)[1].size(), std::string((*found)[3])});
    } else if (!open.empty()) {
      ChecklistBox& inner = boxes[open.back()];
      const std::size_t margin = std::min({lines[at].find_first_not_of(" \t>"), inner.indent, lines[at].size()});
      const bool wraps = at < inner.title_end && inner.rest.empty() && !trim(lines[at]).empty();
      (wraps ? inner.title : inner.rest).append("\n").append(lines[at].substr(margin));
    } else if (line.is_heading && !trim(lines[at]).empty()) {
      heading = lines[at];
    }
  }
  return boxes;
}

Json checklist_record(const std::string& title, std::string_view rest) {
  static const Pattern located(R"(^([^\s:]+):(\d+|\?)\s*-\s*(.+))");
  const auto place = located.find(title);
  const std::string_view words = place ? (*place)[3] : title;
  Json record = {{"name", words}, {"labels", Strings{"markdown", "todo-import"}}};
  std::string description(words);
  if (place) {
    if (words.contains(':')) record["name"] = fmt::format("Fix {}", words.substr(0, words.find(':')));
    description += fmt::format("\nLocation: {}:{}", (*place)[1], (*place)[2]);
    record["files"] = Json::array({(*place)[1]});
  }
  record["description"] = rest.empty() ? description : fmt::format("{}\n\n{}", description, rest);
  return record;
}

}  // namespace

Json checklist_records(std::string_view text) {
  Json records = Json::array();
  std::set<std::string> seen;
  // Text that was copied from a web page or a terminal may hide a box behind no-break spaces or colours.
  for (const auto& box : checklist_boxes(replace_all(printable(text), "\u00A0", " "))) {
    const std::string_view rest = trim(box.rest);
    const std::string title = as_title(trim(box.title).empty() ? first_line(rest) : box.title);
    if (!box.ticked && !title.empty() && seen.insert(fmt::format("{}\n{}\n{}", box.place, title, rest)).second)
      records.push_back(checklist_record(title, rest));
  }
  return records;
}

}  // namespace korun::ops
