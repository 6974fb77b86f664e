#pragma once

#include "verify/judge_files.hpp"

namespace korun::verify {

// Sets the `fault` of each report on a snapshot that shows a broken machine rather than broken code: a gate that cannot
// start or finish, or most tests unable to run for a reason outside the project. That is an error in a repository of
// one project with one suite of tests, or if it leaves no tests to run.
Result<> check_setup(const project::Checks& checks, const workspace::ProjectFiles& files, Reports& reports);
// What a user must be told of such reports: each fault, and each thing that tests lack.
Strings faults_in(const Reports& reports);

// Whether a module that could not be found would be part of the project, as opposed to a package to install.
bool is_own_module(const std::string& name, const workspace::ProjectFiles& files);
// Whether it is a package that a manifest asks for.
bool needs_installing(const std::string& name, const project::Checks& checks, const workspace::ProjectFiles& files);

}  // namespace korun::verify
