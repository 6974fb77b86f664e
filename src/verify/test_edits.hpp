#pragma once

#include "verify/inspection.hpp"
#include "verify/text_edit.hpp"

// What an edit does to a file of tests. Whatever is not known to be harmless is an alteration, so a test that the
// grammar's query does not know for one is guarded all the same.
namespace korun::verify {

// A member that was added to an old class which has base classes.
struct AddedMember {
  std::string name;
  Strings bases;
};

// Adds to `found` the tests that are new, and all that is lost or altered. Gives the members that may override others.
std::vector<AddedMember> inspect_tests(const SourceEdit& edit, Inspection& found);
Strings bases_of(const lang::SyntaxNode& type);
// For a file of fixtures, which the runner applies to others: the names that the edit defines. Empty if it does more
// than define and import.
std::optional<Strings> added_fixtures(const SourceEdit& edit);
// In a file of code, for tests that a macro or an unknown attribute makes. `reported` are the runner's names for tests.
void inspect_generated_tests(const SourceEdit& edit, const lang::Names& reported, Inspection& found);

}  // namespace korun::verify
