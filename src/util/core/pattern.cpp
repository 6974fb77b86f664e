#include "util/core/pattern.hpp"

#include <re2/re2.h>

namespace korun {
namespace {

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Pattern::Pattern(std::string_view expression) {
  auto compiled = compile(expression);
  if (!compiled) throw std::logic_error(compiled.error().message);
  *this = *std::move(compiled);
}

Result<Pattern> Pattern::compile(std::string_view expression) {
  // Bytes, not characters: file names and tool output need not be valid UTF-8.
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  Pattern pattern;
  pattern.regex_ = std::make_shared<RE2>(piece(expression), options);
  if (!pattern.regex_->ok()) {
    return fail(Fault::bad_input, "'{}' is not a regular expression: {}", expression, pattern.regex_->error());
  }
  return pattern;
}

bool Pattern::found_in(std::string_view text) const { return regex_ && RE2::PartialMatch(piece(text), *regex_); }

std::optional<Pattern::Groups> Pattern::find(std::string_view text, std::size_t from) const {
  if (!regex_ || from > text.size()) return std::nullopt;
  const int count = regex_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> pieces(count);
  if (!regex_->Match(piece(text), from, text.size(), RE2::UNANCHORED, pieces.data(), count)) return std::nullopt;
  Groups groups;
  groups.reserve(count);
  for (const auto& each : pieces) groups.emplace_back(each.data(), each.size());
  return groups;
}

std::vector<Pattern::Groups> Pattern::find_all(std::string_view text) const {
  std::vector<Groups> all;
  for (std::size_t from = 0; auto groups = find(text, from);) {
    from = (groups->front().data() - text.data()) + std::max<std::size_t>(groups->front().size(), 1);
    all.push_back(std::move(*groups));
  }
  return all;
}

std::string Pattern::replace_all(std::string_view text, std::string_view replacement) const {
  std::string result(text);
  if (regex_) RE2::GlobalReplace(&result, *regex_, piece(replacement));
  return result;
}

}  // namespace korun
