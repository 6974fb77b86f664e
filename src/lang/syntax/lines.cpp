#include "lang/syntax/syntax.hpp"
#include "util/core/pattern.hpp"

namespace korun::lang {
namespace {

constexpr std::size_t deepest_indentation = 100;

struct TextLine {
  std::string_view text;  // trimmed
  std::size_t number;
  std::size_t indentation;
};

void adopt(SyntaxNode& parent, SyntaxNode child) {
  if (parent.children.empty()) std::tie(parent.text, parent.first_line) = std::pair(child.text, child.first_line);
  parent.text = {parent.text.begin(), child.text.end()};
  parent.end_line = child.end_line;
  parent.hash = mixed_hash(parent.hash, child.hash);
  parent.children.push_back(std::move(child));
}

void add_words(SyntaxNode& entry, const TextLine& line) {
  static const Pattern word(R"((?s)\d[\w.+-]*|\w+|\s+|\C)");
  entry.hash = mixed_hash(entry.hash, line.indentation);
  for (const auto& found : word.find_all(line.text)) {
    const std::string_view text = found[0];
    const bool is_name = std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_';
    adopt(entry, {.type = is_name ? "identifier" : "mark",
                  .text = text,
                  .first_line = line.number,
                  .end_line = line.number + 1,
                  .is_token = true,
                  .hash = mixed_hash(line.indentation, std::hash<std::string_view>()(text))});
  }
}

// Takes the lines that are indented at least that far.
SyntaxNode list_of_lines(std::span<const TextLine>& lines, std::size_t indentation, std::size_t depth) {
  SyntaxNode list{"lines"};
  list.roles.set(std::to_underlying(Role::list));
  while (!lines.empty() && lines.front().indentation >= indentation) {
    const std::size_t own = lines.front().indentation;
    SyntaxNode entry{"line"};
    add_words(entry, lines.front());
    lines = lines.subspan(1);
    while (depth < deepest_indentation && !lines.empty() && lines.front().indentation > own) {
      adopt(entry, list_of_lines(lines, own + 1, depth + 1));
      if (lines.empty() || lines.front().indentation != own || lines.front().text.find_first_of(")]}<") != 0) break;
      if (lines.front().text.starts_with('<') && !lines.front().text.starts_with("</")) break;
      add_words(entry, lines.front());
      lines = lines.subspan(1);
    }
    adopt(list, std::move(entry));
  }
  return list;
}

}  // namespace

Syntax Syntax::of_lines(std::string text, std::string_view comment_mark) {
  Syntax syntax;
  syntax.text_ = std::make_unique<const std::string>(std::move(text));
  std::vector<TextLine> lines;
  std::size_t number = 0;
  for (const auto whole : split_lines(without_bom(syntax.text()))) {
    std::string_view line = trim(whole);
    if (line.size() > 1 && line.ends_with(',')) line.remove_suffix(1);
    const bool is_comment = !comment_mark.empty() && line.starts_with(comment_mark) && !line.starts_with("#!");
    if (!line.empty() && !is_comment)
      lines.push_back({line, number, static_cast<std::size_t>(line.data() - whole.data())});
    ++number;
  }
  std::span<const TextLine> left = lines;
  syntax.root_ = list_of_lines(left, 0, 0);
  return syntax;
}

}  // namespace korun::lang
