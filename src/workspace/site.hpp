#pragma once

#include "workspace/git.hpp"
#include "workspace/objects.hpp"

namespace korun::workspace {

// What toolchains and settings ask of snapshots and slots. Names and globs are as in .gitignore.
struct Needs {
  Strings dependency_folders;  // never snapshotted unless tracked; slots get them copy-on-write
  Strings kept_by_builds;      // names of downloads and of settings inside build output, which slots get too
  Strings generated;           // ignored files that code cannot run without, so lanes get them too
  Strings litter;              // what tools leave behind; never snapshotted, carried or captured unless tracked
  Strings rebuilt;             // output that, if ignored, is nothing to lose
  Strings carry;               // work.carry, relative to the project
  Strings tool_roots;          // visible although HOME is not; each starts with ~/ or $VARIABLE
  Strings passed_variables;    // globs of names
};

// Everything fixed about where work happens.
struct Site {
  Repository repository;
  Path state;
  ObjectStore objects;
  Needs needs;
};

// Holds a landing's files while they are swapped in; directly under the repository's root.
constexpr std::string_view staging_folder_name = ".korun-landing";

// korun's own files, which no snapshot holds and no candidate may touch. `path` is from the repository's root.
bool is_own_file(const Repository& repository, std::string_view path);

}  // namespace korun::workspace
