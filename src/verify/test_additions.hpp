#pragma once

#include <map>

#include "lang/syntax/diff.hpp"
#include "lang/syntax/syntax.hpp"

namespace korun::verify {

// What a node that was added to a file of tests means for the tests that were there.
enum class Addition {
  check,        // a test, an assertion or a case
  harmless,     // such as a helper, or a statement after a test's last
  redefines,    // it gives a name that the old code uses another meaning
  hook,         // the runner applies it to other tests
  changes_test  // anything else
};

// Threads may not share it.
class AdditionRules {
 public:
  // `before` must outlive it.
  explicit AdditionRules(const lang::Syntax& before);

  // `edit` must be an addition to `before`.
  Addition classify(const lang::SyntaxEdit& edit) const;

 private:
  // Of one node of the old tree.
  struct NameScope {
    std::multimap<std::string_view, std::string_view> bound;  // by its children; each name with its module
    lang::Names from_outside;
  };

  const NameScope& scope_of(const lang::SyntaxNode& parent) const;
  bool redefines(const lang::SyntaxNode& added, const lang::SyntaxNode& parent) const;
  bool is_new_case(const lang::SyntaxEdit& edit) const;

  bool was_empty_;
  lang::Names iterated_;
  mutable std::map<const lang::SyntaxNode*, NameScope> scopes_;
};

}  // namespace korun::verify
