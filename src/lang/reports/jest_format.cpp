#include "lang/reports/formats.hpp"

namespace korun::lang {
namespace {

// Vitest's report leaves out unhandled errors and those of a `describe`'s hooks, so they are read from its output.
void add_vitest_errors(const ReportSource& source, Report& report) {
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
  const std::string_view output = source.complaint;
  if (const auto section = failed_suites.find(output)) {
    for (const auto& each : suite.find_all((*section)[1])) add(own(each[1]), each[0]);
  }
  if (const auto section = unhandled.find(output)) {
    const auto placed = origin.find_all((*section)[0]);
    for (const auto& each : placed) add(own(each[1]), each[0]);
    if (std::to_string(placed.size()) != (*section)[1]) add("", (*section)[0]);
  }
}

}  // namespace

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

}  // namespace korun::lang
