#include <fnmatch.h>

#include <bitset>
#include <span>

#include "util/core/pattern.hpp"

namespace korun {
namespace {

constexpr std::size_t most_bytes_of_glob = 4096;

using ByteSet = std::bitset<256>;

std::string byte_expression(unsigned char byte) {
  return std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
}

// The take_ functions read from the start of `glob`, and remove what they have read.
Result<unsigned char> take_byte(std::string_view& glob) {
  if (glob.starts_with('\\')) glob.remove_prefix(1);
  if (glob.empty()) return fail("it ends in a backslash; write \\\\ for the character itself");
  const auto byte = static_cast<unsigned char>(glob.front());
  glob.remove_prefix(1);
  return byte;
}

// "[:digit:]"; empty if something else comes next.
std::string_view class_at(std::string_view glob) {
  const auto end = glob.find(']');
  const bool is_class = glob.starts_with("[:") && end != std::string_view::npos && end > 2 && glob[end - 1] == ':';
  return is_class ? glob.substr(0, end + 1) : "";
}

Result<ByteSet> members_of_class(std::string_view name) {
  const std::string set = fmt::format("[{}]", name);
  ByteSet members;
  for (int byte = 1; byte < 128; ++byte)
    members[byte] = fnmatch(set.c_str(), std::string(1, static_cast<char>(byte)).c_str(), 0) == 0;
  if (members.none()) return fail("{} is no class; there are such as [:digit:], [:alpha:] and [:upper:]", name);
  return members;
}

// A character, a range or a class.
Result<ByteSet> take_set_item(std::string_view& glob) {
  if (const auto name = class_at(glob); !name.empty()) {
    glob.remove_prefix(name.size());
    return members_of_class(name);
  }
  const unsigned char first = TRY(take_byte(glob));
  unsigned char last = first;
  if (glob.size() > 1 && glob[0] == '-' && glob[1] != ']') {
    glob.remove_prefix(1);
    last = TRY(take_byte(glob));
  }
  if (last < first) return fail("a range in it runs backwards; write the lower end first");
  if (last > 127) return fail("brackets can hold only ASCII characters; write one glob for each of the others");
  ByteSet members;
  for (unsigned byte = first; byte <= last; ++byte) members.set(byte);
  return members;
}

Result<std::string> take_set(std::string_view& glob) {
  glob.remove_prefix(1);
  const bool negated = glob.starts_with('!') || glob.starts_with('^');
  if (negated) glob.remove_prefix(1);
  ByteSet members;
  // A bracket that comes first is a member.
  for (bool first = true; first || !glob.starts_with(']'); first = false) {
    if (glob.empty()) return fail("a [ in it is never closed; write \\[ for the character itself");
    members |= TRY(take_set_item(glob));
  }
  glob.remove_prefix(1);
  if (negated) members.flip();
  members.reset('/');
  if (members.none()) return fail("brackets cannot match a slash; write it outside them");
  std::string expression = "[";
  for (std::size_t byte = 0; byte < members.size(); ++byte) {
    if (members[byte]) expression += byte_expression(byte);
  }
  return expression + "]";
}

// Stars cross folders only where two or more make up a whole name.
std::string take_stars(std::string_view& glob, bool starts_a_name) {
  const std::size_t count = std::min(glob.find_first_not_of('*'), glob.size());
  glob.remove_prefix(count);
  if (count == 1 || !starts_a_name || !(glob.empty() || glob.starts_with('/'))) return "[^/]*";
  if (glob.empty()) return ".*";
  glob.remove_prefix(1);
  return "(?:.*/)?";
}

std::string_view without_trailing_spaces(std::string_view glob) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < glob.size(); ++at) {
    if (glob[at] == ' ') continue;
    if (glob[at] == '\\') ++at;
    end = at + 1;
  }
  return glob.substr(0, end);
}

Result<std::string> glob_expression(std::string_view glob, Globs::Dialect dialect) {
  if (glob.size() > most_bytes_of_glob) return fail("it is over the limit of {} bytes", most_bytes_of_glob);
  glob = without_trailing_spaces(glob);
  const bool folder_only = glob.ends_with('/');
  if (folder_only) glob.remove_suffix(1);
  const bool stars_cross = dialect == Globs::Dialect::stars_cross_folders && glob.contains('/');
  const bool is_whole = dialect == Globs::Dialect::whole_paths;
  // Even there a folder's plain name stands for all that is in it, or a rule such as secrets/ would match nothing.
  const bool covers_folders = !is_whole || glob.find_first_of("*?[") == std::string_view::npos;
  std::string expression = glob.contains('/') || is_whole ? "^" : "(?:^|/)";
  if (glob.starts_with("./")) glob.remove_prefix(1);
  if (glob.starts_with('/')) glob.remove_prefix(1);
  if (glob.empty() || glob == ".") return fail("it names nothing; write ** for every file");
  for (const std::string_view whole = glob; !glob.empty();) {
    if (glob[0] == '*') {
      const std::string_view before = whole.substr(0, whole.size() - glob.size());
      const std::string stars = take_stars(glob, before.empty() || before.ends_with('/'));
      expression += stars_cross && stars == "[^/]*" ? ".*" : stars;
    } else if (glob[0] == '[') {
      expression += TRY(take_set(glob));
    } else if (glob[0] == '?') {
      expression += "[^/]";
      glob.remove_prefix(1);
    } else {
      expression += byte_expression(TRY(take_byte(glob)));
    }
  }
  return expression + (folder_only ? "/" : covers_folders ? "(?:/|$)" : "$");
}

// What has a meaning in other kinds of pattern, and would be plain text here.
Result<> refuse_other_dialects(std::string_view glob) {
  static const Pattern escape(R"((?s)\\[^[:alnum:]])");
  static const Pattern choice(R"(\{[^{}]*(,|\w\.\.\w)[^{}]*\}|\([^()]*\|[^()]*\)|(^|/)!\()");
  static const Pattern odd_step(R"(//|/\./|(^|/)\.\.(/|$))");
  static const Pattern stars_in_name(R"([^/*]\*\*|\*\*[^/*])");
  const std::string bare = escape.replace_all(glob, "_");
  if (bare.contains('/') && stars_in_name.found_in(bare))
    return fail("** crosses folders only between slashes; write a/**/*.py for a/**.py");
  if (odd_step.found_in(bare)) return fail("no path has //, /./ or .. in it; write the path from the project's folder");
  if (bare.starts_with('!')) return fail("a ! cannot take a path back out; write \\! for the character itself");
  if (bare.contains('\\')) return fail("a backslash does not separate folders; write /");
  if (choice.found_in(bare)) return fail("it has a choice in braces or parentheses; write one glob for each");
  return {};
}

// RE2 bounds the size of an expression, so a very long list becomes several.
void compile_alternatives(std::span<const std::string> expressions, std::vector<Pattern>& patterns) {
  if (expressions.empty()) return;
  const std::string all = fmt::format("(?s){}", fmt::join(expressions, "|"));
  if (expressions.size() == 1) {
    patterns.emplace_back(all);
  } else if (auto pattern = Pattern::compile(all)) {
    patterns.push_back(*std::move(pattern));
  } else {
    compile_alternatives(expressions.first(expressions.size() / 2), patterns);
    compile_alternatives(expressions.subspan(expressions.size() / 2), patterns);
  }
}

}  // namespace

Globs::Globs(const Strings& globs, Dialect dialect) {
  Strings expressions;
  for (const auto& glob : globs) {
    if (auto expression = glob_expression(glob, dialect)) expressions.push_back(*std::move(expression));
  }
  compile_alternatives(expressions, patterns_);
}

Result<> Globs::check(std::string_view glob) {
  const bool is_plain = glob.find_first_of("!\\{(/") == std::string_view::npos;
  const auto expression = glob_expression(glob, Dialect::git);
  Result<> checked = expression ? Result<>() : std::unexpected(expression.error());
  if (checked && !is_plain) checked = refuse_other_dialects(glob);
  if (checked || glob.empty()) return {};
  return fail(Fault::bad_input, "'{}' is not a glob that korun understands: {}", shorten(printable(glob), 200),
              checked.error().message);
}

std::string Globs::literal(std::string_view path) {
  std::string glob;
  for (const char letter : path) glob.append(std::string_view("\\*?[ ").contains(letter) ? "\\" : "").push_back(letter);
  return glob;
}

bool Globs::match(std::string_view path) const {
  return std::ranges::any_of(patterns_, [&](const Pattern& each) { return each.found_in(path); });
}

}  // namespace korun
