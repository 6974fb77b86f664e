#pragma once

#include <bit>
#include <bitset>
#include <functional>
#include <span>

#include "util/core/enum_names.hpp"
#include "util/core/text.hpp"

namespace korun::lang {

// What a grammar's query says of a node. Each is the name of a capture; CONTRIBUTING.md explains them.
enum class Role {
  function,
  type,
  constant,
  group,
  is_private,
  import,
  statement,
  doc,
  test,
  subtest,
  test_code,
  assertion,
  call,
  escape,
  table,
  row,
  iterated,
  hook,
  package_hook,
  body,
  members,
  bases,
  prefix,
  wrapper,
  string,
  tokens,
  remark,
  code,
  prose,
  imported,
  debugger,
  unsafe,
  list,
  entries,
  callable,
  parameters,
  function_body,
  condition,
  guard,
  output,
  annotation,
  catch_all,
};
std::span<const std::string_view> names_of(Role);

// A name that a statement gives a meaning to.
struct Binding {
  std::string_view name;
  std::string_view module;  // that an import takes it from

  bool operator==(const Binding&) const = default;
};

// A piece of a source file. Two that differ only in comments, spacing, quotes, spare brackets and commas have the same
// hash. The views point into the file's text.
struct SyntaxNode {
  std::string_view type;       // as the grammar calls it
  std::string_view text;       // with its decorators or attributes, which are its first children
  std::size_t first_line = 0;  // these three count from 0
  std::size_t own_line = 0;    // after its decorators
  std::size_t end_line = 0;    // the one after its last
  std::string_view name;
  std::vector<Binding> binds;
  std::bitset<64> roles;
  bool is_token = false;
  bool is_bracket = false;
  std::size_t hash = 0;
  std::vector<SyntaxNode> children;
  std::string_view wrapped_text;  // if set, with the brackets or the semicolon of a wrapper

  std::string_view whole_text() const { return wrapped_text.empty() ? text : wrapped_text; }
  template <std::same_as<Role>... Roles>
  bool is(Roles... any) const {
    return (roles.test(static_cast<std::size_t>(any)) || ...);
  }
  // Itself, then all below it, in the order of the text. `visit` says whether to go into a node.
  void walk(const std::function<bool(const SyntaxNode&)>& visit) const;
  // The outermost that have the role; it may be one itself.
  std::vector<const SyntaxNode*> find(Role role) const;
  bool contains(Role role) const { return !find(role).empty(); }
};

using SyntaxNodes = std::vector<const SyntaxNode*>;

inline std::size_t mixed_hash(std::size_t hash, std::size_t more) {
  return (std::rotl(hash, 23) ^ more) * 0x9E3779B97F4A7C15U;
}

}  // namespace korun::lang
