#include "tools/edit.hpp"

#include <map>
#include <set>

#include "base/pattern.hpp"

namespace korun {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t longest_shown_line = 1000;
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

Lines filled_lines(std::string_view text) {
  Lines lines = split(text, '\n');
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  return lines;
}

std::string_view indent_of(std::string_view line) { return line.substr(0, line.find_first_not_of(" \t")); }

std::string_view span_of(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

std::unexpected<Error> fail_ambiguous(std::string_view plain, const Lines& matches) {
  Strings numbers;
  for (const auto match : matches)
    numbers.push_back(std::to_string(line_breaks_in({plain.begin(), match.begin()}) + 1));
  return fail(Fault::bad_input,
              "old_str matches in several places (lines {}). Add the lines before or after it, so that it matches in "
              "only one.",
              join(numbers, ", "));
}

// Quotes the lines that have most words in common with those wanted.
std::unexpected<Error> fail_absent(const Lines& lines, const Lines& wanted) {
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
  if (total.back() == 0) return fail(Fault::bad_input, "old_str is not in this file. Use read_file to see its text.");
  return fail(Fault::bad_input,
              "old_str is not in this file. The nearest text is:\n{}\nCopy old_str exactly from the file, without line "
              "numbers.",
              shorten(span_of(lines[best], lines[best + count - 1]), 4 * longest_shown_line));
}

// Empty if the model's indentation does not map to the file's in one way.
std::optional<std::string> reindented(std::string_view text, const Lines& written, const std::string_view* real) {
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

Result<EditedText> replace_lines(std::string_view file, std::string_view plain, const Lines& wanted,
                                 std::string_view with) {
  const Lines lines = filled_lines(plain);
  Lines matches;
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
  const Lines new_lines = filled_lines(with);
  if (new_lines.empty()) {
    if (match.end() != plain.end()) match = {match.data(), match.size() + 1};
    return splice(file, plain, match, "");
  }
  const auto fitted = reindented(span_of(new_lines.front(), new_lines.back()), wanted, first);
  return fitted ? splice(file, plain, match, *fitted) : fail_absent(lines, wanted);
}

}  // namespace

Result<EditedText> replace_once(std::string_view file, std::string_view old_text, std::string_view new_text) {
  const std::string plain = plain_text(file);
  const std::string wanted = plain_text(old_text);
  if (trim(wanted).empty()) {
    return fail(Fault::bad_input,
                "old_str is empty. To add text, give a neighbouring line as old_str and repeat it in new_str.");
  }
  Lines matches;
  for (auto at = plain.find(wanted); at != std::string::npos && matches.size() < most_listed_matches;
       at = plain.find(wanted, at + 1)) {
    matches.push_back(std::string_view(plain).substr(at, wanted.size()));
  }
  if (matches.size() > 1) return fail_ambiguous(plain, matches);
  if (matches.empty()) return replace_lines(file, plain, filled_lines(wanted), plain_text(new_text));
  return splice(file, plain, matches.front(), plain_text(new_text));
}

Result<EditedText> replace_whole(std::string_view file, std::string_view new_text) {
  static const Pattern elision(
      R"((?im)^[ \t]*(?:#|//|/\*|<!--|--|\.\.\.).*\b(?:rest of|remaining|existing code|unchanged|same as before)\b.*)");
  const std::string plain = plain_text(file);
  std::string with = plain_text(new_text);
  for (const auto& comment : elision.find_all(with)) {
    if (with.size() >= plain.size() || plain.contains(trim(comment[0]))) continue;
    return fail(Fault::bad_input,
                "Not written: the comment '{}' would replace real code. Use edit_file to change a part of a file.",
                shorten(trim(comment[0]), 100));
  }
  if (plain.ends_with('\n') && !with.empty() && !with.ends_with('\n')) with += '\n';
  return splice(file, plain, plain, with);
}

std::string numbered_lines(const Lines& lines, std::size_t first, std::size_t count) {
  std::string text;
  for (std::size_t at = first; at < lines.size() && at - first < count; ++at) {
    text += fmt::format("{}\t{}\n", at + 1, shorten(lines[at], longest_shown_line));
  }
  return text;
}

}  // namespace korun
