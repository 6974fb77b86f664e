#include "verify/test_additions.hpp"

#include <ranges>

namespace korun {
namespace {

// The innermost of the edit's parents that has one of the roles; null if none has.
const SyntaxNode* innermost(const SyntaxEdit& edit, auto... roles) {
  for (const SyntaxNode* parent : edit.parents | std::views::reverse) {
    if (parent->is(roles...)) return parent;
  }
  return nullptr;
}

// What runs after a test's last statement cannot undo what that test has checked.
bool follows_a_test(const SyntaxEdit& edit) {
  const SyntaxNode* owner = innermost(edit, Role::function, Role::test, Role::subtest);
  return edit.is_at_end && edit.parents.back()->is(Role::body) && owner != nullptr &&
         owner->is(Role::test, Role::subtest);
}

}  // namespace

AdditionRules::AdditionRules(const Syntax& before) : was_empty_(before.root().children.empty()) {
  for (const SyntaxNode* node : before.root().find(Role::iterated)) iterated_.merge(names_in(*node));
}

const AdditionRules::NameScope& AdditionRules::scope_of(const SyntaxNode& parent) const {
  const auto [place, is_new] = scopes_.try_emplace(&parent);
  NameScope& scope = place->second;
  if (!is_new) return scope;
  for (const auto& child : parent.children) {
    for (const auto& [name, module] : child.binds) scope.bound.emplace(name, module);
  }
  const Names bound = names_bound_in(parent);
  for (const SyntaxNode* callee : parent.find(Role::callee)) {
    if (!bound.contains(callee->text)) scope.from_outside.insert(callee->text);
  }
  return scope;
}

bool AdditionRules::redefines(const SyntaxNode& added, const SyntaxNode& parent) const {
  const NameScope& scope = scope_of(parent);
  return std::ranges::any_of(added.binds, [&](const Binding& binding) {
    const auto [first, end] = scope.bound.equal_range(binding.name);
    if (first == end) return scope.from_outside.contains(binding.name);
    const auto is_same_import = [&](const auto& each) {
      return added.is(Role::import) && each.second == binding.module;
    };
    return binding.name != "_" && std::none_of(first, end, is_same_import);
  });
}

// A list in an assertion is what it expects. So may one be that only has a name, unless its elements are whole rows.
bool AdditionRules::is_new_case(const SyntaxEdit& edit) const {
  const SyntaxNode& list = *edit.parents.back();
  const SyntaxNode* owner = innermost(edit, Role::assertion, Role::test, Role::subtest, Role::group);
  if (!list.is(Role::table) || (owner != nullptr && !owner->is(Role::test, Role::subtest, Role::group))) return false;
  const bool is_row =
      edit.after->binds.empty() && !edit.after->is_token && std::string_view(")]}").contains(edit.after->text.back());
  return list.name.empty() || iterated_.contains(list.name) || is_row;
}

Addition AdditionRules::classify(const SyntaxEdit& edit) const {
  const SyntaxNode& added = *edit.after;
  const SyntaxNode& parent = *edit.parents.back();
  const bool is_check = added.is(Role::test, Role::subtest, Role::row) ||
                        (added.is(Role::assertion) && !added.contains(Role::escape)) || is_new_case(edit);
  // JavaScript hoists functions, so one at a test's end is not after the rest.
  if (follows_a_test(edit) && !added.is(Role::function, Role::package_hook))
    return is_check ? Addition::check : Addition::harmless;
  if (redefines(added, parent)) return Addition::redefines;
  if (added.is(Role::package_hook) || (added.is(Role::hook) && !was_empty_)) return Addition::hook;
  if (is_check) return Addition::check;
  return parent.is(Role::members) || added.is(Role::import) || follows_a_test(edit) ? Addition::harmless
                                                                                    : Addition::changes_test;
}

}  // namespace korun
