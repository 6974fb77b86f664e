#pragma once

#include "util/core/scope.hpp"

namespace korun {

// Names one process for ever: its number alone may be given to another.
struct ProcessMark {
  int pid = 0;
  std::string birth;  // the boot, and the moment in it
};

ProcessMark mark_of(int pid);
bool is_running(const ProcessMark& process);
// Asks it to end, kills it after five seconds, and waits. False if it was not running.
bool end_process(const ProcessMark& process, const Scope& scope);

}  // namespace korun
