#pragma once

#include "domain/patch.hpp"
#include "domain/piece.hpp"
#include "domain/verdict.hpp"

namespace korun {

// What one gate showed in one of the runs behind a verdict.
struct GateSummary {
  std::string gate;
  std::string run;   // such as "snapshot" or "with the old tests"
  std::string text;  // such as "41 passed, 2 failed"
};

// A change to a snapshot, and what became of it.
struct Candidate {
  std::string lane;
  std::string model;
  std::string snapshot;  // the tree that it was judged against
  std::string tree;      // the tree that was judged
  Patch patch;
  Verdict verdict;
  std::vector<GateSummary> gates;
  Pieces pieces;                 // unless it was refused
  std::string opinion;           // what came of asking for a second one
  Strings install;               // commands for the dependencies that it changes
  std::string output;            // the end of what the lane printed
  std::string question;          // if set, the lane gave up or asked, and nothing was judged
  std::optional<Error> trouble;  // as the lane's; it is not stored
  std::string worker;            // the one that made it elsewhere, whose verdict only nominates it
};

Json candidate_to_json(const Candidate& candidate);
Candidate candidate_from_json(const Json& json);
// {GATE: {RUN: TEXT}}
Json gate_summaries_to_json(const std::vector<GateSummary>& summaries);
// Those of one gate come together.
std::vector<GateSummary> gate_summaries_from_json(const Json& json);

}  // namespace korun
