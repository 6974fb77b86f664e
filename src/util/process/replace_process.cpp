#include "util/process/replace_process.hpp"

#include <unistd.h>

#include <csignal>

#include "util/process/keeper.hpp"

namespace korun {

Error replace_process(const Path& program, const Strings& argv, const Environment& environment, const Path& cwd) {
  restore_signals();
  if (chdir(cwd.c_str()) != 0) return fail_errno("enter", cwd).error();
  execve(program.c_str(), pointers_to(argv).data(), pointers_to(assignments_of(environment)).data());
  return fail_errno("start", program).error();
}

}  // namespace korun
