#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "agent/tools/tool.hpp"
#include "lang/definitions.hpp"
#include "lang/toolchain.hpp"

namespace korun {
namespace {

constexpr std::size_t outline_budget = 4000;
constexpr std::size_t most_outlined_bytes = std::size_t{64} << 20U;
constexpr std::size_t largest_outlined_file = std::size_t{512} << 10U;
constexpr std::size_t most_symbols_among_many = 12;

struct OutlinedLanguage {
  const Toolchain* toolchain;
  Pattern symbols;
  Pattern unexported;
};

struct OutlinedSymbol {
  std::string name;
  std::string shown;
  double weight = 0;
};

struct OutlinedFile {
  std::string path;
  std::vector<OutlinedSymbol> symbols;
  bool is_test = false;
  double weight = 0;
};

// In how many files a name occurs, and how often it is defined.
struct NameCount {
  int files = 0;
  int definitions = 0;
};
using NameCounts = std::unordered_map<std::string, NameCount>;

const OutlinedLanguage* outlined_language(const Path& path) {
  static const auto languages = [] {
    std::vector<OutlinedLanguage> all;
    for (const Toolchain& each : all_toolchains()) {
      if (!each.row.contains("symbols")) continue;
      all.push_back({&each, symbol_pattern(each), Pattern(text_at(each.row, "unexported"))});
    }
    return all;
  }();
  const auto found =
      std::ranges::find_if(languages, [&](const auto& each) { return each.toolchain->sources.match(path.native()); });
  return found == languages.end() ? nullptr : &*found;
}

std::unordered_set<std::string_view> identifiers_in(std::string_view text) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  std::unordered_set<std::string_view> names;
  for (const char* at = text.begin(); at != text.end();) {
    const char* start = std::find_if(at, text.end(), is_letter);
    at = std::find_if_not(start, text.end(), is_letter);
    if (at != start) names.emplace(start, at);
  }
  return names;
}

std::vector<OutlinedSymbol> symbols_in(std::string_view text, const OutlinedLanguage& language, const ToolUse& use) {
  static const Pattern comment(R"(^\s*(//|#|/?\*))");
  const auto lines = split_lines(without_bom(text));
  const bool exported_only = use.flag("exported_only");
  std::vector<OutlinedSymbol> symbols;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (!language.symbols.found_in(lines[at]) || (exported_only && language.unexported.found_in(lines[at]))) continue;
    std::size_t first = at;
    while (use.flag("comments") && first > 0 && at - first < 3 && comment.found_in(lines[first - 1])) --first;
    OutlinedSymbol symbol;
    const auto groups = *language.symbols.find(lines[at]);
    for (std::size_t group = 1; group < groups.size(); ++group) symbol.name += groups[group];
    for (; first <= at; ++first) symbol.shown += fmt::format("{}\t{}\n", first + 1, shorten(lines[first], 120));
    symbols.push_back(std::move(symbol));
  }
  return symbols;
}

// A name weighs by how many other files use it, shared among its definitions; one that the query names outweighs all.
void weigh_file(OutlinedFile& file, const NameCounts& counts, const std::unordered_set<std::string_view>& query) {
  const auto asked_for = [&](const std::string& text) {
    return static_cast<double>(
        std::ranges::count_if(query, [&](auto word) { return word.size() > 2 && lower(text).contains(word); }));
  };
  for (auto& symbol : file.symbols) {
    const NameCount& count = counts.at(symbol.name);
    symbol.weight = (std::log2(1 + std::max(0, count.files - count.definitions)) / count.definitions) +
                    (1000 * asked_for(symbol.name));
    file.weight += symbol.weight;
  }
  file.weight = (file.weight + 1 + (1000 * asked_for(file.path))) / (file.is_test ? 10 : 1);
}

std::string outline_of_file(const OutlinedFile& file, std::size_t most) {
  std::vector<const OutlinedSymbol*> chosen;
  chosen.reserve(file.symbols.size());
  for (const auto& symbol : file.symbols) chosen.push_back(&symbol);
  std::ranges::stable_sort(chosen, std::greater(), &OutlinedSymbol::weight);
  chosen.resize(std::min(chosen.size(), most));
  std::ranges::sort(chosen);
  std::string text = file.path + "\n";
  for (const auto* symbol : chosen) text += symbol->shown;
  if (chosen.size() < file.symbols.size()) text += fmt::format("[{} more]\n", file.symbols.size() - chosen.size());
  return text;
}

Result<std::string> show_outline(const ToolUse& use) {
  const Path start = TRY(use.files.locate(use.text("path")));
  TRY(use.files.stamp(start));
  std::vector<OutlinedFile> files;
  NameCounts counts;
  std::size_t bytes = 0;
  const auto take = [&](const Path& path) {
    const OutlinedLanguage* language = outlined_language(path);
    const std::string text = language == nullptr ? "" : use.files.read(path).value_or("");
    if (text.empty() || text.size() > largest_outlined_file) return true;
    auto symbols = symbols_in(text, *language, use);
    for (const auto name : identifiers_in(text)) ++counts[std::string(name)].files;
    for (const auto& symbol : symbols) ++counts[symbol.name].definitions;
    if (!symbols.empty()) files.push_back({path, std::move(symbols), language->toolchain->tests.match(path.native())});
    bytes += text.size();
    return bytes < most_outlined_bytes && !use.context.stop.stop_requested();
  };
  if (use.files.is_folder(start)) {
    use.files.walk(start, take);
  } else {
    take(start);
  }
  if (files.empty()) return "No declarations found. Use grep or read_file.";
  const std::string query = lower(use.text("query"));
  const auto words = identifiers_in(query);
  for (auto& file : files) weigh_file(file, counts, words);
  std::ranges::stable_sort(files, std::greater(), &OutlinedFile::weight);
  std::string text;
  for (const auto& file : files) text += text.size() < tool_result_limit ? outline_of_file(file, SIZE_MAX) : "";
  if (files.size() == 1 || text.size() <= outline_budget) return text;
  text.clear();
  auto file = files.begin();
  for (; file != files.end() && text.size() < outline_budget; ++file)
    text += outline_of_file(*file, most_symbols_among_many);
  if (file != files.end())
    text += fmt::format("[{} more: give a path or a query]", count_of(files.end() - file, "file"));
  return text;
}

}  // namespace

Tool outline_tool() {
  return {{"outline", "List classes and functions with their lines, the most used first, or those that query names.",
           parameters_of({"path?", "query?", "exported_only?:boolean", "comments?:boolean"})},
          Tool::Nature::looks,
          "outlining",
          show_outline};
}

}  // namespace korun
