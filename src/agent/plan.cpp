#include "agent/plan.hpp"

#include "util/core/pattern.hpp"
#include "util/os/files.hpp"

namespace korun::agent {
namespace {

struct WrittenStep {
  PlanStep step;
  bool names_files = false;
};

Result<Strings> files_listed(std::string_view list) {
  static const Pattern quoted("`([^`]+)`");
  static const Pattern aside(R"( +\(.*?\))");
  static const Pattern nothing(R"((?i)^(none|n/a|-|)\.?$)");
  Strings written;
  for (const auto& found : quoted.find_all(list)) written.emplace_back(found[1]);
  const std::string bare = written.empty() ? aside.replace_all(list, "") : "";
  for (const auto each : split(bare, ',')) written.emplace_back(trim(each));
  Strings files;
  for (const auto& each : written) {
    if (nothing.found_in(each)) continue;
    const std::string path = Path(each).lexically_normal();
    if (path.starts_with('/') || path == "." || path == ".." || path.starts_with("../") || path.contains('*'))
      return fail(Fault::bad_input, "'{}' is not a file's path from the project's root", shorten(each, 80));
    if (!has(files, path)) files.push_back(path);
  }
  return files;
}

Result<> take_step_line(std::string_view line, WrittenStep& written) {
  static const Pattern labelled_line(R"((?i)^[\s*_-]*(files?|after|depends on)[*_]*:[*_]* *(.*))");
  static const Pattern number(R"(\d{1,4})");
  const auto found = labelled_line.find(line);
  if (!found) {
    written.step.text.append(line.substr(std::min({line.find_first_not_of(' '), line.size(), std::size_t{3}}))) += '\n';
  } else if (lower((*found)[1]).starts_with("file")) {
    append(written.step.files, TRY(files_listed((*found)[2])));
    written.names_files = true;
  } else {
    for (const auto& each : number.find_all((*found)[2])) written.step.after.push_back(*parse_integer(each[0]) - 1);
  }
  return {};
}

Result<> check_no_cycle(const std::vector<PlanStep>& steps) {
  std::vector<bool> reachable(steps.size());
  for (std::size_t round = 0; round < steps.size(); ++round) {
    for (std::size_t each = 0; each < steps.size(); ++each)
      reachable[each] = std::ranges::all_of(steps[each].after, [&](std::size_t other) { return reachable[other]; });
  }
  const auto stuck = std::ranges::find(reachable, false);
  if (stuck == reachable.end()) return {};
  return fail(Fault::bad_input, "step {} can never start, as steps wait for each other", stuck - reachable.begin() + 1);
}

}  // namespace

std::string_view plan_format() {
  return
#include "agent/plan_format.md.inc"
      ;
}

Result<Plan> read_plan(std::string_view reply) {
  static const Pattern heading(R"((?i)^(?:#+ *)?(?:\*\*)?(?:step +)?(\d{1,4})[.):](?:\*\*)? +(.*))");
  Plan plan;
  std::vector<WrittenStep> written;
  bool in_code = false;
  for (const auto line : split_lines(reply)) {
    // A model may wrap the whole plan in a code block.
    if (trim(line).starts_with("```") && !written.empty()) in_code = !in_code;
    const auto found = in_code ? std::nullopt : heading.find(line);
    const auto number = static_cast<std::size_t>(found ? *parse_integer((*found)[1]) : 0);
    // A numbered list of findings may come before the steps.
    if (number == 1 && std::ranges::none_of(written, &WrittenStep::names_files)) written.clear();
    if (number == written.size() + 1) {
      written.push_back({{.title = std::string(trim(replace_all((*found)[2], "**", "")))}});
    } else if (written.empty()) {
      plan.context.append(line) += '\n';
    } else if (in_code) {
      written.back().step.text.append(line) += '\n';
    } else {
      TRY(take_step_line(line, written.back()));
    }
    if (written.size() > max_plan_steps) return fail(Fault::bad_input, "it has more than {} steps", max_plan_steps);
  }
  plan.context = trim(plan.context);
  for (auto& [step, names_files] : written) {
    const std::size_t place = plan.steps.size();
    if (!names_files) return fail(Fault::bad_input, "step {} has no `Files:` line", place + 1);
    std::erase_if(step.after, [&](std::size_t other) { return other == place || other >= written.size(); });
    step.text = trim(step.text);
    plan.steps.push_back(std::move(step));
  }
  if (std::ranges::all_of(plan.steps, [](const PlanStep& step) { return step.files.empty(); }))
    return fail(Fault::bad_input, "it has no numbered step that changes a file");
  TRY(check_no_cycle(plan.steps));
  return plan;
}

std::string plan_as_markdown(const Plan& plan) {
  std::string text = plan.context.empty() ? "" : plan.context + "\n\n";
  for (std::size_t place = 0; place < plan.steps.size(); ++place) {
    const PlanStep& step = plan.steps[place];
    Strings after;
    for (const std::size_t other : step.after) after.push_back(std::to_string(other + 1));
    text += fmt::format("{}. {}\n   - Files: {}\n", place + 1, step.title,
                        step.files.empty() ? "none" : "`" + join(step.files, "`, `") + "`");
    if (!after.empty()) text += fmt::format("   - After: {}\n", join(after, ", "));
    if (!step.text.empty()) text += fmt::format("\n   {}\n", replace_all(step.text, "\n", "\n   "));
    text += '\n';
  }
  return text;
}

bool covers_path(const Strings& files, std::string_view path) {
  return std::ranges::any_of(
      files, [&](const std::string& each) { return each == path || (each.ends_with('/') && path.starts_with(each)); });
}

}  // namespace korun::agent
