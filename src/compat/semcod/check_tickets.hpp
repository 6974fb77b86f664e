#pragma once

#include "project/project.hpp"

namespace korun::compat {

struct FailedCheck {
  std::string name;
  std::string detail;
};

// What the tools say of a project.
struct CheckResults {
  std::vector<FailedCheck> failed;
  Strings passed;
};

// Keeps one ticket for each check that fails, and closes the open ones of those that pass.
Result<> keep_check_tickets(const project::Project& project, const CheckResults& results, const std::string& queue,
                            const std::string& priority);

}  // namespace korun::compat
