#pragma once

#include "domain/candidate.hpp"
#include "verify/ticket_limits.hpp"
#include "verify/verdict.hpp"
#include "workspace/snapshot.hpp"

namespace korun::verify {

// A ticket as an attempt needs it, with no reference to any store.
struct Job {
  struct Earlier {
    std::string diff;
    Verdict verdict;
  };

  workspace::Snapshot snapshot;
  std::string ticket;
  std::string title;
  std::string text;
  Strings files;
  Strings notes;  // questions, answers and notes in their order, each with its label
  Target target;
  std::string verify;
  TicketRules rules;
  TicketLimits limits;
  std::vector<Earlier> earlier;
  std::size_t number = 0;       // of the attempts that the lane has had at it
  bool keeps_to_files = false;  // it is one step of a plan, and may change only `files`
  bool urgent = false;          // it is critical, or other tickets wait for it
  bool discovers = false;       // its only output is more tickets
};

// In a verify command, this stands for the files that the change adds or alters, from the project's folder.
constexpr std::string_view changed_files_mark = "${changed_files}";
std::string with_changed_files(const std::string& script, const workspace::Repository& repository,
                               const workspace::Tree& before, const workspace::Tree& after);

// Refuses a judged candidate, or holds it for review, where the job's limits say so.
Result<> apply_limits(const workspace::Site& site, const Job& job, Candidate& candidate, const Scope& scope);

// All but its snapshot.
Json job_to_json(const Job& job);
Job job_from_json(const Json& json);

}  // namespace korun::verify
