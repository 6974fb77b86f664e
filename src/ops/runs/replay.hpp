#pragma once

#include "journal/query.hpp"
#include "journal/trace.hpp"
#include "project/project.hpp"

namespace korun::ops {

struct Trace {
  Path folder;
  std::vector<Json> envelopes;

  std::vector<journal::TraceRecord> records() const;
};

// Reads neither settings nor policy, so it works when they are broken.
Result<Trace> read_trace(const project::Caller& caller, const journal::TraceQuery& query);

struct ReplayStep {
  journal::TraceRecord record;
  std::string shown;    // the whole command, printable and on one line
  std::string refusal;  // why it will not be run; empty if it can be
  std::optional<bool> succeeded;
  int code = 0;  // an exit code or an HTTP status
  std::string output;
};

// The control commands among `records`, each with its refusal. Runs nothing.
Result<std::vector<ReplayStep>> plan_replay(const project::Caller& caller,
                                            const std::vector<journal::TraceRecord>& records);
// Runs, in a trusted project, the steps that have no refusal, until one fails.
Result<> run_replay(const project::Caller& caller, std::vector<ReplayStep>& steps);

}  // namespace korun::ops
