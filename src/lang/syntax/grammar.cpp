#include "lang/syntax/grammar.hpp"

#include <tree_sitter/api.h>

#include "lang/row_reader.hpp"
#include "util/formats/yaml.hpp"

#define GRAMMAR(name, yaml) extern "C" const TSLanguage* tree_sitter_##name();
#include "lang/grammars.inc"
#undef GRAMMAR

namespace korun::lang {
namespace {

struct GrammarFile {
  std::string_view name;
  const TSLanguage* (*language)();
  std::string_view yaml;
};

constexpr auto grammar_files = std::to_array<GrammarFile>({
#define GRAMMAR(name, yaml) {#name, tree_sitter_##name, yaml},
#include "lang/grammars.inc"
#undef GRAMMAR
});

// With the query of the grammar that it extends.
Result<> read_grammar(std::string_view name, Grammar& grammar) {
  const auto* file = std::ranges::find(grammar_files, name, &GrammarFile::name);
  if (file == grammar_files.end()) return fail("there is no grammar {}", name);
  const Json row = TRY(parse_yaml(file->yaml, name));
  RowReader read(row, std::string(name));
  if (const std::string base = read.text("extends"); !base.empty()) TRY(read_grammar(base, grammar));
  grammar.name = name;
  grammar.language = file->language();
  grammar.files = read.globs("files");
  append(grammar.may_lack, read.list("may_lack"));
  for (const auto& [key, value] : {std::pair("gutted", &grammar.gutted), std::pair("nothing", &grammar.nothing)}) {
    if (std::string given = read.text(key); !given.empty()) *value = std::move(given);
  }
  grammar.query_text += read.text("query");
  return read.finish();
}

std::string_view text_of_node(const TSNode& node, std::string_view text) {
  return text.substr(ts_node_start_byte(node), ts_node_end_byte(node) - ts_node_start_byte(node));
}

// By custom, it is the last part of its path, without a version or a "go-".
std::string_view go_package_of(std::string_view path) {
  static const Pattern last_part(R"((?U)/(?:go-)?([^/]+)(?:[./]v\d+)?$)");
  const auto found = last_part.find(path);
  return found ? (*found)[1] : path;
}

}  // namespace

std::string_view unquoted(std::string_view text) {
  const std::size_t marks = text.size() >= 6 && (text.starts_with(R"(""")") || text.starts_with("'''")) ? 3 : 1;
  const bool is_quoted = text.size() >= 2 && text.front() == text.back() && std::string_view("\"'`").contains(text[0]);
  return is_quoted ? text.substr(marks, text.size() - (2 * marks)) : text;
}

const std::deque<Grammar>& Grammar::all() {
  static const std::deque<Grammar> grammars = [] {
    std::deque<Grammar> read;
    for (const auto& file : grammar_files) {
      if (const auto done = read_grammar(file.name, read.emplace_back()); !done)
        throw std::logic_error(done.error().message);
    }
    return read;
  }();
  return grammars;
}

const Grammar* Grammar::for_file(std::string_view path) {
  // The globs are of names, and would otherwise cover all that lies in a folder such as chart.js.
  const std::string_view file = path.substr(path.rfind('/') + 1);
  const auto found = std::ranges::find_if(all(), [&](const Grammar& each) { return each.files.match(file); });
  return found == all().end() ? nullptr : &*found;
}

const Result<>& Grammar::compile() const {
  std::call_once(once_, [this] { compiled_ = compile_now(); });
  return compiled_;
}

Result<> Grammar::compile_now() const {
  std::uint32_t at = 0;
  TSQueryError error{};
  query_.reset(ts_query_new(language, query_text.data(), query_text.size(), &at, &error), ts_query_delete);
  if (!query_) return fail("the query of {} has a mistake at: {}", name, first_line(query_text.substr(at)));
  const auto string_at = [&](auto* get, std::uint32_t id) {
    std::uint32_t size = 0;
    const char* start = get(query_.get(), id, &size);
    return std::string_view(start, size);
  };
  for (std::uint32_t id = 0; id < ts_query_capture_count(query_.get()); ++id) {
    const std::string_view capture = captures_.emplace_back(string_at(ts_query_capture_name_for_id, id));
    if (!roles_.emplace_back(enum_named<Role>(capture)) && !capture.starts_with('_') &&
        !has(Strings{"name", "binds", "module"}, capture))
      return fail("the query of {} has the unknown capture @{}", name, capture);
  }
  for (std::uint32_t pattern = 0; pattern < ts_query_pattern_count(query_.get()); ++pattern) {
    std::uint32_t count = 0;
    const TSQueryPredicateStep* steps = ts_query_predicates_for_pattern(query_.get(), pattern, &count);
    auto& predicates = predicates_.emplace_back();
    // The steps of each are its name, a capture, an expression and an end.
    for (; count > 0; count -= 4, steps += 4) {
      const std::string_view test = string_at(ts_query_string_value_for_id, steps[0].value_id);
      if (count < 4 || (test != "match?" && test != "not-match?") || steps[3].type != TSQueryPredicateStepTypeDone)
        return fail("the query of {} has a predicate other than #match? and #not-match?", name);
      Pattern expression = TRY(Pattern::compile(string_at(ts_query_string_value_for_id, steps[2].value_id)));
      predicates.push_back({steps[1].value_id, std::move(expression), test == "match?"});
    }
  }
  return {};
}

std::unordered_map<const void*, Captured> Grammar::run_query(const TSNode& root, std::string_view text) const {
  if (!compile()) throw std::logic_error(compile().error().message);
  const std::unique_ptr<TSQueryCursor, void (*)(TSQueryCursor*)> cursor(ts_query_cursor_new(), ts_query_cursor_delete);
  ts_query_cursor_exec(cursor.get(), query_.get(), root);
  std::unordered_map<const void*, Captured> captured;
  for (TSQueryMatch match; ts_query_cursor_next_match(cursor.get(), &match);) {
    const std::span captures(match.captures, match.capture_count);
    const auto fails = [&](const Predicate& each) {
      const auto found = std::ranges::find(captures, each.capture, &TSQueryCapture::index);
      return found != captures.end() && each.pattern.found_in(text_of_node(found->node, text)) != each.must_match;
    };
    if (std::ranges::any_of(predicates_[match.pattern_index], fails)) continue;
    // A name, what is bound and its module are those of the first node that gets a role.
    Captured* subject = nullptr;
    std::string_view given_name;
    Binding binding;
    for (const auto& [node, id] : captures) {
      const std::string_view value = unquoted(text_of_node(node, text));
      if (roles_[id]) captured[node.id].roles.set(std::to_underlying(*roles_[id]));
      if (roles_[id] && subject == nullptr) subject = &captured[node.id];
      if (captures_[id] == "name") given_name = value;
      if (captures_[id] == "binds") binding.name = value;
      if (captures_[id] == "module") binding.module = value;
    }
    if (subject == nullptr) continue;
    if (!given_name.empty() && match.pattern_index >= subject->named_by)
      std::tie(subject->name, subject->named_by) = std::pair(given_name, match.pattern_index);
    if (binding.name == binding.module && binding.name.contains('/')) binding.name = go_package_of(binding.module);
    if (!binding.module.empty()) subject->module = binding.module;
    if (!binding.name.empty()) subject->binds.push_back(binding);
  }
  return captured;
}

}  // namespace korun::lang
