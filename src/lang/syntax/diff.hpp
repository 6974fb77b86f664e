#pragma once

#include "lang/syntax/node.hpp"

namespace korun::lang {

// One node that was added, removed or replaced.
struct SyntaxEdit {
  const SyntaxNode* before = nullptr;      // null if it was added
  const SyntaxNode* after = nullptr;       // null if it was removed
  std::vector<const SyntaxNode*> parents;  // in the old tree, the outermost first
  bool is_at_end = false;                  // it was added after all that its parent had
};

// Edits that turn one tree into the other, each as far down as it can be placed. Definitions and tests that only change
// places give none. An import is only ever added or removed whole.
std::vector<SyntaxEdit> edits_between(const SyntaxNode& before, const SyntaxNode& after);

}  // namespace korun::lang
