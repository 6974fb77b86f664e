#include "verify/accounting/split_file.hpp"

#include "lang/syntax/align.hpp"
#include "lang/syntax/grammar.hpp"

namespace korun::verify {
namespace {

using lang::SyntaxNode;
using lang::SyntaxNodes;

const char* start_of(const SyntaxNode* node) { return node->whole_text().begin(); }
const char* end_of(const SyntaxNode* node) { return node->whole_text().end(); }

SyntaxNodes items_of(const SyntaxNode& list) {
  SyntaxNodes items;
  for (const auto& child : list.children) {
    if (!child.is_bracket && !child.is(lang::Role::remark) && child.text != ";") items.push_back(&child);
  }
  return items;
}

// The outermost below it. Entries count only where they stand on lines of their own.
SyntaxNodes lists_in(const SyntaxNode& statement) {
  SyntaxNodes lists;
  statement.walk([&](const SyntaxNode& node) {
    if (!node.is(lang::Role::list, lang::Role::entries)) return true;
    const SyntaxNodes items = items_of(node);
    if (items.empty() || (!node.is(lang::Role::list) && items.front()->first_line == node.own_line)) return true;
    lists.push_back(&node);
    return false;
  });
  return lists;
}

// All of a statement but what is in these lists.
SyntaxNodes nodes_around(const SyntaxNode& statement, const SyntaxNodes& lists) {
  SyntaxNodes nodes;
  statement.walk([&](const SyntaxNode& node) {
    const bool is_own = !has(lists, &node) && !node.is(lang::Role::remark);
    if (is_own) nodes.push_back(&node);
    return is_own;
  });
  return nodes;
}

bool is_same_shape(const SyntaxNode* one, const SyntaxNode* other) {
  return one->is_token ? one->hash == other->hash
                       : one->type == other->type && one->children.size() == other->children.size();
}

class FileSplitter {
 public:
  explicit FileSplitter(const ChangedFile& file) : file_(file) {}

  void split_list(const SyntaxNode& old_list, const SyntaxNode& new_list) {
    const SyntaxNodes before = items_of(old_list);
    const SyntaxNodes after = items_of(new_list);
    if (after.empty()) return;
    lang::Pairs pairs = lang::align(before, after);
    // With one pair, whatever is taken back leaves a list that parses.
    if (pairs.empty() && !before.empty()) pairs.emplace_back(before.size() - 1, after.size() - 1);
    std::vector<std::optional<std::size_t>> origins(after.size());
    for (const auto& [old_at, new_at] : pairs) origins[new_at] = old_at;
    add_removals_and_changes(before, after, pairs, new_list);
    std::size_t gap = 0;
    for (std::size_t at = 0; at < after.size(); ++at) {
      if (origins[at]) gap = *origins[at] + 1;
      if (origins[at]) continue;
      // Each takes the separator on the side that faces a pair.
      const bool leads = gap == 0 && !pairs.empty();
      const std::string_view range(leads || at == 0 ? start_of(after[at]) : end_of(after[at - 1]),
                                   leads ? start_of(after[at + 1]) : end_of(after[at]));
      add(nullptr, after[at], {range, ""}).gap = {&new_list, gap};
      split_off_output();
    }
  }

  void split_statement(const SyntaxNode& before, const SyntaxNode& after) {
    if (before.hash == after.hash) return;
    const SyntaxNodes all_old = before.type == after.type ? lists_in(before) : SyntaxNodes();
    const SyntaxNodes all_new = lists_in(after);
    SyntaxNodes old_lists;
    SyntaxNodes new_lists;
    for (const auto& [old_at, new_at] : lang::align(all_old, all_new)) {
      old_lists.push_back(all_old[old_at]);
      new_lists.push_back(all_new[new_at]);
    }
    const SyntaxNodes old_nodes = nodes_around(before, old_lists);
    const SyntaxNodes new_nodes = nodes_around(after, new_lists);
    const auto outer = functions_;
    if (opens_function(before, old_nodes) && opens_function(after, new_nodes)) functions_ = {&before, &after};
    if (!std::ranges::equal(old_nodes, new_nodes, is_same_shape)) {
      pieces.push_back({&file_,
                        {&before, functions_.first, old_nodes},
                        {&after, functions_.second, new_nodes},
                        replacements_around(before, old_lists, after, new_lists)});
      split_off_output();
    }
    for (std::size_t at = 0; at < old_lists.size(); ++at) {
      if (old_lists[at]->hash != new_lists[at]->hash) split_list(*old_lists[at], *new_lists[at]);
    }
    functions_ = outer;
  }

  DiffPieces pieces;

 private:
  // A callback is a function only where it lies in no other.
  bool opens_function(const SyntaxNode& statement, const SyntaxNodes& own_nodes) const {
    const auto is_parameters = [](const SyntaxNode* node) { return node->is(lang::Role::parameters); };
    return statement.is(lang::Role::function, lang::Role::callable) ||
           (functions_.second == nullptr && std::ranges::any_of(own_nodes, is_parameters));
  }

  static std::vector<Replacement> replacements_around(const SyntaxNode& before, const SyntaxNodes& old_lists,
                                                      const SyntaxNode& after, const SyntaxNodes& new_lists) {
    const auto part = [](const SyntaxNode& statement, const SyntaxNodes& lists, std::size_t at) {
      return std::string_view(at == 0 ? start_of(&statement) : end_of(items_of(*lists[at - 1]).back()),
                              at == lists.size() ? end_of(&statement) : start_of(items_of(*lists[at]).front()));
    };
    std::vector<Replacement> replacements;
    for (std::size_t at = 0; at <= old_lists.size(); ++at)
      replacements.push_back({part(after, new_lists, at), part(before, old_lists, at)});
    return replacements;
  }

  void add_removals_and_changes(const SyntaxNodes& before, const SyntaxNodes& after, const lang::Pairs& pairs,
                                const SyntaxNode& new_list) {
    auto next = pairs.begin();
    for (std::size_t at = 0; at < before.size(); ++at) {
      if (next != pairs.end() && next->first == at) {
        split_statement(*before[at], *after[next++->second]);
      } else if (next == pairs.begin()) {
        const std::string_view text(start_of(before[at]), start_of(before[at + 1]));
        add(before[at], nullptr, {after[next->second]->whole_text().substr(0, 0), text}).gap = {&new_list, 0};
      } else {
        const auto [old_at, new_at] = *std::prev(next);
        const std::string_view text(end_of(before[at - 1]), end_of(before[at]));
        add(before[at], nullptr, {{end_of(after[new_at]), end_of(after[new_at])}, text}).gap = {&new_list, old_at + 1};
      }
    }
  }

  DiffPiece& add(const SyntaxNode* before, const SyntaxNode* after, Replacement replacement) {
    const auto side = [](const SyntaxNode* node, const SyntaxNode* function) {
      return PieceSide{node, function, node == nullptr ? SyntaxNodes() : all_nodes_of(*node)};
    };
    return pieces.emplace_back(
        DiffPiece{&file_, side(before, functions_.first), side(after, functions_.second), {replacement}});
  }

  // A print must not pass along with the new code around it.
  void split_off_output() {
    const std::size_t host = pieces.size() - 1;
    if (!pieces[host].gains(lang::Role::output) || lists_in(*pieces[host].after.whole).empty()) return;
    for (const SyntaxNode* call : pieces[host].after.whole->find(lang::Role::output)) {
      if (!has(pieces[host].after.nodes, call) || pieces[host].before.has_hash(call->hash)) continue;
      const SyntaxNodes moved =
          add(nullptr, call, {call->text, lang::Grammar::for_file(file_.path)->nothing}).after.nodes;
      std::erase_if(pieces[host].after.nodes, [&](const SyntaxNode* node) { return has(moved, node); });
    }
  }

  const ChangedFile& file_;
  std::pair<const SyntaxNode*, const SyntaxNode*> functions_{};  // old and new, that are being split
};

// A statement that only moves within its function, or into or out of a block, is one piece with where it went.
void join_moved_statements(DiffPieces& pieces) {
  const auto is_part_of = [](const PieceSide& part, const PieceSide& whole) {
    return part.whole != nullptr && part.nodes.size() > 3 && whole.has_hash(part.whole->hash);
  };
  for (auto& host : pieces) {
    for (auto& other : pieces) {
      if (&host == &other || host.file == nullptr || other.file == nullptr) continue;
      if (host.after.function != other.after.function || host.is_new_definition()) continue;
      const bool moves_in = other.after.whole == nullptr && is_part_of(other.before, host.after);
      const bool moves_out = other.before.whole == nullptr && is_part_of(other.after, host.before);
      if (!moves_in && !moves_out) continue;
      PieceSide& side = moves_in ? host.before : host.after;
      const PieceSide& moved = moves_in ? other.before : other.after;
      if (side.whole == nullptr) side.whole = moved.whole;
      append(side.nodes, moved.nodes);
      append(host.take_back, other.take_back);
      other.file = nullptr;
    }
  }
  std::erase_if(pieces, [](const DiffPiece& piece) { return piece.file == nullptr; });
}

}  // namespace

DiffPieces split_file(const ChangedFile& file) {
  FileSplitter splitter(file);
  splitter.split_list(file.before.root(), file.after.root());
  if (file.is_source && splitter.pieces.size() <= most_pieces) join_moved_statements(splitter.pieces);
  return std::move(splitter.pieces);
}

DiffPieces split_definition(const ChangedFile& file, const SyntaxNode& before, const SyntaxNode& after) {
  FileSplitter splitter(file);
  splitter.split_statement(before, after);
  return std::move(splitter.pieces);
}

std::string with_replacements(const ChangedFile& file, std::vector<Replacement> replacements) {
  // What is put in at one place must keep the order of the old text.
  std::ranges::sort(replacements, {}, [](const Replacement& each) {
    return std::tuple(each.range.begin(), !each.range.empty(), -std::ssize(each.range), each.text.begin());
  });
  std::string text;
  const char* done = file.after.text().begin();
  for (const auto& [range, old_text] : replacements) {
    if (range.begin() < done) continue;
    text.append(done, range.begin()).append(old_text);
    done = range.end();
  }
  return text.append(done, file.after.text().end());
}

Result<Change> change_by_replacements(const workspace::ObjectStore& objects, const ChangedFile& file,
                                      std::vector<Replacement> replacements) {
  const ObjectId id = TRY(objects.put("blob", with_replacements(file, std::move(replacements))));
  return Change{file.change.path, file.change.after, Blob{file.change.after->mode, id}};
}

}  // namespace korun::verify
