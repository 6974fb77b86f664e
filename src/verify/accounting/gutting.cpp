#include "verify/accounting/gutting.hpp"

#include <deque>

#include "lang/syntax/grammar.hpp"
#include "verify/accounting/split_file.hpp"

namespace korun::verify {
namespace {

// Empty if the node is to stay as it is.
std::string mutant_of(const lang::SyntaxNode& node, const lang::Grammar& grammar) {
  if (node.is(lang::Role::function_body)) return replace_all(grammar.gutted, "{body}", node.text);
  if (node.is(lang::Role::string)) {
    std::string text(node.text);
    const std::size_t end = text.find_last_not_of("\"'`#");
    return end == std::string::npos ? text.insert(text.size() / 2, "x") : text.insert(end + 1, "x");
  }
  if (const auto number = node.is_token ? parse_integer(node.text) : std::nullopt) return std::to_string(*number ^ 1);
  return "";
}

}  // namespace

Result<Patch> patch_to_gut(const workspace::ObjectStore& objects, const NodesByFile& nodes) {
  Patch patch;
  for (const auto& [file, roots] : nodes) {
    if (!file->is_source) continue;
    std::deque<std::string> texts;
    std::vector<Replacement> replacements;
    for (const lang::SyntaxNode* root : roots) {
      // A function's defaults and decorators are not its work.
      const bool has_function = root->contains(lang::Role::function_body);
      root->walk([&](const lang::SyntaxNode& node) {
        if (node.is(lang::Role::import, lang::Role::doc, lang::Role::prefix, lang::Role::annotation)) return false;
        if (has_function && !node.is(lang::Role::function_body)) return true;
        const std::string& mutant = texts.emplace_back(mutant_of(node, *lang::Grammar::for_file(file->path)));
        if (!mutant.empty()) replacements.push_back({node.text, mutant});
        return mutant.empty();
      });
    }
    if (!replacements.empty()) patch.push_back(TRY(change_by_replacements(objects, *file, std::move(replacements))));
  }
  std::ranges::sort(patch, {}, &Change::path);
  return patch;
}

}  // namespace korun::verify
