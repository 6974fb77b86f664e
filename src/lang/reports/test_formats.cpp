#include <pugixml.hpp>

#include "lang/reports/formats.hpp"

namespace korun::lang {
namespace {

Item unit_item(const std::string& unit, Outcome outcome, std::string message = {}) {
  return {.kind = Item::Kind::unit,
          .id = unit,
          .name = unit,
          .unit = unit,
          .file = unit,
          .outcome = outcome,
          .errored = outcome == Outcome::failed,
          .message = std::move(message)};
}

// pytest spells a test's module and classes with dots. Gives the file, and leaves the classes in `dotted`.
std::string take_python_file(std::string& dotted, const workspace::ProjectFiles& files) {
  for (auto end = dotted.size(); end != std::string::npos && end > 0; end = dotted.rfind('.', end - 1)) {
    std::string path = replace_all(dotted.substr(0, end), ".", "/") + ".py";
    if (!files.has_file(path)) continue;
    dotted.erase(0, end + 1);
    return path;
  }
  return "";
}

Item junit_item(const pugi::xml_node& test, const ReportSource& source) {
  std::string name = test.attribute("name").value();
  std::string group = test.attribute("classname").value();
  const std::string declared = source.relative(test.attribute("file").value());
  const pugi::xml_node problem = !test.child("failure").empty() ? test.child("failure") : test.child("error");
  const std::string_view headline = problem.attribute("message").value();
  std::string message = problem.text().empty() ? std::string(headline) : problem.text().get();
  if (problem.text().empty() && !problem.empty()) message += fmt::format("\n{}", test.child_value("system-out"));
  if (headline == "collection failure") {
    std::string dotted = group.empty() ? name : group + "." + name;
    const std::string file = source.files.has_file(declared) ? declared : take_python_file(dotted, source.files);
    return unit_item(file.empty() ? replace_all(dotted, ".", "/") : file, Outcome::failed, source.relative(message));
  }
  std::string file = source.files.has_file(group) ? std::exchange(group, "") : take_python_file(group, source.files);
  if (file.empty() && source.files.has_file(declared)) file = declared;
  Strings parts = {file, group == name ? "" : group, name};
  std::erase(parts, "");
  Item item{.id = join(parts, "::"), .unit = file, .file = file, .message = source.relative(message)};
  const auto parameters = name.ends_with(']') ? name.find('[') : std::string::npos;
  item.name = item.id.substr(0, item.id.size() - name.size() + std::min(parameters, name.size()));
  item.line = declared == file && !test.attribute("line").empty() ? test.attribute("line").as_int() + 1 : 0;
  item.errored = std::string_view(problem.name()) == "error";
  const std::string_view status = test.attribute("status").value();
  const bool skipped = !test.child("skipped").empty() || status == "disabled" || status == "notrun";
  item.outcome = !problem.empty() ? Outcome::failed : skipped ? Outcome::skipped : Outcome::passed;
  return item;
}

class GoEvents {
 public:
  GoEvents(const ReportSource& source, Report& report) : source_(source), report_(report) {
    static const Pattern module_line(R"((?m)^module\s+"?([^\s"]+))");
    const std::string manifest = source.files.read("go.mod");
    if (const auto found = module_line.find(manifest)) module_ = (*found)[1];
  }

  void read(std::string_view line) {
    // Before Go 1.24, build errors come as plain text.
    static const Pattern build_failed(R"(^FAIL\s+(\S+) \[(?:build|setup) failed\])");
    const Json event = line.starts_with('{') ? parse_json(line, "").value_or(Json()) : Json();
    const std::string action = text_at(event, "Action");
    const std::string package = text_at(event, "Package");
    if (const auto failed = build_failed.find(line)) {
      end_package(std::string((*failed)[1]), Outcome::failed, build_errors_[""]);
    } else if (action.empty()) {
      build_errors_[""].append(line).push_back('\n');
    } else if (action == "build-output") {
      build_errors_[text_at(event, "ImportPath")] += text_at(event, "Output");
    } else if (action == "output" || action == "run") {
      const std::string output = text_at(event, "Output");
      running_[package][text_at(event, "Test")] += output.starts_with("=== ") ? "" : output;
    } else if (action == "pass" || action == "fail" || action == "skip") {
      const Outcome outcome = action == "pass"   ? Outcome::passed
                              : action == "fail" ? Outcome::failed
                                                 : Outcome::skipped;
      if (event.contains("Test")) {
        end_test(package, text_at(event, "Test"), outcome);
      } else {
        end_package(package, outcome,
                    event.contains("FailedBuild") ? build_errors_[text_at(event, "FailedBuild")] : "");
      }
    }
  }

 private:
  std::string folder_of(const std::string& package) const {
    return package == module_ || package.starts_with(module_ + "/") ? "." + package.substr(module_.size()) : package;
  }

  void end_test(const std::string& package, const std::string& test, Outcome outcome) {
    const std::string unit = folder_of(package);
    const std::string place = unit == "." ? "" : unit.substr(unit.starts_with("./") ? 2 : 0) + ".";
    const std::string output = std::move(running_[package][test]);
    running_[package].erase(test);
    if (outcome == Outcome::failed) with_failures_.insert(package);
    if (outcome == Outcome::failed && output.contains("\ngoroutine ")) report_.cut_short.insert(unit);
    report_.items.push_back({.id = place + test,
                             .name = place + test.substr(0, test.find('/')),
                             .unit = unit,
                             .outcome = outcome,
                             .message = outcome == Outcome::failed ? source_.relative(output) : ""});
  }

  void end_package(const std::string& package, Outcome outcome, const std::string& build_errors) {
    const std::string output = std::move(running_[package][""]);
    running_[package].erase("");
    // A test that never ended took the process down with it.
    while (!running_[package].empty()) {
      report_.cut_short.insert(folder_of(package));
      end_test(package, std::string(running_[package].begin()->first), Outcome::failed);
    }
    const bool crashed_outside_tests =
        output.contains("\ngoroutine ") && report_.cut_short.insert(folder_of(package)).second;
    const bool unexplained = outcome == Outcome::failed && (crashed_outside_tests || !with_failures_.contains(package));
    report_.items.push_back(unit_item(folder_of(package), unexplained ? Outcome::failed : Outcome::passed,
                                      unexplained ? source_.relative(build_errors + output) : ""));
  }

  const ReportSource& source_;
  Report& report_;
  std::string module_;
  std::map<std::string, std::map<std::string, std::string>> running_;  // output by package and test
  std::map<std::string, std::string> build_errors_;
  std::set<std::string> with_failures_;
};

// Vitest's report leaves out unhandled errors and those of a `describe`'s hooks, so they are read from its output.
void add_vitest_errors(const ReportSource& source, Report& report) {
  static const Pattern colour(R"(\x1b\[[\d;]*m)");
  static const Pattern failed_suites(R"((?s)⎯ Failed Suites \d+ ⎯(.*?)(?:⎯ Failed Tests |⎯ Unhandled Errors |$))");
  static const Pattern suite(R"((?m)^ FAIL +(?:\|.*?\| +)?(.+?)(?: > | \[ ).*\n[^⎯]*)");
  static const Pattern unhandled(R"((?s)Vitest caught (\d+) unhandled error.*)");
  static const Pattern origin(R"re((?s).*?This error originated in "([^"]+)")re");
  const auto add = [&](std::string_view file, std::string_view message) {
    const auto is_known = [&](const Item& item) { return item.kind == Item::Kind::unit && item.name == file; };
    if (std::ranges::none_of(report.items, is_known))
      report.items.push_back(unit_item(std::string(file), Outcome::failed, source.relative(message)));
  };
  const auto own = [&](std::string_view file) { return source.files.has_file(file) ? file : ""; };
  const std::string output = colour.replace_all(source.complaint, "");
  if (const auto section = failed_suites.find(output)) {
    for (const auto& each : suite.find_all((*section)[1])) add(own(each[1]), each[0]);
  }
  if (const auto section = unhandled.find(output)) {
    const auto placed = origin.find_all((*section)[0]);
    for (const auto& each : placed) add(own(each[1]), each[0]);
    if (std::to_string(placed.size()) != (*section)[1]) add("", (*section)[0]);
  }
}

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

std::string ReportSource::relative(std::string_view text) const {
  std::string shorter = replace_all(text, "file://" + replace_all(project, " ", "%20") + "/", "");
  return replace_all(replace_all(shorter, "file://" + project + "/", ""), project + "/", "");
}

bool read_junit(std::string_view text, const ReportSource& source, Report& report) {
  pugi::xml_document document;
  if (!document.load_buffer(text.data(), text.size())) return false;
  for (const auto& found : document.select_nodes("//testcase")) {
    if (!found.node().attribute("name").empty()) report.items.push_back(junit_item(found.node(), source));
  }
  return true;
}

bool read_jest(std::string_view text, const ReportSource& source, Report& report) {
  // The cases of one `each` table differ in the values written into their titles.
  static const Pattern values(R"(-?\d+(\.\d+)?|"[^"]*"|'[^']*'|\[[^\]]*\]|\b(true|false|null|undefined)\b)");
  const Json document = parse_json(text, "").value_or(Json());
  const bool is_jest = document.contains("numRuntimeErrorTestSuites");
  for (const auto& suite : field(document, "testResults")) {
    const std::string file = source.relative(text_at(suite, "name"));
    bool has_failure = false;
    for (const auto& test : field(suite, "assertionResults")) {
      const std::string title(trim(text_at(test, "fullName")));
      const std::string status = text_at(test, "status");
      has_failure = has_failure || status == "failed";
      report.items.push_back({.id = fmt::format("{}::{}", file, title),
                              .name = fmt::format("{}::{}", file, values.replace_all(title, "_")),
                              .unit = file,
                              .file = file,
                              .line = static_cast<int>(number_at(field(test, "location"), "line")),
                              .outcome = status == "passed"   ? Outcome::passed
                                         : status == "failed" ? Outcome::failed
                                                              : Outcome::skipped,
                              .message = source.relative(join(strings_at(test, "failureMessages"), "\n"))});
    }
    // Jest's message repeats the failures of the tests. The others' holds only what failed outside them.
    const std::string message = text_at(suite, "message");
    const bool has_own_error = is_jest ? message.contains("Test suite failed to run") : !message.empty();
    if (text_at(suite, "status") == "failed" && (has_own_error || !has_failure))
      report.items.push_back(unit_item(file, Outcome::failed, source.relative(message)));
  }
  if (!report.items.empty()) add_vitest_errors(source, report);
  return field(document, "testResults").is_array();
}

bool read_go(std::string_view text, const ReportSource& source, Report& report) {
  GoEvents events(source, report);
  for (const auto line : split_lines(text)) events.read(line);
  return !report.items.empty() || text.contains("matched no packages");
}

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
