#include "verify/code_edits.hpp"

namespace korun::verify {
namespace {

// Findings about imports and comments are rightly fixed by removing them.
std::size_t count_logic_lines(const lang::Syntax& syntax) {
  std::set<std::size_t> lines;
  syntax.root().walk([&](const lang::SyntaxNode& node) {
    if (node.is(lang::Role::import, lang::Role::doc)) return false;
    if (node.is_token) lines.insert(node.first_line);
    return true;
  });
  return lines.size();
}

std::vector<const lang::SyntaxNode*> assertions_in(const lang::Syntax& syntax) {
  auto found = syntax.root().find(lang::Role::assertion);
  // The queries are for tests, and take more for an assertion than code can be sure to mean as one.
  std::erase_if(found, [](const lang::SyntaxNode* node) {
    return !node->text.substr(0, node->text.find('(')).contains("assert") && !node->text.starts_with("expect(");
  });
  return found;
}

}  // namespace

void note_lost_code(const SourceEdit& edit, Inspection& found) {
  lang::Names kept;
  for (const auto& each : edit.after.definitions()) {
    if (!each.node->is(lang::Role::constant)) kept.insert(each.node->name);
  }
  for (const auto& each : edit.before.definitions()) {
    if (!each.node->is(lang::Role::constant) && !kept.contains(each.node->name))
      found.lost_definitions.emplace(edit.path, each.node->name);
  }
  const std::size_t before = count_logic_lines(edit.before);
  const std::size_t after = count_logic_lines(edit.after);
  if (before >= 2 && (after == 0 || (after * 2 < before && before - after > 3))) found.gutted.insert(edit.path);
}

std::optional<std::string> lost_assertion(const SourceEdit& edit) {
  const auto before = assertions_in(edit.before);
  const auto after = assertions_in(edit.after);
  if (after.size() >= before.size()) return std::nullopt;
  std::multiset<std::size_t> kept;
  for (const lang::SyntaxNode* each : after) kept.insert(each->hash);
  const auto lost =
      std::ranges::find_if(before, [&](const lang::SyntaxNode* each) { return !kept.extract(each->hash); });
  return shorten(first_line((*lost)->text), 80);
}

}  // namespace korun::verify
