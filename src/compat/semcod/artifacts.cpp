#include "compat/semcod/code2llm_analysis.hpp"
#include "compat/semcod/scan_signals.hpp"
#include "util/formats/yaml.hpp"

namespace korun::compat {
namespace {

constexpr std::string_view artifact_table =
#include "compat/semcod/artifacts.yaml.inc"
    ;

struct Artifact {
  std::string file;
  std::string text;
};

struct ArtifactTally {
  double count = 0;
  bool is_severe = false;
};

void notice_unreadable(const scan::ScanInput& input, const std::string& problem) {
  input.context().notice("a report was left out: " + problem);
}

std::optional<Artifact> first_artifact(const scan::ScanInput& input, const Strings& files) {
  for (const auto& file : files) {
    if (!path_exists(input.folder() / file)) continue;
    if (auto text = input.read(file, max_yaml_bytes)) return Artifact{file, *std::move(text)};
    notice_unreadable(input, file + " is behind a link, or not a file of at most 64 MiB");
  }
  return std::nullopt;
}

bool says_failure(const Json& value) {
  static const Pattern word(R"((?i)^\s*(fail|failed|failure|errors?|red|critical)\s*$)");
  return value.is_string() && word.found_in(value.get_ref<const std::string&>());
}

double amount_in(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (value.is_array()) return static_cast<double>(value.size());
  if (value == true || says_failure(value)) return 1;
  return value.is_string() ? static_cast<double>(parse_integer(trim(value.get<std::string>())).value_or(0)) : 0;
}

double sum_under_keys(const Json& value, const Strings& keys) {
  double sum = 0;
  if (!value.is_structured()) return sum;
  for (const auto& [written, each] : value.items()) {
    const std::string key = replace_all(lower(written), "-", "_");
    if (has(keys, key) || (key == "status" && says_failure(each))) {
      sum += amount_in(each);
    } else {
      sum += sum_under_keys(each, keys);
    }
  }
  return sum;
}

ArtifactTally tally_vallm(std::string_view text) {
  const auto count = [&](std::string_view heading) {
    const auto found = Pattern(fmt::format(R"((?m)^\s*{}\[(\d+)\])", heading)).find(text);
    return found ? static_cast<double>(parse_integer((*found)[1]).value_or(0)) : 0;
  };
  const double errors = count("ERRORS");
  const double warnings = count("WARNINGS");
  return {errors > 0 || warnings >= 10 ? errors + warnings : 0, errors > 0};
}

ArtifactTally tally_jscpd(const Json& report) {
  const Json& total = field(field(report, "statistics"), "total");
  const double lines = number_at(total, "duplicatedLines");
  return {lines, lines >= 50000 || number_at(total, "percentage") >= 15};
}

Result<ArtifactTally> tally_artifact(const Json& row, const Artifact& artifact) {
  const auto& [file, text] = artifact;
  if (text_at(row, "own") == "vallm") return tally_vallm(text);
  if (row.contains("lines"))
    return ArtifactTally{static_cast<double>(Pattern(text_at(row, "lines")).find_all(text).size())};
  const Json report = TRY(file.ends_with(".json") ? parse_json(text, file) : parse_yaml(text, file));
  if (text_at(row, "own") == "jscpd") return tally_jscpd(report);
  if (row.contains("keys")) return ArtifactTally{sum_under_keys(report, strings_at(row, "keys"))};
  const Json& groups =
      report.is_array() ? report : field(report, field(report, "groups").empty() ? "clusters" : "groups");
  return ArtifactTally{groups.is_array() ? amount_in(groups) : 0};
}

}  // namespace

std::vector<scan::Suggestion> artifact_signals(const scan::ScanInput& input) {
  static const Json rows = *parse_yaml(artifact_table, "the table of artifacts");
  std::vector<scan::Suggestion> found;
  if (const auto analysis =
          first_artifact(input, {"project/analysis.toon.yaml", "project/analysis.toon", "analysis.toon.yaml"})) {
    found = code2llm_signals(input.folder(), analysis->file, analysis->text);
  }
  for (const auto& row : rows) {
    const auto artifact = first_artifact(input, strings_at(row, "files"));
    if (!artifact) continue;
    const auto tally = tally_artifact(row, *artifact);
    if (!tally) notice_unreadable(input, tally.error().message);
    if (!tally || !(tally->count >= row.value("least", 1.0))) continue;
    const bool is_severe = tally->is_severe || (row.contains("high") && tally->count >= number_at(row, "high"));
    const std::string count = count_of(static_cast<std::size_t>(std::min(tally->count, 1e15)), text_at(row, "counts"));
    found.push_back({.signal = text_at(row, "signal"),
                     .title = text_at(row, "title"),
                     .description = fmt::format("`{}` reports {}. Fix the worst first, then run `{}` to write it anew.",
                                                artifact->file, count, text_at(row, "again")),
                     .priority = is_severe ? "high" : "normal",
                     .labels = strings_at(row, "labels"),
                     .files = {artifact->file}});
    found.back().labels.emplace_back("scan");
  }
  return found;
}

}  // namespace korun::compat
