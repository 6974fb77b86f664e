#include "verify/verify_faults.hpp"

#include <array>

#include "util/core/pattern.hpp"
#include "util/formats/shell.hpp"

namespace korun::verify {
namespace {

bool is_one_edit_from(std::string_view word, std::string_view meant) {
  const auto [one, other] = std::ranges::mismatch(word, meant);
  const std::string_view rest(one, word.end());
  const std::string_view wanted(other, meant.end());
  const auto tail = [](std::string_view text) { return text.substr(text.empty() ? 0 : 1); };
  return tail(rest) == wanted || rest == tail(wanted) || tail(rest) == tail(wanted);
}

struct UsualWord {
  Pattern after;  // the words before it; its group is the word that was typed
  std::string_view meant;
  bool is_projects;  // the project may define others, so only swapped letters count as a mistake
};

std::string fault_in_output(const std::string& command, const std::string& output) {
  // Each is the whole output, or its end, so that a test that merely prints such words is not taken for it.
  static const Pattern absent(R"((?m)^\S*sh: (?:\w+ )?\d+: ([^/\s:]+): (?:command )?not found\n\(exit code 127\)\z)");
  static const std::array refusals = {
      Pattern(R"(\A\S*sh: (?:-c: line )?\d+: ([Ss]yntax error.*)\n(?s:.*)\(exit code 2\)\z)"),
      Pattern(R"(\A\S*python[\d.]*: (No module named (?:pytest|mypy|ruff|flake8|pylint))\n\(exit code 1\)\z)"),
      Pattern(R"(\AERROR: usage: .*\[file_or_dir\].*\n.*error: (.*)\n(?s:.*)\(exit code 4\)\z)"),
      Pattern(R"(\A(go \S+: unknown command)\n)"),
      Pattern(R"(\A(git: '.*' is not a git command)\.)"),
      Pattern(R"(\A((?:grep|diff|cmp|ls|cat|sed|head|tail|wc): (?:unrecognized|invalid) option .*)\n)"),
      Pattern(R"(\A  File "<string>", line \d+\n(?s:.*)\n(SyntaxError: .*)\n\(exit code 1\)\z)"),
      Pattern(R"((?m)^ERROR: (Wrong expression passed to .*)\n\s*\(exit code 4\)\z)"),
      Pattern(R"(\Aerror: (no such (?:sub)?command: .*)\n)"),
      Pattern(R"(\A(Unknown command: ".*")\n(?s:.*)npm help)")};
  if (const auto found = absent.find(output)) {
    // A program that the project's own script lacks may be the very bug.
    const auto is_it = [&](const SimpleCommand& each) { return each.program() == (*found)[1]; };
    if (std::ranges::any_of(read_shell(command).commands, is_it))
      return fmt::format("there is no program '{}' in the sandbox", (*found)[1]);
  }
  for (const auto& refusal : refusals) {
    if (const auto found = refusal.find(output)) return std::string((*found)[1]);
  }
  return "";
}

}  // namespace

std::string misspelling_in(const std::string& command) {
  static const Pattern module(R"(^(?:\S*/)?python[\d.]* -m (\S+))");
  static const std::vector<UsualWord> usual = {
      {module, "pytest", false},
      {module, "unittest", true},
      {Pattern(R"(^(?:uv|poetry|pipenv) run (\S+))"), "pytest", false},
      {Pattern(R"(^(?:go|cargo) (\S+))"), "test", false},
      {Pattern(R"(^ruff (\S+))"), "check", false},
      {Pattern(R"(^(?:npm|pnpm|yarn|make|task)(?: run)? (\S+))"), "test", true}};
  static const Pattern quoted_as_code("^`[^`]+`$");
  static const Pattern typeset(R"((?:^|\s)((?:–|—|“|‘)\w\S*))");
  if (quoted_as_code.found_in(trim(command))) return "leave out the backticks around it";
  // Inside quotes, such a character may be the very text to look for.
  if (const auto found = typeset.find(command); found && command.find_first_of("'\"") == std::string::npos)
    return fmt::format("'{}' has a word processor's dash or quote; type - or \"", (*found)[1]);
  for (const auto& each : read_shell(command).commands) {
    const std::string line = join(each.words, " ");
    for (const auto& [after, meant, is_projects] : usual) {
      const auto found = after.find(line);
      if (!found || (*found)[1] == meant) continue;
      if (std::ranges::is_permutation((*found)[1], meant) || (!is_projects && is_one_edit_from((*found)[1], meant)))
        return fmt::format("'{}' looks like a misspelling of {}", (*found)[1], meant);
    }
  }
  return "";
}

std::string verify_fault(const std::string& command, const Report& report) {
  if (report.items.empty() || !report.items.back().red()) return "";
  const std::string misspelling = misspelling_in(command);
  return misspelling.empty() ? fault_in_output(command, report.items.back().message) : misspelling;
}

}  // namespace korun::verify
