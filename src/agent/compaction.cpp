#include "agent/compaction.hpp"

#include "agent/gauge.hpp"

namespace korun::agent {
namespace {

using enum llm::ChatMessage::Role;

constexpr std::string_view digest_heading =
    "\n\n[Earlier steps, shortened to save room. Read a file again if you need it.]\n";
constexpr std::size_t least_spare_bytes = 1600;

std::string on_one_line(std::string_view text, std::size_t limit) {
  return shorten(replace_all(trim(text), "\n", " "), limit);
}

// A command's verdict is at the end of its output, and anything else's at the start.
std::string gist_of_result(std::string_view text) {
  const auto lines = split_lines(trim(text));
  if (lines.size() < 3) return on_one_line(text, 160);
  return fmt::format("{} ... {} {}", shorten(lines.front(), 60), shorten(lines[lines.size() - 2], 80),
                     shorten(lines.back(), 40));
}

Strings digest_lines(std::span<const llm::ChatMessage> messages, const std::string& prompt) {
  Strings lines;
  std::span<const llm::ToolCall> awaited;
  for (const auto& message : messages) {
    const std::string_view text = message.text;
    if (message.role == tool && !awaited.empty()) {
      Strings values;
      for (const auto& value : awaited.front().arguments) {
        values.push_back(on_one_line(value.is_string() ? value.get<std::string>() : dump_json(value), 80));
      }
      lines.push_back(fmt::format("- {} {} -> {}", awaited.front().name, join(values, " | "), gist_of_result(text)));
      awaited = awaited.subspan(1);
    } else if (message.role == assistant) {
      if (!trim(text).empty()) lines.push_back("- You said: " + on_one_line(text, 300));
      awaited = message.calls;
    } else if (message.role == user) {
      const auto heading = std::min(text.find(digest_heading), text.size());
      const std::string_view said = text.substr(0, heading);
      if (!said.empty() && said != prompt) lines.push_back("- The user said: " + on_one_line(said, 600));
      if (heading == text.size()) continue;
      for (const auto line : split_lines(text.substr(heading + digest_heading.size()))) lines.emplace_back(line);
    }
  }
  return lines;
}

std::string newest_lines(const Strings& lines, std::size_t limit) {
  auto first = lines.end();
  for (std::size_t bytes = 0; first != lines.begin() && (bytes += (first - 1)->size() + 1) <= limit;) --first;
  return join({first, lines.end()}, "\n");
}

// Where the latest whole steps that fit in `limit` begin. The last step is kept in any case.
std::size_t start_of_tail(std::span<const llm::ChatMessage> messages, const std::string& prompt, std::size_t limit) {
  std::size_t start = messages.size();
  std::size_t bytes = 0;
  for (std::size_t at = messages.size(); at-- > 2;) {
    if (messages[at].text != prompt) bytes += prompt_bytes(messages[at]);
    if (bytes > limit && start < messages.size()) break;
    if (messages[at].role == assistant) start = at;
  }
  return start;
}

void shorten_strings(Json& value, std::size_t limit) {
  if (value.is_string()) value = head_and_tail(value.get<std::string>(), limit);
  if (!value.is_structured()) return;
  for (auto& each : value) shorten_strings(each, limit);
}

}  // namespace

std::vector<llm::ChatMessage> without_bound_thinking(std::span<const llm::ChatMessage> messages) {
  // OpenRouter passes Claude's blocks on in a form of its own.
  const auto is_claudes = [](const Json& detail) { return text_at(detail, "format").starts_with("anthropic"); };
  std::vector<llm::ChatMessage> kept(messages.begin(), messages.end());
  for (auto& message : kept) {
    if (message.echo.contains("thinking_blocks") ||
        std::ranges::any_of(field(message.echo, "reasoning_details"), is_claudes)) {
      message.echo = nullptr;
    }
  }
  return kept;
}

std::optional<std::vector<llm::ChatMessage>> compacted(std::span<const llm::ChatMessage> messages,
                                                       const std::string& prompt, std::size_t room) {
  if (messages.size() < 3) return std::nullopt;
  const std::size_t fixed = prompt_bytes(messages.front()) + prompt.size();
  if (room < fixed + least_spare_bytes) return std::nullopt;
  const std::size_t allowed = (room - fixed) / 2;
  const std::size_t for_tail = allowed * 2 / 3;

  const auto unbound = without_bound_thinking(messages);
  const std::size_t start = start_of_tail(unbound, prompt, for_tail);
  std::vector<llm::ChatMessage> tail(unbound.begin() + static_cast<std::ptrdiff_t>(start), unbound.end());
  const auto is_prompt = [&](const llm::ChatMessage& message) {
    return message.role == user && message.text == prompt;
  };
  const bool prompt_in_tail = std::ranges::any_of(tail, is_prompt);
  const std::size_t tail_limit = for_tail + (prompt_in_tail ? prompt.size() : 0);
  for (std::size_t limit = for_tail; prompt_bytes(tail) > tail_limit && limit > 100; limit = limit * 3 / 4) {
    for (std::size_t at = 0; at < tail.size(); ++at) {
      if (is_prompt(tail[at])) continue;
      tail[at] = unbound[start + at];
      tail[at].text = head_and_tail(tail[at].text, limit);
      for (auto& call : tail[at].calls) shorten_strings(call.arguments, limit);
    }
  }

  const std::string digest = newest_lines(digest_lines(messages.first(start), prompt), allowed - for_tail);
  std::string opening = prompt_in_tail ? "" : prompt;
  if (!digest.empty() || opening.empty()) opening.append(digest_heading).append(digest);
  std::vector<llm::ChatMessage> shorter{messages.front(), {user, std::move(opening)}};
  append(shorter, tail);
  if (prompt_bytes(shorter) >= std::min(room, prompt_bytes(messages))) return std::nullopt;
  return shorter;
}

}  // namespace korun::agent
