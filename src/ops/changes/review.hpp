#pragma once

#include "agent/findings.hpp"
#include "project/project.hpp"

namespace korun {

struct ReviewRequest {
  std::string base;    // a commit; what differs from where it and HEAD part is reviewed. Empty for HEAD
  Strings paths;       // from the project's folder; if any, only files in these
  bool whole = false;  // every file, changed or not
};

struct ReviewResult {
  Strings files;
  Strings deleted;
  std::vector<Finding> findings;
  std::size_t asked = 0;    // questions that went to the model
  std::size_t cached = 0;   // those whose answer was known
  std::size_t dropped = 0;  // findings that point at no real line
  Strings failures;         // what could not be reviewed, and why

  std::string summary() const;
};

// It changes no file of the project. `named` is as for provider_for_task.
Result<ReviewResult> review_code(Project& project, const std::optional<ProviderSettings>& named,
                                 const ReviewRequest& request, const Context& context);

// A ticket for each that no ticket stands for, even a closed one. Gives the new ones.
Result<std::vector<Ticket>> file_findings(const Store& store, const std::vector<Finding>& findings);

}  // namespace korun
