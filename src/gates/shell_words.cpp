#include "gates/shell_words.hpp"

#include <span>

#include "base/files.hpp"
#include "base/pattern.hpp"

namespace korun {
namespace {

const Pattern& shell_token() {
  static const Pattern token(R"((&&|\|\||[;|&()\n`])|((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|&()`'"\\])+))");
  return token;
}

void add_executed(std::span<const std::string> words, Strings& files, int depth);

void add_all_executed(std::string_view script, Strings& files, int depth) {
  static const Pattern quoted(R"re('([^']*)'|"((?:\\.|[^"\\])*)"|\\(.))re");
  Strings words;
  for (const auto& token : shell_token().find_all(script)) {
    if (token[1].empty()) words.push_back(quoted.replace_all(token[2], R"(\1\2\3)"));
    if (!token[1].empty()) add_executed(std::exchange(words, {}), files, depth);
  }
  add_executed(words, files, depth);
}

void add_executed(std::span<const std::string> words, Strings& files, int depth) {
  static const Pattern prelude(
      R"(^(\w+=.*|env|exec|time|timeout|nice|npx|uv|poetry|run|if|then|else|do|!|\{|-.*|\d+[smh]?)$)");
  static const Pattern interpreter(R"((^|/)((ba|da|z)?sh|python[\d.]*|node|tsx|ruby|perl|php|source|\.)$)");
  while (!words.empty() && prelude.found_in(words.front())) words = words.subspan(1);
  if (words.empty()) return;
  // From any folder, as the script may have changed to another.
  const auto add = [&](const std::string& path) { files.push_back("**/" + Path(path).lexically_normal().string()); };
  const std::string& program = words.front();
  if (program == "make") append(files, {"[Mm]akefile", "GNUmakefile", "*.mk"});
  if (program == "task") files.emplace_back("Taskfile.y*ml");
  if (program.contains('/')) add(program);
  if (!interpreter.found_in(program)) return;
  for (std::size_t each = 1; each < words.size(); ++each) {
    const bool has_next = each + 1 < words.size();
    if (words[each] == "-c" && has_next && program.ends_with("sh") && depth < 8) {
      add_all_executed(words[each + 1], files, depth + 1);
    }
    if (words[each] == "-m" && has_next) add(replace_all(words[each + 1], ".", "/") + ".py");
    if (words[each] == "-c" || words[each] == "-m" || (words[each] == "-e" && !program.ends_with("sh"))) return;
    if (words[each].starts_with('-')) continue;
    add(words[each]);
    return;
  }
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

Strings executed_files(std::string_view script) {
  Strings files;
  add_all_executed(script, files, 0);
  return files;
}

}  // namespace korun
