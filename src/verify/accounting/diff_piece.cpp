#include "verify/accounting/diff_piece.hpp"

#include <ranges>
#include <unordered_set>

#include "util/core/pattern.hpp"

namespace korun::verify {
namespace {

using lang::Role;

lang::SyntaxNodes tokens_of(const PieceSide& side) {
  lang::SyntaxNodes tokens;
  std::ranges::copy_if(side.nodes, std::back_inserter(tokens), &lang::SyntaxNode::is_token);
  return tokens;
}

void compare_with(PieceSide& side, const PieceSide& other) {
  std::unordered_multiset<std::size_t> others;
  for (const lang::SyntaxNode* token : tokens_of(other)) others.insert(token->hash);
  side.own_tokens = tokens_of(side);
  std::erase_if(side.own_tokens, [&](const lang::SyntaxNode* token) { return !others.extract(token->hash).empty(); });
  side.names = names_mentioned_in(side.nodes);
  side.own_names = names_mentioned_in(side.own_tokens);
}

// Without the tokens with which both sides begin and end.
Piece::Lines lines_of(const PieceSide& side, const PieceSide& other) {
  const lang::SyntaxNodes tokens = tokens_of(side);
  const lang::SyntaxNodes others = tokens_of(other);
  if (tokens.empty()) return {};
  const auto same = [](const auto* one, const auto* two) { return one->hash == two->hash; };
  const auto first = std::min(std::ranges::mismatch(tokens, others, same).in1, tokens.end() - 1);
  const auto last = std::mismatch(tokens.rbegin(), tokens.rend(), others.rbegin(), others.rend(), same).first.base();
  const lang::SyntaxNode* end = last > first ? *(last - 1) : *first;
  return {(*first)->first_line + 1, std::max(end->end_line, (*first)->first_line + 1)};
}

// The variables of a new function or type are its own affair, and a parameter is bound by its signature.
lang::Names names_bound_by(const PieceSide& side, const DiffPiece& piece) {
  lang::Names names;
  for (const lang::SyntaxNode* node : side.nodes) {
    for (const auto& binding : node->binds) names.insert(binding.name);
    if (node->is(Role::function, Role::type, Role::constant)) names.insert(node->name);
    if (node->is(Role::function, Role::callable) && !piece.is_signature()) return names;
    if (node->is(Role::parameters) && piece.is_signature()) names.merge(names_mentioned_in(all_nodes_of(*node)));
  }
  const lang::SyntaxNodes tokens = tokens_of(side);
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const bool is_member = at > 1 && tokens[at - 2]->text == ".";
    if (tokens[at]->text == "=" && (is_member || tokens[at - 1]->text.starts_with('@')))
      names.insert(tokens[at - 1]->text);
  }
  return names;
}

bool has_name(const lang::SyntaxNode* function, const lang::Names& of_file, std::string_view name) {
  if (!of_file.contains(name) || function == nullptr) return of_file.contains(name);
  return names_mentioned_in(all_nodes_of(*function)).contains(name);
}

// `a` becomes `a or b`, so the check applies whenever it did.
bool is_extended_by_or(const lang::SyntaxNode& old_condition, const PieceSide& now) {
  const std::function<bool(const lang::SyntaxNode&)> implies = [&](const lang::SyntaxNode& node) {
    const auto& parts = node.children;
    if (node.hash == old_condition.hash) return true;
    return parts.size() == 3 && (parts[1].text == "or" || parts[1].text == "||") &&
           (implies(parts[0]) || implies(parts[2]));
  };
  return std::ranges::any_of(now.nodes, [&](const auto* node) { return node->is(Role::condition) && implies(*node); });
}

}  // namespace

std::size_t PieceSide::count(Role role) const {
  return std::ranges::count_if(nodes, [&](const lang::SyntaxNode* node) { return node->is(role); });
}

bool PieceSide::has_hash(std::size_t hash) const {
  return std::ranges::find(nodes, hash, &lang::SyntaxNode::hash) != nodes.end();
}

bool PieceSide::is_definition_at_top_of(const lang::Syntax& syntax) const {
  return whole != nullptr && whole->is(Role::function, Role::type, Role::constant) &&
         std::ranges::any_of(syntax.root().children, [&](const auto& each) { return &each == whole; });
}

void DiffPiece::mark(Piece::Status status, std::string reason) {
  std::tie(record.status, record.reason) = std::pair(status, std::move(reason));
}

bool DiffPiece::is_import() const {
  const auto is_one = [](const PieceSide& side) { return side.whole == nullptr || side.whole->is(Role::import); };
  return !is_whole_file() && is_one(before) && is_one(after);
}

bool DiffPiece::is_signature() const {
  return after.whole != nullptr && before.whole != nullptr && after.whole == after.function;
}

bool DiffPiece::is_new_definition() const {
  return before.whole == nullptr && after.whole != nullptr &&
         after.whole->is(Role::function, Role::callable, Role::type, Role::group);
}

bool DiffPiece::loosens_guard() const {
  if (before.whole == nullptr) return false;
  if (before.count(Role::guard) > after.count(Role::guard)) return true;
  const bool guards = before.whole != before.function && before.whole->contains(Role::guard);
  // Statements that were under a condition now run without it.
  const bool unwraps = after.whole != nullptr && before.count(Role::condition) > after.count(Role::condition) &&
                       before.has_hash(after.whole->hash);
  const bool wraps = guards && gains(Role::condition) && after.has_hash(before.whole->hash);
  return unwraps || wraps || std::ranges::any_of(before.nodes, [&](const lang::SyntaxNode* node) {
           if (node->is(Role::prefix)) return !after.has_hash(node->hash);
           return guards && node->is(Role::condition) && !is_extended_by_or(*node, after);
         });
}

void describe(DiffPiece& piece) {
  const ChangedFile& file = *piece.file;
  compare_with(piece.before, piece.after);
  compare_with(piece.after, piece.before);
  piece.record.file = file.path;
  piece.record.added = lines_of(piece.after, piece.before);
  piece.record.removed = lines_of(piece.before, piece.after);
  for (const auto name : names_bound_by(piece.after, piece)) {
    const bool is_new = piece.is_new_definition() || !has_name(piece.before.function, file.old_names, name);
    if (is_new && piece.after.own_names.contains(name)) piece.defines.insert(name);
  }
  for (const auto name : names_bound_by(piece.before, piece)) {
    if (!has_name(piece.after.function, file.new_names, name)) piece.drops.insert(name);
  }
}

bool lies_within(const lang::SyntaxNode& inner, const lang::SyntaxNode& outer) {
  return outer.text.begin() <= inner.text.begin() && inner.text.end() <= outer.text.end();
}

bool is_name_token(const lang::SyntaxNode& token) {
  return token.is_token && !token.is(Role::string) &&
         (token.type.contains("identifier") || token.type.ends_with("_variable") || token.type == "constant");
}

lang::Names names_mentioned_in(const lang::SyntaxNodes& nodes) {
  static const Pattern word(R"([A-Za-z_]\w*)");
  lang::Names names;
  for (const lang::SyntaxNode* node : nodes) {
    if (is_name_token(*node)) names.insert(node->text);
    if (!node->is(Role::string)) continue;
    const auto words = word.find_all(node->text);
    if (words.size() > 1 && node->text.find_first_of("{$") == std::string_view::npos) continue;
    for (const auto& found : words) names.insert(found[0]);
  }
  return names;
}

lang::SyntaxNodes all_nodes_of(const lang::SyntaxNode& node) {
  lang::SyntaxNodes nodes;
  node.walk([&](const lang::SyntaxNode& each) {
    if (!each.is(Role::remark)) nodes.push_back(&each);
    return !each.is(Role::remark);
  });
  return nodes;
}

std::string_view shared_name(const lang::Names& some, const lang::Names& others) {
  const auto found = std::ranges::find_if(some, [&](std::string_view name) { return others.contains(name); });
  return found == some.end() ? "" : *found;
}

}  // namespace korun::verify
