#pragma once

#include "domain/event.hpp"
#include "domain/receipt.hpp"

// The lines that tell the user of an event. Every face shows the same words, and only paints them in its own way.
namespace korun::journal {

// Makes the text printable, on one line.
std::string one_line(std::string_view text);
// "a.py, b.py", with where it landed if that is not the checkout.
std::string describe_change(const Receipt& receipt);

Tone tone_of_diff_line(std::string_view line);

// A coloured label, then plain text.
Remark labelled(Tone tone, std::string_view label, std::string_view text = "");
void emit_remark(const Context& context, const Remark& remark);

// None for an event that is not shown, or is more than a line of text. `details` adds each result of a tool, and each
// request's tokens.
std::vector<Remark> remarks_on(const Event& event, bool details);
// The same without colours or details, a line each.
Strings remark_lines(const Event& event);

}  // namespace korun::journal
