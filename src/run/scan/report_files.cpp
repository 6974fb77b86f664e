#include "lang/reports/formats.hpp"
#include "run/scan/signals.hpp"
#include "util/formats/percent_decoding.hpp"
#include "util/os/temporary.hpp"

namespace korun::scan {
namespace {

constexpr std::size_t largest_report_file = std::size_t{64} << 20U;

std::string path_of_uri(std::string_view uri, const Path& project) {
  static const Pattern scheme(R"(^file:(//[^/]*)?)");
  const Path path = Path(percent_decoded(scheme.replace_all(uri, ""))).lexically_normal();
  return is_inside(path, project) ? path.lexically_relative(project) : path;
}

// A base outside the project is where another machine had it, so the path is then taken from the project.
std::string path_of_artifact(const Json& location, const Json& run, const Path& project) {
  constexpr int deepest = 16;  // bases may form a circle
  Path path = path_of_uri(text_at(location, "uri"), project);
  const Json* link = &location;
  for (int depth = 0; depth < deepest && !path.empty() && !text_at(*link, "uri").starts_with("file:"); ++depth) {
    link = &field(field(run, "originalUriBaseIds"), text_at(*link, "uriBaseId"));
    const Path base = path_of_uri(text_at(*link, "uri"), project);
    if (base.is_relative()) path = (base / path).lexically_normal();
  }
  return path;
}

std::string level_of(const Json& result, const Json& run) {
  if (result.contains("level")) return text_at(result, "level");
  const std::string id = result.contains("ruleId") ? text_at(result, "ruleId") : text_at(field(result, "rule"), "id");
  const Json& tool = field(run, "tool");
  std::vector<const Json*> components = {&field(tool, "driver")};
  for (const auto& each : field(tool, "extensions")) components.push_back(&each);
  for (const Json* component : components) {
    std::size_t index = 0;
    for (const auto& rule : field(*component, "rules")) {
      if (id.empty() ? field(result, "ruleIndex") == index++ : text_at(rule, "id") == id)
        return text_at(field(rule, "defaultConfiguration"), "level");
    }
  }
  return "";
}

bool is_open_result(const Json& result) {
  const std::string kind = text_at(result, "kind");
  const bool suppressed = std::ranges::any_of(field(result, "suppressions"),
                                              [](const Json& each) { return text_at(each, "status") != "rejected"; });
  return (kind.empty() || kind == "fail") && !suppressed && text_at(result, "baselineState") != "absent";
}

void add_sarif_run(const Json& run, const Path& project, std::vector<Suggestion>& found) {
  struct InFile {
    Strings lines;
    bool has_error = false;
  };
  const std::string named = text_at(field(field(run, "tool"), "driver"), "name");
  const std::string tool = named.empty() ? "SARIF" : named;
  std::map<std::string, InFile> by_file;
  for (const auto& result : field(run, "results")) {
    const std::string level = level_of(result, run);
    if (!is_open_result(result) || level == "none") continue;
    const Json& locations = field(result, "locations");
    const Json& place = field(locations.empty() ? locations : locations.front(), "physicalLocation");
    InFile& file = by_file[path_of_artifact(field(place, "artifactLocation"), run, project)];
    file.has_error = file.has_error || level == "error";
    file.lines.push_back(fmt::format("{}: {} {}", number_at(field(place, "region"), "startLine"),
                                     text_at(result, "ruleId"), first_line(text_at(field(result, "message"), "text"))));
  }
  for (const auto& [file, findings] : by_file) {
    const std::string place = file.empty() ? "the project" : file;
    found.push_back({.signal = "sarif",
                     .title = fmt::format("Fix {} in {}", count_of(findings.lines.size(), tool + " finding"), place),
                     .description = fmt::format("{} reported, by line:\n{}", tool, join(findings.lines, "\n")),
                     .priority = findings.has_error ? "high" : "normal",
                     .labels = {"lint", "scan"},
                     .key = fmt::format("sarif:{}:{}", lower(tool), file)});
    if (path_exists(project / file) && Path(file).is_relative() && !file.empty() && !file.starts_with(".."))
      found.back().files = {file};
  }
}

// The gates' reader knows a test's file by looking in a tree, for which the names are enough.
Result<std::optional<Report>> read_junit_file(const ScanInput& input, std::string_view text) {
  const TemporaryFolder scratch = TRY(TemporaryFolder::make());
  const workspace::Site site{.objects = workspace::ObjectStore(scratch.path())};
  TRY(site.objects.prepare());
  std::vector<workspace::Entry> entries;
  entries.reserve(input.files().size());
  for (const auto& path : input.files()) entries.push_back({path});
  const workspace::ProjectFiles files(site, TRY(workspace::Tree::make(site.objects, std::move(entries), {})));
  Report report;
  if (!lang::read_junit(text, {lang::Gate(), files, input.folder()}, report)) return std::nullopt;
  if (report.items.empty() && !text.contains("<testsuite")) return std::nullopt;
  return report;
}

}  // namespace

Result<std::vector<Suggestion>> report_signals(const ScanInput& input, const Path& report) {
  const auto whole = read_file(report, largest_report_file);
  if (!whole) return fail(Fault::bad_input, "--report: {}", whole.error().message);
  const std::string_view text = trim(without_bom(*whole));
  auto unknown = fail(Fault::bad_input, "{} is neither a SARIF file nor a JUnit one", report.string());
  std::vector<Suggestion> found;
  if (text.starts_with('{')) {
    const auto sarif = parse_json(text, report.string());
    if (!sarif) return fail(Fault::bad_input, "{}", sarif.error().message);
    if (!field(*sarif, "runs").is_array()) return unknown;
    for (const auto& run : field(*sarif, "runs")) add_sarif_run(run, input.folder(), found);
    return found;
  }
  const auto tests = TRY(read_junit_file(input, *whole));
  if (!tests) return unknown;
  std::set<std::string> seen;
  for (const auto& item : tests->items) {
    if (!item.red() || !seen.insert(item.name).second) continue;
    found.push_back(
        {.signal = "junit",
         .title = "Fix failing test " + item.name,
         .description = fmt::format("{} failed in {}:\n{}", item.id, report.filename().string(), item.message),
         .priority = "high",
         .labels = {"bug", "scan"},
         .files = item.file.empty() ? Strings() : Strings{item.file},
         .key = "junit:" + item.name});
  }
  return found;
}

}  // namespace korun::scan
