#pragma once

#include "lang/gate.hpp"
#include "lang/regions.hpp"
#include "workspace/site.hpp"

// The rows of toolchains.yaml. CONTRIBUTING.md explains each key.
namespace korun::lang {

// A program is installed; or a file exists, and has that text or key if one is given.
struct Condition {
  std::string program;
  std::string glob;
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

struct GateRow {
  Gate gate;
  Conditions applies;
  std::string program;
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
  bool is_language = false;  // it names its sources
  Globs sources;
  Globs tests;
  Globs data;
  Globs fixtures;
  Globs settings;
  Globs filters;
  Globs unsandboxed;
  Strings written;
  Strings program_folders;
  workspace::Needs needs;
  std::vector<RegionRule> regions;
  std::vector<RegionRule> manifests;
  Pattern tampering;
  std::optional<Pattern> loads;
  Pattern checking_step;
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
