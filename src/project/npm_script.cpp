#include "project/npm_script.hpp"

#include "project/shell_words.hpp"

namespace korun::project {
namespace {

void add_script(const Json& scripts, const std::string& name, std::string_view arguments, int depth, Strings& steps);

void add_steps(const Json& scripts, std::string_view script, int depth, Strings& steps) {
  static const Pattern call(
      R"(^(?:npm|yarn|pnpm)(?: run(?:-script)?)?(?: -s| --silent)? ([\w:.-]+)(?: --)?( [^;|&]*)?$)");
  bool has_left = false;  // for another folder, which has scripts of its own
  for (const auto& step : steps_of(script)) {
    has_left = has_left || step.starts_with("cd ") || step.starts_with("(cd ");
    const auto called = call.find(step);
    if (called && !has_left && depth < 8 && steps.size() < 100 && !text_at(scripts, (*called)[1]).empty()) {
      add_script(scripts, std::string((*called)[1]), (*called)[2], depth + 1, steps);
    } else {
      steps.push_back(step);
    }
  }
}

void add_script(const Json& scripts, const std::string& name, std::string_view arguments, int depth, Strings& steps) {
  add_steps(scripts, text_at(scripts, "pre" + name), depth, steps);
  add_steps(scripts, text_at(scripts, name).append(arguments), depth, steps);
  add_steps(scripts, text_at(scripts, "post" + name), depth, steps);
}

Json scripts_of(const workspace::ProjectFiles& files) {
  return field(parse_json(files.read("package.json"), "package.json").value_or(Json()), "scripts");
}

}  // namespace

Strings npm_steps(const workspace::ProjectFiles& files, const std::string& name) {
  Strings steps;
  add_script(scripts_of(files), name, "", 0, steps);
  return steps;
}

std::string with_npm_steps(const workspace::ProjectFiles& files, std::string_view script) {
  Strings steps;
  add_steps(scripts_of(files), script, 0, steps);
  return join(steps, " && ");
}

}  // namespace korun::project
