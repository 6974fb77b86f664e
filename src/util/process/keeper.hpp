#pragma once

#include <sys/types.h>

#include <array>

#include "util/os/environment.hpp"

namespace korun {

struct Launch {
  const char* program;
  char* const* argv;
  char* const* environment;
  const char* cwd;
  std::array<int, 4> descriptors;  // become 0 to 3; the last may be -1
  int lifeline;                    // the read end of a pipe
};

// Forks a keeper, which starts the program and adopts whatever that leaves behind. When the program exits or the
// lifeline's other end closes, the keeper ends every descendant and exits with the program's code. -1 on failure.
pid_t start_keeper(const Launch& launch);

// What an exec needs. The pointers are into `strings`, and end with a null.
std::vector<char*> pointers_to(const Strings& strings);
Strings assignments_of(const Environment& environment);
// Undoes what korun has blocked and ignored.
void restore_signals();

}  // namespace korun
