#include "lang/syntax/diff.hpp"

#include <deque>
#include <map>

namespace korun::lang {
namespace {

bool may_change_places(const SyntaxNode& node) {
  return !node.name.empty() && node.is(Role::function, Role::type, Role::test, Role::group);
}

// Imports are often sorted anew, and must not carry the rest with them. One of unknown names keeps its place.
bool is_sortable_import(const SyntaxNode& node) { return node.is(Role::import) && !node.is(Role::hook); }

// Which of a node's children became which of another's.
class ChildMatching {
 public:
  ChildMatching(const SyntaxNode& before, const SyntaxNode& after)
      : old_(children_of(before)), new_(children_of(after)), partner_(old_.size(), none), is_taken_(new_.size()) {
    match_named([](const SyntaxNode& node) { return node.hash; });
    match_named([](const SyntaxNode& node) { return std::hash<std::string_view>()(node.name); });
    match_equal_in_order();
    match_alike_in_order();
  }

  // Calls `visit` with each pair, and with null for the missing side of a child that has no partner.
  void for_each(const std::function<void(const SyntaxNode*, const SyntaxNode*, bool is_at_end)>& visit) const {
    std::size_t end_of_old = 0;
    for (std::size_t at = 0; at < old_.size(); ++at) {
      visit(old_[at], partner_[at] == none ? nullptr : new_[partner_[at]], false);
      if (partner_[at] != none && !old_[at]->is_bracket) end_of_old = std::max(end_of_old, partner_[at] + 1);
    }
    for (std::size_t at = 0; at < new_.size(); ++at) {
      if (!is_taken_[at]) visit(nullptr, new_[at], at >= end_of_old);
    }
  }

 private:
  static constexpr std::size_t none = SIZE_MAX;
  static constexpr std::size_t most_candidates = 200;

  static SyntaxNodes children_of(const SyntaxNode& node) {
    SyntaxNodes nodes;
    for (const auto& child : node.children) {
      if (!child.is(Role::remark)) nodes.push_back(&child);
    }
    return nodes;
  }

  void pair(std::size_t old_at, std::size_t new_at) {
    partner_[old_at] = new_at;
    is_taken_[new_at] = true;
  }

  std::map<std::size_t, std::deque<std::size_t>> free_by_key(bool named, std::size_t (*key)(const SyntaxNode&)) const {
    std::map<std::size_t, std::deque<std::size_t>> places;
    for (std::size_t at = 0; at < new_.size(); ++at) {
      if (!is_taken_[at] && may_change_places(*new_[at]) == named) places[key(*new_[at])].push_back(at);
    }
    return places;
  }

  void match_named(std::size_t (*key)(const SyntaxNode&)) {
    auto places = free_by_key(true, key);
    for (std::size_t at = 0; at < old_.size(); ++at) {
      auto& free = places[key(*old_[at])];
      if (partner_[at] != none || !may_change_places(*old_[at]) || free.empty()) continue;
      pair(at, free.front());
      free.pop_front();
    }
  }

  // If nothing was removed or changed, taking the first that is equal finds them all.
  void match_equal_in_order() {
    auto places = free_by_key(false, [](const SyntaxNode& node) { return node.hash; });
    for (std::size_t at = 0, next = 0; at < old_.size(); ++at) {
      auto& free = places[old_[at]->hash];
      while (!free.empty() && free.front() < next) free.pop_front();
      if (partner_[at] != none || free.empty() || is_sortable_import(*old_[at])) continue;
      pair(at, free.front());
      next = free.front() + 1;
    }
  }

  // Between the same two neighbours, the one of its type whose text starts most alike.
  void match_alike_in_order() {
    for (std::size_t at = 0, next = 0; at < old_.size(); ++at) {
      const SyntaxNode& node = *old_[at];
      if (may_change_places(node) || is_sortable_import(node)) continue;
      std::ptrdiff_t best = -1;
      std::size_t chosen = partner_[at];
      for (std::size_t other = next; partner_[at] == none && other < std::min(new_.size(), next + most_candidates);
           ++other) {
        if (may_change_places(*new_[other]) || new_[other]->is(Role::import)) continue;
        if (is_taken_[other]) break;
        const std::ptrdiff_t alike = std::ranges::mismatch(node.text, new_[other]->text).in1 - node.text.begin();
        if (new_[other]->type == node.type && alike > best) std::tie(best, chosen) = std::pair(alike, other);
      }
      if (chosen == none) continue;
      pair(at, chosen);
      next = chosen + 1;
    }
  }

  SyntaxNodes old_;
  SyntaxNodes new_;
  std::vector<std::size_t> partner_;  // of each old one, among the new
  std::vector<bool> is_taken_;
};

void add_edits(const SyntaxNode& before, const SyntaxNode& after, SyntaxNodes& parents,
               std::vector<SyntaxEdit>& edits) {
  if (before.hash == after.hash) return;
  if (before.is_token || after.is_token || before.type != after.type)
    return edits.push_back({&before, &after, parents});
  parents.push_back(&before);
  ChildMatching(before, after).for_each([&](const SyntaxNode* old_child, const SyntaxNode* new_child, bool is_at_end) {
    if (old_child != nullptr && new_child != nullptr) return add_edits(*old_child, *new_child, parents, edits);
    edits.push_back({old_child, new_child, parents, is_at_end});
  });
  parents.pop_back();
}

}  // namespace

std::vector<SyntaxEdit> edits_between(const SyntaxNode& before, const SyntaxNode& after) {
  SyntaxNodes parents;
  std::vector<SyntaxEdit> edits;
  add_edits(before, after, parents, edits);
  return edits;
}

}  // namespace korun::lang
