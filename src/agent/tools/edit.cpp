#include "agent/tools/edit.hpp"

#include <map>
#include <set>

#include "util/core/pattern.hpp"

namespace korun::tools {
namespace {

using LineViews = std::vector<std::string_view>;

constexpr std::size_t most_quoted_lines = 20;
constexpr std::size_t most_listed_matches = 5;

// Matching works on plain text, which has no BOM and only LF.
std::string plain_text(std::string_view text) { return replace_all(without_bom(text), "\r\n", "\n"); }

std::size_t line_breaks_in(std::string_view text) { return static_cast<std::size_t>(std::ranges::count(text, '\n')); }

std::size_t offset_in_file(std::string_view file, std::size_t plain_offset) {
  std::size_t at = file.size() - without_bom(file).size();
  for (; plain_offset > 0; --plain_offset) at += file.substr(at).starts_with("\r\n") ? 2 : 1;
  return at;
}

// `part` points into `plain`, the plain text of `file`.
Result<EditedText> splice(std::string_view file, std::string_view plain, std::string_view part, std::string_view with) {
  if (part == with) return fail(Fault::bad_input, "That changes nothing: the new text is the same as the old.");
  const auto same_start = static_cast<std::size_t>(std::ranges::mismatch(part, with).in1 - part.begin());
  part.remove_prefix(same_start);
  with.remove_prefix(same_start);
  while (!part.empty() && !with.empty() && part.back() == with.back()) {
    part.remove_suffix(1);
    with.remove_suffix(1);
  }
  const auto start = static_cast<std::size_t>(part.data() - plain.data());
  const auto from = offset_in_file(file, start);
  const auto neighbour = std::min(file.find('\n', from), file.rfind('\n'));
  const bool crlf = neighbour != std::string_view::npos && file.substr(0, neighbour).ends_with('\r');
  return EditedText{fmt::format("{}{}{}", file.substr(0, from), replace_all(with, "\n", crlf ? "\r\n" : "\n"),
                                file.substr(offset_in_file(file, start + part.size()))),
                    line_breaks_in(plain.substr(0, start)), line_breaks_in(with) + 1};
}

LineViews filled_lines(std::string_view text) {
  LineViews lines = split(text, '\n');
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  return lines;
}

std::string_view indent_of(std::string_view line) { return line.substr(0, line.find_first_not_of(" \t")); }

std::string_view span_of(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

std::unexpected<Error> fail_ambiguous(std::string_view plain, const LineViews& matches) {
  Strings numbers;
  for (const auto match : matches)
    numbers.push_back(std::to_string(line_breaks_in({plain.begin(), match.begin()}) + 1));
  return fail(Fault::bad_input,
              "old_str matches in several places (lines {}). Add the lines before or after it, so that it matches in "
              "only one.",
              join(numbers, ", "));
}

// Quotes the lines that have most words in common with those wanted.
std::unexpected<Error> fail_absent(const LineViews& lines, const LineViews& wanted) {
  static const Pattern word(R"(\w+|[^\w\s])");
  std::set<std::string_view> words;
  for (const auto line : wanted) {
    for (const auto& found : word.find_all(line)) words.insert(found[0]);
  }
  const std::size_t count = std::min({wanted.size(), lines.size(), most_quoted_lines});
  std::vector<double> total{0};
  for (const auto line : lines) {
    const auto own = word.find_all(line.substr(0, longest_shown_line));
    const auto shared = std::ranges::count_if(own, [&](const auto& found) { return words.contains(found[0]); });
    total.push_back(total.back() +
                    (own.empty() ? 0 : static_cast<double>(shared * shared) / static_cast<double>(own.size())));
  }
  std::size_t best = 0;
  for (std::size_t at = 0; at + count <= lines.size(); ++at) {
    if (total[at + count] - total[at] > total[best + count] - total[best]) best = at;
  }
  if (total.back() == 0) return fail(Fault::missing, "old_str is not in this file. Use read_file to see its text.");
  return fail(Fault::missing,
              "old_str is not in this file. The nearest text is:\n{}\nCopy old_str exactly from the file, without line "
              "numbers.",
              shorten(span_of(lines[best], lines[best + count - 1]), 4 * longest_shown_line));
}

// Empty if the model's indentation does not map to the file's in one way.
std::optional<std::string> reindented(std::string_view text, const LineViews& written, const std::string_view* real) {
  std::map<std::string_view, std::string_view> real_indent;
  for (const auto line : written) {
    const auto indent = indent_of(*real++);
    if (real_indent.emplace(indent_of(line), indent).first->second != indent) return std::nullopt;
  }
  Strings lines;
  for (const auto line : split(text, '\n')) {
    const auto known = std::find_if(real_indent.rbegin(), real_indent.rend(),
                                    [&](const auto& each) { return line.starts_with(each.first); });
    if (trim(line).empty() || known == real_indent.rend()) {
      lines.emplace_back(line);
    } else {
      lines.push_back(fmt::format("{}{}", known->second, line.substr(known->first.size())));
    }
  }
  return join(lines, "\n");
}

Result<EditedText> replace_lines(std::string_view file, std::string_view plain, const LineViews& wanted,
                                 std::string_view with) {
  const LineViews lines = filled_lines(plain);
  LineViews matches;
  const std::string_view* first = nullptr;
  for (std::size_t at = 0; at + wanted.size() <= lines.size() && matches.size() < most_listed_matches; ++at) {
    const auto alike = [](std::string_view a, std::string_view b) { return trim(a) == trim(b); };
    if (!std::equal(wanted.begin(), wanted.end(), &lines[at], alike)) continue;
    first = &lines[at];
    matches.push_back(span_of(lines[at], lines[at + wanted.size() - 1]));
  }
  if (matches.size() > 1) return fail_ambiguous(plain, matches);
  if (matches.empty()) return fail_absent(lines, wanted);

  std::string_view match = matches.front();
  const LineViews new_lines = filled_lines(with);
  if (new_lines.empty()) {
    if (match.end() != plain.end()) match = {match.data(), match.size() + 1};
    return splice(file, plain, match, "");
  }
  const auto fitted = reindented(span_of(new_lines.front(), new_lines.back()), wanted, first);
  return fitted ? splice(file, plain, match, *fitted) : fail_absent(lines, wanted);
}

// Fault::missing if `wanted` is nowhere.
Result<EditedText> replace_as_written(std::string_view file, std::string_view plain, const std::string& wanted,
                                      const std::string& with) {
  if (trim(wanted).empty()) {
    return fail(Fault::bad_input,
                "old_str is empty. To add text, give a neighbouring line as old_str and repeat it in new_str.");
  }
  LineViews matches;
  for (auto at = plain.find(wanted); at != std::string::npos && matches.size() < most_listed_matches;
       at = plain.find(wanted, at + 1)) {
    matches.push_back(plain.substr(at, wanted.size()));
  }
  if (matches.size() > 1) return fail_ambiguous(plain, matches);
  if (matches.empty()) return replace_lines(file, plain, filled_lines(wanted), with);
  return splice(file, plain, matches.front(), with);
}

const Pattern& line_number_prefix() {
  static const Pattern prefix(R"((?m)^ *\d+(?:\t|$))");
  return prefix;
}

// Whether every line starts with a number, as read_file shows it.
bool is_numbered(std::string_view text) {
  const auto numbered = [](std::string_view line) { return line_number_prefix().found_in(line); };
  const LineViews lines = filled_lines(text);
  const bool holds_text = !trim(line_number_prefix().replace_all(text, "")).empty();
  return std::ranges::all_of(lines, numbered) && holds_text;
}

std::string unescaped(std::string_view text) { return replace_all(replace_all(text, "\\n", "\n"), "\\t", "\t"); }

Result<> check_no_elision(std::string_view old_text, std::string_view new_text, std::string_view remedy) {
  if (new_text.size() >= old_text.size()) return {};
  static const Pattern elision(
      R"((?im)^[ \t]*(?:#|//|/\*|<!--|--|\.\.\.).*\b(?:rest of|remaining|existing code|unchanged|same as before)\b.*|^[ \t]*(?:#|//) *\.\.\. *$)");
  for (const auto& comment : elision.find_all(new_text)) {
    if (old_text.contains(trim(comment[0]))) continue;
    return fail(Fault::bad_input, "Not written: the comment '{}' would replace real code. {}",
                shorten(trim(comment[0]), 100), remedy);
  }
  return {};
}

}  // namespace

Result<EditedText> replace_once(std::string_view file, std::string_view old_text, std::string_view new_text) {
  const std::string plain = plain_text(file);
  const std::string wanted = plain_text(old_text);
  const std::string with = plain_text(new_text);
  if (line_breaks_in(wanted) > line_breaks_in(with))
    TRY(check_no_elision(wanted, with, "Put only the lines that change in old_str and new_str."));
  auto edit = replace_as_written(file, plain, wanted, with);
  if (edit || edit.error().fault != Fault::missing) return edit;
  if (is_numbered(wanted)) {
    const Pattern& prefix = line_number_prefix();
    const bool both = prefix.found_in(with.substr(0, with.find('\n'))) && !trim(prefix.replace_all(with, "")).empty();
    return replace_as_written(file, plain, prefix.replace_all(wanted, ""), both ? prefix.replace_all(with, "") : with);
  }
  if (!wanted.contains('\n') && !with.contains('\n') && wanted.contains("\\n")) {
    if (auto other = replace_as_written(file, plain, unescaped(wanted), unescaped(with))) return other;
  }
  if (trim(with).size() > 10 && plain.contains(trim(with)))
    edit.error().message += " new_str is in the file already, so this change may have been made.";
  return edit;
}

Result<EditedText> replace_whole(std::string_view file, std::string_view new_text) {
  constexpr std::size_t long_file = 20;
  const std::string plain = plain_text(file);
  std::string with = plain_text(new_text);
  if (with.starts_with("1\t") && is_numbered(with) && !trim(plain).empty() &&
      !line_number_prefix().found_in(first_line(plain)))
    with = line_number_prefix().replace_all(with, "");
  TRY(check_no_elision(plain, with, "Use edit_file to change a part of a file."));
  const std::size_t had = filled_lines(plain).size();
  if (const std::size_t left = filled_lines(with).size(); had >= long_file && left * 3 < had) {
    return fail(Fault::bad_input,
                "Not written: that would leave {} of {} lines. Use edit_file to change a part of a file. If all the "
                "rest really must go, delete the file first.",
                left, had);
  }
  if (plain.ends_with('\n') && !with.empty() && !with.ends_with('\n')) with += '\n';
  return splice(file, plain, plain, with);
}

}  // namespace korun::tools
