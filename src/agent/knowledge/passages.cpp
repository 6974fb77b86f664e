#include "agent/knowledge/passages.hpp"

namespace korun::knowledge {
namespace {

// Small embedding models read about a thousand bytes, and no more.
constexpr std::size_t smallest_section = 200;
constexpr std::size_t smallest_run = 500;
constexpr std::size_t usual_passage = 1000;

struct PassageLine {
  std::string_view text;
  std::size_t number = 0;
  std::string_view heading;
  enum class Start { nothing, paragraph, section } starts = Start::nothing;
};

// Markdown's marks, or an underline as in reStructuredText.
std::string_view heading_of(std::string_view line, std::string_view next) {
  static const Pattern marked(R"(^#{1,6}\s+(\S.*))");
  static const Pattern underline(R"(^(?:={3,}|-{3,}|~{3,}|\^{3,}|"{3,}|\*{3,})\s*$)");
  if (const auto found = line.starts_with('#') ? marked.find(line) : std::nullopt) return trim((*found)[1]);
  return next.size() >= 3 && next[0] == next[2] && underline.found_in(next) ? trim(line) : "";
}

// Where to break a line that no passage could hold: at a space, or else between characters.
std::size_t fitting_length(std::string_view line) {
  if (line.size() < largest_passage) return line.size();
  const std::size_t space = line.rfind(' ', usual_passage);
  if (space != std::string_view::npos && space >= smallest_run) return space + 1;
  return std::max<std::size_t>(shorten(line, usual_passage).size() - 3, 1);
}

std::vector<PassageLine> classified_lines(std::string_view text) {
  using enum PassageLine::Start;
  const auto raw = split_lines(text);
  std::vector<PassageLine> lines;
  std::string_view heading;
  bool in_code = false;
  for (std::size_t at = 0; at < raw.size(); ++at) {
    std::string_view line = raw[at];
    const std::string_view own = in_code ? "" : heading_of(line, at + 1 < raw.size() ? raw[at + 1] : "");
    const bool follows_gap = !in_code && at > 0 && trim(raw[at - 1]).empty() && !trim(line).empty();
    if (trim(line).starts_with("```")) in_code = !in_code;
    if (!own.empty()) heading = own;
    auto starts = !own.empty() ? section : follows_gap ? paragraph : nothing;
    do {
      lines.push_back({line.substr(0, fitting_length(line)), at + 1, heading, std::exchange(starts, paragraph)});
      line.remove_prefix(lines.back().text.size());
    } while (!line.empty());
  }
  return lines;
}

// Whether a paragraph starts a passage depends on its own words, so passages fall back into step soon after an edit.
bool suggests_break(const PassageLine& line, std::size_t bytes) {
  if (line.starts == PassageLine::Start::section) return bytes >= smallest_section;
  if (line.starts == PassageLine::Start::nothing || bytes < smallest_run) return false;
  return bytes >= usual_passage || std::hash<std::string_view>()(line.text) % 3 == 0;
}

void add_passage(std::span<const PassageLine> lines, const std::string& source, std::vector<Passage>& passages) {
  while (!lines.empty() && trim(lines.front().text).empty()) lines = lines.subspan(1);
  while (!lines.empty() && trim(lines.back().text).empty()) lines = lines.first(lines.size() - 1);
  if (lines.empty()) return;
  Passage passage{source, shorten(lines.front().heading, 200), "", lines.front().number, lines.back().number};
  for (const auto& line : lines) {
    if (passage.heading.empty()) passage.heading = shorten(line.heading, 200);
    passage.text.append(&line == lines.data() ? "" : "\n").append(line.text);
  }
  passages.push_back(std::move(passage));
}

}  // namespace

std::vector<Passage> split_into_passages(const Document& document, std::size_t most_lines, std::size_t overlap) {
  const auto lines = classified_lines(document.text);
  std::vector<Passage> passages;
  std::size_t start = 0;
  std::size_t bytes = 0;
  for (std::size_t at = 0; at < lines.size(); bytes += lines[at++].text.size() + 1) {
    const std::size_t size = lines[at].text.size();
    const bool suggested = suggests_break(lines[at], bytes);
    if (!suggested && at - start < most_lines && bytes + size <= largest_passage) continue;
    add_passage(std::span(lines).subspan(start, at - start), document.source, passages);
    const std::size_t earliest = suggested ? at : at - std::min(overlap, (at - start) / 2);
    const std::size_t room = std::min(largest_passage / 4, largest_passage - size);
    for (start = at, bytes = 0; start > earliest && bytes + lines[start - 1].text.size() < room;)
      bytes += lines[--start].text.size() + 1;
  }
  add_passage(std::span(lines).subspan(start), document.source, passages);
  return passages;
}

std::string passages_text(const std::vector<Passage>& passages, std::size_t limit) {
  std::string all;
  for (const auto& each : passages) {
    const std::string text = fmt::format("<passage from=\"{}:{}-{}\">\n{}\n</passage>\n", each.source, each.first_line,
                                         each.last_line, each.text);
    if (all.size() + text.size() <= limit) all += text;
  }
  return all;
}

}  // namespace korun::knowledge
