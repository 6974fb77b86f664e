#pragma once

#include <memory>
#include <optional>
#include <set>

#include "lang/syntax/node.hpp"

namespace korun::lang {

constexpr std::size_t largest_parsed_file = std::size_t{4} << 20U;

// A function, a type, a constant or a test.
struct Definition {
  const SyntaxNode* node;
  std::vector<std::string_view> scope;  // the names of the classes, modules or groups of tests around it
};

// A source file, parsed by tree-sitter. All that it gives lasts as long as it does, and moves with it.
class Syntax {
 public:
  // Empty if korun has no grammar for files of that name.
  static std::optional<Syntax> parse(std::string_view path, std::string text);
  // For any other text. Each line is a node of words, and has those that are indented below it as a list. Lines that
  // begin with `comment_mark` are left out, and so is a comma at a line's end.
  static Syntax of_lines(std::string text, std::string_view comment_mark = "");

  std::string_view text() const { return *text_; }
  const SyntaxNode& root() const { return root_; }
  // The first that does not parse, from 1. The rest of the tree is then the parser's best guess. A file over 4 MiB,
  // nested over 500 deep or too slow to parse has an error too.
  std::optional<std::size_t> error_line() const { return error_line_; }
  // Docstrings and doc comments, in which examples may stand. Comments on adjacent lines are one.
  const std::vector<std::string_view>& prose() const { return prose_; }

  // Those that are not local to a function.
  std::vector<Definition> definitions() const;
  std::vector<Definition> tests() const;
  std::vector<const SyntaxNode*> imports() const { return root_.find(Role::import); }
  // The innermost function or test that has the line, else the statement at the top; null for a line between those.
  const SyntaxNode* block_at(std::size_t line) const;

 private:
  std::unique_ptr<const std::string> text_;
  SyntaxNode root_;
  std::optional<std::size_t> error_line_;
  std::vector<std::string_view> prose_;
};

using Names = std::set<std::string_view>;

// Its identifiers and keywords; nothing of strings or comments.
Names names_in(const SyntaxNode& node);
// Those that it refers to and binds nowhere: what it takes from around it, and its parameters.
Names free_names_in(const SyntaxNode& node);
// Those that it defines, imports or assigns, at any depth.
Names names_bound_in(const SyntaxNode& node);

}  // namespace korun::lang
