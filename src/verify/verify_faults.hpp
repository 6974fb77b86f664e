#pragma once

#include "domain/report.hpp"

// Mistakes in a verify command that no change to the project could fix. A test, script, module or target that does not
// exist is no such mistake, as writing it may be the work. Each gives the mistake in words, or nothing.
namespace korun::verify {

// Such as `python3 -m pytset` or `go tets`.
std::string misspelling_in(const std::string& command);
// The same, or what its run on the unchanged project shows: an unknown program, subcommand or option, or bad syntax.
std::string verify_fault(const std::string& command, const Report& report);

}  // namespace korun::verify
