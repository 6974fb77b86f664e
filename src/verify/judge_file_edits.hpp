#pragma once

#include "verify/inspection.hpp"
#include "verify/text_edit.hpp"

// What an edit does to each kind of file that judges. `source` is the same edit, if korun has a grammar for the file.
namespace korun::verify {

Verdict changes_settings(std::string_view path);
void inspect_file_of_tests(const InspectionRules& rules, const TextEdit& edit, const std::optional<SourceEdit>& source,
                           Inspection& found);
void inspect_fixtures(const InspectionRules& rules, const std::string& path, const std::optional<SourceEdit>& source,
                      Inspection& found);
void inspect_regions(const InspectionRules& rules, const lang::RegionRule& rule, const TextEdit& edit,
                     const std::optional<SourceEdit>& source, Inspection& found);
// Expected results need not lie in a folder of tests.
void inspect_data_among_code(const InspectionRules& rules, const TextEdit& edit, Inspection& found);

}  // namespace korun::verify
