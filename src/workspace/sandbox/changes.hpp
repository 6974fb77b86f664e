#pragma once

#include <set>

#include "util/core/pattern.hpp"
#include "util/os/path_events.hpp"

namespace korun::workspace {

// Lets an idle loop sleep until the project has changed, without polling.
class ChangeWatch {
 public:
  // Equal as long as nothing has changed.
  struct Mark {
    std::string files;    // those that git does not ignore
    std::string signals;  // the named ones
    bool operator==(const Mark&) const = default;
  };

  enum class Heed { all, signals };

  // `signals` are files, or folders of files, absolute or relative to the project. They count even if git ignores them.
  ChangeWatch(Path project, Strings signals, const Strings& litter);

  Mark look(const std::stop_token& stop);
  // Until the project differs from `mark` in what is heeded, the time is up, or a stop. Gives it as it is then.
  Mark wait(const Mark& mark, Duration longest, const std::stop_token& stop, Heed heed = Heed::all);

 private:
  bool is_passed_over(const std::string& path) const;
  bool matters(const Path& touched, Heed heed) const;

  Path project_;
  Strings signals_;
  Globs litter_;
  Strings own_output_;  // the files that this process prints to
  std::set<std::string, std::less<>> ignored_;
  PathEvents events_;
};

}  // namespace korun::workspace
