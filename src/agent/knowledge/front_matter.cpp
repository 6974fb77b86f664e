#include "agent/knowledge/front_matter.hpp"

#include "util/formats/yaml_document.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t largest_front_matter = std::size_t{16} << 10U;
constexpr std::size_t most_glob_bytes = 4096;

std::string bare_key(std::string_view key) { return replace_all(replace_all(lower(trim(key)), "_", ""), "-", ""); }

std::string scalar_text(const Json& value) {
  return value.is_string() ? std::string(trim(value.get<std::string>())) : value.is_null() ? "" : dump_json(value);
}

// KodRun reads these lines as `key: anything`, so files in use hold values that YAML would need quoted.
std::string as_yaml_line(std::string_view line) {
  static const Pattern pair(R"(^([\w-]+)[ \t]*:[ \t]*(\S.*?)[ \t]*$)");
  static const Pattern needs_quotes(R"(^[*`@%]|^\{\{|^\{[^{}]*\}\S|^\[[^\]"']*\] +\S|^[^"'\[{|>#].*:(?: |$))");
  static const Pattern bare_globs(R"(^\[([^"']*\*[^"']*)\]$)");
  const auto found = pair.find(line);
  if (!found) return std::string(line);
  const std::string_view value = trim((*found)[2].substr(0, (*found)[2].find(" #")));
  const auto globs = bare_globs.find(value);
  if (!globs && !needs_quotes.found_in(value)) return fmt::format("{}: {}", (*found)[1], (*found)[2]);
  return fmt::format("{}: '{}'", (*found)[1], replace_all(globs ? (*globs)[1] : value, "'", "''"));
}

// Not at those inside brackets.
Strings split_at_commas(std::string_view text) {
  Strings parts(1);
  int depth = 0;
  for (const char letter : text) {
    if (letter == '{' || letter == '(') ++depth;
    if (letter == '}' || letter == ')') --depth;
    if (letter == ',' && depth <= 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  for (auto& part : parts) part = std::string(trim(part));
  return parts;
}

}  // namespace

Result<FrontMatter> FrontMatter::parse(const Document& file) {
  FrontMatter matter;
  matter.source_ = file.source;
  const auto lines = split_lines(file.text);
  auto line = std::ranges::find_if(lines, [](auto each) { return !trim(each).empty(); });
  std::string yaml(static_cast<std::size_t>(line - lines.begin()) + 1, '\n');
  if (line != lines.end() && trim(*line) == "---") {
    const std::size_t opening = yaml.size();
    for (++line; line != lines.end() && trim(*line) != "---"; ++line)
      yaml += as_yaml_line(replace_all(*line, "\u00A0", " ")) + "\n";
    if (line == lines.end())
      return fail(Fault::bad_input, "{}:{}: the front matter never ends; add a line of --- after it", file.source,
                  opening);
    if (yaml.size() > largest_front_matter)
      return fail(Fault::bad_input, "{}:{}: the front matter is larger than the limit of {} KiB", file.source, opening,
                  largest_front_matter >> 10U);
    line = std::find_if(line + 1, lines.end(), [](auto each) { return !trim(each).empty(); });
    const YamlDocument document = TRY(parse_yaml_document(yaml, file.source, 1));
    if (!document.value.is_null() && !document.value.is_object())
      return fail(Fault::bad_input, "{}:{}: front matter is lines of `key: value`", file.source, opening + 1);
    for (const auto& child : document.place.children) {
      const Field entry{child.key, field(document.value, child.key), line_number_at(yaml, child.key_begin)};
      if (!matter.fields_.emplace(bare_key(child.key), entry).second)
        return fail(Fault::bad_input, "{}:{}: {} is set twice", file.source, entry.line, child.key);
    }
  }
  matter.body_line_ = static_cast<std::size_t>(line - lines.begin()) + 1;
  if (line != lines.end()) matter.body_ = file.text.substr(static_cast<std::size_t>(line->data() - file.text.data()));
  matter.body_.erase(matter.body_.find_last_not_of(" \t\n") + 1);
  return matter;
}

const Json& FrontMatter::value_of(std::string_view key) const {
  static const Json absent;
  const auto found = fields_.find(bare_key(key));
  return found == fields_.end() ? absent : found->second.value;
}

std::string FrontMatter::place_of(std::string_view key) const {
  const auto found = fields_.find(bare_key(key));
  return fmt::format("{}:{}", source_, found == fields_.end() ? 1 : found->second.line);
}

Result<std::string> FrontMatter::text(std::string_view key) const {
  if (!value_of(key).is_structured()) return printable(scalar_text(value_of(key)));
  return fail(Fault::bad_input, "{}: {} must be a single value; quote it if it has brackets", place_of(key), key);
}

Result<std::string> FrontMatter::choice(std::string_view key, const Strings& choices) const {
  std::string chosen = lower(TRY(text(key)));
  if (chosen.empty() || has(choices, chosen)) return chosen;
  return fail(Fault::bad_input, "{}: {} must be one of: {}", place_of(key), key, join(choices, ", "));
}

Result<Strings> FrontMatter::list(std::string_view key) const {
  const Json& value = value_of(key);
  Strings items = value.is_structured() ? Strings() : split_at_commas(printable(scalar_text(value)));
  for (const auto& each : value) {
    if (value.is_object() || each.is_structured())
      return fail(Fault::bad_input, "{}: {} must be a list of plain values, such as [a, b]", place_of(key), key);
    if (value.is_array()) items.push_back(printable(scalar_text(each)));
  }
  std::erase(items, "");
  return items;
}

Result<Strings> FrontMatter::globs(std::string_view key) const {
  static const Pattern braces(R"((?s)^(.*?)\{([^{}]*,[^{}]*)\}(.*)$)");
  Strings waiting = TRY(list(key));
  Strings globs;
  for (std::size_t at = 0, bytes = 0; at < waiting.size(); ++at) {
    const std::string glob = waiting[at];
    bytes += glob.size() + 1;
    if (bytes > most_glob_bytes)
      return fail(Fault::bad_input, "{}: {} come to more than the limit of {} bytes", place_of(key), key,
                  most_glob_bytes);
    const auto parts = braces.find(glob);
    if (const auto understood = parts ? Result<>() : Globs::check(glob); !understood)
      return fail(Fault::bad_input, "{}: {}", place_of(key), understood.error().message);
    if (!parts) globs.push_back(glob);
    for (const auto& each : parts ? split_at_commas((*parts)[2]) : Strings())
      waiting.push_back(fmt::format("{}{}{}", (*parts)[1], each, (*parts)[3]));
  }
  return globs;
}

Result<std::map<std::string, std::string>> FrontMatter::map(std::string_view key) const {
  const Json& value = value_of(key);
  std::map<std::string, std::string> pairs;
  for (const auto& [name, each] : value.items()) {
    if (!value.is_object() || each.is_structured())
      return fail(Fault::bad_input, "{}: {} must be indented lines of `name: meaning`", place_of(key), key);
    pairs[printable(name)] = printable(scalar_text(each));
  }
  return pairs;
}

Strings FrontMatter::misspellings(const Strings& known) const {
  Strings warnings;
  for (const auto& [key, entry] : fields_) {
    if (std::ranges::any_of(known, [&wanted = key](const auto& each) { return bare_key(each) == wanted; })) continue;
    if (const auto meant = closest(entry.written, known))
      warnings.push_back(fmt::format("{}: unknown key {}; did you mean {}?", place_of(key), entry.written, *meant));
  }
  return warnings;
}

}  // namespace korun::knowledge
