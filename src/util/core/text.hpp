#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace korun {

using Strings = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);  // ASCII only
std::string_view without_bom(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string join(const Strings& parts, std::string_view separator);
std::optional<std::int64_t> parse_integer(std::string_view text);

// The views point into `text`. A final separator adds no empty part.
std::vector<std::string_view> split(std::string_view text, char separator);
// As split at line ends, which may be LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);
// The first line that is not blank, trimmed.
std::string_view first_line(std::string_view text);

// Valid UTF-8 with no terminal control sequence: escapes are dropped, and only newlines and tabs remain of the
// control characters.
std::string printable(std::string_view text);
// At most `limit` bytes, ending in "..." if cut; never splits a character.
std::string shorten(std::string_view text, std::size_t limit);
// About `limit` bytes: the start and the end, around a line that says how much was left out.
std::string head_and_tail(std::string_view text, std::size_t limit);
// Terminal cells taken by printable text.
std::size_t display_width(std::string_view text);

// "1 test", "2 tests".
std::string count_of(std::size_t count, std::string_view noun);
// One word for a POSIX shell, whatever `word` holds.
std::string shell_quote(std::string_view word);
// The known name that `word` is probably a misspelling of.
std::optional<std::string> closest(std::string_view word, const Strings& known);

template <class Range, class Value>
bool has(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// Adds those of `more` that `list` lacks, apart from empty ones.
void add_missing(Strings& list, const Strings& more);

}  // namespace korun
