#include "project/shell_words.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/shell.hpp"

namespace korun::project {
namespace {

const Pattern& shell_token() {
  static const Pattern token(R"((&&|\|\||[;|&()\n`])|((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|&()`'"\\])+))");
  return token;
}

}  // namespace

Strings steps_of(std::string_view script) {
  Strings steps;
  const char* start = script.begin();
  for (const auto& token : shell_token().find_all(script)) {
    if (token[1] != "&&") continue;
    steps.emplace_back(trim({start, token[1].begin()}));
    start = token[1].end();
  }
  steps.emplace_back(trim({start, script.end()}));
  std::erase(steps, "");
  return steps;
}

std::vector<Strings> commands_in(std::string_view script) {
  static const Pattern launcher(R"(^(npx|uv|poetry|run|-.*)$)");
  std::vector<Strings> commands;
  for (auto& [words, written] : read_shell(script).commands) {
    words.erase(words.begin(), std::ranges::find_if(words, [](const auto& word) { return !launcher.found_in(word); }));
    if (!words.empty()) commands.push_back(std::move(words));
  }
  return commands;
}

}  // namespace korun::project
