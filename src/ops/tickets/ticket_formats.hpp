#pragma once

#include "util/formats/json.hpp"

// Other tools' files, as lists of records with planfile's keys. Text is UTF-8 with LF line ends.
namespace korun::ops {

// The ending of `name` gives the format, or else the text does. A checklist is known by `is_checklist`.
Result<Json> records_in(std::string_view text, const std::string& name);
bool is_checklist(std::string_view text, const std::string& name);

// The unticked boxes of Markdown, each with all the lines of its item. One that reads "FILE:LINE - TEXT" names its
// file.
Json checklist_records(std::string_view text);
// The rows under a header that has a column for the title. Other columns than a ticket's go to source.context.columns.
Result<Json> table_records(std::string_view text, const std::string& name);

// planfile's key for what trackers and spreadsheets call `name`; empty if it has none. Of two names for one key, the
// one with the lower rank is meant.
struct TicketKey {
  std::string key;
  std::size_t rank = 0;
};
TicketKey ticket_key_for(std::string_view name);
// With planfile's keys and words in place of those of GitHub, GitLab and the like. Other keys stay.
Json in_planfiles_terms(Json record);

}  // namespace korun::ops
