#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "lang/syntax/node.hpp"
#include "util/core/pattern.hpp"

struct TSLanguage;
struct TSNode;
struct TSQuery;

namespace korun::lang {

// What the query says of one node.
struct Captured {
  std::bitset<64> roles;
  std::string_view name;
  std::size_t named_by = 0;  // of two patterns that give a name, the later wins
  std::string_view module;
  std::vector<Binding> binds;
};

// A tree-sitter grammar with its file in lang/grammars. Threads may share it.
class Grammar {
 public:
  // Null if korun has none for the file.
  static const Grammar* for_file(std::string_view path);
  static const std::deque<Grammar>& all();

  std::string name;
  const TSLanguage* language = nullptr;
  Globs files;
  Strings may_lack;     // tokens whose absence is no error
  std::string gutted;   // a function's body that does none of its work; {body} stands for the real one
  std::string nothing;  // what can stand in place of a call
  std::string query_text;

  // The first call takes tens of milliseconds. An error names the mistake in the query.
  const Result<>& compile() const;
  // By the id of the node.
  std::unordered_map<const void*, Captured> run_query(const TSNode& root, std::string_view text) const;

 private:
  struct Predicate {
    std::uint32_t capture;
    Pattern pattern;
    bool must_match;
  };

  Result<> compile_now() const;

  // All are set once, by `compile`.
  mutable std::once_flag once_;
  mutable Result<> compiled_;
  mutable std::shared_ptr<TSQuery> query_;
  mutable std::vector<std::string_view> captures_;
  mutable std::vector<std::optional<Role>> roles_;          // by capture
  mutable std::vector<std::vector<Predicate>> predicates_;  // by pattern
};

// What stands between a string's quotes; other text as it is.
std::string_view unquoted(std::string_view text);

}  // namespace korun::lang
