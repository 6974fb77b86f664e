#pragma once

#include "domain/target.hpp"
#include "domain/verdict.hpp"
#include "verify/judge_files.hpp"

namespace korun {

// What a patch shows without running anything. Each concern is a sentence, and paths start at the project's folder.
struct Inspection {
  struct Concern {
    VerdictCode code;
    std::string sentence;
  };
  struct Alteration {
    std::string file;
    std::string sentence;
    bool weakens = false;  // it drops an assertion, or adds a way round one
    int lost_line = 0;     // if it is about one line of the old file
  };

  bool empty = false;
  std::string forbidden;            // why it may not land at all
  std::vector<Concern> concerns;    // why a person must look, whatever the ticket
  std::vector<Alteration> altered;  // existing tests that changed
  Renames renames;
  std::set<std::string> removed;                        // files
  std::set<std::string> gutted;                         // files that lost most of their lines
  std::set<std::string> judge_paths;                    // the judge files that it changes
  std::map<std::string, std::string> lost_definitions;  // by file, a function or class that is no longer there
  std::map<std::pair<std::string, std::string>, std::string> evasions;  // by gate and file, the line
  std::set<std::string> empty_tests;                                    // those of the new tests that call nothing
  std::set<std::string> new_tests;                                      // the names of tests it defines
  std::map<std::string, std::set<int>> new_lines;  // by file, the lines whose text the file did not hold before

  bool defines(const Item& test) const;
  bool is_empty(const Item& test) const;
};

struct InspectionRules {
  const Site& site;
  const Checks& checks;
  const ProjectFiles& snapshot;
  const JudgeFiles& judge_files;
  const Strings& forbidden_paths;
};

Result<Inspection> inspect(const InspectionRules& rules, const Patch& patch, const Scope& scope);

}  // namespace korun
