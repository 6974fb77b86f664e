#pragma once

#include "domain/event.hpp"

// The lines that tell the user of an event. Every face shows the same words, and only paints them in its own way.
namespace korun {

// The values are the terminal's own codes.
enum class Tone { plain, strong = 1, dim = 2, bad = 31, good = 32, caution = 33, special = 35, accent = 36 };

struct Phrase {
  Tone tone = Tone::plain;
  std::string text;  // printable
};

using Remark = std::vector<Phrase>;

// Makes the text printable, on one line.
std::string one_line(std::string_view text);
// "a.py, b.py", with where it landed if that is not the checkout.
std::string describe_change(const Json& receipt);

Tone tone_of_diff_line(std::string_view line);

// A coloured label, then plain text.
Remark labelled(Tone tone, std::string_view label, std::string_view text = "");
// As the event agent.remark.
void emit_remark(const Context& context, const Remark& remark);

// None for an event that is not shown, or is more than a line of text. `details` adds each result of a tool, and each
// request's tokens.
std::vector<Remark> remarks_on(const Event& event, bool details);
// The same without colours or details, a line each.
Strings remark_lines(const Event& event);

}  // namespace korun
