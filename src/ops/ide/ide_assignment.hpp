#pragma once

#include "project/project.hpp"

namespace korun::ops {

constexpr int most_ide_prompts = 4;

// The one ticket that an IDE has. It is kept in the state folder, so a restart neither repeats a prompt nor forgets to
// judge.
struct IdeAssignment {
  std::string ticket;  // empty if it has none
  std::string ide;
  int prompts = 0;
  Time prompted_at;
  std::string remark;  // why the next prompt need not wait, for the agent to read

  static Result<IdeAssignment> load(const project::Project& project);
  Result<> save(const project::Project& project) const;

  // Ends the assignment if its ticket has moved on. One that was marked done without korun's verdict gets that now, and
  // goes back to the IDE if it is refused. No file of the checkout is changed.
  Result<> settle(project::Project& project);
  // `opening` heads a first prompt. With `whole_brief`, it is the brief and not only its ticket and rules.
  Result<std::string> next_prompt(const project::Project& project, const std::string& opening, bool whole_brief) const;
};

}  // namespace korun::ops
