#pragma once

#include "agent/knowledge/knowledge.hpp"

namespace korun::agent {

// Chooses what a model is told of the project's knowledge. Each part stands alone, so that one which the history
// already holds need not be sent again.
struct Briefing {
  const knowledge::Knowledge& knowledge;
  const knowledge::RuleScopes& scopes;
  std::size_t limit;  // in bytes, for what each of the three gives

  // What holds throughout, and lists of what can be loaded on request.
  Strings standing(bool delegates) const;
  // What holds for these files alone.
  Strings for_files(const Strings& paths) const;
  // That for the files which the prompt names and, with `searches` and rag.enabled, the passages nearest to it.
  Result<Strings> for_prompt(const std::string& prompt, bool searches, const Context& context) const;
};

}  // namespace korun::agent
