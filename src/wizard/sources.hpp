#pragma once

#include "util/core/scope.hpp"
#include "wizard/tree.hpp"

namespace korun::wizard {

// Where a tree comes from. With nothing set, it is the template `default`.
struct TreeSource {
  std::string template_name;
  std::string strategies;  // a file or an https address
  bool allow_remote = false;
};

// Each built-in template's name and description.
std::vector<std::pair<std::string, std::string>> wizard_templates(const Languages& languages);

// A valid tree as JSON. A remote one is kept for a day, and loses its next_steps, which could tell the user to run
// anything.
Result<Json> tree_document(const TreeSource& source, const Scope& scope);

}  // namespace korun::wizard
