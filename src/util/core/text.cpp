#include "util/core/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <charconv>
#include <numeric>

namespace korun {
namespace {

constexpr utf8proc_int32_t invalid_character = -1;

// Removes the first character from `text`, or one byte if none starts there.
utf8proc_int32_t take_character(std::string_view& text) {
  utf8proc_int32_t character = invalid_character;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return character;
}

// Removes what follows an ESC: a CSI sequence, or an OSC one that ends on its own line.
void skip_escape(std::string_view& text) {
  if (text.starts_with('[')) {
    const auto end = text.find_first_not_of("0123456789:;<=>?", 1);
    if (end != std::string_view::npos && text[end] >= '@' && text[end] <= '~') text.remove_prefix(end + 1);
  } else if (text.starts_with(']')) {
    const auto end = text.find_first_of("\a\x1b\n");
    if (end != std::string_view::npos) text.remove_prefix(end);
  } else if (text.starts_with('\\')) {
    text.remove_prefix(1);
  }
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
  return at;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const auto start = text.find_first_not_of(blank);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(blank) - start + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string_view without_bom(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text; }

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string join(const Strings& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  auto lines = split(text, '\n');
  for (auto& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::string_view first_line(std::string_view text) {
  text = trim(text);
  return trim(text.substr(0, text.find('\n')));
}

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::string_view start = text;
    const auto character = take_character(text);
    const bool reorders = (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    if (character == invalid_character || reorders) {
      result += "\uFFFD";
    } else if (character == 0x1B) {
      skip_escape(text);
    } else if (character == '\n' || character == '\t' || (character >= 0x20 && character < 0x7F) || character >= 0xA0) {
      result += start.substr(0, start.size() - text.size());
    }
  }
  return result;
}

std::string shorten(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  return std::string(text.substr(0, character_start(text, limit - std::min<std::size_t>(limit, 3)))) + "...";
}

std::string head_and_tail(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const auto head = character_start(text, limit / 2);
  const auto tail = character_start(text, text.size() - (limit / 2));
  return fmt::format("{}\n[{} bytes left out]\n{}", text.substr(0, head), tail - head, text.substr(tail));
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += static_cast<std::size_t>(utf8proc_charwidth(take_character(text)));
  return width;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+:,./-";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  return "'" + replace_all(word, "'", R"('"'"')") + "'";
}

std::optional<std::string> closest(std::string_view word, const Strings& known) {
  std::optional<std::string> best;
  std::size_t best_distance = word.size() < 4 ? 2 : 3;
  for (const auto& name : known) {
    const auto distance = edit_distance(lower(word.substr(0, 100)), name);
    if (distance >= best_distance) continue;
    best = name;
    best_distance = distance;
  }
  return best;
}

void add_missing(Strings& list, const Strings& more) {
  for (const auto& each : more) {
    if (!each.empty() && !has(list, each)) list.push_back(each);
  }
}

}  // namespace korun
