#include "lang/definitions.hpp"

namespace korun {
namespace {

std::string body_of(const Lines& lines, std::size_t first, std::size_t end) {
  // Go's examples state their expected output in a comment.
  const bool comments_count = lines[first].starts_with("func Example");
  std::string body;
  for (std::size_t each = first; each < end; ++each) {
    const std::string_view text = trim(lines[each]);
    if (text.empty() || (!comments_count && (text.starts_with("# ") || text.starts_with("//")))) continue;
    const std::size_t indent = indent_of(lines[each]);
    body.append(indent - std::min(indent, indent_of(lines[first])), ' ').append(text).push_back('\n');
  }
  return body;
}

}  // namespace

Pattern symbol_pattern(const Toolchain& toolchain) {
  if (!toolchain.row.contains("symbols")) return {};
  return Pattern(replace_all(text_at(toolchain.row, "symbols"), "| ^", "|^"));
}

std::vector<Definition> definitions_in(const Toolchain& toolchain, std::string_view text) {
  const Lines lines = split_lines(without_bom(text));
  std::vector<Definition> definitions;
  std::string scope;
  std::size_t scope_end = 0;
  std::optional<std::size_t> first_decorator;
  for (std::size_t each = 0; each < lines.size(); ++each) {
    const std::string_view line = lines[each];
    if (each >= scope_end) scope.clear();
    if (!first_decorator && is_decorator(line)) first_decorator = each;
    if (const auto opened = toolchain.scope.find(line)) {
      scope = scope.empty() ? std::string((*opened)[1]) : fmt::format("{}.{}", scope, (*opened)[1]);
      scope_end = std::max(scope_end, block_end(lines, each));
    }
    if (const auto defined = toolchain.definition.find(line)) {
      const std::size_t end = block_end(lines, each);
      std::string name;
      for (std::size_t group = 1; group < defined->size(); ++group) name += (*defined)[group];
      definitions.push_back({scope, name, body_of(lines, first_decorator.value_or(each), end)});
      each = end - 1;
    }
    static const Pattern starts_with_word(R"(^\s*\w)");
    const bool is_what_they_decorate =
        first_decorator && indent_of(line) <= indent_of(lines[*first_decorator]) && starts_with_word.found_in(line);
    if (is_what_they_decorate) first_decorator.reset();
  }
  return definitions;
}

}  // namespace korun
