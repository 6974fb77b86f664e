#include "lang/reports/formats.hpp"

namespace korun::lang {
namespace {

struct Finding {
  std::string_view file;
  double line = 0;
  std::string rule;
  std::string_view message;
  bool breaks = false;
};

// False if the file is not one of the project's.
bool add_finding(const Finding& finding, const ReportSource& source, Report& report) {
  static const Pattern numbers(R"(\b\d+\b)");
  const std::string file = Path(source.relative(finding.file)).lexically_normal();
  if (!source.files.has_file(file)) return false;
  if (source.gate.skip.match(file)) return true;
  const std::string message(trim(fmt::format("{} {}", finding.rule, source.relative(finding.message))));
  report.items.push_back({.kind = finding.breaks || source.gate.compiles ? Item::Kind::breakage : Item::Kind::finding,
                          .id = numbers.replace_all(message, "N"),
                          .name = file,
                          .file = file,
                          .line = static_cast<int>(finding.line),
                          .message = message});
  return true;
}

double line_number(std::string_view digits) { return static_cast<double>(parse_integer(digits).value_or(0)); }

}  // namespace

bool read_ruff(std::string_view text, const ReportSource& source, Report& report) {
  const Json findings = parse_json(text, "").value_or(Json());
  for (const auto& each : findings) {
    const std::string code = text_at(each, "code");
    add_finding({text_at(each, "filename"), number_at(field(each, "location"), "row"), code, text_at(each, "message"),
                 code.empty() || code == "E999" || code == "invalid-syntax"},
                source, report);
  }
  return findings.is_array();
}

bool read_eslint(std::string_view text, const ReportSource& source, Report& report) {
  const Json files = parse_json(text, "").value_or(Json());
  for (const auto& file : files) {
    for (const auto& each : field(file, "messages")) {
      if (number_at(each, "severity") < 2) continue;
      add_finding({text_at(file, "filePath"), number_at(each, "line"), text_at(each, "ruleId"),
                   text_at(each, "message"), field(each, "fatal") == true},
                  source, report);
    }
  }
  return files.is_array();
}

bool read_lines(std::string_view text, const ReportSource& source, Report& report) {
  static const Pattern located(R"(^(vet: |  )?(\S.*?)(?::(\d+)(?::\d+)?|\((\d+),\d+\))(?::\s+| - )(?:error:? )?(.*))");
  static const Pattern not_parsed(
      R"(^TS1\d\d\d:|^syntax error|^expected |no required module|missing go\.sum|is not in (std|GOROOT))");
  bool understood = trim(text).empty();
  for (const auto line : split_lines(text)) {
    const auto found = located.find(line);
    if (!found) continue;
    const auto& groups = *found;
    if (groups[5].starts_with("note: ")) continue;
    const bool breaks = groups[1] == "vet: " || not_parsed.found_in(groups[5]);
    understood = add_finding({groups[2], line_number(groups[groups[3].empty() ? 4 : 3]), "", groups[5], breaks}, source,
                             report) ||
                 understood;
  }
  return understood;
}

bool read_files(std::string_view text, const ReportSource& source, Report& report) {
  static const Pattern listed(R"(^(?:[Ww]ould reformat:? |\s*--> )?(.+?)(?::\d+:\d+)?$)");
  static const Pattern not_parsed(
      R"(^(?:error: Failed to parse |\[error\] )?(\S.*?)(?::(\d+):\d+:|: SyntaxError:) (.*))");
  bool understood = trim(text).empty();
  for (const auto line : split_lines(text)) {
    if (const auto error = not_parsed.find(line)) {
      understood =
          add_finding({(*error)[1], line_number((*error)[2]), "", (*error)[3], true}, source, report) || understood;
    } else if (const auto file = listed.find(line)) {
      understood = add_finding({(*file)[1], 0, "", "is not formatted"}, source, report) || understood;
    }
  }
  return understood;
}

}  // namespace korun::lang
