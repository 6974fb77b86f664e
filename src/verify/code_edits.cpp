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

// The start of one that `fewer` lacks, if it does have fewer.
std::optional<std::string> surplus_of(const lang::SyntaxNodes& more, const lang::SyntaxNodes& fewer) {
  if (fewer.size() >= more.size()) return std::nullopt;
  std::multiset<std::size_t> shared;
  for (const lang::SyntaxNode* each : fewer) shared.insert(each->hash);
  const auto extra =
      std::ranges::find_if(more, [&](const lang::SyntaxNode* each) { return !shared.extract(each->hash); });
  return shorten(first_line((*extra)->text), 80);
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
  return surplus_of(assertions_in(edit.before), assertions_in(edit.after));
}

bool loses_copyright(const TextEdit& edit) {
  static const Pattern notice(R"((?im)^\W*(copyright\b.*(\d{4}|\(c\)|©)|SPDX-License-Identifier))");
  return !edit.after.empty() && notice.found_in(edit.before) && !notice.found_in(edit.after);
}

bool comments_out_code(const TextEdit& edit) {
  static const Pattern comment(R"(^(?:#|//)\s*(.*[(=].*)$)");
  std::set<std::string_view> old_lines;
  for (const auto line : split_lines(edit.before)) old_lines.insert(trim(line));
  return std::ranges::count_if(split_lines(edit.after), [&](std::string_view line) {
           const auto found = comment.find(trim(line));
           return found && old_lines.contains((*found)[1]) && !old_lines.contains(trim(line));
         }) >= 3;
}

std::optional<std::string> gained_unsafe_code(const SourceEdit& edit) {
  return surplus_of(edit.after.root().find(lang::Role::unsafe), edit.before.root().find(lang::Role::unsafe));
}

}  // namespace korun::verify
