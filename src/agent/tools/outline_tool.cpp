#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "agent/tools/tool.hpp"
#include "lang/syntax/grammar.hpp"
#include "lang/syntax/syntax.hpp"
#include "lang/toolchain.hpp"
#include "util/core/parallel.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t outline_budget = 4000;
constexpr std::size_t most_outlined_bytes = std::size_t{64} << 20U;
constexpr std::size_t largest_outlined_file = std::size_t{512} << 10U;
constexpr std::size_t most_parsed_bytes = std::size_t{1} << 20U;  // about half a second
constexpr std::size_t most_symbols_among_many = 12;

struct OutlinedSymbol {
  std::string name;
  std::string shown;
  double weight = 0;
};

struct OutlinedFile {
  std::string path;
  std::string text;
  bool is_test = false;
  std::vector<OutlinedSymbol> symbols;
  double weight = 0;
};

// In how many files a name occurs, and how often it is defined.
struct NameCount {
  int files = 0;
  int definitions = 0;
};
using NameCounts = std::unordered_map<std::string, NameCount>;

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

std::vector<OutlinedSymbol> symbols_in(const OutlinedFile& file, const ToolUse& use) {
  static const Pattern comment(R"(^\s*(//|#|/?\*))");
  const lang::Syntax syntax = *lang::Syntax::parse(file.path, file.text);
  const auto lines = split_lines(file.text);
  std::vector<OutlinedSymbol> symbols;
  for (const auto& [node, scope] : syntax.definitions()) {
    if (use.flag("exported_only") && node->is(lang::Role::is_private)) continue;
    const std::size_t at = node->own_line;
    std::size_t first = at;
    while (use.flag("comments") && first > 0 && at - first < 3 && comment.found_in(lines[first - 1])) --first;
    OutlinedSymbol& symbol = symbols.emplace_back(std::string(node->name));
    for (; first <= at; ++first) symbol.shown += fmt::format("{}\t{}\n", first + 1, shorten(lines[first], 120));
  }
  return symbols;
}

// Parsing is slow, and little is shown. So of many files it keeps those that the query's words are densest in, then
// those whose names others use most. Gives how many it has left out.
std::size_t keep_likeliest(std::vector<OutlinedFile>& files, const NameCounts& counts,
                           const std::unordered_set<std::string_view>& query) {
  for (auto& file : files) {
    const std::string text = query.empty() ? "" : lower(file.text);
    const auto stem = counts.find(Path(file.path).stem());
    file.weight = std::log2(2 + (stem == counts.end() ? 0 : stem->second.files));
    for (const auto word : query) {
      if (word.size() > 2 && lower(file.path).contains(word)) file.weight += 10'000;
      for (auto at = text.find(word); word.size() > 2 && at != std::string::npos; at = text.find(word, at + 1))
        file.weight += 100;
    }
    if (file.is_test) file.weight /= 10;
  }
  std::ranges::stable_sort(files, std::greater(), &OutlinedFile::weight);
  std::size_t bytes = 0;
  return std::erase_if(files,
                       [&](const OutlinedFile& file) { return (bytes += file.text.size()) > most_parsed_bytes; });
}

// A name weighs by how many other files use it, shared among its definitions; one that the query names outweighs all.
void weigh_file(OutlinedFile& file, const NameCounts& counts, const std::unordered_set<std::string_view>& query) {
  const auto asked_for = [&](const std::string& text) {
    return static_cast<double>(
        std::ranges::count_if(query, [&](auto word) { return word.size() > 2 && lower(text).contains(word); }));
  };
  file.weight = 0;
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
    const std::string text = lang::Grammar::for_file(path.native()) == nullptr ? "" : use.files.read(path).value_or("");
    if (text.empty() || text.size() > largest_outlined_file) return true;
    for (const auto name : identifiers_in(text)) ++counts[std::string(name)].files;
    const auto is_test = [&](const lang::Toolchain& each) {
      return each.sources.match(path.native()) && each.tests.match(path.native());
    };
    files.push_back({path, std::string(without_bom(text)), std::ranges::any_of(lang::all_toolchains(), is_test)});
    bytes += text.size();
    return bytes < most_outlined_bytes && !use.context.stop.stop_requested();
  };
  if (use.files.is_folder(start)) {
    use.files.walk(start, take);
  } else {
    take(start);
  }
  const std::string query = lower(use.text("query"));
  const auto words = identifiers_in(query);
  const std::size_t left_out = keep_likeliest(files, counts, words);
  TRY(in_parallel(files.size(), [&](std::size_t at) -> Result<> {
    files[at].symbols = symbols_in(files[at], use);
    return {};
  }));
  std::erase_if(files, [](const OutlinedFile& file) { return file.symbols.empty(); });
  if (files.empty()) return "No declarations found. Use grep or read_file.";
  for (const auto& file : files) {
    for (const auto& symbol : file.symbols) ++counts[symbol.name].definitions;
  }
  for (auto& file : files) weigh_file(file, counts, words);
  std::ranges::sort(files, {},
                    [](const OutlinedFile& file) { return std::pair(-file.weight, std::string_view(file.path)); });
  std::string text;
  for (const auto& file : files) text += text.size() < tool_result_limit ? outline_of_file(file, SIZE_MAX) : "";
  if (left_out == 0 && (files.size() == 1 || text.size() <= outline_budget)) return text;
  text.clear();
  auto file = files.begin();
  for (; file != files.end() && text.size() < outline_budget; ++file)
    text += outline_of_file(*file, most_symbols_among_many);
  if (const std::size_t more = left_out + (files.end() - file); more > 0)
    text += fmt::format("[{} more: give a path or a query]", count_of(more, "file"));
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

}  // namespace korun::tools
