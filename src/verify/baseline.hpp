#pragma once

#include "domain/event.hpp"
#include "verify/job.hpp"
#include "verify/project_env.hpp"

namespace korun::verify {

// What the gates say of a job's snapshot.
struct Baseline {
  // Of a scan's target. A job without one is always workable.
  enum class State {
    workable,
    green,
    gone,        // its test or gate no longer exists
    obstructed,  // another failure keeps it from running
    flaky,
  };

  State state = State::workable;
  Reports reports;
  Target red;              // what a candidate must turn green
  bool runs_alone = true;  // the target gives the same results without the other tests
  std::string obstacle;    // if set, why no attempt could succeed until a person changes the ticket
};

// Starts the obstacle of a job whose verify command is mistaken.
constexpr std::string_view bad_verify_mark = "the verify command cannot run";

// An error if the set-up is broken.
Result<Reports> run_all_gates(const ProjectEnv& env, const workspace::Snapshot& snapshot, const Context& context);
void announce_reports(const ProjectEnv& env, const Reports& reports, const Context& context);
Result<Baseline> take_baseline(const ProjectEnv& env, const Job& job, const Context& context);

}  // namespace korun::verify
