#include "agent/tools/edit.hpp"

namespace korun::tools {

std::string diff_of_edit(std::string_view path, std::string_view before, std::string_view after) {
  constexpr std::size_t context = 3;
  const auto old_lines = split_lines(before);
  const auto new_lines = split_lines(after);
  const std::size_t start = std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin();
  std::size_t old_end = old_lines.size();
  std::size_t new_end = new_lines.size();
  while (std::min(old_end, new_end) > start && old_lines[old_end - 1] == new_lines[new_end - 1]) {
    --old_end;
    --new_end;
  }
  const std::size_t first = start - std::min(start, context);
  const std::size_t trailing = std::min(context, old_lines.size() - old_end);
  const auto range = [&](std::size_t end) {
    const std::size_t count = end + trailing - first;
    return fmt::format("{},{}", count == 0 ? first : first + 1, count);
  };
  std::string diff = fmt::format("--- a/{0}\n+++ b/{0}\n@@ -{1} +{2} @@\n", path, range(old_end), range(new_end));
  const auto add = [&](char mark, const auto& lines, std::size_t from, std::size_t to) {
    for (; from < to; ++from) diff += fmt::format("{}{}\n", mark, lines[from]);
  };
  add(' ', old_lines, first, start);
  add('-', old_lines, start, old_end);
  add('+', new_lines, start, new_end);
  add(' ', old_lines, old_end, old_end + trailing);
  return diff;
}

std::string numbered_lines(const std::vector<std::string_view>& lines, std::size_t first, std::size_t count) {
  std::string text;
  for (std::size_t at = first; at < lines.size() && at - first < count; ++at) {
    text += fmt::format("{}\t{}\n", at + 1, shorten(lines[at], longest_shown_line));
  }
  return text;
}

}  // namespace korun::tools
