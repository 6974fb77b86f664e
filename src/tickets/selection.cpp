#include "tickets/selection.hpp"

#include <array>
#include <unordered_set>

#include "tickets/timestamp.hpp"

namespace korun {
namespace {

using IdSet = std::unordered_set<std::string_view>;

bool is_human_label(std::string_view label) {
  return label == "autonomy-frontier" || label == "actor:human" || label.starts_with("waiting:") ||
         label.starts_with("needs-human");
}

bool serves_goal(const Ticket& ticket, std::string_view goal) {
  const std::string area = lower(goal.substr(0, goal.find('.')));
  const auto mentions = [&](std::string_view text) { return lower(text).contains(area); };
  return mentions(ticket.name) || mentions(ticket.description) || std::ranges::any_of(ticket.labels, mentions);
}

bool can_start(const Ticket& ticket, const IdSet& finished, const ReadyRules& rules) {
  if (ticket.status != Status::open) return false;
  if (ticket.execution.state != "pending" && ticket.execution.state != "ready") return false;
  if (rules.sprint != "all" && ticket.sprint != rules.sprint) return false;
  if (!rules.queue.empty() && ticket.execution.queue != rules.queue) return false;
  if (rules.skip_human_labels && std::ranges::any_of(ticket.labels, is_human_label)) return false;
  if (!rules.goal.empty() && !serves_goal(ticket, rules.goal)) return false;
  return std::ranges::all_of(ticket.blocked_by, [&](const std::string& id) { return finished.contains(id); });
}

// Lower is more urgent. A ticket that others wait for counts as critical, and a bug as one level above its priority.
std::array<std::ptrdiff_t, 4> urgency(const Ticket& ticket, const IdSet& awaited) {
  constexpr std::array<std::string_view, 4> priorities = {"critical", "high", "normal", "low"};
  const std::ptrdiff_t own = std::ranges::find(priorities, ticket.priority) - priorities.begin();
  const bool blocker = awaited.contains(ticket.id);
  const bool bug = has(ticket.labels, "bug");
  const std::ptrdiff_t raised = bug && own > 0 && own < std::ssize(priorities) ? own - 1 : own;
  return {blocker ? 0 : raised, blocker ? 0 : 1, bug ? 0 : 1, own};
}

}  // namespace

std::vector<Ticket> select_ready(std::vector<Ticket> unfinished, const Strings& finished_ids, const ReadyRules& rules) {
  const IdSet finished(finished_ids.begin(), finished_ids.end());
  IdSet awaited;
  for (const auto& ticket : unfinished) {
    awaited.insert(ticket.blocked_by.begin(), ticket.blocked_by.end());
  }
  std::vector<std::pair<std::array<std::ptrdiff_t, 4>, Ticket*>> order;
  for (auto& ticket : unfinished) {
    if (can_start(ticket, finished, rules)) order.emplace_back(urgency(ticket, awaited), &ticket);
  }
  std::ranges::sort(order, {}, [](const auto& each) {
    // Undated tickets count as new. Length comes before spelling so that PLF-999 precedes PLF-1000.
    const Ticket& ticket = *each.second;
    return std::tuple(each.first, !is_uniform_time(ticket.created_at), std::string_view(ticket.created_at),
                      ticket.id.size(), std::string_view(ticket.id));
  });
  std::vector<Ticket> ready;
  ready.reserve(order.size());
  for (const auto& each : order) ready.push_back(std::move(*each.second));
  return ready;
}

}  // namespace korun
