#include "tickets/dependencies.hpp"

#include <set>
#include <unordered_map>

#include "tickets/store/transaction.hpp"

namespace korun::tickets {

Strings find_cycle(const std::vector<Ticket>& tickets, const Strings& starts) {
  struct Node {
    const Ticket* ticket;
    std::size_t followed = 0;  // how many of its blockers
    bool on_path = false;
  };
  std::unordered_map<std::string_view, Node> nodes;
  for (const auto& ticket : tickets) nodes.emplace(ticket.id, Node{&ticket});
  // The path is a list, since a long chain of blockers would overflow the stack.
  std::vector<Node*> path;
  for (const auto& start : starts) {
    if (nodes.contains(start)) path.push_back(&nodes.at(start));
    while (!path.empty()) {
      Node& node = *path.back();
      node.on_path = node.followed < node.ticket->blocked_by.size();
      if (!node.on_path) {
        path.pop_back();
        continue;
      }
      const auto next = nodes.find(node.ticket->blocked_by[node.followed++]);
      if (next == nodes.end()) continue;
      path.push_back(&next->second);
      if (!next->second.on_path) continue;
      Strings ring;
      std::transform(std::ranges::find(path, path.back()), path.end(), std::back_inserter(ring),
                     [](const Node* each) { return each->ticket->id; });
      return ring;
    }
  }
  return {};
}

Result<Strings> unlink_removed(Transaction& all, const Strings& ids) {
  std::set<std::string> gone;
  for (const auto& id : ids) {
    if (!TRY(all.contains(id))) gone.insert(id);
  }
  Strings freed;
  if (gone.empty()) return freed;
  const auto is_gone = [&](const std::string& id) { return gone.contains(id); };
  for (const auto& other : TRY(all.list({.sprint = "all"}))) {
    if (std::ranges::none_of(other.blocked_by, is_gone)) continue;
    TRY(all.update(other.id, [&](Ticket& ticket) -> Result<> {
      std::erase_if(ticket.blocked_by, is_gone);
      return {};
    }));
    if (!is_finished(other.status)) freed.push_back(other.id);
  }
  return freed;
}

Result<std::vector<MissingBlocker>> missing_blockers(const Store& store, const std::string& queue) {
  constexpr std::string_view mark = "blocked_by:";
  std::multimap<std::string, std::string> waiting;  // by blocker
  for (const auto& [id, reason] : TRY(store.held_back("current", queue))) {
    if (reason.starts_with(mark)) waiting.emplace(reason.substr(mark.size()), id);
  }
  std::vector<MissingBlocker> found;
  if (waiting.empty()) return found;
  TicketFilter blockers{.sprint = "all"};
  for (const auto& each : waiting) blockers.ids.push_back(each.first);
  for (const auto& blocker : TRY(store.list(blockers))) waiting.erase(blocker.id);
  for (const auto& [blocker, id] : waiting) {
    if (auto ticket = store.get(id)) found.push_back({*std::move(ticket), blocker});
  }
  return found;
}

}  // namespace korun::tickets
