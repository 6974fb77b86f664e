#pragma once

#include <memory>

#include "domain/event.hpp"

namespace korun::knowledge {
struct Knowledge;
struct SubAgent;
}  // namespace korun::knowledge

namespace korun::tools {

// The agent whose calls are run. A sub-agent shares the toolbox of the one that started it, and so its permissions.
struct ToolCaller {
  std::shared_ptr<const knowledge::Knowledge> knowledge;  // without it there are no hooks, and no tools that need it
  Strings only;                                           // if any, all the tools that it may use; names may hold *
  Strings barred;
  Strings of_skills;       // as `only`, by the skills that it has loaded in this turn
  bool read_only = false;  // whatever the mode
  // Runs a sub-agent to its end, and gives its report. Empty if it may not.
  std::function<Result<std::string>(const knowledge::SubAgent&, const std::string& task, const Context&)> delegate;

  bool may_use(const std::string& tool) const;
};

}  // namespace korun::tools
