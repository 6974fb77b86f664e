#include "lang/syntax/align.hpp"

#include <map>
#include <unordered_map>

namespace korun::lang {
namespace {

constexpr std::size_t most_compared_pairs = 250'000;
constexpr float least_likeness = 0.3F;

// A node with the sorted hashes of its names and literals.
struct Comparable {
  const SyntaxNode* node;
  std::size_t place;
  mutable std::optional<std::vector<std::size_t>> cached_words;

  const std::vector<std::size_t>& words() const {
    if (cached_words) return *cached_words;
    cached_words.emplace();
    node->walk([&](const SyntaxNode& each) {
      if (each.is_token && each.type != each.text && each.type != "mark") cached_words->push_back(each.hash);
      return true;
    });
    std::ranges::sort(*cached_words);
    return *cached_words;
  }
};
using Comparables = std::span<const Comparable>;

const SyntaxNode& first_token(const SyntaxNode& node) {
  return node.children.empty() ? node : first_token(node.children.front());
}

// 0 if they are not to be paired; above 1 if they are the same.
float likeness(const Comparable& before, const Comparable& after) {
  const SyntaxNode& old = *before.node;
  if (old.hash == after.node->hash) return 1.5F;
  if (old.type != after.node->type) return 0;
  std::vector<std::size_t> shared;
  std::ranges::set_intersection(before.words(), after.words(), std::back_inserter(shared));
  const float share =
      static_cast<float>(2 * shared.size()) / static_cast<float>(before.words().size() + after.words().size() + 1);
  const bool starts_alike = first_token(old).hash == first_token(*after.node).hash && !old.contains(Role::guard);
  // With no key, a line has only its place to be known by.
  const bool is_bare_line = old.type == "line" && first_line(old.text).find_first_of(":=") == std::string_view::npos;
  return share >= least_likeness || starts_alike || is_bare_line || old.is(Role::list, Role::entries) ? share + 0.01F
                                                                                                      : 0;
}

void align_by_likeness(Comparables before, Comparables after, Pairs& pairs) {
  std::vector best(before.size() + 1, std::vector<float>(after.size() + 1));
  for (std::size_t old_at = before.size(); old_at-- > 0;) {
    for (std::size_t new_at = after.size(); new_at-- > 0;) {
      best[old_at][new_at] = std::max({best[old_at + 1][new_at], best[old_at][new_at + 1],
                                       best[old_at + 1][new_at + 1] + likeness(before[old_at], after[new_at])});
    }
  }
  for (std::size_t old_at = 0, new_at = 0; old_at < before.size() && new_at < after.size();) {
    const bool skips_old = best[old_at][new_at] == best[old_at + 1][new_at];
    const bool skips_new = !skips_old && best[old_at][new_at] == best[old_at][new_at + 1];
    if (!skips_old && !skips_new) pairs.emplace_back(before[old_at].place, after[new_at].place);
    old_at += skips_new ? 0 : 1;
    new_at += skips_old ? 0 : 1;
  }
}

void align_in_order(Comparables before, Comparables after, Pairs& pairs) {
  const auto pair_if_same = [&](const Comparable& old, const Comparable& now) {
    if (old.node->hash == now.node->hash) pairs.emplace_back(old.place, now.place);
    return old.node->hash == now.node->hash;
  };
  while (!before.empty() && !after.empty() && pair_if_same(before.front(), after.front()))
    std::tie(before, after) = std::pair(before.subspan(1), after.subspan(1));
  while (!before.empty() && !after.empty() && pair_if_same(before.back(), after.back()))
    std::tie(before, after) = std::pair(before.first(before.size() - 1), after.first(after.size() - 1));
  if (before.size() * after.size() <= most_compared_pairs) return align_by_likeness(before, after, pairs);
  // Too many to compare each with each: divide them at the middle one of those that the new list has just once.
  std::unordered_multimap<std::size_t, std::size_t> places;
  for (std::size_t at = 0; at < after.size(); ++at) places.emplace(after[at].node->hash, at);
  Pairs anchors;
  for (std::size_t at = 0; at < before.size(); ++at) {
    const auto [first, end] = places.equal_range(before[at].node->hash);
    if (first != end && std::next(first) == end) anchors.emplace_back(at, first->second);
  }
  if (anchors.empty()) return;
  const auto [old_at, new_at] = anchors[anchors.size() / 2];
  align_in_order(before.first(old_at), after.first(new_at), pairs);
  align_in_order(before.subspan(old_at), after.subspan(new_at), pairs);
}

}  // namespace

Pairs align(const SyntaxNodes& before, const SyntaxNodes& after) {
  // Definitions of one name are a list of their own, and all other nodes are one more.
  std::map<std::string_view, std::array<std::vector<Comparable>, 2>> lists;
  for (const std::size_t side : {0, 1}) {
    const SyntaxNodes& nodes = side == 0 ? before : after;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      const bool is_definition = nodes[at]->is(Role::function, Role::type, Role::group);
      lists[is_definition ? nodes[at]->name : ""].at(side).push_back({nodes[at], at});
    }
  }
  Pairs pairs;
  for (const auto& [name, sides] : lists) {
    const auto& [old, now] = sides;
    if (!name.empty() && old.size() == 1 && now.size() == 1) {
      pairs.emplace_back(old[0].place, now[0].place);
    } else {
      align_in_order(old, now, pairs);
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace korun::lang
