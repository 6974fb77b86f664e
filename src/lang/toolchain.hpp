#pragma once

#include "lang/regions.hpp"
#include "workspace/site.hpp"

namespace korun {

// A row of toolchains.yaml, with its globs and patterns compiled.
struct Toolchain {
  std::string name;
  Json row;
  Globs sources;
  Globs tests;
  Globs settings;
  Globs filters;
  Globs unsandboxed;
  std::vector<RegionRule> regions;
  std::vector<RegionRule> manifests;
  Pattern definition;
  Pattern scope;
  Pattern assertion;
  Pattern tampering;
  Pattern loads;

  // Whether its patterns apply to the file; a row that names no sources covers all.
  bool covers(std::string_view path) const { return !row.contains("sources") || sources.match(path); }
};

const std::vector<Toolchain>& all_toolchains();
// What every row asks of snapshots and slots.
Needs toolchain_needs();
// Writes the scripts that the table's commands expect in $KORUN_FILES.
Result<> write_support_files(const Path& folder);

}  // namespace korun
