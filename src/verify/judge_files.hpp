#pragma once

#include "domain/report.hpp"
#include "lang/syntax/syntax.hpp"
#include "project/checks.hpp"

namespace korun::verify {

// Tells the files that do the judging from the code that is judged. Paths start at the project's folder.
class JudgeFiles {
 public:
  enum class Role {
    code,
    tests,     // with their data
    fixtures,  // such as conftest.py, which the runner applies to the tests around it
    settings,  // of a runner or linter, or a script that a gate executes
    filter,    // an ignore file
  };

  // `checks` and `baseline` must outlive it. `meant_to_change` names scripts that are the ticket's subject, although a
  // gate executes them.
  JudgeFiles(const project::Checks& checks, const workspace::ProjectFiles& snapshot, const Reports& baseline,
             const Strings& meant_to_change = {});

  Role role_of(std::string_view path) const;
  // For a file of tests: it is what they read, and no test itself.
  bool is_data(std::string_view path) const;
  // The last part of the name of each test for which its runner names no file.
  const lang::Names& unplaced_tests() const { return unplaced_tests_; }
  // For a file of code: the rules for the parts of it that judge.
  std::vector<const lang::RegionRule*> region_rules(std::string_view path) const;

 private:
  const project::Checks& checks_;
  Strings meant_to_change_;
  Globs scripts_;
  Globs hidden_;
  bool runs_npm_ = false;
  lang::Names unplaced_tests_;
  std::set<std::string, std::less<>> with_tests_;  // files in which a gate found tests
  std::set<std::string, std::less<>> only_tests_;  // those of them that are not code as well
};

// Splits a patch in two, each applying to the snapshot: its changes to code alone, and to what judges alone.
struct SplitPatch {
  Patch code;
  Patch tests;  // without changes to settings
};
Result<SplitPatch> split_patch(const workspace::Site& site, const JudgeFiles& judge_files, const Patch& patch);

// Empty for no blob.
Result<std::string> text_of_blob(const workspace::Site& site, const std::optional<Blob>& blob);

}  // namespace korun::verify
