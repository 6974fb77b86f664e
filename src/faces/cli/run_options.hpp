#pragma once

#include "faces/cli/command.hpp"
#include "ops/runs/work.hpp"

// What `--queue` and `auto` share.
namespace korun::cli {

std::vector<Option> run_options(ops::RunRequest& request);
Result<int> run_until_idle_and_summarise(const Invocation& invocation, ops::RunRequest request);

}  // namespace korun::cli
