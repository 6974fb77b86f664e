#include "tickets/ticket.hpp"

#include <array>

namespace korun::tickets {
namespace {

// The first spelling of each status is the one that is written.
constexpr auto status_spellings = std::to_array<std::pair<std::string_view, Status>>({
    {"open", Status::open},
    {"todo", Status::open},
    {"backlog", Status::open},
    {"in_progress", Status::in_progress},
    {"inprogress", Status::in_progress},
    {"doing", Status::in_progress},
    {"active", Status::in_progress},
    {"review", Status::review},
    {"done", Status::done},
    {"closed", Status::done},
    {"close", Status::done},
    {"resolved", Status::done},
    {"completed", Status::done},
    {"blocked", Status::blocked},
    {"canceled", Status::canceled},
    {"cancelled", Status::canceled},
});

}  // namespace

std::string_view name_of(Status status) {
  return std::ranges::find(status_spellings, status, [](const auto& each) { return each.second; })->first;
}

std::optional<Status> parse_status(std::string_view text) {
  const std::string word = replace_all(replace_all(lower(trim(text)), "-", "_"), " ", "_");
  for (const auto& [spelling, status] : status_spellings) {
    if (spelling == word) return status;
  }
  return std::nullopt;
}

bool is_finished(Status status) { return status == Status::done || status == Status::canceled; }

bool has_failed(const Ticket& ticket) {
  return lower(ticket.unknown_status) == "failed" ||
         (ticket.status == Status::blocked && ticket.execution.state == "failed");
}

std::string queue_place_of(const Ticket& ticket) {
  const std::string given = text_at(ticket.source.context, "queue_place");
  return given.empty() ? ticket.created_at + " " + ticket.id : given;
}

}  // namespace korun::tickets
