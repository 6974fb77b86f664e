#include "lang/cmake_commands.hpp"

#include <string>

// tree-sitter's makers publish no grammar for CMake, whose syntax is only this.
namespace korun::lang {
namespace {

// After the bracket argument, such as [=[ ... ]=], that starts at `at`; `at` if none does.
std::size_t after_bracket_argument(std::string_view text, std::size_t at) {
  if (at >= text.size() || text[at] != '[') return at;
  const std::size_t inner = text.find_first_not_of('=', at + 1);
  if (inner == std::string_view::npos || text[inner] != '[') return at;
  const std::string closing = "]" + std::string(inner - at - 1, '=') + "]";
  const std::size_t found = text.find(closing, inner);
  return found == std::string_view::npos ? text.size() : found + closing.size();
}

// After the comment, quoted argument, escape or single character that starts at `at`.
std::size_t after_cmake_token(std::string_view text, std::size_t at) {
  if (text[at] == '\\') return at + 2;
  if (text[at] == '#') {
    const std::size_t end = after_bracket_argument(text, at + 1);
    return end > at + 1 ? end : text.find('\n', at);
  }
  if (text[at] != '"') return std::max(at + 1, after_bracket_argument(text, at));
  for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

}  // namespace

std::vector<std::string_view> cmake_commands(std::string_view text) {
  std::vector<std::string_view> commands;
  std::size_t start = std::string_view::npos;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); at = after_cmake_token(text, at)) {
    const bool is_letter = std::isalpha(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_';
    if (start == std::string_view::npos && is_letter) start = at;
    if (start == std::string_view::npos) continue;
    if (text[at] == '(') ++depth;
    if (text[at] != ')' || depth == 0) continue;
    if (--depth > 0) continue;
    commands.push_back(text.substr(start, at + 1 - start));
    start = std::string_view::npos;
  }
  if (start != std::string_view::npos) commands.push_back(text.substr(start));
  return commands;
}

}  // namespace korun::lang
