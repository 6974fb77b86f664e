#pragma once

#include "domain/target.hpp"
#include "verify/judge_files.hpp"

namespace korun::scan {

// A ticket that a scan would file.
struct Suggestion {
  std::string signal;  // of gates: build, test, lint, gate, flaky, and setup, which is for a person
  std::string title;
  std::string description;
  std::string priority;
  Strings labels;
  Strings files;
  Target target;
  std::string key;                // names the problem from scan to scan; if empty, its files or its title do
  Json context = Json::object();  // more for the ticket's source.context
};

// Zero for the most urgent.
std::ptrdiff_t urgency_of(const Suggestion& suggestion);

// One for each cause of what is red, the most urgent first.
std::vector<Suggestion> suggest(const project::Checks& checks, const workspace::ProjectFiles& files,
                                const Reports& reports, const Flaky& flaky);

// It has no target, as no number of passes proves that a test has become reliable.
Suggestion flaky_suggestion(const std::string& gate, const std::string& test);

}  // namespace korun::scan
