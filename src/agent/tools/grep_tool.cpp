#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t most_grep_matches = 100;
constexpr std::size_t longest_grep_line = 200;
// So few that a search which has found enough ends soon.
constexpr std::size_t files_searched_together = 512;

class LineSearch {
 public:
  static Result<LineSearch> compile(const std::string& written) {
    static const Pattern special(R"([\\^$.|?*+()\[\]{}])");
    static const Pattern anchored_to_text(R"(\\[Az]|\(\?\w*-)");
    // Models search for text such as "add(" without escaping it.
    const std::string expression = Pattern::compile(written) ? written : special.replace_all(written, R"(\\\0)");
    LineSearch search;
    search.in_line_ = TRY(Pattern::compile(expression));
    search.in_file_ = TRY(Pattern::compile(anchored_to_text.found_in(expression) ? "" : "(?m)" + expression));
    return search;
  }

  // One more than are shown, at most.
  Strings matches(const Path& path, std::string_view text) const {
    Strings found;
    text = without_bom(text);
    if (!text.contains('\r') && !in_file_.found_in(text)) return found;
    std::size_t number = 0;
    for (const auto line : split_lines(text)) {
      ++number;
      if (!in_line_.found_in(line)) continue;
      found.push_back(fmt::format("{}:{}:{}", path.string(), number, shorten(line, longest_grep_line)));
      if (found.size() > most_grep_matches) break;
    }
    return found;
  }

 private:
  Pattern in_line_;
  // Found in every text with Unix line ends that has a matching line, and far quicker than a search of each.
  Pattern in_file_;
};

Strings search_folder(const ToolUse& use, const LineSearch& search, const Path& start) {
  const bool recursive = field(use.arguments, "recursive") != false;
  Strings matches;
  std::vector<Path> waiting;
  const auto search_waiting = [&] {
    std::vector<Strings> found(waiting.size());
    use.files.read_each(waiting, [&](std::size_t index, std::string_view text) {
      found[index] = search.matches(waiting[index], text);
    });
    for (const auto& each : found) append(matches, each);
    waiting.clear();
    return matches.size() <= most_grep_matches && !use.context.stop.stop_requested();
  };
  use.files.walk(start, [&](const Path& path) {
    if (recursive || path.lexically_relative(start) == path.filename()) waiting.push_back(path);
    return waiting.size() < files_searched_together || search_waiting();
  });
  search_waiting();
  return matches;
}

Result<std::string> search_files(const ToolUse& use) {
  const LineSearch search = TRY(LineSearch::compile(text_at(use.arguments, "pattern")));
  const Path start = TRY(use.files.locate(text_at(use.arguments, "path")));
  Strings matches;
  if (use.files.is_folder(start)) {
    matches = search_folder(use, search, start);
  } else {
    matches = search.matches(start, TRY(use.files.read(start)));
  }
  if (matches.size() > most_grep_matches) {
    matches.resize(most_grep_matches);
    matches.emplace_back("[There are more. Narrow the pattern or the path.]");
  }
  return matches.empty() ? "No matches." : join(matches, "\n");
}

}  // namespace

Tool grep_tool() {
  return {{"grep", "Search files for a regular expression.",
           parameters_of({"pattern", "path? File or folder", "recursive?:boolean"})},
          Tool::Nature::looks,
          "searching for",
          search_files};
}

}  // namespace korun::tools
