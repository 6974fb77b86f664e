#include "run/scan/signals.hpp"
#include "util/core/parallel.hpp"

namespace korun::scan {
namespace {

constexpr std::size_t largest_source_file = std::size_t{1} << 20U;

struct MarkedFile {
  std::string path;
  std::size_t count = 0;
  std::string lines;
};

void count_markers(const ScanInput& input, MarkedFile& file) {
  static const Pattern marker(R"(\b(?:TODO|FIXME|XXX|HACK)[: (])");
  constexpr std::size_t most_lines_quoted = 10;
  const std::string text = input.read(file.path, largest_source_file).value_or("");
  if (!marker.found_in(text) || text.contains('\0')) return;
  std::size_t number = 0;
  for (const auto line : split_lines(text)) {
    ++number;
    const std::size_t found = marker.find_all(line).size();
    if (found > 0 && file.count < most_lines_quoted)
      file.lines += fmt::format("\n{}: {}", number, shorten(trim(line), 160));
    file.count += found;
  }
}

void add_todo_markers(const ScanInput& input, std::vector<Suggestion>& found) {
  static const Globs not_code({"*.md",   "*.rst",   "*.txt",   "*.adoc", "*.json", "*.jsonl", "*.ipynb",  "*.lock",
                               "*.csv",  "*.tsv",   "*.log",   "*.svg",  "*.map",  "*.min.*", "*.po",     "*.patch",
                               "*.diff", "*.toon*", "*.sarif", ".env*",  "*.pem",  "*.key",   "/secrets/"});
  constexpr std::size_t fewest_markers = 3;
  constexpr std::size_t most_files = 10;
  std::vector<MarkedFile> files;
  for (const auto& path : input.files()) {
    if (!not_code.match(path)) files.push_back({path});
  }
  std::ignore = in_parallel(files.size(), [&](std::size_t each) -> Result<> {
    if (!input.context().stop.stop_requested()) count_markers(input, files[each]);
    return {};
  });
  std::erase_if(files, [](const MarkedFile& file) { return file.count < fewest_markers; });
  std::ranges::stable_sort(files, std::greater(), &MarkedFile::count);
  files.resize(std::min(files.size(), most_files));
  for (const auto& [path, count, lines] : files) {
    found.push_back({.signal = "todo_markers",
                     .title = fmt::format("Resolve {} TODO/FIXME markers in {}", count, path),
                     .description = fmt::format("Do what the markers in `{}` ask, or give each a ticket of its own. "
                                                "Deleting a marker does not resolve it.\n{}",
                                                path, lines),
                     .priority = "low",
                     .labels = {"cleanup", "scan"},
                     .files = {path}});
  }
}

bool ignores_run_logs(std::string_view gitignore) {
  static const Pattern line(R"((?m)^(\*\*)?/?\.planfile(/\.koru)?(/\**)?[ \r]*$)");
  return line.found_in(gitignore);
}

}  // namespace

std::vector<Suggestion> hygiene_signals(const ScanInput& input) {
  std::vector<Suggestion> found;
  add_todo_markers(input, found);
  const auto gitignore = input.read(".gitignore", largest_source_file);
  if (gitignore && !ignores_run_logs(*gitignore)) {
    found.push_back({.signal = "gitignore_drift",
                     .title = "Gitignore `.planfile/.koru/` runtime directory",
                     .description = "Run logs go to `.planfile/.koru/`, and `.gitignore` lets them be committed. "
                                    "`korun --init --force` adds the lines.",
                     .priority = "low",
                     .labels = {"hygiene", "scan"},
                     .files = {".gitignore"}});
  }
  return found;
}

}  // namespace korun::scan
