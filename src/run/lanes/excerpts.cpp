#include "run/lanes/excerpts.hpp"

#include <ranges>

#include "lang/blame.hpp"
#include "lang/syntax/syntax.hpp"

namespace korun::lanes {
namespace {

constexpr std::size_t excerpt_budget = 8000;
constexpr std::size_t short_file = 60;  // lines; shown whole

class Excerpts {
 public:
  Excerpts(const workspace::ProjectFiles& files, const Globs& forbidden) : files_(files), forbidden_(forbidden) {}

  // Gives what it added.
  std::string add(const std::string& path, std::size_t first, std::size_t end) {
    const std::string content = forbidden_.match(path) || bytes_ > excerpt_budget ? "" : files_.read(path);
    const auto lines = split_lines(content);
    if (lines.size() <= short_file) std::tie(first, end) = std::pair(0, lines.size());
    end = std::min({end, lines.size(), first + short_file});
    std::set<std::size_t>& shown = shown_[path];
    while (first < end && shown.contains(first)) ++first;
    if (first >= end || content.contains('\0')) return "";
    std::string part;
    for (std::size_t each = first; each < end; ++each) {
      shown.insert(each);
      part += shorten(lines[each], 300) + "\n";
    }
    all_.push_back(
        {path, fmt::format("{}, lines {}-{} of {}:\n{}\n", path, first + 1, end, lines.size(), fenced(part))});
    bytes_ += all_.back().text.size();
    return part;
  }

  void add_definitions(const std::string& path, const std::set<std::string_view>& names) {
    const std::string content = forbidden_.match(path) || bytes_ > excerpt_budget ? "" : files_.read(path);
    if (std::ranges::none_of(names, [&](auto name) { return content.contains(name); })) return;
    const auto syntax = lang::Syntax::parse(path, content);
    for (const auto& [node, scope] : syntax ? syntax->definitions() : std::vector<lang::Definition>()) {
      if (names.contains(node->name)) add(path, node->own_line, node->end_line);
    }
  }

  const std::vector<Excerpt>& all() const { return all_; }

 private:
  const workspace::ProjectFiles& files_;
  const Globs& forbidden_;
  std::map<std::string, std::set<std::size_t>> shown_;
  std::vector<Excerpt> all_;
  std::size_t bytes_ = 0;
};

}  // namespace

Strings neighbours_of(const std::string& path, const project::Checks& checks, const workspace::ProjectFiles& files) {
  static const Pattern word(R"([A-Za-z][\w-]*)");
  static const Pattern test_mark(R"(^test[_-]|[._-](test|spec)$)");
  const auto syntax = lang::Syntax::parse(path, files.read(path));
  const std::string subject = test_mark.replace_all(Path(path).stem().string(), "");
  std::set<std::string_view> imported = {subject, "index"};
  for (const lang::SyntaxNode* import : syntax ? syntax->imports() : std::vector<const lang::SyntaxNode*>()) {
    for (const auto& each : word.find_all(import->text)) imported.insert(each[0]);
  }
  const std::string_view folder = std::string_view(path).substr(0, path.rfind('/') + 1);
  Strings named;
  Strings nearby;
  for (const auto& entry : files.tree().entries()) {
    const std::string_view other = workspace::in_project(files.site().repository, entry.path);
    const std::string_view name = other.substr(other.rfind('/') + 1);
    std::string_view stem = name.substr(0, name.find('.'));
    if (stem == "__init__" && other != name) stem = split(other.substr(0, other.size() - name.size()), '/').back();
    const bool is_near = other.size() - name.size() == folder.size() && other.starts_with(folder);
    Strings& kind = imported.contains(stem) ? named : nearby;
    if (kind.size() >= 30 || (!is_near && &kind == &nearby)) continue;
    if (is_product_code(checks, other)) kind.emplace_back(other);
  }
  append(named, nearby);
  return named;
}

bool is_product_code(const project::Checks& checks, std::string_view path) {
  return checks.is_source(path) && !checks.matches(&lang::Toolchain::tests, path);
}

std::string fenced(std::string_view text, std::string_view language) {
  std::string fence = "```";
  while (text.contains(fence)) fence += fence;
  return fmt::format("{}{}\n{}{}{}\n", fence, language, text, text.ends_with('\n') ? "" : "\n", fence);
}

std::vector<Excerpt> excerpts(const project::Checks& checks, const workspace::ProjectFiles& files,
                              const std::vector<const Item*>& failures, const Strings& named_files,
                              const Globs& forbidden) {
  static const Pattern call(R"((\w+)\s*\()");
  Excerpts found(files, forbidden);
  for (const Item* failure : failures | std::views::take(5)) {
    for (const auto& [path, line] : lang::locations_of(*failure, files) | std::views::take(3)) {
      const std::string part = found.add(path, std::max(line - 13, 0), line + 8);
      if (failure->kind != Item::Kind::test || part.empty()) continue;
      std::set<std::string_view> called;
      for (const auto& each : call.find_all(part)) called.insert(each[1]);
      for (const auto& neighbour : neighbours_of(path, checks, files)) found.add_definitions(neighbour, called);
    }
  }
  if (failures.empty() || found.all().empty()) {
    for (const auto& path : named_files) found.add(path, 0, short_file);
  }
  return found.all();
}

}  // namespace korun::lanes
