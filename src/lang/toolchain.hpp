#pragma once

#include "lang/gate.hpp"
#include "lang/regions.hpp"
#include "workspace/site.hpp"

// The rows of toolchains.yaml. CONTRIBUTING.md explains each key.
namespace korun::lang {

struct Condition {
  enum class Subject {
    file,  // one exists, and has that text or key if one is given
    program,
    own_program,  // in the project's own environment, if it has one
    ci_tool,
  };

  Subject subject = Subject::file;
  std::string name;  // of a file, a glob
  std::optional<Pattern> text;
  std::string key;  // dotted
};

// One of `when` must hold, if there is any, and none of `unless`.
struct Conditions {
  std::vector<Condition> when;
  std::vector<Condition> unless;
};

using Variables = std::vector<std::pair<std::string, std::string>>;

struct EnvironmentRow {
  Conditions applies;
  Variables set;
};

// When a folder below the top one is a project of this toolchain.
struct NestingRow {
  std::vector<Condition> markers;  // in place of the toolchain's
  bool in_tests = false;           // even in a folder of tests
  // These four are for one below another project of the toolchain.
  std::vector<Condition> when;
  std::vector<Condition> unless_above;  // asked of that other one
  std::string members;                  // its file that lists the folders which it takes in
  std::vector<Condition> always;        // whatever the three above say
  std::vector<EnvironmentRow> environment;
};

struct GateRow {
  Gate gate;
  Conditions applies;
  std::string program;
  bool own_program = false;  // it needs the project's packages, so it must be installed beside them
  bool recurses = false;     // it checks the projects below its own too
  bool alone = false;        // only in a repository of one project
  bool last_resort = false;
  bool on_request = false;
  std::optional<Pattern> step;
  Pattern drop;
};

// A tool of the built-in agent.
struct ToolRow {
  struct Parameter {
    std::string name;
    std::string fallback;
    std::string flag;
    bool required = false;
  };

  std::string name;
  std::string description;
  std::string run;
  std::string same_as;
  std::vector<Parameter> parameters;
  bool reads = false;
  bool network = false;
};

// How dependencies are installed into a layer.
struct SetupRow {
  std::string run;
  std::string install;
  std::string folder;
  Strings inputs;
  Strings read;
  Strings variables;
  Variables environment;
};

// A script that fails if its input does not compile.
struct SyntaxCheckRow {
  Globs files;
  std::string run;
};

struct Toolchain {
  std::string name;
  std::vector<Condition> markers;  // with none, it is part of every project
  std::vector<Condition> weak_markers;
  bool is_language = false;      // it names its sources
  bool has_interpreter = false;  // of the project's own, in a virtualenv or the like
  NestingRow nesting;
  std::string builds_in;  // of the toolchains that name such a folder, a project gets the gates of only one
  Globs sources;
  Globs other_sources;  // in languages that have no row
  Globs foreign;        // folders whose manifests make no project
  Globs samples;        // those whose projects are named, and not run
  Globs tests;
  Globs data;
  Globs fixtures;
  Globs settings;
  Globs filters;
  Globs unsandboxed;
  Globs scratch;
  Globs prose;
  Globs binding_prose;
  Globs type_stubs;
  Globs locks;
  Globs declarations;
  std::string provides;
  Strings written;
  Strings program_folders;
  workspace::Needs needs;
  std::vector<RegionRule> regions;
  std::vector<RegionRule> manifests;
  Pattern tampering;
  std::optional<Pattern> loads;
  Pattern checking_step;
  Pattern not_downloaded;
  std::vector<EnvironmentRow> environment;
  std::vector<GateRow> gates;
  std::vector<ToolRow> tools;
  std::optional<SetupRow> setup;
  std::optional<SyntaxCheckRow> syntax;

  // Whether its patterns apply to the file.
  bool covers(std::string_view path) const { return !is_language || sources.match(path); }
  Strings manifest_globs() const;
};

// An error names the first key that is unknown, or whose value is not of its form.
Result<std::vector<Toolchain>> read_toolchains(std::string_view yaml);
const std::vector<Toolchain>& all_toolchains();
// What every row asks of snapshots and slots.
workspace::Needs toolchain_needs();

}  // namespace korun::lang
