#pragma once

#include "project/project.hpp"

namespace korun::ops {

struct Configured {
  Path file;
  Json content;
  bool needs_trust = false;
};

// Changes koru.yaml and keeps its comments. Each of `set` is DOTTED.KEY=VALUE, with the value in YAML. Nothing is
// written unless the outcome is valid; the file need not be valid before.
Result<Configured> change_settings(const project::Caller& caller, const Strings& set, const Strings& unset);

// What koru's `configure` keeps in .koru/config.json: defaults for its dashboard and IDE lane.
constexpr std::string_view dashboard_defaults_file = ".koru/config.json";

struct DashboardDefaults {
  Json values = Json::object();  // laid over the file
  bool with_features = false;    // adds the sections of schema v2
  Strings enable;
  Strings disable;
};

// That file; an empty map if there is none.
Result<Json> saved_dashboard_defaults(const Path& project);
Result<Configured> change_dashboard_defaults(const project::Caller& caller, const DashboardDefaults& request);

// Writes a GitHub workflow that runs the project's gates, and gives its path. Never overwrites one.
struct Workflow {
  Path file;
  bool written = false;
};
enum class WorkflowKind { gates, verify };
Result<Workflow> write_ci_workflow(const project::Caller& caller, WorkflowKind kind);

}  // namespace korun::ops
