#include "lang/reports/formats.hpp"

namespace korun::lang {
namespace {

// One of the programs that cargo runs, with all that was printed until the next began.
struct CargoTarget {
  std::string name;
  std::string prefix;  // of its tests' names; empty for doctests, which name their file
  std::string output;
};

void add_cargo_target(const CargoTarget& target, const ReportSource& source, Report& report) {
  static const Pattern result(
      R"(^test (.+?)(?: \(line \d+\))?(?: - (?:should panic|compile.*))? \.\.\. (ok|FAILED|ignored))");
  static const Pattern failure(R"(^---- (.+?)(?: \(line \d+\))? stdout ----$)");
  static const Pattern harness(R"((?m)^running \d+ tests?$)");
  static const Pattern failed(R"(error: (doc)?test failed, to rerun pass)");
  static const Pattern killed(R"((?m)^  process didn't exit successfully: .*\(signal: )");
  std::vector<Item> tests;
  std::map<std::string, std::string> outputs;
  std::string* output = nullptr;
  for (const auto line : split_lines(target.output)) {
    if (const auto ended = result.find(line)) {
      const std::string name((*ended)[1]);
      tests.push_back({.id = target.prefix + name,
                       .name = target.prefix + name,
                       .unit = target.name,
                       .file = target.prefix.empty() ? name.substr(0, name.find(" - ")) : "",
                       .outcome = (*ended)[2] == "ok"       ? Outcome::passed
                                  : (*ended)[2] == "FAILED" ? Outcome::failed
                                                            : Outcome::skipped});
    } else if (const auto heading = failure.find(line)) {
      output = &outputs[target.prefix + std::string((*heading)[1])];
    } else if (line == "failures:") {
      output = nullptr;
    } else if (output != nullptr) {
      output->append(line).push_back('\n');
    }
  }
  for (auto& test : tests) test.message = source.relative(outputs[test.id]);
  report.items.insert(report.items.end(), tests.begin(), tests.end());
  if (target.name.empty()) return;
  const bool explained = std::ranges::any_of(tests, &Item::red) && target.output.contains("test result: FAILED") &&
                         !killed.found_in(target.output);
  const Outcome outcome = failed.found_in(target.output) && !explained ? Outcome::failed : Outcome::passed;
  const std::string message = outcome == Outcome::failed ? source.relative(target.output) : "";
  // With `harness = false` the program is itself one test.
  const bool is_test = tests.empty() && !target.prefix.empty() && !harness.found_in(target.output);
  report.items.push_back(
      is_test
          ? Item{.id = target.name, .name = target.name, .unit = target.name, .outcome = outcome, .message = message}
          : unit_item(target.name, outcome, message));
}

}  // namespace

bool read_cargo(std::string_view text, const ReportSource& source, Report& report) {
  // A test's last line may lack its end.
  static const Pattern started(R"(   (?:Running (?:unittests )?\S+ \(.*/([\w-]+)-\w+\)|Doc-tests (\S+))$)");
  std::vector<CargoTarget> targets(1);
  std::map<std::string, int> namesakes;
  for (const auto line : split_lines(text)) {
    if (const auto found = started.find(line)) {
      const std::string program((*found)[1]);
      std::string name = program.empty() ? fmt::format("the doctests of {}", (*found)[2]) : program;
      if (const int number = ++namesakes[name]; number > 1) name += fmt::format(" #{}", number);
      targets.push_back({.name = name, .prefix = program.empty() ? "" : program + "::"});
    } else {
      targets.back().output.append(line).push_back('\n');
    }
  }
  for (const auto& target : targets) add_cargo_target(target, source, report);
  return targets.size() > 1 || text.contains("test result:");
}

}  // namespace korun::lang
