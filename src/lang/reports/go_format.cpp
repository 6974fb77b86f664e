#include "lang/reports/formats.hpp"

namespace korun::lang {
namespace {

class GoEvents {
 public:
  GoEvents(const ReportSource& source, Report& report) : source_(source), report_(report) {
    static const Pattern module_line(R"((?m)^module\s+"?([^\s"]+))");
    for (const auto& path : source.files.matching(source.files.has_file("go.work") ? "go.mod" : "/go.mod")) {
      const std::string manifest = source.files.read(path);
      const std::string folder = Path(path).parent_path();
      if (const auto found = module_line.find(manifest))
        modules_.emplace((*found)[1], folder.empty() ? "." : "./" + folder);
    }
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
    // The longest name comes first.
    for (const auto& [module, folder] : modules_) {
      if (package == module || package.starts_with(module + "/")) return folder + package.substr(module.size());
    }
    return package;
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
  std::map<std::string, std::string, std::greater<>> modules_;         // the folder of each
  std::map<std::string, std::map<std::string, std::string>> running_;  // output by package and test
  std::map<std::string, std::string> build_errors_;
  std::set<std::string> with_failures_;
};

}  // namespace

bool read_go(std::string_view text, const ReportSource& source, Report& report) {
  GoEvents events(source, report);
  for (const auto line : split_lines(text)) events.read(line);
  return !report.items.empty() || text.contains("matched no packages");
}

}  // namespace korun::lang
