#pragma once

#include <cstdio>
#include <stop_token>

#include "ops/text_layout.hpp"
#include "util/core/time.hpp"

namespace korun::cli {

// Unlike fmt::print, this does not throw when the reader, such as `head`, has gone.
void write_out(std::string_view text, std::FILE* stream = stdout);
void write_json(const Json& value);
// Zero if the stream is not a terminal.
std::size_t terminal_width(std::FILE* stream = stdout);
// Colours only on a terminal, and not under NO_COLOR.
ops::TextLayout layout_of(std::FILE* stream = stdout);

// `text` must be printable already.
std::string paint(Tone tone, std::string_view text, std::FILE* stream = stdout);
// A line for each.
std::string paint(const std::vector<Remark>& remarks, std::FILE* stream = stdout);

constexpr std::size_t max_input_bytes = std::size_t{1} << 20U;
// Standard input up to its end, or up to that limit. Empty on a stop.
std::string read_input(const std::stop_token& stop);
// One line from a terminal, trimmed; nothing at the end of input, or on a stop.
std::optional<std::string> read_line(const std::stop_token& stop);
// The same, but pasted lines, and one that ends in a backslash, go on until Enter. Nothing at `deadline` either.
std::optional<std::string> read_draft(const std::stop_token& stop, std::optional<Time> deadline);

bool can_ask();
// False on anything but yes, and on a stop.
bool ask_yes_or_no(const std::string& question, const std::stop_token& stop);

}  // namespace korun::cli
