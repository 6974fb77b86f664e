#include "run/lanes/draft_splice.hpp"

#include <map>

#include "lang/syntax/syntax.hpp"
#include "util/core/pattern.hpp"

namespace korun::lanes {
namespace {

std::string_view margin_of(std::string_view line) { return line.substr(0, line.find_first_not_of(" \t")); }

// A function or a constant. A class is not one: its methods are.
struct Part {
  const lang::SyntaxNode* node;
  std::string_view scope;
};

// A file or a draft, by lines.
struct Source {
  explicit Source(lang::Syntax parsed) : syntax(std::move(parsed)), lines(split_lines(syntax.text())) {
    for (const auto& [node, scope] : syntax.definitions()) {
      if (!node->is(lang::Role::type))
        parts.push_back({node, scope.empty() || scope.back() == "_" ? "" : scope.back()});
    }
  }

  std::string_view heading(const Part& part) const { return lines[part.node->own_line]; }

  // Those lines of the part, moved so that its heading has `margin`.
  std::string text_of(const Part& part, std::size_t first, std::size_t end, std::string_view margin) const {
    std::string text;
    for (; first < end; ++first) {
      const std::size_t cut = std::min(margin_of(lines[first]).size(), margin_of(heading(part)).size());
      if (!trim(lines[first]).empty()) text.append(margin).append(lines[first].substr(cut));
      text += '\n';
    }
    return text;
  }

  lang::Syntax syntax;
  std::vector<std::string_view> lines;
  std::vector<Part> parts;
};

// A model often gives a method without its class, which not every language can parse.
Source parse_draft(std::string_view path, std::string_view draft) {
  lang::Syntax plain = *lang::Syntax::parse(path, std::string(draft));
  if (!plain.error_line()) return Source(std::move(plain));
  lang::Syntax wrapped = *lang::Syntax::parse(path, fmt::format("class _ {{\n{}\n}};\n", draft));
  return Source(wrapped.error_line() ? std::move(plain) : std::move(wrapped));
}

// Null unless there is just one.
const Part* counterpart(const Part& wanted, const Source& draft, const Source& file) {
  std::vector<const Part*> found;
  for (const auto& part : file.parts) {
    if (part.node->name == wanted.node->name && (wanted.scope.empty() || part.scope == wanted.scope))
      found.push_back(&part);
  }
  if (found.size() > 1)
    std::erase_if(found, [&](const Part* part) { return trim(file.heading(*part)) != trim(draft.heading(wanted)); });
  return found.size() == 1 ? found.front() : nullptr;
}

// A function's first statement, on lines of its own, and whether that is its docstring.
std::pair<const lang::SyntaxNode*, bool> first_statement(const lang::SyntaxNode& function) {
  const auto& statements = function.children.back().children;
  if (statements.empty() || statements.front().first_line == function.own_line) return {};
  return {&statements.front(), statements.front().is(lang::Role::doc)};
}

// With the old docstring, which a small model drops or rewords as it copies.
std::string replacement_for(const Part& old, const Source& file, const Part& part, const Source& draft) {
  const std::string_view margin = margin_of(file.heading(old));
  const auto [doc, had_doc] = first_statement(*old.node);
  const auto [first, has_doc] = first_statement(*part.node);
  if (!had_doc || first == nullptr) return draft.text_of(part, part.node->own_line, part.node->end_line, margin);
  return draft.text_of(part, part.node->own_line, first->first_line, margin) +
         file.text_of(old, doc->first_line, doc->end_line, margin) +
         draft.text_of(part, has_doc ? first->end_line : first->first_line, part.node->end_line, margin);
}

// The words of `leads`, and the names in every part that these reach.
lang::Names names_reached(std::string_view leads, const Source& file) {
  static const Pattern word(R"([\w$]+)");
  lang::Names names;
  for (const auto& found : word.find_all(leads)) names.insert(found[0]);
  std::set<const Part*> read;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const auto& part : file.parts) {
      const std::string_view name = part.node->name;
      const bool is_implied = names.contains(part.scope) && (name.starts_with("__") || name == "constructor");
      if ((!is_implied && !names.contains(name)) || !read.insert(&part).second) continue;
      names.merge(lang::names_in(*part.node));
      grew = true;
    }
  }
  return names;
}

// The draft's imports that bring in a name which the code uses and binds nowhere.
std::string needed_imports(const Source& draft, const lang::Syntax& code) {
  const lang::Names unbound = free_names_in(code.root());
  std::string text;
  for (const lang::SyntaxNode* import : draft.syntax.imports()) {
    const auto is_needed = [&](const lang::Binding& each) { return unbound.contains(each.name); };
    const bool is_at_top = margin_of(draft.lines[import->first_line]).empty();
    if (is_at_top && std::ranges::any_of(import->binds, is_needed)) text.append(import->text) += '\n';
  }
  return text;
}

// Where the line after the file's opening imports starts.
std::size_t place_for_imports(const lang::Syntax& code) {
  std::size_t place = 0;
  for (const auto& node : code.root().children) {
    if (!node.is(lang::Role::import, lang::Role::doc)) break;
    place = std::min(code.text().find('\n', node.text.end() - code.text().begin()), code.text().size() - 1) + 1;
  }
  return place;
}

struct Replacement {
  std::size_t end_line;
  std::string text;
};

// The tree of a file that does not parse may lack the very function that is at fault. So each is found by the words of
// its heading, and ends before the next line that is as far out.
std::map<std::size_t, Replacement> replacements_in_broken(const Source& file, const Source& draft) {
  static const Pattern punctuation(R"(\W+)");
  std::map<std::size_t, Replacement> replacements;
  for (const auto& part : draft.parts) {
    const std::string words = punctuation.replace_all(draft.heading(part), "");
    const auto heading =
        std::ranges::find(file.lines, words, [](auto line) { return punctuation.replace_all(line, ""); });
    if (heading == file.lines.end()) continue;
    auto end = std::find_if(heading + 1, file.lines.end(), [&](std::string_view line) {
      return !trim(line).empty() && margin_of(line).size() <= margin_of(*heading).size() &&
             !std::string_view(")]}").contains(trim(line).front());
    });
    while (trim(*(end - 1)).empty()) --end;
    replacements[heading - file.lines.begin()] = {
        static_cast<std::size_t>(end - file.lines.begin()),
        draft.text_of(part, part.node->own_line, part.node->end_line, margin_of(*heading))};
  }
  return replacements;
}

// By their first lines. New helpers that they use follow the last.
std::map<std::size_t, Replacement> replacements_in(const Source& file, const Source& draft, std::string_view leads) {
  const lang::Names reached = names_reached(leads, file);
  std::map<std::size_t, Replacement> replacements;
  std::vector<const Part*> others;
  lang::Names used;
  const Part* last = nullptr;
  for (const auto& part : draft.parts) {
    const Part* old = counterpart(part, draft, file);
    if (old == nullptr) others.push_back(&part);
    if (old == nullptr || !reached.contains(old->node->name) || old->node->hash == part.node->hash) continue;
    replacements[old->node->own_line] = {old->node->end_line, replacement_for(*old, file, part, draft)};
    last = std::max(last, old);
    used.merge(lang::names_in(*part.node));
  }
  if (replacements.empty()) return replacements;
  const lang::Names known = lang::names_in(file.syntax.root());
  std::string& last_text = replacements.rbegin()->second.text;
  for (const Part* helper : others) {
    const lang::SyntaxNode& node = *helper->node;
    // A function that is no method cannot be put among methods.
    if (!used.contains(node.name) || known.contains(node.name) || helper->scope != last->scope) continue;
    last_text += "\n" + draft.text_of(*helper, node.first_line, node.end_line, margin_of(file.heading(*last)));
    used.merge(lang::names_in(node));
  }
  return replacements;
}

}  // namespace

bool is_bare_code(std::string_view reply) {
  static const Pattern starts_as_code(R"(^\s*(?:def|class|function|func|fn|import|from) )");
  return starts_as_code.found_in(reply) && !reply.contains("```");
}

Strings code_blocks(std::string_view reply) {
  if (is_bare_code(reply)) return {std::string(reply)};
  static const Pattern block(R"((?ms)^[ \t]*```[^\n]*\n(.*?)^[ \t]*```)");
  Strings blocks;
  for (const auto& found : block.find_all(reply)) blocks.emplace_back(found[1]);
  return blocks;
}

std::optional<std::string> with_draft(std::string_view path, std::string_view file, std::string_view draft,
                                      std::string_view leads) {
  auto parsed = lang::Syntax::parse(path, std::string(without_bom(file)));
  if (!parsed) return std::nullopt;
  const Source old(*std::move(parsed));
  const Source drafted = parse_draft(path, draft);
  const auto replacements =
      old.syntax.error_line() ? replacements_in_broken(old, drafted) : replacements_in(old, drafted, leads);
  std::string text;
  for (std::size_t line = 0; line < old.lines.size();) {
    const auto found = replacements.find(line);
    text += found == replacements.end() ? std::string(old.lines[line]) + '\n' : found->second.text;
    line = found == replacements.end() ? line + 1 : found->second.end_line;
  }
  const lang::Syntax code = *lang::Syntax::parse(path, text);
  const std::string imports = needed_imports(drafted, code);
  if (imports.empty() && code.root().hash == old.syntax.root().hash) return std::nullopt;
  text.insert(place_for_imports(code), imports);
  if (!file.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace korun::lanes
