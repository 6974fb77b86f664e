#pragma once

#include "project/project.hpp"

namespace korun::ops {

struct Diagnosis {
  struct Check {
    std::string status;  // pass, warn, fail or skip
    std::string detail;
    std::string command;  // that fixes it, if there is one
    std::string name;
    std::string looks_at;
  };

  Path folder;
  std::vector<Check> checks;

  bool has_failures() const;
  // In koru's shape. `advice` adds the commands that would fix things; `catalog`, what each check looks at.
  Json to_json(bool advice = false, bool catalog = false) const;
};

// Writes nothing in the project and asks nothing. A broken file is one of the findings. The only code of the project
// that runs is pytest's collection, in the sandbox, and an address that the project names is called only if trusted.
Diagnosis diagnose_project(const project::Caller& caller);

}  // namespace korun::ops
