#pragma once

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/time.hpp"

namespace korun {

constexpr std::string_view policy_file = ".planfile/.koru/policy.yaml";

// Stands outside the chain of settings: only its own file loosens it.
struct Policy {
  bool allow_commit = false;
  bool allow_branch_create = false;
  Strings forbidden_paths;
  Strings forbidden_commands;
  std::string ci_command;
  Duration ci_timeout = std::chrono::minutes(5);
  Strings notes;

  Json loosened = Json::object();  // dotted key to value, wherever it is looser than the default
};

Result<Policy> load_policy(const Path& project);
// The file that --init writes: every default, spelled out.
std::string_view default_policy_text();

}  // namespace korun
