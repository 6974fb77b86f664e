#include "ops/tickets/board.hpp"

#include <ranges>
#include <unordered_map>

#include "ops/changes/show.hpp"
#include "ops/tickets/answers.hpp"
#include "run/executors/direct_executor.hpp"
#include "tickets/dependencies.hpp"
#include "util/core/case_fold.hpp"

namespace korun::ops {
namespace {

constexpr std::size_t longest_card_text = 2000;
constexpr auto board_groups = std::to_array<std::string_view>(
    {"queued", "manual", "in_progress", "asking", "review", "blocked", "done", "canceled"});

std::string_view board_group_of(const tickets::Ticket& ticket) {
  if (is_asking(ticket)) return "asking";
  return ticket.status == tickets::Status::open ? "queued" : tickets::name_of(ticket.status);
}

std::string card_reason(const tickets::Ticket& ticket) {
  if (is_asking(ticket)) return ticket.inputs.prompt;
  if (is_for_a_person(ticket))
    return executors::describe_direct_work(ticket) == ticket.name ? "" : executors::describe_direct_work(ticket);
  if (ticket.status == tickets::Status::open || ticket.status == tickets::Status::in_progress) return "";
  if (ticket.status == tickets::Status::blocked && !ticket.execution.last_error.empty())
    return ticket.execution.last_error;
  // The loop's last note says why it stopped there, which may be more than the verdict does.
  const Strings& notes = ticket.outputs.notes;
  if (ticket.status == tickets::Status::review) {
    for (const auto& note : notes | std::views::reverse) {
      if (note.starts_with(tickets::own_note_prefix)) return note.substr(tickets::own_note_prefix.size());
    }
  }
  const std::string reason = receipt_in(ticket.outputs.result).reason;
  return reason.empty() && !notes.empty() ? replace_all(notes.back(), tickets::own_note_prefix, "") : reason;
}

const std::string& last_moved(const tickets::Ticket& ticket) {
  if (!ticket.execution.finished_at.empty()) return ticket.execution.finished_at;
  return ticket.updated_at.empty() ? ticket.created_at : ticket.updated_at;
}

bool has_every_word(const tickets::Ticket& ticket, const std::vector<std::string_view>& words,
                    const BoardQuery& query) {
  if (words.empty()) return true;
  const std::string whole = join({ticket.id, ticket.name, ticket.description, join(ticket.labels, " "),
                                  join(ticket.files, " "), ticket.priority, ticket.execution.queue},
                                 " ");
  const std::string text = fold_case(query.mask ? query.mask(whole) : whole);
  return std::ranges::all_of(words, [&](std::string_view word) { return text.contains(word); });
}

// Where the queue stands on the open tickets of the current sprint.
struct QueuePlaces {
  std::unordered_map<std::string, std::size_t> turns;  // of the first few that are ready
  std::unordered_map<std::string, std::string> hindrances;

  // Empty if it is ready.
  std::string hindrance_of(const tickets::Ticket& ticket) const {
    if (ticket.sprint != "current") return "sprint:" + ticket.sprint;
    const auto found = hindrances.find(ticket.id);
    return found == hindrances.end() ? "" : found->second;
  }

  std::size_t turn_of(const tickets::Ticket& ticket) const {
    const auto found = turns.find(ticket.id);
    return found == turns.end() ? SIZE_MAX : found->second;
  }
};

Result<QueuePlaces> read_queue_places(const tickets::Store& store, std::size_t turns) {
  QueuePlaces places;
  if (turns > 0) {
    for (const auto& ticket : TRY(store.ready("current", "", turns)))
      places.turns.emplace(ticket.id, places.turns.size());
  }
  for (const auto& [id, reason] : TRY(store.held_back("current", ""))) places.hindrances.emplace(id, reason);
  for (const auto& [ticket, blocker] : TRY(tickets::missing_blockers(store, "")))
    places.hindrances[ticket.id] = "missing:" + blocker;
  return places;
}

// `tickets` are of one group, and in the order of their files, which also settles ties.
Json first_cards(std::vector<const tickets::Ticket*> tickets, std::size_t limit, const QueuePlaces& places) {
  const bool queued = !tickets.empty() && board_group_of(*tickets.front()) == "queued";
  const auto end = tickets.begin() + static_cast<std::ptrdiff_t>(std::min(limit, tickets.size()));
  std::partial_sort(tickets.begin(), end, tickets.end(), [&](const tickets::Ticket* one, const tickets::Ticket* other) {
    if (queued) return std::pair(places.turn_of(*one), one) < std::pair(places.turn_of(*other), other);
    return std::tie(last_moved(*one), one) > std::tie(last_moved(*other), other);
  });
  Json cards = Json::array();
  for (const tickets::Ticket* ticket : tickets | std::views::take(limit)) {
    cards.push_back(card_of(*ticket));
    if (queued) cards.back()["held"] = places.hindrance_of(*ticket);
  }
  return cards;
}

}  // namespace

Json card_of(const tickets::Ticket& ticket) {
  const Receipt receipt = receipt_in(ticket.outputs.result);
  return {{"id", ticket.id},
          {"name", ticket.name},
          {"group", board_group_of(ticket)},
          {"priority", ticket.priority},
          {"labels", ticket.labels},
          {"queue", ticket.execution.queue},
          {"kind", tickets::is_for_lanes(ticket) ? "agent" : ticket.executor.kind},
          {"reason", shorten(card_reason(ticket), longest_card_text)},
          {"time", last_moved(ticket)},
          {"lane", receipt.lane},
          {"proof", receipt.proof ? name_of(*receipt.proof) : ""},
          {"accepted", receipt.accepted},
          {"files", receipt.files.size()}};
}

Result<Json> read_board(const project::Caller& caller, const BoardQuery& query) {
  const tickets::Store store(TRY(project_to_read(caller)), {caller.stop});
  const std::vector<tickets::Ticket> tickets = TRY(store.list({.sprint = "all"}));
  const std::string search = fold_case(query.search);
  const auto words = split(search, ' ');
  const QueuePlaces places = TRY(read_queue_places(store, words.empty() ? query.limit : SIZE_MAX));
  std::map<std::string_view, std::vector<const tickets::Ticket*>> members;
  for (const auto& ticket : tickets) {
    if (!has_every_word(ticket, words, query)) continue;
    members[board_group_of(ticket)].push_back(&ticket);
    if (is_for_a_person(ticket) && !is_asking(ticket) && places.hindrance_of(ticket).empty())
      members["manual"].push_back(&ticket);
  }
  Json groups = Json::object();
  for (const auto name : board_groups) {
    groups[std::string(name)] = {{"count", members[name].size()},
                                 {"cards", first_cards(members[name], query.limit, places)}};
  }
  return Json{{"total", tickets.size()}, {"groups", std::move(groups)}};
}

}  // namespace korun::ops
