#include "gates/shell_words.hpp"

#include "base/pattern.hpp"

namespace korun {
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
  static const Pattern quoted(R"re('([^']*)'|"((?:\\.|[^"\\])*)"|\\(.))re");
  static const Pattern prelude(
      R"(^(\w+=.*|env|exec|time|timeout|nice|npx|uv|poetry|run|if|then|else|do|!|\{|-.*|\d+[smh]?)$)");
  std::vector<Strings> commands(1);
  for (const auto& token : shell_token().find_all(script)) {
    std::string word = quoted.replace_all(token[2], R"(\1\2\3)");
    if (!token[1].empty()) {
      commands.emplace_back();
    } else if (!commands.back().empty() || !prelude.found_in(word)) {
      commands.back().push_back(std::move(word));
    }
  }
  std::erase(commands, Strings());
  return commands;
}

}  // namespace korun
