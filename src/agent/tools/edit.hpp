#pragma once

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun::tools {

constexpr std::size_t longest_shown_line = 1000;

// In both kinds of edit, new lines end as their neighbours do, and the BOM and all bytes around the change stay.
// Errors tell the model what to do next.
struct EditedText {
  std::string text;
  std::size_t first_line = 0;  // of the change, from 0
  std::size_t line_count = 0;
};

// `old_text` must match in one place: exactly, or else as whole lines that differ in whitespace only, in which case
// `new_text` is indented to fit. Failing that, it is tried without line numbers, and with \n read as a line break.
Result<EditedText> replace_once(std::string_view file, std::string_view old_text, std::string_view new_text);

// Refuses a shorter text in which a comment stands for the rest, and one that is a small part of a long file.
Result<EditedText> replace_whole(std::string_view file, std::string_view new_text);

// One hunk of a unified diff, from the first changed line to the last.
std::string diff_of_edit(std::string_view path, std::string_view before, std::string_view after);

// Each line as "NUMBER\tTEXT", counting from 1; `first` counts from 0.
std::string numbered_lines(const std::vector<std::string_view>& lines, std::size_t first, std::size_t count);

}  // namespace korun::tools
