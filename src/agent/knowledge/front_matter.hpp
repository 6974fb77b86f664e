#pragma once

#include "agent/knowledge/knowledge_files.hpp"

namespace korun::knowledge {

// A Markdown file that may start with YAML between two lines of ---. Case, hyphens and underscores mean nothing in a
// key. Every error starts with the file and the line.
class FrontMatter {
 public:
  static Result<FrontMatter> parse(const Document& file);

  const std::string& body() const { return body_; }
  std::size_t body_line() const { return body_line_; }

  // Each gives nothing for a key that is absent.
  Result<std::string> text(std::string_view key) const;
  // One of `choices`, in lower case.
  Result<std::string> choice(std::string_view key, const Strings& choices) const;
  // A YAML list, or one value with commas.
  Result<Strings> list(std::string_view key) const;
  // The same, with {a,b} written out.
  Result<Strings> globs(std::string_view key) const;
  Result<std::map<std::string, std::string>> map(std::string_view key) const;

  // "FILE:LINE".
  std::string place_of(std::string_view key) const;
  // A warning for each key that is nearly one of `known`. Others are left to the tools that they are meant for.
  Strings misspellings(const Strings& known) const;

 private:
  struct Field {
    std::string written;
    Json value;
    std::size_t line = 1;
  };

  const Json& value_of(std::string_view key) const;

  std::string source_;
  std::map<std::string, Field> fields_;
  std::string body_;
  std::size_t body_line_ = 1;
};

}  // namespace korun::knowledge
