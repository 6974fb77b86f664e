#include "lang/regions.hpp"

namespace korun {
namespace {

using Span = std::pair<std::size_t, std::size_t>;

// `quote` is the mark that would close the many-line string that is open, if one is.
void follow_long_strings(std::string_view line, std::string_view& quote) {
  static const Pattern token(R"("""|'''|`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:^|\s)(?:#|//).*)");
  while (true) {
    if (!quote.empty()) {
      const auto close = line.find(quote);
      if (close == std::string_view::npos) return;
      line.remove_prefix(close + quote.size());
      quote = {};
    }
    const auto found = token.find(line);
    if (!found) return;
    const std::string_view text = found->front();
    if (text == R"(""")" || text == "'''" || text == "`") quote = text;
    line.remove_prefix(text.end() - line.begin());
  }
}

std::vector<Span> spans_in(const RegionRule& rule, const Lines& lines) {
  std::vector<Span> spans;
  for (std::size_t first = 0; first < lines.size();) {
    std::size_t last = first + 1;
    if (rule.start->found_in(without_bom(lines[first]))) {
      if (!rule.end) last = block_end(lines, first);
      while (rule.end && last < lines.size() && !rule.end->found_in(lines[last])) ++last;
      spans.emplace_back(first, last);
    }
    first = last;
  }
  return spans;
}

std::string text_of(const Lines& lines, Span span) {
  std::string text;
  for (std::size_t each = span.first; each < span.second; ++each) text.append(lines[each]).push_back('\n');
  return text;
}

Json parse_or_null(std::string_view text) { return parse_json(text, "").value_or(Json()); }

std::vector<Json::json_pointer> members_in(const Pattern& keys, const Json& document) {
  std::vector<Json::json_pointer> members;
  if (!document.is_object()) return members;
  for (const auto& [key, value] : document.items()) {
    if (keys.found_in(key)) members.push_back(Json::json_pointer() / key);
    if (!value.is_object()) continue;
    for (const auto& inner : value.items()) {
      if (keys.found_in(fmt::format("{}.{}", key, inner.key())))
        members.push_back(Json::json_pointer() / key / inner.key());
    }
  }
  return members;
}

std::string transplant_members(const Pattern& keys, std::string_view from, std::string_view into) {
  const Json source = parse_or_null(from);
  Json target = parse_or_null(into);
  if (!target.is_object()) return std::string(from);
  for (const auto& member : members_in(keys, target)) target[member.parent_pointer()].erase(member.back());
  for (const auto& member : members_in(keys, source)) {
    if (!target[member.parent_pointer()].is_object()) target[member.parent_pointer()] = Json::object();
    target[member] = source[member];
  }
  return dump_json(target, 2) + "\n";
}

}  // namespace

std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

bool is_decorator(std::string_view line) { return trim(line).starts_with('@') || trim(line).starts_with("#["); }

std::size_t block_end(const Lines& lines, std::size_t first) {
  const std::size_t indent = indent_of(lines[first]);
  std::string_view quote;
  bool in_decorators = is_decorator(lines[first]);
  std::size_t end = first + 1;
  follow_long_strings(lines[first], quote);
  for (std::size_t each = first + 1; each < lines.size(); ++each) {
    const std::string_view text = trim(lines[each]);
    const bool outer = quote.empty() && indent_of(lines[each]) <= indent;
    if (text.empty() || (outer && (text.starts_with("//") || (text.starts_with('#') && !is_decorator(text))))) continue;
    if (outer) {
      const bool continues = indent_of(lines[each]) == indent && std::string_view(")]}{").contains(text[0]);
      if (!continues && !in_decorators) break;
      if (!continues) in_decorators = is_decorator(text);
    }
    follow_long_strings(lines[each], quote);
    end = each + 1;
  }
  return end;
}

RegionRule RegionRule::from(const Json& row) {
  const auto pattern = [&](const char* key) {
    return row.contains(key) ? std::optional(Pattern(text_at(row, key))) : std::nullopt;
  };
  const std::string holds = text_at(row, "holds");
  return {Globs(strings_at(row, "files")),
          holds == "tests"      ? Holds::tests
          : holds == "examples" ? Holds::examples
                                : Holds::settings,
          pattern("keys"), pattern("start"), pattern("end")};
}

Strings RegionRule::regions_in(std::string_view text) const {
  Strings regions;
  if (keys) {
    const Json document = with_sorted_keys(parse_or_null(text));
    for (const auto& member : members_in(*keys, document))
      regions.push_back(member.to_string() + dump_json(document[member]));
  } else if (start) {
    const Lines lines = split_lines(text);
    for (const Span& span : spans_in(*this, lines)) {
      regions.push_back(text_of(lines, span));
      regions.back().erase(regions.back().find_last_not_of(" \t\n") + 1);
    }
  } else if (!text.empty()) {
    regions.emplace_back(text);
  }
  return regions;
}

std::string RegionRule::transplant(std::string_view from, std::string_view into) const {
  if (keys) return transplant_members(*keys, from, into);
  const Lines source = split(from, '\n');
  const Lines target = split(into, '\n');
  std::vector<Span> incoming = spans_in(*this, source);
  const std::vector<Span> outgoing = spans_in(*this, target);
  const bool pair_in_order = incoming.size() == outgoing.size();
  std::string text;
  std::size_t copied = 0;
  for (const Span& span : outgoing) {
    text += text_of(target, {copied, span.first});
    copied = span.second;
    const auto partner = std::ranges::find_if(incoming, [&](const Span& each) {
      return pair_in_order || trim(source[each.first]) == trim(target[span.first]);
    });
    if (partner == incoming.end()) continue;
    text += text_of(source, *partner);
    incoming.erase(partner);
  }
  text += text_of(target, {copied, target.size()});
  // An example means nothing outside the comment it stood in.
  if (holds == Holds::examples) return text;
  for (const Span& span : incoming) text += text_of(source, span);
  return text;
}

}  // namespace korun
