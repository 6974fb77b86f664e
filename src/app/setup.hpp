#pragma once

#include "app/project.hpp"

namespace korun {

struct Initialised {
  Path folder;
  Strings written;
  Strings notices;
};

// Makes the caller's folder a project, and trusts what it wrote. It overwrites nothing; `again` lets it add what is
// missing from a project that exists.
Result<Initialised> initialise_project(const Caller& caller, bool again);

// Gives the sensitive keys that were new or changed.
Result<Strings> trust_project(const Caller& caller);

}  // namespace korun
