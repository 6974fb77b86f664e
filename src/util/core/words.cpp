#include "util/core/words.hpp"

namespace korun {

Result<Strings> split_words(std::string_view text) {
  Strings words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && std::string_view(" \t\r\n").contains(letter)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool may_escape = letter == '\\' && quote != '\'' && at + 1 < text.size();
    if (may_escape && (quote == 0 || text[at + 1] == '"' || text[at + 1] == '\\')) {
      words.back() += text[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) return fail(Fault::bad_input, "a {} is not closed in: {}", quote, text);
  return words;
}

std::string quote_words(const Strings& words) {
  Strings quoted;
  quoted.reserve(words.size());
  for (const auto& word : words) quoted.push_back(shell_quote(word));
  return join(quoted, " ");
}

}  // namespace korun
