#pragma once

#include "util/core/time.hpp"
#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::config {

constexpr std::string_view policy_file = ".planfile/.koru/policy.yaml";

// Stands outside the chain of settings: only its own file loosens it.
struct Policy {
  bool allow_commit = false;
  bool allow_push = false;
  bool allow_branch_create = false;
  bool allow_branch_switch = false;
  bool allow_tag = false;
  bool allow_destructive_shell = false;
  bool require_lifecycle = true;
  bool require_ci = true;
  Strings forbidden_paths;
  Strings forbidden_commands;  // they count unless allow_destructive_shell is set
  std::string ci_command;
  Duration ci_timeout = std::chrono::minutes(5);
  Strings notes;

  Json loosened = Json::object();  // dotted key to value, wherever it is looser than the default

  Strings notices;

  // Fault::bad_input, naming the rule, if the text of a shell script to be run in `folder` shows it breaking one.
  Result<> check_command(std::string_view script, const Path& folder) const;
  // The same for the words after `git`, by the five switches for git alone.
  Result<> check_git(const Strings& arguments, const Path& folder) const;
};

// Until it is committed, `git clean` or a stash may take the file. What it forbade then still holds.
Result<Policy> load_policy(const Path& project);
// Keeps the copy that this needs.
Result<> keep_policy_copy(const Path& project);
Path policy_copy(const Path& project);
// The file that --init writes: every default, spelled out.
std::string_view default_policy_text();
// Flat, under the names that the file and koru's brief use.
Json policy_to_json(const Policy& policy);
Policy policy_from_json(const Json& json);

}  // namespace korun::config
