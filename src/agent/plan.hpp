#pragma once

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun::agent {

struct PlanStep {
  std::string title;
  std::string text;
  Strings files;                   // all that it may change, from the project's folder; a folder's ends in a slash
  std::vector<std::size_t> after;  // the places of the steps that it needs
};

struct Plan {
  std::string context;  // what comes before the steps
  std::vector<PlanStep> steps;
};

constexpr std::size_t max_plan_steps = 50;

// How a model is told to write one.
std::string_view plan_format();
// The error says what a model must fix. The steps have no cycle.
Result<Plan> read_plan(std::string_view reply);
// In the form that read_plan reads.
std::string plan_as_markdown(const Plan& plan);
// Whether one of `files`, as a step lists them, is or holds `path`.
bool covers_path(const Strings& files, std::string_view path);

}  // namespace korun::agent
