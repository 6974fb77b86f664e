#pragma once

#include "agent/knowledge/knowledge.hpp"
#include "project/project.hpp"

// What a user does with the project's knowledge.
namespace korun {

// A search may call a server, so the project's trust must be checked before one.
Result<std::shared_ptr<const Knowledge>> open_knowledge(const Project& project);

// Writes those of the starter files that are missing, and gives their names.
Result<Strings> lay_out_starter(const Project& project);
// Adds a line to the memory, which is part of every later prompt.
Result<> remember(const Project& project, const std::string& note);
// A path as the user typed it in `folder`, from the project's root. A URL stays as it is.
Result<std::string> document_source(const Project& project, const Path& folder, const std::string& typed);

// For each, its place and its first lines.
std::string list_passages(const std::vector<Passage>& passages);
// "12 passages of 3 documents, searched by keywords".
std::string describe_index(const IndexReport& report);

}  // namespace korun
