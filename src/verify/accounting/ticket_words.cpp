#include "verify/accounting/ticket_words.hpp"

#include "util/core/pattern.hpp"

namespace korun::verify {
namespace {

constexpr std::size_t longest_stem = 5;

std::set<std::string> stems_in(std::string_view text) {
  static const Pattern word("[A-Za-z]+");
  static const Pattern hump("([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})");
  static const Pattern ending("(\\w{3})(ing|ed|ers?|es|s|e)$");
  static const Pattern common(
      "^(.?.|the|and|for|not|but|are|was|has|can|its?|any|all|new|add|fix|bug|use|get|set|let|var|def|now|out|too|"
      "when|with|that|this|then|than|them|they|from|into|only|also|does|have|make|must|should|would|which|there|"
      "instead|support|works?|test\\w*|assert\\w*|expect\\w*|equal\\w*|return\\w*|import|self|true|false|none|null|"
      "const|func|"
      "function|class|fail\\w*|pass\\w*|src|lib|line|file|code)$");
  std::set<std::string> stems;
  const std::string spaced = hump.replace_all(text, R"(\1\3 \2\4)");
  for (const auto& found : word.find_all(spaced)) {
    const std::string each = lower(found[0]);
    if (!common.found_in(each)) stems.insert(ending.replace_all(each, "\\1").substr(0, longest_stem));
  }
  return stems;
}

}  // namespace

void TicketWords::add(std::string_view text) { stems_.merge(stems_in(text)); }

bool TicketWords::occur_in(std::string_view text) const {
  return std::ranges::any_of(stems_in(text), [&](const std::string& stem) { return stems_.contains(stem); });
}

}  // namespace korun::verify
