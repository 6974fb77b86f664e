#pragma once

#include "util/core/text.hpp"
#include "util/os/files.hpp"

// The IDEs and projects of this machine.
namespace korun::wizard {

struct FoundIde {
  std::string id;
  std::string label;
  std::int64_t pid = 0;  // zero if it is only installed
  Strings paths;         // of its programs; the one in use comes first
};

// Those that run come first.
std::vector<FoundIde> found_ides();

struct ProjectCandidate {
  Path path;
  std::string source;
};

// The project around `folder`, then those open in `ides`, then JetBrains' recent ones. At most eight.
std::vector<ProjectCandidate> project_candidates(const Path& folder, const std::vector<FoundIde>& ides);
// The nearest folder at or above `folder` that korun or git knows as a root, short of the home folder; else `folder`.
Path project_around(const Path& folder);

struct IdeOffer {
  std::string id;
  std::string label;
  std::string page;
  Strings command;  // empty if no package manager here has it
};

std::vector<IdeOffer> ide_offers();

}  // namespace korun::wizard
