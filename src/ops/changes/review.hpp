#pragma once

#include "agent/findings.hpp"
#include "project/project.hpp"

namespace korun::ops {

struct ReviewRequest {
  std::string base;    // a commit; what differs from where it and HEAD part is reviewed. Empty for HEAD
  Strings paths;       // from the project's folder; if any, only files in these
  bool whole = false;  // every file, changed or not
};

struct ReviewResult {
  Strings files;
  Strings deleted;
  std::vector<agent::Finding> findings;
  std::size_t asked = 0;    // questions that went to the model
  std::size_t cached = 0;   // those whose answer was known
  std::size_t dropped = 0;  // findings that point at no real line
  Strings failures;         // what could not be reviewed, and why

  std::string summary() const;
};

// It changes no file of the project. `named` is as for provider_for_task.
Result<ReviewResult> review_code(project::Project& project, const std::optional<config::ProviderSettings>& named,
                                 const ReviewRequest& request, const Context& context);

// A ticket for each that no ticket stands for, even a closed one. Gives the new ones.
Result<std::vector<tickets::Ticket>> file_findings(const tickets::Store& store,
                                                   const std::vector<agent::Finding>& findings);

}  // namespace korun::ops
