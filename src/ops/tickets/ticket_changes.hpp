#pragma once

#include "project/project.hpp"

namespace korun::ops {

// What is empty or unset stays as it is.
struct TicketChanges {
  std::string status;  // a word that parse_status knows, or "failed"
  std::string priority;
  std::string name;
  std::optional<std::string> description;
  std::string note;
  Strings add_labels;
  Strings remove_labels;
  std::string sprint;
  std::optional<Strings> labels;  // in place of the old ones
  std::optional<Strings> files;   // likewise; from the project's folder
  std::optional<std::string> prompt;
  std::optional<std::string> verify;
  std::string worker;  // agent or human
  std::string queue;

  bool operator==(const TicketChanges&) const = default;
};

// All but the sprint. Whoever worked the ticket still does, unless `worker` or the label llm-ready is named.
Result<> apply_ticket_changes(tickets::Ticket& ticket, const TicketChanges& changes);

// "failed" gives blocked.
Result<tickets::Status> status_named(const std::string& word);
// The whole of a title that someone gave, on one line.
std::string as_title(std::string_view text);
// Names that the caller typed, as paths from the project's folder.
Strings ticket_files(const project::Caller& caller, const Strings& names);

}  // namespace korun::ops
