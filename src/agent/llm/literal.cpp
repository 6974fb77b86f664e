#include "agent/llm/literal.hpp"

#include <array>
#include <cctype>

namespace korun::llm {
namespace {

constexpr std::string_view gemma_quote = R"(<|"|>)";
constexpr std::array<std::string_view, 5> literal_quotes{gemma_quote, R"(""")", "'''", "\"", "'"};

bool copy_quoted(std::string_view& text, std::string_view quote, std::string& json) {
  text.remove_prefix(quote.size());
  json += '"';
  while (!text.empty() && !text.starts_with(quote)) {
    const char letter = text.front();
    text.remove_prefix(1);
    // Any other backslash, as in a regular expression, stands for itself.
    const bool escape =
        letter == '\\' && quote != gemma_quote && !text.empty() && std::string_view("\"'\\/bfnrtu").contains(text[0]);
    if (escape) {
      if (text.front() != '\'') json += '\\';
      json += text.front();
      text.remove_prefix(1);
    } else if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < 0x20) {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      json += letter;
    }
  }
  if (text.empty()) return false;
  text.remove_prefix(quote.size());
  json += '"';
  return true;
}

bool copy_word(std::string_view& text, std::string& json) {
  const auto* end = std::ranges::find_if(text, [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) == 0 && !std::string_view("_.+-").contains(letter);
  });
  const std::string_view word(text.begin(), end);
  text.remove_prefix(word.size());
  const std::string_view next = trim(text);
  if (next.starts_with(':') || next.starts_with('=')) {
    json += fmt::format("\"{}\"", word);
  } else {
    json += word == "None" ? "null " : lower(word) + " ";
  }
  return !word.empty();
}

}  // namespace

std::optional<Json> take_literal(std::string_view& text) {
  constexpr std::string_view written = "{[(}]),:=";
  constexpr std::string_view meant = "{[{}]},::";
  std::string_view rest = text;
  std::string json;
  int depth = 0;
  do {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (rest.empty()) return std::nullopt;
    const auto* quote = std::ranges::find_if(literal_quotes, [&](auto each) { return rest.starts_with(each); });
    if (const auto mark = written.find(rest.front()); mark != std::string_view::npos) {
      const bool closes = meant[mark] == '}' || meant[mark] == ']';
      if (closes && json.ends_with(',')) json.pop_back();
      depth += static_cast<int>(meant[mark] == '{' || meant[mark] == '[') - static_cast<int>(closes);
      json += meant[mark];
      rest.remove_prefix(1);
    } else if (!(quote != literal_quotes.end() ? copy_quoted(rest, *quote, json) : copy_word(rest, json))) {
      return std::nullopt;
    }
  } while (depth > 0);
  auto value = parse_json(json, "a value");
  if (!value) return std::nullopt;
  text = rest;
  return std::make_optional<Json>(*std::move(value));
}

}  // namespace korun::llm
