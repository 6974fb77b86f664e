#include "agent/findings.hpp"

#include <map>

#include "config/version.hpp"
#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/sarif.hpp"

namespace korun::agent {
namespace {

constexpr std::array<std::string_view, 3> severity_names{"blocker", "major", "minor"};
constexpr std::size_t most_findings_in_reply = 100;

std::string without_spaces(std::string_view text) {
  std::string bare(text);
  std::erase_if(bare, [](char letter) { return letter == ' ' || letter == '\t'; });
  return bare;
}

// Without the backticks, the line number and the comment that a model may copy along.
std::string quoted_code(std::string_view text) {
  static const Pattern wrapping(R"(^`*(?:\d+\t)?\s*(.*?)`*(?:\s+(?:#|//) .*)?$)");
  return std::string(wrapping.find(trim(text)).value_or(Pattern::Groups{"", ""})[1]);
}

}  // namespace

std::string Finding::fingerprint() const { return sha256_hex(path + "\n" + without_spaces(code)).substr(0, 16); }

std::string_view name_of(Finding::Severity severity) { return severity_names.at(std::to_underlying(severity)); }

std::string_view finding_format() {
  return
#include "agent/finding_format.md.inc"
      ;
}

std::optional<std::vector<Finding>> read_findings(std::string_view reply) {
  static const Pattern heading(
      R"((?i)^(?:[\s#*`-]|\d+\. )*([^:`*]+?)[`*]*:(\d{1,8})(?:[-:]\d+)?\W+(blocker|major|minor)\b)");
  static const Pattern detail(R"((?i)^[\s*-]*(code|before|what|why|fix)\**:\** *(.*))");
  std::vector<Finding> findings;
  for (const auto line : split_lines(reply)) {
    if (const auto found = heading.find(line)) {
      if (findings.size() == most_findings_in_reply) break;
      const auto severity = std::ranges::find(severity_names, lower((*found)[3])) - severity_names.begin();
      findings.push_back({std::string((*found)[1]), static_cast<int>(*parse_integer((*found)[2])),
                          static_cast<Finding::Severity>(severity)});
    } else if (const auto given = findings.empty() ? std::nullopt : detail.find(line)) {
      const std::string label = lower((*given)[1]);
      Finding& finding = findings.back();
      std::string& text = label == "fix" ? finding.fix : finding.problem;
      if (label == "code" || label == "before") {
        finding.code = quoted_code((*given)[2]);
      } else {
        text = shorten(trim(fmt::format("{} {}", text, (*given)[2])), 1000);
      }
    }
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.problem.empty(); });
  static const Pattern all_clear(R"((?i)\bNO[_ ]ISSUES\b)");
  static const Pattern finds_fault(R"((?i)\b(blocker|major|minor|line \d+|cannot|otherwise|except|however|but)\b)");
  if (findings.empty() && (!all_clear.found_in(reply) || finds_fault.found_in(reply))) return std::nullopt;
  return findings;
}

bool anchor_finding(Finding& finding, std::string_view file) {
  const auto lines = split_lines(without_bom(file));
  const std::string quoted = without_spaces(finding.code);
  int best = 0;
  for (int number = 1; std::cmp_less_equal(number, lines.size()); ++number) {
    const std::string bare = without_spaces(lines[number - 1]);
    const bool fits = quoted.empty() ? number == finding.line && !bare.empty() : bare.contains(quoted);
    if (fits && (best == 0 || std::abs(number - finding.line) < std::abs(best - finding.line))) best = number;
  }
  if (best == 0) return false;
  finding.line = best;
  finding.code = printable(shorten(trim(lines[best - 1]), 300));
  return true;
}

std::vector<Finding> merged_findings(std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, {},
                           [](const Finding& each) { return std::tie(each.severity, each.path, each.line); });
  std::vector<Finding> merged;
  std::map<std::pair<std::string, int>, std::size_t> places;
  for (auto& finding : findings) {
    const auto [place, is_new] = places.emplace(std::pair(finding.path, finding.line), merged.size());
    if (is_new) {
      merged.push_back(std::move(finding));
    } else if (Finding& first = merged[place->second]; !lower(first.problem).contains(lower(finding.problem))) {
      first.problem += " " + finding.problem;
      first.fix = trim(first.fix + " " + finding.fix);
    }
  }
  return merged;
}

Plan plan_for_findings(const std::vector<Finding>& findings) {
  Plan plan;
  std::map<std::string, std::size_t> places;
  for (const auto& finding : findings) {
    const auto [place, is_new] = places.emplace(finding.path, plan.steps.size());
    if (is_new) plan.steps.push_back({.title = "Fix " + finding.path, .files = {finding.path}});
    std::string& text = plan.steps[place->second].text;
    text += fmt::format("{}Line {}, `{}`: {}", text.empty() ? "" : "\n\n", finding.line, finding.code,
                        trim(finding.problem + " " + finding.fix));
  }
  return plan;
}

Json finding_to_json(const Finding& finding) {
  return {{"path", finding.path}, {"line", finding.line},       {"severity", name_of(finding.severity)},
          {"code", finding.code}, {"problem", finding.problem}, {"fix", finding.fix}};
}

Json findings_to_sarif(const std::vector<Finding>& findings) {
  constexpr std::array levels{"error", "warning", "note"};
  std::vector<SarifResult> results;
  results.reserve(findings.size());
  for (const auto& finding : findings) {
    results.push_back({std::string(name_of(finding.severity)),
                       levels.at(std::to_underlying(finding.severity)),
                       std::string(trim(finding.problem + " " + finding.fix)),
                       finding.path,
                       {{"startLine", finding.line}, {"snippet", {{"text", finding.code}}}},
                       finding.fingerprint()});
  }
  return sarif_log("korun review", config::korun_version(), results);
}

}  // namespace korun::agent
