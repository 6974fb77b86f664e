#include "tickets/selection.hpp"

#include <array>
#include <unordered_map>
#include <unordered_set>

#include "tickets/timestamp.hpp"
#include "util/core/pattern.hpp"

namespace korun::tickets {
namespace {

using EntriesById = std::unordered_map<std::string_view, const SprintEntry*>;

bool is_human_label(std::string_view label) {
  return label == "autonomy-frontier" || label == "actor:human" || label.starts_with("waiting:") ||
         label.starts_with("needs-human");
}

bool serves_goal(const Ticket& ticket, std::string_view goal) {
  const std::string area = lower(goal.substr(0, goal.find('.')));
  const auto mentions = [&](std::string_view text) { return lower(text).contains(area); };
  return mentions(ticket.name) || mentions(ticket.description) || std::ranges::any_of(ticket.labels, mentions);
}

// Why an open ticket cannot start; empty if it can.
std::string hindrance(const SprintEntry& entry, const TicketStanding& standing, const EntriesById& by_id,
                      const ReadyRules& rules) {
  if (standing.state != "pending" && standing.state != "ready") return fmt::format("exec_state:{}", standing.state);
  for (const auto label : standing.labels) {
    if (std::string word = lower(label); rules.skip_human_labels && is_human_label(word)) return word;
  }
  if (!rules.goal.empty() && !serves_goal(ticket_of(entry), rules.goal)) return "goal-frozen";
  if (!rules.queue.empty() && standing.queue != rules.queue) return "queue:" + rules.queue;
  for (const auto id : standing.blocked_by) {
    const auto blocker = by_id.find(id);
    if (blocker == by_id.end() || !is_finished(blocker->second->status)) return fmt::format("blocked_by:{}", id);
  }
  return is_future(standing.lease_expires_at) ? "leased" : "";
}

struct ReadyCandidate {
  const SprintEntry* entry;
  std::ptrdiff_t priority;
  bool bug;
  std::string_view created_at;  // these two make its place
  std::string_view id;
  std::array<std::ptrdiff_t, 5> urgency{};  // lower is more urgent
};

constexpr std::array<std::string_view, 4> ranked_priorities = {"critical", "high", "normal", "low"};

// A ticket that others wait for counts as critical, and a bug as one level above its priority. Undated ones are new.
void weigh(ReadyCandidate& candidate, bool blocker) {
  const std::ptrdiff_t own = candidate.priority;
  const std::ptrdiff_t raised = candidate.bug && own > 0 && own < std::ssize(ranked_priorities) ? own - 1 : own;
  candidate.urgency = {blocker ? 0 : raised, blocker ? 0 : 1, candidate.bug ? 0 : 1, own,
                       is_uniform_time(candidate.created_at) ? 0 : 1};
}

}  // namespace

bool is_fixture_label(std::string_view label) {
  constexpr auto known = std::to_array<std::string_view>({"auto-close", "dry-run", "dryrun", "synthetic", "test-only"});
  return has(known, lower(trim(label)));
}

std::vector<std::size_t> matching_positions(const Sprint& sprint, const TicketFilter& filter) {
  const Globs globs = filter.files.empty() ? Globs() : Globs(filter.files);
  const auto labelled = [&](const std::string& label) { return has(filter.labels, label); };
  const auto touched = [&](const std::string& file) { return globs.match(file); };
  const auto passes = [&](const Ticket& ticket) {
    return (filter.priority.empty() || ticket.priority == filter.priority) &&
           (filter.source.empty() || ticket.source.tool == filter.source) &&
           (filter.labels.empty() || std::ranges::any_of(ticket.labels, labelled)) &&
           (filter.files.empty() || std::ranges::any_of(ticket.files, touched)) &&
           (!filter.only_failed || has_failed(ticket));
  };
  const bool by_status = filter.priority.empty() && filter.source.empty() && filter.labels.empty() &&
                         filter.files.empty() && !filter.only_failed;
  const std::unordered_set<std::string_view> ids(filter.ids.begin(), filter.ids.end());
  std::vector<std::size_t> positions;
  TicketStanding standing;
  for (std::size_t position = 0; position < sprint.entries.size(); ++position) {
    const SprintEntry& entry = sprint.entries[position];
    if ((filter.status && entry.status != *filter.status) || (!ids.empty() && !ids.contains(entry.id))) continue;
    if (filter.hides_fixtures) read_standing(entry, standing);
    if (std::ranges::any_of(standing.labels, is_fixture_label)) continue;
    if (by_status || passes(ticket_of(entry))) positions.push_back(position);
  }
  return positions;
}

ReadyTickets select_ready(const std::vector<Sprint>& sprints, const ReadyRules& rules, std::size_t limit) {
  EntriesById by_id;
  for (const auto& sprint : sprints) {
    by_id.reserve(by_id.size() + sprint.entries.size());
    for (const auto& entry : sprint.entries) by_id.emplace(entry.id, &entry);
  }
  ReadyTickets found;
  std::unordered_set<std::string_view> awaited;
  std::vector<ReadyCandidate> candidates;
  TicketStanding standing;
  for (const auto& sprint : sprints) {
    const bool wanted = rules.sprint == "all" || rules.sprint == sprint.name;
    for (const auto& entry : sprint.entries) {
      // An update reaches only the first ticket with an id, so a later one could never be finished.
      if (is_finished(entry.status) || by_id.at(entry.id) != &entry) continue;
      read_standing(entry, standing);
      awaited.insert(standing.blocked_by.begin(), standing.blocked_by.end());
      if (!wanted || entry.status != Status::open) continue;
      if (std::string reason = hindrance(entry, standing, by_id, rules); !reason.empty()) {
        found.held_back.emplace_back(entry.id, std::move(reason));
        continue;
      }
      const auto priority = std::ranges::find(ranked_priorities, standing.priority) - ranked_priorities.begin();
      const std::string_view time = standing.place.substr(0, standing.place.find(' '));
      candidates.push_back({&entry, priority, has(standing.labels, "bug"), time, standing.place.substr(time.size())});
    }
  }
  for (auto& each : candidates) weigh(each, awaited.contains(each.entry->id));
  const std::size_t count = std::min(limit, candidates.size());
  // Length comes before spelling so that PLF-999 precedes PLF-1000.
  std::ranges::partial_sort(
      candidates, candidates.begin() + static_cast<std::ptrdiff_t>(count), {},
      [](const ReadyCandidate& each) { return std::tuple(each.urgency, each.created_at, each.id.size(), each.id); });
  found.ready.reserve(count);
  for (std::size_t at = 0; at < count; ++at) found.ready.push_back(ticket_of(*candidates[at].entry));
  return found;
}

}  // namespace korun::tickets
