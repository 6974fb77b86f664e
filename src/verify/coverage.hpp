#pragma once

#include "domain/report.hpp"
#include "project/checks.hpp"

namespace korun::verify {

// Why no gate would see a fault in that file; empty if one would, or if it is not source. `baseline` says which gates
// cannot run, and `run` which found no test.
std::string why_uncovered(const project::Checks& checks, const Reports& baseline, const Reports& run,
                          std::string_view path);

// Files with tests in them that no gate has run, although one is there for their language and names the files that it
// runs.
Strings tests_not_run(const project::Checks& checks, const workspace::ProjectFiles& files, const Reports& reports);

// An error if the repository has tests and no gate runs any, unless the user has switched that gate off.
Result<> check_that_tests_run(const project::Checks& checks, const workspace::ProjectFiles& files,
                              const Reports& reports);

}  // namespace korun::verify
