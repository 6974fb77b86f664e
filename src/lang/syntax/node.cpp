#include "lang/syntax/node.hpp"

#include <utility>

namespace korun::lang {

std::span<const std::string_view> names_of(Role) {
  // clang-format off
  static constexpr auto names = std::to_array<std::string_view>({
      "function", "type", "constant", "group", "private", "import", "statement", "doc", "test", "subtest",
      "test_code", "assertion", "call", "escape", "table", "row", "iterated", "hook", "package_hook",
      "body", "members", "bases", "prefix", "wrapper", "string", "tokens", "remark", "code", "prose", "imported",
      "debugger", "unsafe", "list", "entries", "callable", "parameters", "function_body", "condition", "guard",
      "output", "annotation", "catch_all"
  });
  // clang-format on
  static_assert(names.size() == std::to_underlying(Role::catch_all) + 1);
  return names;
}

void SyntaxNode::walk(const std::function<bool(const SyntaxNode&)>& visit) const {
  if (!visit(*this)) return;
  for (const auto& child : children) child.walk(visit);
}

std::vector<const SyntaxNode*> SyntaxNode::find(Role role) const {
  std::vector<const SyntaxNode*> found;
  walk([&](const SyntaxNode& node) {
    if (node.is(role)) found.push_back(&node);
    return !node.is(role);
  });
  return found;
}

}  // namespace korun::lang
