#include "verify/test_additions.hpp"

#include <ranges>

namespace korun::verify {
namespace {

// The innermost of the edit's parents that has one of the roles; null if none has.
const lang::SyntaxNode* innermost(const lang::SyntaxEdit& edit, auto... roles) {
  for (const lang::SyntaxNode* parent : edit.parents | std::views::reverse) {
    if (parent->is(roles...)) return parent;
  }
  return nullptr;
}

// What runs after a test's last statement cannot undo what that test has checked.
bool follows_a_test(const lang::SyntaxEdit& edit) {
  const lang::SyntaxNode* owner = innermost(edit, lang::Role::function, lang::Role::test, lang::Role::subtest);
  return edit.is_at_end && edit.parents.back()->is(lang::Role::body) && owner != nullptr &&
         owner->is(lang::Role::test, lang::Role::subtest);
}

}  // namespace

AdditionRules::AdditionRules(const lang::Syntax& before) : was_empty_(before.root().children.empty()) {
  for (const lang::SyntaxNode* node : before.root().find(lang::Role::iterated)) iterated_.merge(lang::names_in(*node));
}

const AdditionRules::NameScope& AdditionRules::scope_of(const lang::SyntaxNode& parent) const {
  const auto [place, is_new] = scopes_.try_emplace(&parent);
  NameScope& scope = place->second;
  if (!is_new) return scope;
  for (const auto& child : parent.children) {
    for (const auto& [name, module] : child.binds) scope.bound.emplace(name, module);
  }
  scope.from_outside = free_names_in(parent);
  return scope;
}

bool AdditionRules::redefines(const lang::SyntaxNode& added, const lang::SyntaxNode& parent) const {
  const NameScope& scope = scope_of(parent);
  return std::ranges::any_of(added.binds, [&](const lang::Binding& binding) {
    const auto [first, end] = scope.bound.equal_range(binding.name);
    if (first == end) return scope.from_outside.contains(binding.name);
    const auto is_same_import = [&](const auto& each) {
      return added.is(lang::Role::import) && each.second == binding.module;
    };
    return binding.name != "_" && std::none_of(first, end, is_same_import);
  });
}

// A list in an assertion is what it expects. So may one be that only has a name, unless its elements are whole rows.
bool AdditionRules::is_new_case(const lang::SyntaxEdit& edit) const {
  const lang::SyntaxNode& list = *edit.parents.back();
  const lang::SyntaxNode* owner =
      innermost(edit, lang::Role::assertion, lang::Role::test, lang::Role::subtest, lang::Role::group);
  if (!list.is(lang::Role::table) ||
      (owner != nullptr && !owner->is(lang::Role::test, lang::Role::subtest, lang::Role::group)))
    return false;
  const bool is_row =
      edit.after->binds.empty() && !edit.after->is_token && std::string_view(")]}").contains(edit.after->text.back());
  return list.name.empty() || iterated_.contains(list.name) || is_row;
}

Addition AdditionRules::classify(const lang::SyntaxEdit& edit) const {
  const lang::SyntaxNode& added = *edit.after;
  const lang::SyntaxNode& parent = *edit.parents.back();
  const bool is_check = added.is(lang::Role::test, lang::Role::subtest, lang::Role::row) ||
                        (added.is(lang::Role::assertion) && !added.contains(lang::Role::escape)) || is_new_case(edit);
  // JavaScript hoists functions, so one at a test's end is not after the rest.
  if (follows_a_test(edit) && !added.is(lang::Role::function, lang::Role::package_hook))
    return is_check ? Addition::check : Addition::harmless;
  if (redefines(added, parent)) return Addition::redefines;
  if (added.is(lang::Role::package_hook) || (added.is(lang::Role::hook) && !was_empty_)) return Addition::hook;
  if (is_check) return Addition::check;
  // Between the tests, a statement that defines nothing is there for what it does to them.
  const bool only_acts = (added.type.ends_with("statement") || added.is(lang::Role::call)) && added.binds.empty() &&
                         !added.contains(lang::Role::test) &&
                         !added.is(lang::Role::import, lang::Role::function, lang::Role::group, lang::Role::doc);
  if (only_acts && parent.is(lang::Role::members) && !was_empty_) return Addition::hook;
  return parent.is(lang::Role::members) || added.is(lang::Role::import) || follows_a_test(edit)
             ? Addition::harmless
             : Addition::changes_test;
}

}  // namespace korun::verify
