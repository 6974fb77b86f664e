#pragma once

#include "agent/knowledge/knowledge_files.hpp"

namespace korun::knowledge {

// A row of languages.yaml.
struct ProjectLanguage {
  std::string name;  // empty if there is none
  std::string advice;
  Strings checks;
  std::string_view guide;
};

// The one that is `named`, or else the first with a marker in the project's root.
ProjectLanguage detect_language(const KnowledgeFiles& files, const std::string& named);

// The languages, technologies and packages that the manifests in the project's root name, in lower case.
std::set<std::string> detect_stack(const KnowledgeFiles& files, const std::string& language);

}  // namespace korun::knowledge
