#include "agent/llm/prose.hpp"

#include <array>

#include "util/core/pattern.hpp"

namespace korun::llm {
namespace {

struct ThinkingTags {
  std::string_view opening;
  std::string_view closing;
};

constexpr auto thinking_tags = std::to_array<ThinkingTags>(
    {{"<think>", "</think>"}, {"[THINK]", "[/THINK]"}, {"<|channel|>analysis<|message|>", "<|end|>"}});

// Enough text to tell whether a call starts there.
constexpr std::size_t call_lookahead = 40;

std::size_t skip_blanks(std::string_view text, std::size_t from) {
  return std::min(text.find_first_not_of(" \t\r\n", from), text.size());
}

bool may_become(std::string_view text, std::string_view word) { return word.starts_with(text.substr(0, word.size())); }

bool may_start_call(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at, call_lookahead);
  const bool starts_line = at == 0 || text[at - 1] == '\n';
  if (starts_line && (may_become(rest, "write_file") || may_become(rest, "edit_file"))) return true;
  if (!std::string_view("<{[`").contains(rest.front())) return false;
  if (rest.size() < call_lookahead) return true;
  static const Pattern opening(R"(^(?:<\||</?(?:tool|function|think)|\[TOOL_|\[\s*\w+\(|\[?\s*\{\s*(?:["']|$)|)"
                               R"(```\w*\s*(?:[\[{<]|(?:write|edit)_file)))");
  return opening.found_in(rest);
}

}  // namespace

void move_thinking_out(ChatReply& reply) {
  std::string_view text = std::string_view(reply.text).substr(skip_blanks(reply.text, 0));
  const auto take = [&](std::string_view opening, std::string_view closing) {
    const auto end = std::min(text.find(closing), text.size());
    reply.thinking += text.substr(opening.size(), end - opening.size());
    text.remove_prefix(skip_blanks(text, end + closing.size()));
  };
  for (const auto& [opening, closing] : thinking_tags) {
    if (text.starts_with(opening)) take(opening, closing);
  }
  // Some templates write the opening tag themselves.
  constexpr std::string_view lone_closing = "\n</think>\n";
  if (text.contains(lone_closing) && !text.contains("<think>")) take("", lone_closing);
  reply.text = std::string(text);
  if (!reply.text.contains("<|channel|>final")) return;
  static const Pattern answer(R"((?s)^(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>(.*?)(?:<\|\w+\|>)?$)");
  reply.text = answer.replace_all(reply.text, R"(\1)");
}

void ProseStream::advance(std::string_view text) {
  if (!start_) {
    std::size_t at = skip_blanks(text, 0);
    for (const auto& [opening, closing] : thinking_tags) {
      if (!may_become(text.substr(at), opening)) continue;
      const auto end = text.find(closing);
      if (end == std::string_view::npos) return;
      at = skip_blanks(text, end + closing.size());
      break;
    }
    if (at == text.size()) return;
    start_ = at;
  }
  text.remove_prefix(*start_);
  const std::size_t from = shown_.size();
  std::size_t end = from;
  for (std::size_t at = skip_blanks(text, from); at < text.size() && !may_start_call(text, at);) {
    end = at + 1;
    at = skip_blanks(text, end);
  }
  shown_ += text.substr(from, end - from);
  if (show_ && end > from) show_(text.substr(from, end - from));
}

void ProseStream::finish(std::string_view prose) {
  if (!show_ || shown_.starts_with(prose)) return;
  show_(prose.starts_with(shown_) ? std::string(prose.substr(shown_.size())) : fmt::format("\n{}", prose));
}

bool ProseStream::held_back(std::string_view text) const {
  return start_ && text.size() - *start_ - shown_.size() > 2 * call_lookahead;
}

}  // namespace korun::llm
