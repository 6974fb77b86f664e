#include "run/lanes/draft_splice.hpp"

#include <map>
#include <set>

#include "lang/regions.hpp"

namespace korun {
namespace {

// A function or a constant. A class is not one: its methods are.
struct Part {
  std::string scope;
  std::string name;
  std::size_t first;
  std::size_t end;
};

std::vector<Part> parts_in(const Lines& lines, const Pattern& symbols) {
  static const Pattern container(R"(^\s*(?:\w+ +)*(?:class|impl|mod|trait)\b *(\w*))");
  static const Pattern constant(R"(^([A-Z][A-Z0-9_]*) *(?::[^=]*)?=)");
  std::vector<Part> parts;
  std::string scope;
  std::size_t scope_end = 0;
  for (std::size_t each = 0; each < lines.size(); ++each) {
    if (each >= scope_end) scope.clear();
    if (const auto opened = container.find(lines[each])) {
      std::tie(scope, scope_end) = std::pair((*opened)[1], block_end(lines, each));
      continue;
    }
    auto found = symbols.find(lines[each]);
    if (!found) found = constant.find(lines[each]);
    if (!found) continue;
    Part part{scope, "", each, block_end(lines, each)};
    for (std::size_t group = 1; group < found->size(); ++group) part.name += (*found)[group];
    each = part.end - 1;
    parts.push_back(std::move(part));
  }
  return parts;
}

// Null unless there is just one.
const Part* counterpart(const Part& wanted, std::string_view heading, const std::vector<Part>& parts,
                        const Lines& lines) {
  std::vector<const Part*> found;
  for (const auto& part : parts) {
    if (part.name == wanted.name && (wanted.scope.empty() || part.scope == wanted.scope)) found.push_back(&part);
  }
  if (found.size() > 1)
    std::erase_if(found, [&](const Part* part) { return trim(lines[part->first]) != trim(heading); });
  return found.size() == 1 ? found.front() : nullptr;
}

// With the margin of `like`.
std::string text_at_margin(const Lines& lines, const Part& part, std::string_view like) {
  std::string text;
  for (std::size_t each = part.first; each < part.end; ++each) {
    const std::string_view line = lines[each];
    if (!trim(line).empty())
      text.append(like.substr(0, indent_of(like)))
          .append(line.substr(std::min(indent_of(line), indent_of(lines[part.first]))));
    text += '\n';
  }
  return text;
}

const Pattern& docstring() {
  static const Pattern found(R"re((?s)^(.*?:\n)([ \t]*""".*?"""\n))re");
  return found;
}

// A small model drops or rewords it as it copies.
std::string with_docstring_of(std::string_view old_text, const std::string& text) {
  const auto had = docstring().find(old_text);
  if (!had) return text;
  const auto has_now = docstring().find(text);
  const std::size_t heading = has_now ? (*has_now)[1].size() : text.find(":\n") + 2;
  if (heading < 2) return text;
  return fmt::format("{}{}{}", text.substr(0, heading), (*had)[2],
                     text.substr(has_now ? (*has_now)[0].size() : heading));
}

std::string bare_code(std::string_view text) {
  static const Pattern remark(R"((?m)(?:^|[ \t])(?:#|//) .*$)");
  static const Pattern gap(R"(\s*\n)");
  return gap.replace_all(remark.replace_all(text, ""), "\n");
}

std::set<std::string> words_in(std::string_view text) {
  static const Pattern word(R"([\w$]+)");
  std::set<std::string> words;
  for (const auto& found : word.find_all(text)) words.emplace(found[0]);
  return words;
}

// The names in `leads`, and in every part that these reach.
std::set<std::string> names_reached(std::string_view leads, const std::vector<Part>& parts, const Lines& lines) {
  std::set<std::string> names = words_in(leads);
  std::vector<bool> is_read(parts.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t each = 0; each < parts.size(); ++each) {
      const Part& part = parts[each];
      const bool is_implied = names.contains(part.scope) && (part.name.starts_with("__") || part.name == "constructor");
      if (is_read[each] || (!is_implied && !names.contains(part.name))) continue;
      names.merge(words_in(text_at_margin(lines, part, "")));
      is_read[each] = grew = true;
    }
  }
  return names;
}

// Those that bring in one of `wanted`.
std::string needed_imports(const Lines& draft, const std::set<std::string>& wanted) {
  static const Pattern import_line(R"(^(?:from \S+ )?import (.*[^({])$|^const (.*) = require\()");
  std::string text;
  for (const auto line : draft) {
    const auto found = import_line.find(line);
    if (found && std::ranges::any_of(words_in(fmt::format("{}{}", (*found)[1], (*found)[2])),
                                     [&](const auto& word) { return wanted.contains(word); }))
      text.append(line).push_back('\n');
  }
  return text;
}

std::size_t place_for_imports(const Lines& lines) {
  static const Pattern preamble(R"(^(?:import |from \S+ import |package |"""|#!|["']use strict|const .* = require\())");
  static const Pattern remark(R"(^\s*(?:$|#|//))");
  std::size_t place = 0;
  for (std::size_t each = 0; each < lines.size(); ++each) {
    if (preamble.found_in(lines[each])) {
      place = block_end(lines, each);
      each = place - 1;
    } else if (!remark.found_in(lines[each])) {
      break;
    }
  }
  return place;
}

// Names that are called, or have a member taken, but are bound nowhere in the file.
std::set<std::string> unbound_in(std::string_view file) {
  static const Pattern used(R"(([\w$]+)(?:\.[\w$.]+|\())");
  static const Pattern binds(
      R"((?m)^\s*(?:from \S+ )?import (?:[({][^)}]*|.*)|\b(?:def|class|func|function|const) .*|[\w$]+ *=[^=])");
  std::set<std::string> names;
  for (const auto& found : used.find_all(file)) names.emplace(found[1]);
  for (const auto& found : binds.find_all(file)) {
    for (const auto& word : words_in(found[0])) names.erase(word);
  }
  return names;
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

std::optional<std::string> with_draft(std::string_view file, std::string_view draft, std::string_view leads,
                                      const Pattern& symbols) {
  const Lines lines = split_lines(without_bom(file));
  const Lines drafted = split_lines(draft);
  const std::vector<Part> parts = parts_in(lines, symbols);
  std::map<std::size_t, std::pair<const Part*, std::string>> replacements;  // by first line
  const std::set<std::string> reached = names_reached(leads, parts, lines);
  std::vector<Part> others;
  for (const auto& part : parts_in(drafted, symbols)) {
    const Part* old = counterpart(part, drafted[part.first], parts, lines);
    if (old == nullptr) others.push_back(part);
    if (old == nullptr || !reached.contains(old->name)) continue;
    const std::string was = text_at_margin(lines, *old, lines[old->first]);
    const std::string text = with_docstring_of(was, text_at_margin(drafted, part, lines[old->first]));
    if (bare_code(text) != bare_code(was)) replacements[old->first] = {old, text};
  }
  const std::set<std::string> known = words_in(file);
  std::set<std::string> new_words;
  const auto note_words = [&](std::string_view text) {
    std::ranges::set_difference(words_in(bare_code(text)), known, std::inserter(new_words, new_words.end()));
  };
  for (const auto& [first, replacement] : replacements) note_words(replacement.second);
  for (const auto& part : replacements.empty() ? std::vector<Part>() : others) {
    auto& [last, last_text] = replacements.rbegin()->second;
    // A function that is no method cannot be put among methods.
    if (!new_words.contains(part.name) || part.scope != last->scope) continue;
    const std::string helper = text_at_margin(drafted, part, lines[last->first]);
    note_words(helper);
    last_text += "\n" + helper;
  }

  new_words.merge(unbound_in(file));
  const std::string imports = needed_imports(drafted, new_words);
  if (replacements.empty() && imports.empty()) return std::nullopt;
  const std::size_t imports_at = place_for_imports(lines);
  std::string text;
  for (std::size_t each = 0; each < lines.size(); ++each) {
    if (each == imports_at) text += imports;
    const auto replacement = replacements.find(each);
    if (replacement == replacements.end()) {
      text.append(lines[each]).push_back('\n');
    } else {
      text += replacement->second.second;
      each = replacement->second.first->end - 1;
    }
  }
  if (!file.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace korun
