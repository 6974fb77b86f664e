#pragma once

#include "faces/cli/command.hpp"
#include "project/project.hpp"

// What the verbs of `korun ticket` share.
namespace korun::cli {

using VerbBody = std::function<Result<int>(const project::Caller&)>;

// As in planfile, a refusal is a line on stdout that starts with ✗, and the exit code 1. It goes to stderr if `format`
// points to "json". `run` must own whatever `format` and the options point to.
CommandSpec ticket_verb(std::string name, std::string help, std::vector<Option> options, VerbBody run,
                        const std::string* format = nullptr);
Option format_option(std::string* format, Strings choices);
Option sprint_option(std::string* sprint);
// These give the exit code 0.
int report_success(std::string_view line);
int print_records(const Json& records, std::string_view format);

// The verbs that are no Operation.
std::vector<CommandSpec> ticket_batch_verbs();
std::vector<CommandSpec> ticket_planning_verbs();

}  // namespace korun::cli
