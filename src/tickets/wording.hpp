#pragma once

#include "tickets/run_marks.hpp"

// What a ticket asks for, and what has been asked and answered about it. koru keeps a copy of the description in
// inputs.prompt, and planfile puts a question there, so these keys are read and changed only through this file.
namespace korun::tickets {

// A title for a text that has none: its first line, shortened.
std::string title_from(std::string_view text);

// inputs.prompt, unless that is a question or a copy of the description. Empty then.
std::string own_prompt(const Ticket& ticket);
// The description and the ticket's own prompt, with no text twice.
std::string request_of(const Ticket& ticket);
// The questions and people's notes in the order in which they came, each after "Question: ", "Answer: " or "Note: ".
Strings dialogue_of(const Ticket& ticket);

// Notes that it is a copy, so that it is not read once the description has changed.
void copy_description_to_prompt(Ticket& ticket);
// These also change the copies of the old text.
void set_title(Ticket& ticket, const std::string& title);
void set_description(Ticket& ticket, const std::string& description);
void set_prompt(Ticket& ticket, const std::string& prompt);

// Makes it the ticket's prompt, as planfile does, and keeps the request and the earlier questions.
void put_question(Ticket& ticket, const std::string& question);
// Does nothing with a blank one. Call it before the ticket stops waiting, so that an answer follows its question.
void add_note(Ticket& ticket, const std::string& note);

}  // namespace korun::tickets
