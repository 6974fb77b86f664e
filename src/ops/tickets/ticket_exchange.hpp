#pragma once

#include "project/project.hpp"

// Tickets from other tools' files, and to a checklist.
namespace korun::ops {

struct ImportRequest {
  std::string text;
  std::string name;  // of the file, whose ending gives the format
  std::string source;
  std::string sprint = "current";
  bool allow_commands = false;  // only a person at the command line may set this
};

struct ImportCounts {
  std::size_t created = 0;
  std::size_t known = 0;  // an earlier import or export has them, and they stay as they are
};

// Makes all of the new tickets or none. They get new ids, and their links to each other follow.
Result<ImportCounts> import_tickets(const project::Caller& caller, const ImportRequest& request);
// Writes the sprint as a Markdown checklist, and gives the number of tickets.
Result<std::size_t> export_checklist(const project::Caller& caller, const std::string& sprint, const Path& file,
                                     bool replace);

}  // namespace korun::ops
