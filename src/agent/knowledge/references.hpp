#pragma once

#include "agent/knowledge/entries.hpp"

namespace korun::knowledge {

// Reads each file that the rule names as @path, and writes [see: path] in its place. Those files are not searched for
// more. One that cannot be read is a warning, and its text stays.
void resolve_references(ProjectRule& rule, const KnowledgeFiles& files, Strings& warnings);

}  // namespace korun::knowledge
