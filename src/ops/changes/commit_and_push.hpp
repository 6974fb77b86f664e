#pragma once

#include "project/project.hpp"
#include "util/process/process.hpp"

// Commits and pushes that the user asks for. The policy must allow them, and forbidden paths stay out.
namespace korun::ops {

struct PushRequest {
  std::string remote = "origin";
  std::string branch;  // empty: the current one
  bool set_upstream = false;
  bool dry_run = false;
};

struct CommitRequest {
  std::string message;
  bool all = false;
  Strings paths;
  bool allow_empty = false;
  bool no_verify = false;
  bool dry_run = false;
  std::optional<PushRequest> push;
};

// These give the exit code and output of the last program that ran.
Result<Exit> commit_changes(const project::Caller& caller, const CommitRequest& request);
Result<Exit> push_changes(const project::Caller& caller, const PushRequest& request);

struct TagiRequest {
  std::string verb;  // status, analyze, auto, safe or deploy
  std::string message;
  bool dry_run = false;
  bool confirmed = false;
};

// Has the program `tagi` group the uncommitted changes, and commit them. Asks before `auto` and `deploy`.
Result<Exit> run_tagi(const project::Caller& caller, const TagiRequest& request);

}  // namespace korun::ops
