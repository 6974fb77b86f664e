#include <tree_sitter/api.h>

#include "lang/syntax/grammar.hpp"
#include "lang/syntax/syntax.hpp"
#include "util/core/time.hpp"

namespace korun::lang {
namespace {

constexpr int deepest_syntax = 500;
constexpr Duration longest_parse = std::chrono::seconds(10);

// Null if it takes too long, as the recovery from some errors does.
std::unique_ptr<TSTree, void (*)(TSTree*)> parse_in_time(const Grammar& grammar, std::string_view text) {
  const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), grammar.language);
  const auto read = [](void* payload, std::uint32_t at, TSPoint, std::uint32_t* size) {
    const std::string_view whole = *static_cast<std::string_view*>(payload);
    const std::string_view rest = whole.substr(std::min<std::size_t>(at, whole.size()));
    *size = rest.size();
    return rest.data();
  };
  const auto is_late = [](TSParseState* state) {
    return static_cast<Stopwatch*>(state->payload)->elapsed() > longest_parse;
  };
  Stopwatch watch;
  return {ts_parser_parse_with_options(parser.get(), nullptr, {&text, read, TSInputEncodingUTF8}, {&watch, is_late}),
          ts_tree_delete};
}

// A formatter may change a string's quotes, which of them are escaped in it, and whether one with no escape is raw.
std::string essence_of_string(std::string_view text) {
  const std::size_t quote = std::min(text.find_first_of("\"'`"), text.size());
  const std::string inner = replace_all(unquoted(text.substr(quote)), "\r\n", "\n");
  const bool is_idle_prefix = text.substr(0, quote) == "r" && !inner.contains('\\');
  return fmt::format("{}\"{}", is_idle_prefix ? "" : text.substr(0, quote),
                     replace_all(replace_all(inner, "\\\"", "\""), "\\'", "'"));
}

void add_hashes_of_children(SyntaxNode& node) {
  for (const auto& child : node.children) {
    if (!child.is(Role::remark)) node.hash = mixed_hash(node.hash, child.hash);
  }
}

// A decorator or an attribute becomes the first child of what follows it, which takes on its roles.
void attach_prefixes(std::vector<SyntaxNode>& nodes) {
  for (std::size_t at = nodes.size(); at-- > 1;) {
    if (!nodes[at - 1].is(Role::prefix)) continue;
    SyntaxNode& prefix = nodes[at - 1];
    SyntaxNode host = std::move(nodes[at]);
    for (const Role role : {Role::test, Role::subtest, Role::test_code, Role::hook}) {
      if (prefix.is(role)) host.roles.set(std::to_underlying(role));
      prefix.roles.reset(std::to_underlying(role));
    }
    if (host.name.empty()) host.name = prefix.name;
    host.wrapped_text = {prefix.text.begin(), host.whole_text().end()};
    host.text = {prefix.text.begin(), host.text.end()};
    host.first_line = prefix.first_line;
    host.hash = mixed_hash(host.hash, prefix.hash);
    host.children.insert(host.children.begin(), std::move(prefix));
    nodes[at - 1] = std::move(host);
    nodes[at].type = {};
  }
  std::erase_if(nodes, [](const SyntaxNode& node) { return node.type.empty(); });
}

// A macro's arguments are bare tokens. Those between two commas become one node, as an element of a list would be.
std::vector<SyntaxNode> grouped_by_commas(std::vector<SyntaxNode> tokens) {
  std::vector<SyntaxNode> groups;
  bool is_open = false;
  for (auto& token : tokens) {
    const bool was_open = std::exchange(is_open, !token.is_bracket && token.text != ",");
    if (!is_open) {
      if (token.is_bracket) groups.push_back(std::move(token));
      continue;
    }
    if (!was_open) groups.push_back({"argument", token.text, token.first_line, token.first_line});
    SyntaxNode& group = groups.back();
    group.text = {group.text.begin(), token.text.end()};
    group.end_line = token.end_line;
    group.hash = mixed_hash(group.hash, token.hash);
    group.children.push_back(std::move(token));
  }
  return groups;
}

class NodeBuilder {
 public:
  NodeBuilder(const Grammar& grammar, const TSNode& root, std::string_view text)
      : grammar_(grammar), text_(text), captured_(grammar.run_query(root, text)) {}

  std::optional<std::size_t> error_line;
  std::vector<std::string_view> prose;

  // Of the node at the cursor, where it leaves that.
  SyntaxNode build(TSTreeCursor& cursor, int depth) {
    const TSNode parsed = ts_tree_cursor_current_node(&cursor);
    SyntaxNode node = described(parsed);
    const bool is_lacking = ts_node_is_missing(parsed) && !has(grammar_.may_lack, node.type);
    if (!error_line && (ts_node_is_error(parsed) || is_lacking || depth == deepest_syntax))
      error_line = node.first_line + 1;
    if (node.is(Role::prose)) add_prose(node.text);
    node.is_token = depth == deepest_syntax || !ts_tree_cursor_goto_first_child(&cursor);
    if (!node.is_token) {
      node.children = children_of(node, cursor, depth);
      ts_tree_cursor_goto_parent(&cursor);
    }
    if (node.is(Role::string)) return as_token(std::move(node), essence_of_string);
    if (node.is_token) return as_token(std::move(node), [](std::string_view text) { return std::string(trim(text)); });
    const auto is_content = std::not_fn(&SyntaxNode::is_bracket);
    if (node.is(Role::wrapper) && std::ranges::count_if(node.children, is_content) == 1) {
      SyntaxNode inner = std::move(*std::ranges::find_if(node.children, is_content));
      inner.roles |= node.roles;
      inner.wrapped_text = node.text;
      return inner;
    }
    node.hash = std::hash<std::string_view>()(node.type);
    add_hashes_of_children(node);
    return node;
  }

 private:
  static SyntaxNode as_token(SyntaxNode node, std::string (*essence)(std::string_view)) {
    node.is_token = true;
    node.is_bracket = node.type == node.text && node.text.size() == 1 && std::string_view("()[]{}").contains(node.text);
    node.children.clear();
    node.hash = std::hash<std::string>()(essence(node.text));
    return node;
  }

  SyntaxNode described(const TSNode& parsed) {
    const TSPoint end = ts_node_end_point(parsed);
    const std::size_t line = ts_node_start_point(parsed).row;
    const std::size_t start = ts_node_start_byte(parsed);
    SyntaxNode node{ts_node_type(parsed), text_.substr(start, ts_node_end_byte(parsed) - start), line, line,
                    end.row + (end.column > 0 || end.row == line ? 1 : 0)};
    const auto found = captured_.find(parsed.id);
    if (found == captured_.end()) return node;
    node.roles = found->second.roles;
    node.name = node.is(Role::import) ? found->second.module : found->second.name;
    node.binds = std::move(found->second.binds);
    for (auto& binding : node.binds) binding.module = binding.module.empty() ? found->second.module : binding.module;
    return node;
  }

  std::vector<SyntaxNode> children_of(const SyntaxNode& parent, TSTreeCursor& cursor, int depth) {
    std::vector<SyntaxNode> children;
    const char* covered = parent.text.begin();
    // A grammar may hide some of its tokens, and a change to one must still show.
    const auto add_hidden = [&](const char* until) {
      const std::string_view hidden = covered < until ? trim({covered, until}) : "";
      if (!hidden.empty() && hidden != "\\")
        children.push_back(
            as_token({"hidden", hidden, parent.first_line, parent.first_line, parent.end_line}, essence_of_string));
    };
    do {
      const TSNode parsed = ts_tree_cursor_current_node(&cursor);
      SyntaxNode child = build(cursor, depth + 1);
      add_hidden(text_.begin() + ts_node_start_byte(parsed));
      covered = text_.begin() + ts_node_end_byte(parsed);
      const bool is_comment = ts_node_is_extra(parsed) && !ts_node_is_error(parsed) && !child.is(Role::code);
      const bool separates =
          (child.type == "," && !parent.is(Role::tokens)) ||
          (child.type == ";" && (covered == parent.text.end() || parent.is(Role::body, Role::members)));
      if (!is_comment && !separates && (!trim(child.text).empty() || ts_node_is_named(parsed)))
        children.push_back(std::move(child));
    } while (ts_tree_cursor_goto_next_sibling(&cursor));
    add_hidden(parent.text.end());
    attach_prefixes(children);
    if (parent.is(Role::tokens)) return grouped_by_commas(std::move(children));
    return children;
  }

  void add_prose(std::string_view text) {
    const bool goes_on =
        !prose.empty() && prose.back().end() <= text.begin() &&
        std::all_of(prose.back().end(), text.begin(), [](char each) { return each == ' ' || each == '\t'; });
    if (goes_on) prose.back() = {prose.back().begin(), text.end()};
    if (!goes_on) prose.push_back(text);
  }

  const Grammar& grammar_;
  std::string_view text_;
  std::unordered_map<const void*, Captured> captured_;
};

}  // namespace

std::optional<Syntax> Syntax::parse(std::string_view path, std::string text) {
  const Grammar* grammar = Grammar::for_file(path);
  if (grammar == nullptr) return std::nullopt;
  Syntax syntax;
  syntax.text_ = std::make_unique<const std::string>(std::move(text));
  syntax.error_line_ = 1;
  if (syntax.text().size() > largest_parsed_file) return syntax;
  const auto tree = parse_in_time(*grammar, syntax.text());
  if (!tree) return syntax;
  const TSNode root = ts_tree_root_node(tree.get());
  NodeBuilder builder(*grammar, root, syntax.text());
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  syntax.root_ = builder.build(cursor, 0);
  ts_tree_cursor_delete(&cursor);
  // An empty file is an empty list of statements too.
  syntax.root_.is_token = false;
  syntax.root_.roles.set(std::to_underlying(Role::members));
  syntax.error_line_ = builder.error_line;
  // The token that is missing may be a hidden one.
  if (!syntax.error_line_ && ts_node_has_error(root) && grammar->may_lack.empty()) syntax.error_line_ = 1;
  syntax.prose_ = std::move(builder.prose);
  return syntax;
}

}  // namespace korun::lang
