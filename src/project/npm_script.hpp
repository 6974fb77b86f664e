#pragma once

#include "project/checks.hpp"

namespace korun::project {

// The steps that `npm NAME` would run, with the scripts they call written out. Running these instead of npm keeps a
// candidate's package.json from choosing how it is tested.
Strings npm_steps(const workspace::ProjectFiles& files, const std::string& name);

// `script` with each npm, yarn or pnpm call written out in that way.
std::string with_npm_steps(const workspace::ProjectFiles& files, std::string_view script);

}  // namespace korun::project
