#pragma once

#include <limits>

#include "util/core/scope.hpp"
#include "util/core/time.hpp"
#include "util/os/environment.hpp"

namespace korun {

constexpr std::size_t unlimited_output = std::numeric_limits<std::size_t>::max();

struct Command {
  enum class Streams { merged, separate };

  Strings argv;
  Path cwd = ".";
  Environment environment = own_environment();
  std::string input;  // all of its standard input
  Duration timeout = std::chrono::minutes(10);
  Streams streams = Streams::merged;
  std::size_t output_limit = std::size_t{1} << 20U;  // per stream; the start and the end are kept
  std::function<void(std::string_view)> on_output;   // each piece of `out` as it arrives
  int input_fd = -1;                                 // its standard input, in place of `input`
  int shared_fd = -1;                                // becomes its descriptor 3
  // Called ten times a second with the id of its keeper, and with zero once it has ended. Any text ends the command.
  std::function<std::string(pid_t keeper)> check_limits;
};

struct Exit {
  int code = 0;  // 128 + N after signal N; 126 or 127 if it could not be executed
  bool timed_out = false;
  std::string out;
  std::string err;  // empty when the streams are merged
  Duration took{};
  std::string over_limit;  // what `check_limits` said; the code is then never zero

  bool succeeded() const { return code == 0 && !timed_out; }
};

// Runs with no terminal, and returns when the program itself ends. By then all its descendants have ended too, as they
// do if this process is killed. Fault::missing if the program is not on PATH; Fault::cancelled if `scope` stopped it.
Result<Exit> run_process(const Command& command, const Scope& scope);

}  // namespace korun
