#pragma once

#include <memory>
#include <optional>

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace re2 {
class RE2;
}

namespace korun {

// A regular expression in RE2's syntax. It matches in linear time, and copies and threads can share it.
class Pattern {
 public:
  using Groups = std::vector<std::string_view>;  // the whole match, then each group; they point into the text

  Pattern() = default;  // matches nothing
  // For expressions that are part of the program: a mistake in one aborts.
  explicit Pattern(std::string_view expression);
  static Result<Pattern> compile(std::string_view expression);

  bool found_in(std::string_view text) const;
  std::optional<Groups> find(std::string_view text, std::size_t from = 0) const;
  std::vector<Groups> find_all(std::string_view text) const;
  // `replacement` may name groups as \1 to \9.
  std::string replace_all(std::string_view text, std::string_view replacement) const;

 private:
  std::shared_ptr<const re2::RE2> regex_;
};

// Matches relative paths the way .gitignore lines do, without negation: a glob with no inner slash matches at any
// depth, `**` as a whole name crosses folders, and a folder's name covers everything in it.
class Globs {
 public:
  // koru has two of its own.
  enum class Dialect { git, stars_cross_folders, whole_paths };

  Globs() = default;
  // A malformed glob matches nothing, as in git. So what a user writes for korun must pass `check` first.
  explicit Globs(const Strings& globs, Dialect dialect = Dialect::git);
  // Fault::bad_input, with the remedy, if the glob is malformed or in another dialect, such as `*.{pem,key}`.
  static Result<> check(std::string_view glob);
  // A glob in which no character of `path` is special.
  static std::string literal(std::string_view path);

  bool match(std::string_view path) const;

 private:
  std::vector<Pattern> patterns_;
};

}  // namespace korun
