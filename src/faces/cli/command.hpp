#pragma once

#include <functional>
#include <variant>

#include "domain/event.hpp"
#include "ops/endpoint.hpp"
#include "util/os/files.hpp"

namespace korun::cli {

// What a command runs with once its arguments are parsed.
struct Invocation {
  Path folder;  // --project, else the current folder
  std::stop_token stop;
  Strings flags;  // as they were typed, without their values
};

// Commands are described as data, so that only one file has to compile CLI11.
struct Option {
  // Numbers are not negative.
  using Value = std::variant<bool*, int*, std::optional<int>*, double*, std::string*, Strings*>;

  // "-s,--sprint". A name without dashes is positional, and one such as "!--no-color" turns a switch off.
  std::string names;
  Value value;
  std::string help;
  Strings choices;
  bool required = false;

  bool is_integer() const {
    return std::holds_alternative<int*>(value) || std::holds_alternative<std::optional<int>*>(value);
  }
};

struct CommandSpec {
  std::string name;
  std::string help;
  std::vector<Option> options;
  // Gives the exit code. It must own whatever the options point to. Empty for a mere group of subcommands.
  std::function<Result<int>(const Invocation&)> run;
  std::vector<CommandSpec> subcommands;
  std::string default_subcommand;               // runs when none is named
  ops::Subject subject = ops::Subject::compat;  // its heading in `korun help --all`
};

}  // namespace korun::cli
