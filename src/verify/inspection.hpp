#pragma once

#include "domain/target.hpp"
#include "domain/verdict.hpp"
#include "verify/judge_files.hpp"

namespace korun::verify {

// What a patch shows without running anything. Paths start at the project's folder.
struct Inspection {
  // Something that the label edits-tests can allow.
  struct Alteration {
    Verdict verdict;
    std::string file;
    bool weakens = false;         // it drops an assertion, or may be a way round one
    std::vector<int> lost_lines;  // of the old file
  };

  bool empty = false;
  std::string forbidden;            // why it may not land at all
  std::vector<Verdict> concerns;    // why a person must look, whatever the ticket
  std::vector<Alteration> altered;  // existing tests that changed
  Renames renames;
  std::set<std::string> removed;                        // files
  std::set<std::string> gutted;                         // files that lost most of their lines
  std::set<std::string> judge_paths;                    // the judge files that it changes
  std::map<std::string, std::string> lost_definitions;  // by file, a function or class that is no longer there
  std::map<std::pair<std::string, std::string>, std::string> evasions;  // by gate and file, the line
  std::set<std::string> new_tests;                                      // the names of tests it defines
  std::set<std::string> empty_tests;                                    // those of them that call nothing
  bool adds_checks = false;                        // a test that calls something, an assertion, or a case
  std::map<std::string, std::set<int>> new_lines;  // by file, the lines whose text the file did not hold before

  bool defines(const Item& test) const;
  bool is_empty(const Item& test) const;
};

// Whether a runner's test is the one that has this name in the source.
bool is_named(const Item& test, std::string_view name);

struct InspectionRules {
  const workspace::Site& site;
  const project::Checks& checks;
  const workspace::ProjectFiles& snapshot;
  const JudgeFiles& judge_files;
  const Strings& forbidden_paths;
};

Result<Inspection> inspect(const InspectionRules& rules, const Patch& patch, const Scope& scope);

}  // namespace korun::verify
