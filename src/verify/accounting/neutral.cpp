#include "verify/accounting/neutral.hpp"

#include "lang/imported_files.hpp"

namespace korun::verify {
namespace {

// With the mark that leads to each.
std::vector<std::size_t> tokens_without_annotations(const PieceSide& side) {
  lang::SyntaxNodes tokens;
  const char* skipped_until = nullptr;
  for (const lang::SyntaxNode* node : side.nodes) {
    if (skipped_until != nullptr && node->text.end() <= skipped_until) continue;
    skipped_until = node->is(lang::Role::annotation) ? node->text.end() : nullptr;
    const bool is_led = !tokens.empty() && (tokens.back()->text == ":" || tokens.back()->text == "->");
    if (node->is(lang::Role::annotation) && is_led) tokens.pop_back();
    if (node->is_token && !node->is(lang::Role::annotation)) tokens.push_back(node);
  }
  std::vector<std::size_t> hashes;
  for (const lang::SyntaxNode* token : tokens) hashes.push_back(token->hash);
  return hashes;
}

bool changes_only_annotations(const DiffPiece& piece) {
  const auto annotations_in = [](const PieceSide& side) {
    std::vector<std::size_t> hashes;
    for (const lang::SyntaxNode* node : side.nodes) {
      if (node->is(lang::Role::annotation)) hashes.push_back(node->hash);
    }
    return hashes;
  };
  return annotations_in(piece.before) != annotations_in(piece.after) &&
         tokens_without_annotations(piece.before) == tokens_without_annotations(piece.after);
}

// Its variables have new names, and it is otherwise the same.
bool only_renames_variables(const lang::SyntaxNode& before, const lang::SyntaxNode& after) {
  const lang::SyntaxNodes old_nodes = all_nodes_of(before);
  const lang::SyntaxNodes new_nodes = all_nodes_of(after);
  if (old_nodes.size() != new_nodes.size()) return false;
  const lang::Names variables = lang::names_bound_in(before);
  const lang::Names old_names = names_mentioned_in(old_nodes);
  const lang::Names new_names = names_mentioned_in(new_nodes);
  std::map<std::string_view, std::string_view> forward;
  std::map<std::string_view, std::string_view> backward;
  for (std::size_t at = 0; at < old_nodes.size(); ++at) {
    const lang::SyntaxNode& old = *old_nodes[at];
    const lang::SyntaxNode& now = *new_nodes[at];
    if (old.type != now.type) return false;
    if (!old.is_token || old.hash == now.hash) continue;
    if (old.type != "identifier" || old.text == before.name || !variables.contains(old.text) ||
        new_names.contains(old.text) || old_names.contains(now.text) ||
        forward.try_emplace(old.text, now.text).first->second != now.text ||
        backward.try_emplace(now.text, old.text).first->second != old.text)
      return false;
  }
  return true;
}

bool is_used_in(const lang::Syntax& syntax, std::string_view name) {
  lang::SyntaxNodes nodes;
  syntax.root().walk([&](const lang::SyntaxNode& node) {
    if (node.is_token && node.text.contains(name)) nodes.push_back(&node);
    return !node.is(lang::Role::import, lang::Role::remark);
  });
  return names_mentioned_in(nodes).contains(name);
}

// The names that this side imports, and that the other side's whole file does not import from there.
std::optional<std::vector<lang::Binding>> own_bindings(const PieceSide& side, const lang::Syntax& other) {
  if (side.whole == nullptr) return std::vector<lang::Binding>();
  std::vector<lang::Binding> bindings = side.whole->binds;
  const auto others = other.imports();
  const auto is_same = [&](const lang::SyntaxNode* each) { return each->hash == side.whole->hash; };
  if (std::ranges::any_of(others, is_same)) return std::vector<lang::Binding>();
  // It is there for what it does, or brings in names that korun cannot list.
  if (bindings.empty() || bindings[0].name == "_" || bindings[0].name == ".") return std::nullopt;
  std::erase_if(bindings, [&](const lang::Binding& binding) {
    return std::ranges::any_of(others, [&](const lang::SyntaxNode* each) { return has(each->binds, binding); });
  });
  return bindings;
}

bool changes_only_unused_imports(const DiffPiece& piece, const lang::Names& moved,
                                 const workspace::ProjectFiles& snapshot) {
  const ChangedFile& file = *piece.file;
  const auto added = own_bindings(piece.after, file.before);
  const auto removed = own_bindings(piece.before, file.after);
  const auto is_idle = [&](const lang::Binding& each) {
    return moved.contains(each.name) || !is_used_in(file.after, each.name);
  };
  const auto is_own = [&](const lang::Binding& each) {
    return !moved.contains(each.name) &&
           lang::find_imported(snapshot, file.path, each.module).state == lang::ImportedFile::State::found;
  };
  return added && removed && std::ranges::all_of(*added, is_idle) && std::ranges::all_of(*removed, is_idle) &&
         std::ranges::none_of(*removed, is_own) && (removed->empty() || !file.path.ends_with("__init__.py"));
}

bool lies_in(const lang::SyntaxNode& node, const lang::Syntax& syntax, lang::Role role) {
  return std::ranges::any_of(syntax.root().find(role),
                             [&](const lang::SyntaxNode* each) { return lies_within(node, *each); });
}

}  // namespace

std::string_view why_file_is_neutral(const InspectionRules& rules, const TextEdit& edit, bool stays_in_place) {
  constexpr std::size_t short_prose = 20;
  const JudgeFiles::Role role = rules.judge_files.role_of(edit.path);
  if (role == JudgeFiles::Role::tests || role == JudgeFiles::Role::fixtures) return adds_tests;
  const std::size_t old_lines = split_lines(edit.before).size();
  if (!stays_in_place || (old_lines > short_prose && split_lines(edit.after).size() * 2 < old_lines)) return "";
  if (rules.checks.matches(&lang::Toolchain::type_stubs, edit.path)) return "annotations";
  return rules.checks.matches(&lang::Toolchain::prose, edit.path) && !rules.checks.is_source(edit.path) &&
                 !rules.checks.matches(&lang::Toolchain::binding_prose, edit.path)
             ? "prose"
             : "";
}

std::string why_neutral(const DiffPiece& piece, const lang::Names& moved, const workspace::ProjectFiles& snapshot) {
  if (piece.is_whole_file() || !piece.file->is_source) return "";
  const auto is_in = [&](lang::Role role) {
    return piece.after.whole != nullptr ? lies_in(*piece.after.whole, piece.file->after, role)
                                        : lies_in(*piece.before.whole, piece.file->before, role);
  };
  if (is_in(lang::Role::test_code)) return std::string(adds_tests);
  if (piece.after.whole != nullptr && piece.after.whole->is(lang::Role::doc) && piece.after.function == nullptr &&
      !piece.file->change.before)
    return "the head of a new file";
  if (is_in(lang::Role::annotation) || changes_only_annotations(piece)) return "annotations";
  if (piece.is_import()) return changes_only_unused_imports(piece, moved, snapshot) ? "imports" : "";
  if (piece.after.function != nullptr && only_renames_variables(*piece.before.function, *piece.after.function))
    return "a variable's name";
  return "";
}

}  // namespace korun::verify
