#pragma once

#include "util/core/text.hpp"

namespace korun {

struct SimpleCommand {
  // Unquoted, and without the assignments and wrappers (env, sudo, xargs, timeout ...) before the program. Expansions
  // stay as they are written.
  Strings words;
  Strings written;  // the files that it redirects output to

  std::string program() const;  // without its folder; empty if there is none
};

struct ShellReading {
  // Those inside $(...), backquotes, `sh -c`, `eval` and `find -exec` too.
  std::vector<SimpleCommand> commands;
  // All the words of each command that had assignments, wrappers or keywords before its program.
  std::vector<Strings> wrapped;
  // False if it may run more than that: a quote is not closed, a program's name is computed, or a shell reads its
  // input.
  bool complete = true;
};

// What a POSIX shell would run, as far as the text tells.
ShellReading read_shell(std::string_view script);

}  // namespace korun
