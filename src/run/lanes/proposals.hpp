#pragma once

#include "verify/job.hpp"
#include "workspace/site.hpp"

// A discovery job changes no code. Its lane writes one file, which lists work that is still to do.
namespace korun::lanes {

constexpr std::size_t max_proposals = 20;

// Text only: a proposal cannot carry a command.
struct Proposal {
  std::string name;
  std::string description;
  std::string priority;
  Strings files;
  Strings labels;
  std::string key;  // what it is known by; its name, if empty
};

// Reads one that is written as koru's tools write them.
Proposal proposal_from_json(const Json& json);
std::string proposal_rules();
Result<std::vector<Proposal>> read_proposals(const workspace::Site& site, const Patch& patch);
// Drops all of the candidate but its list, and refuses it if that cannot be read.
void judge_proposals(const workspace::Site& site, Candidate& candidate);

}  // namespace korun::lanes
