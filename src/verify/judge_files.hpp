#pragma once

#include "domain/report.hpp"
#include "lang/gate.hpp"

namespace korun {

// Tells the files that do the judging from the code that is judged. Paths start at the project's folder.
class JudgeFiles {
 public:
  enum class Role {
    code,
    tests,     // with their data
    settings,  // of a runner or linter, or a script that a gate executes
    filter,    // an ignore file
  };

  // `meant_to_change` names scripts that are the ticket's subject, although a gate executes them.
  JudgeFiles(const Checks& checks, const ProjectFiles& snapshot, const Reports& baseline,
             const Strings& meant_to_change = {});

  Role role_of(std::string_view path) const;
  // For a file of code: the rules for the parts of it that judge.
  std::vector<const RegionRule*> region_rules(std::string_view path) const;

 private:
  const Checks& checks_;
  Strings meant_to_change_;
  Globs scripts_;
  Globs hidden_;
  bool runs_npm_ = false;
  std::set<std::string, std::less<>> with_tests_;  // files in which a gate found tests
  std::set<std::string, std::less<>> only_tests_;  // those of them that are not code as well
};

// Splits a patch in two, each applying to the snapshot: its changes to code alone, and to what judges alone.
struct SplitPatch {
  Patch code;
  Patch tests;  // without changes to settings
};
Result<SplitPatch> split_patch(const Site& site, const JudgeFiles& judge_files, const Patch& patch);

// Empty for no blob.
Result<std::string> text_of_blob(const Site& site, const std::optional<Blob>& blob);

}  // namespace korun
