#include "faces/tui/highlight.hpp"

#include <array>

namespace korun::tui {
namespace {

// Lists have a space on each side of each word.
struct CodeSyntax {
  std::string_view names;
  std::string_view comment;  // with "//" go block comments
  std::string_view quotes;
  std::string_view keywords;
};

constexpr auto code_syntaxes = std::to_array<CodeSyntax>({
    {" python py python3 ", "#", "\"'",
     " False None True and as assert async await break class continue def del elif else except finally for from "
     "global if import in is lambda nonlocal not or pass raise return try while with yield "},
    {" go golang ", "//", "\"'`",
     " break case chan const continue default defer else false for func go goto if import interface map nil package "
     "range return select struct switch true type var "},
    {" js javascript jsx mjs ts typescript tsx ", "//", "\"'`",
     " as async await break case catch class const continue default delete else enum export extends false finally "
     "for from function if import in instanceof interface let new null of return static switch this throw true try "
     "type typeof undefined var void while yield "},
    {" rust rs ", "//", "\"",
     " as async await break const continue crate dyn else enum false fn for if impl in let loop match mod move mut "
     "pub ref return self static struct trait true type unsafe use where while "},
    {" c h cc cpp c++ hpp java cs csharp ", "//", "\"'",
     " auto bool break case catch char class const constexpr continue default do double else enum extends false "
     "final float for if import include int long namespace new null nullptr private protected public return static "
     "struct switch template this throw true try typedef typename unsigned using virtual void while "},
    {" sh bash shell zsh ", "#", "\"'", " case do done elif else esac export fi for function if in then until while "},
    {" json jsonc ", "//", "\"", " false null true "},
    {" yaml yml toml ini ", "#", "\"", " false null true "},
});

bool lists_word(std::string_view list, std::string_view word) { return list.contains(fmt::format(" {} ", word)); }

bool is_digit_byte(char byte) { return byte >= '0' && byte <= '9'; }

bool is_name_byte(char byte) {
  return static_cast<unsigned char>(byte) >= 0x80U || std::isalnum(byte) != 0 || byte == '_';
}

std::size_t length_through(std::string_view code, std::string_view end, std::size_t from) {
  const std::size_t found = code.find(end, from);
  return found == std::string_view::npos ? code.size() : found + end.size();
}

std::size_t string_length(std::string_view code) {
  if (const std::string triple(3, code[0]); code.starts_with(triple)) return length_through(code, triple, 3);
  std::size_t at = 1;
  while (at < code.size() && code[at] != code[0] && (code[at] != '\n' || code[0] == '`'))
    at += code[at] == '\\' ? 2 : 1;
  return std::min(at + 1, code.size());
}

// The length and tone of the token that `code` starts with.
std::pair<std::size_t, Tone> first_token(std::string_view code, const CodeSyntax& syntax, bool after_space) {
  // In a shell, $# and a#b are no comments.
  if (code.starts_with(syntax.comment) && (after_space || syntax.comment != "#"))
    return {length_through(code, "\n", 0), Tone::dim};
  if (syntax.comment == "//" && code.starts_with("/*")) return {length_through(code, "*/", 2), Tone::dim};
  if (syntax.quotes.contains(code[0])) return {string_length(code), Tone::good};
  const auto length = static_cast<std::size_t>(std::ranges::find_if_not(code, is_name_byte) - code.begin());
  if (length == 0) return {1, Tone::plain};
  if (is_digit_byte(code[0])) return {length, Tone::accent};
  return {length, lists_word(syntax.keywords, code.substr(0, length)) ? Tone::special : Tone::plain};
}

StyledLine highlighted_patch(std::string_view code) {
  StyledLine spans;
  for (const auto line : split(code, '\n'))
    spans.push_back({std::string(line) + "\n", {journal::tone_of_diff_line(line)}});
  return spans;
}

}  // namespace

StyledLine highlighted(std::string_view code, std::string_view language) {
  const std::string name = lower(language.substr(0, language.find_first_of(" ,:")));
  if (name == "diff" || name == "patch") return highlighted_patch(code);
  const auto syntax =
      std::ranges::find_if(code_syntaxes, [&](const auto& each) { return lists_word(each.names, name); });
  if (syntax == code_syntaxes.end()) return {{std::string(code)}};
  StyledLine spans;
  for (bool after_space = true; !code.empty();) {
    const auto [length, tone] = first_token(code, *syntax, after_space);
    if (spans.empty() || spans.back().style.tone != tone) spans.push_back({"", {tone}});
    spans.back().text += code.substr(0, length);
    after_space = trim(code.substr(length - 1, 1)).empty();
    code.remove_prefix(length);
  }
  return spans;
}

}  // namespace korun::tui
