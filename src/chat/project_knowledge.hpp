#pragma once

#include "agent/knowledge/knowledge.hpp"
#include "project/project.hpp"

// What a user does with the project's knowledge.
namespace korun::chat {

// A search may call a server, so the project's trust must be checked before one.
Result<std::shared_ptr<const knowledge::Knowledge>> open_knowledge(const project::Project& project);

// Writes those of the starter files that are missing, and gives their names.
Result<Strings> lay_out_starter(const project::Project& project);
// Adds a line to the memory, which is part of every later prompt.
Result<> remember(const project::Project& project, const std::string& note);
// A path as the user typed it in `folder`, from the project's root. A URL stays as it is.
Result<std::string> document_source(const project::Project& project, const Path& folder, const std::string& typed);

// For each, its place and its first lines.
std::string list_passages(const std::vector<knowledge::Passage>& passages);
// "12 passages of 3 documents, searched by keywords".
std::string describe_index(const knowledge::IndexReport& report);

}  // namespace korun::chat
