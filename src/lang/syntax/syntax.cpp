#include "lang/syntax/syntax.hpp"

namespace korun::lang {
namespace {

void add_definitions(const SyntaxNode& node, std::vector<std::string_view> scope, Role wanted,
                     std::vector<Definition>& found) {
  for (const auto& child : node.children) {
    const bool is_wanted =
        wanted == Role::test ? child.is(Role::test) : child.is(Role::function, Role::type, Role::constant);
    if (is_wanted && !child.name.empty()) found.push_back({&child, scope});
    // A function may make tests, but what else it defines is its own.
    if (child.is_token || (wanted != Role::test && child.is(Role::function, Role::constant, Role::test))) continue;
    const bool opens_scope = child.is(Role::type, Role::group, Role::test);
    if (opens_scope) scope.push_back(child.name);
    add_definitions(child, scope, wanted, found);
    if (opens_scope) scope.pop_back();
  }
}

}  // namespace

std::vector<Definition> Syntax::definitions() const {
  std::vector<Definition> found;
  add_definitions(root_, {}, Role::function, found);
  return found;
}

std::vector<Definition> Syntax::tests() const {
  std::vector<Definition> found;
  add_definitions(root_, {}, Role::test, found);
  return found;
}

const SyntaxNode* Syntax::block_at(std::size_t line) const {
  const SyntaxNode* found = nullptr;
  for (const auto& top : root_.children) {
    top.walk([&](const SyntaxNode& node) {
      const bool has_line = node.first_line <= line && line < node.end_line;
      if (has_line && (&node == &top || node.is(Role::function, Role::test))) found = &node;
      return has_line;
    });
  }
  return found;
}

Names names_in(const SyntaxNode& node) {
  Names names;
  node.walk([&](const SyntaxNode& each) {
    const bool is_word =
        each.is_token && !each.is(Role::string) && !each.text.empty() &&
        (std::ispunct(static_cast<unsigned char>(each.text[0])) == 0 || each.type.contains("identifier"));
    if (is_word) names.insert(each.text);
    return true;
  });
  return names;
}

Names free_names_in(const SyntaxNode& node) {
  const Names bound = names_bound_in(node);
  Names names;
  bool is_member = false;
  node.walk([&](const SyntaxNode& each) {
    const bool is_free =
        each.is_token && !std::exchange(is_member, each.text == "." || each.text == "::") && !bound.contains(each.text);
    if (is_free && each.type.ends_with("identifier") && each.type != "property_identifier") names.insert(each.text);
    return true;
  });
  return names;
}

Names names_bound_in(const SyntaxNode& node) {
  Names names;
  node.walk([&](const SyntaxNode& each) {
    for (const auto& binding : each.binds) names.insert(binding.name);
    if (each.is(Role::function, Role::type, Role::constant)) names.insert(each.name);
    return true;
  });
  return names;
}

}  // namespace korun::lang
