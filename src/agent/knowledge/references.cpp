#include "agent/knowledge/references.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t most_references = 32;

// Decorators such as @pytest.fixture have the form of a reference too.
bool is_meant_as_path(std::string_view word) {
  static const Pattern file_like(R"((?i)/|\.(?:md|txt|rst|go|py|[jt]sx?|ya?ml|proto|env)$)");
  return file_like.found_in(word);
}

Result<> add_reference(ProjectRule& rule, const std::string& path, const KnowledgeFiles& files) {
  if (std::ranges::find(rule.references, path, &Document::source) != rule.references.end()) return {};
  if (rule.references.size() == most_references) return fail("a rule can name at most {} files", most_references);
  rule.references.push_back(TRY(files.read(path)));
  return {};
}

}  // namespace

void resolve_references(ProjectRule& rule, const KnowledgeFiles& files, Strings& warnings) {
  if (!rule.body.contains('@')) return;
  static const Pattern reference(R"((?:^|[\s(\[`*"'])(@([^\s,`()\[\]"'@]+\.\w+)))");
  Strings lines;
  bool in_code = false;
  for (const auto line : split_lines(rule.body)) {
    if (trim(line).starts_with("```")) in_code = !in_code;
    const std::size_t number = rule.body_line + lines.size();
    std::string& written = lines.emplace_back();
    std::size_t copied = 0;
    for (const auto& found : in_code ? std::vector<Pattern::Groups>() : reference.find_all(line)) {
      const std::string path = Path(found[2]).relative_path().lexically_normal();
      if (!is_meant_as_path(found[2]) && !files.has_path(path)) continue;
      if (const auto added = add_reference(rule, path, files); !added) {
        warnings.push_back(
            fmt::format("{}:{}: {} is not included: {}", rule.file, number, found[1], added.error().message));
        continue;
      }
      const auto at = static_cast<std::size_t>(found[1].data() - line.data());
      written.append(line.substr(copied, at - copied)).append(fmt::format("[see: {}]", path));
      copied = at + found[1].size();
    }
    written.append(line.substr(copied));
  }
  rule.body = join(lines, "\n");
}

}  // namespace korun::knowledge
