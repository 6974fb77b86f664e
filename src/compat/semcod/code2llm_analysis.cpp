#include "compat/semcod/code2llm_analysis.hpp"

#include "util/os/walk.hpp"

namespace korun::compat {
namespace {

// One kind of line in the analysis. Its title and its own file are made of the pattern's groups.
struct AnalysisLine {
  std::string signal;
  Pattern pattern;
  std::string title;
  std::string priority;
  Strings labels;
  std::string advice;
  std::string file;
};

const std::vector<AnalysisLine>& analysis_lines() {
  static const std::vector<AnalysisLine> rows = {
      {"code2llm_dup",
       Pattern(R"(^🔴\s+DUP\s+(\d+)\s+class(?:es)?\s+duplicated.*)"),
       R"(Remove \1 duplicated classes (code2llm analysis))",
       "high",
       {"duplication"},
       "Keep one copy of each."},
      {"code2llm_god",
       Pattern(R"(^🔴\s+GOD\s+(\S+)\s*=\s*\d+L,.*)"),
       R"(Split god module: \1)",
       "high",
       {"god-module"},
       "Give each of its jobs a module of its own.",
       R"(\1)"},
      {"code2llm_cc",
       Pattern(R"(^🟡\s+CC\s+(\S+)\s+CC=(\d+)\s+\(limit:\s*(\d+)\).*)"),
       R"(Reduce cyclomatic complexity: \1 (CC=\2, limit=\3))",
       "normal",
       {"complexity"},
       "Break it into functions with fewer branches."},
      {"code2llm_refactor",
       Pattern(R"(^\d+\.\s+(.+?)\s*\([^)]+\)$)"),
       R"(code2llm refactor: \1)",
       "normal",
       {},
       "Carry out this step."},
      {"code2llm_layer_hotspot",
       Pattern(R"(^│\s*!!\s+(\S+)\s+(\d{1,9})L\s+\d+C\s+\d+m\s+CC=(\d{1,9}).*)"),
       R"(Split large module: \1)",
       "normal",
       {"architecture", "large-module"},
       "Cover it with tests, then move its separate parts out."}};
  return rows;
}

Json analysis_evidence(const Path& project, const std::string& file, std::string_view text) {
  const Stamp stamp = stamp_of(project / file).value_or(Stamp());
  const Json artifact = {
      {"path", file}, {"size_bytes", stamp.size}, {"mtime_ns", stamp.modified_ns}, {"sha256", sha256_hex(text)}};
  return {{"schema", "koru.ticket_evidence.v1"},
          {"kind", "code2llm_analysis"},
          {"artifact", artifact},
          {"regenerate_command", "code2llm . -f all -o project --no-chunk --exclude '*.md'"},
          {"staleness_check", "If a fresh analysis has another sha256, this ticket may be out of date."}};
}

// Empty if the module is not worth a ticket.
std::string hotspot_priority(const Pattern::Groups& groups) {
  const auto lines = parse_integer(groups[2]).value_or(0);
  const auto complexity = parse_integer(groups[3]).value_or(0);
  if (lines >= 800 || complexity >= 14) return "high";
  return lines >= 500 || complexity >= 12 ? "normal" : "";
}

}  // namespace

std::vector<scan::Suggestion> code2llm_signals(const Path& project, const std::string& file, std::string_view text) {
  static const Pattern heading(R"(^[A-Z]{4,})");
  constexpr int most_hotspots = 5;
  const Json evidence = analysis_evidence(project, file, text);
  std::vector<scan::Suggestion> found;
  std::set<std::string> seen;
  bool among_steps = false;
  int hotspots = 0;
  for (const auto raw : split_lines(text)) {
    if (heading.found_in(raw)) among_steps = raw.starts_with("REFACTOR");
    const std::string_view line = trim(raw);
    for (const auto& row : analysis_lines()) {
      const auto groups = row.pattern.find(line);
      if (!groups || (row.signal == "code2llm_refactor" && !among_steps)) continue;
      if (!seen.insert(fmt::format("{} {}", row.signal, (*groups)[1])).second) continue;
      const bool is_hotspot = row.signal == "code2llm_layer_hotspot";
      scan::Suggestion suggestion{.signal = row.signal,
                                  .title = row.pattern.replace_all(line, row.title),
                                  .description = fmt::format("`{}` says:\n  {}\n{}", file, line, row.advice),
                                  .priority = is_hotspot ? hotspot_priority(*groups) : row.priority,
                                  .labels = {"code2llm"},
                                  .context = {{"evidence", evidence}}};
      if (suggestion.priority.empty() || (is_hotspot && ++hotspots > most_hotspots)) continue;
      append(suggestion.labels, row.labels);
      append(suggestion.labels, {"refactor", "scan"});
      if (!row.file.empty()) suggestion.files.push_back(row.pattern.replace_all(line, row.file));
      suggestion.files.push_back(file);
      if (row.signal == "code2llm_god" || row.signal == "code2llm_refactor")
        suggestion.key = "semcod:code2llm:refactor:" + suggestion.files.front();
      found.push_back(std::move(suggestion));
    }
  }
  return found;
}

}  // namespace korun::compat
