#include "util/formats/jsonc.hpp"

namespace korun {
namespace {

// In a text without its comments, this stands for a line end inside one, where nothing may be inserted.
constexpr char commented_line_end = '\v';
constexpr std::string_view jsonc_space = " \t\r\n\v";

std::size_t skip_jsonc_space(std::string_view bare, std::size_t at) {
  return std::min(bare.find_first_not_of(jsonc_space, at), bare.size());
}

std::size_t end_of_json_string(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return std::min(at + 1, text.size());
}

// Every other byte keeps its place. A comment that is never closed stays, for the parser to refuse.
std::string without_json_comments(std::string_view text) {
  std::string bare(text);
  const auto blank = [&](std::size_t from, std::size_t to) {
    for (; from < to; ++from) bare[from] = bare[from] == '\n' ? commented_line_end : ' ';
    return to;
  };
  for (std::size_t at = blank(0, text.size() - without_bom(text).size()); at < text.size();) {
    if (text[at] == '"') {
      at = end_of_json_string(text, at);
    } else if (text.substr(at, 2) == "//") {
      at = blank(at, std::min(text.find_first_of("\r\n", at), text.size()));
    } else if (text.substr(at, 2) == "/*") {
      const std::size_t end = text.find("*/", at + 2);
      at = end == std::string_view::npos ? text.size() : blank(at, end + 2);
    } else {
      ++at;
    }
  }
  return bare;
}

struct JsoncMember {
  std::size_t start;
  std::size_t value;
  std::size_t end;
};

// A text that parse_jsonc has accepted, and which is not blank.
class JsoncLayout {
 public:
  explicit JsoncLayout(std::string_view text) : text_(text), bare_(without_json_comments(text)) {}

  std::size_t root() const { return skip_jsonc_space(bare_, 0); }
  bool is_object(std::size_t value) const { return bare_[value] == '{'; }

  std::optional<JsoncMember> member(std::size_t object, const std::string& key) const {
    std::optional<JsoncMember> last;
    for (std::size_t at = next(object + 1); is_object(object) && bare_[at] == '"';) {
      const std::size_t key_end = end_of_json_string(bare_, at);
      const std::size_t value = next(next(key_end) + 1);
      const std::size_t end = end_of_value(value);
      if (parse_json(bare_.substr(at, key_end - at), "").value_or(Json()) == key) last = {at, value, end};
      at = next(end);
      if (bare_[at] == ',') at = next(at + 1);
    }
    return last;
  }

  std::string replaced(const JsoncMember& old, const Json& value) const {
    return spliced(old.value, old.end, laid_out(value, indent_at(old.start)));
  }

  std::string inserted(std::size_t object, const std::string& key, const Json& value) const {
    const std::size_t first = next(object + 1);
    const bool is_empty = bare_[first] == '}';
    const std::size_t line_end = bare_.find_first_of("\r\n", object);
    if (line_end > first && !is_empty)
      return spliced(object + 1, object + 1, fmt::format("{}: {},", dump_json(key), dump_json(value)));
    const std::string outer = indent_at(object);
    const std::string indent = is_empty ? outer + unit() : indent_at(first);
    const std::string added = fmt::format("{}{}{}: {}", line_break(), indent, dump_json(key), laid_out(value, indent));
    if (line_end > first) return spliced(first, first, added + line_break() + outer);
    return spliced(line_end, line_end, added + (is_empty ? "" : ","));
  }

  std::string removed(const JsoncMember& old) const {
    std::string text(text_);
    const std::size_t after = next(old.end);
    const std::size_t before = bare_.find_last_not_of(jsonc_space, old.start - 1);
    if (bare_[after] == ',') text.erase(after, 1);
    // Its line goes too, if nothing else stands on it.
    std::size_t start = old.start;
    const std::size_t line = text.find_last_not_of(" \t", start - 1);
    if (text[line] == '\n' && (text[old.end] == '\n' || text[old.end] == '\r'))
      start = text[line - 1] == '\r' ? line - 1 : line;
    text.erase(start, old.end - start);
    if (bare_[after] != ',' && bare_[before] == ',') text.erase(before, 1);
    return text;
  }

 private:
  std::size_t next(std::size_t at) const { return skip_jsonc_space(bare_, at); }

  std::size_t end_of_value(std::size_t at) const {
    if (bare_[at] != '"' && bare_[at] != '{' && bare_[at] != '[') return bare_.find_first_of(",} \t\r\n\v", at);
    for (int depth = 0;;) {
      const char letter = bare_[at];
      at = letter == '"' ? end_of_json_string(bare_, at) : at + 1;
      if (letter == '{' || letter == '[') ++depth;
      if (letter == '}' || letter == ']') --depth;
      if (depth == 0) return at;
    }
  }

  std::string line_break() const { return text_.contains("\r\n") ? "\r\n" : "\n"; }

  std::string indent_at(std::size_t at) const {
    const std::size_t line = text_.rfind('\n', at) + 1;
    return std::string(text_.substr(line, text_.find_first_not_of(" \t", line) - line));
  }

  std::string unit() const {
    const std::string indent = indent_at(next(root() + 1));
    return indent.empty() ? "  " : indent;
  }

  std::string laid_out(const Json& value, const std::string& indent) const {
    const std::string tabbed = value.dump(1, '\t', false, Json::error_handler_t::replace);
    return replace_all(replace_all(tabbed, "\t", unit()), "\n", line_break() + indent);
  }

  std::string spliced(std::size_t from, std::size_t to, std::string_view added) const {
    return std::string(text_).replace(from, to - from, added);
  }

  std::string_view text_;
  std::string bare_;
};

}  // namespace

Result<Json> parse_jsonc(std::string_view text, std::string_view name) {
  std::string plain = without_json_comments(text);
  if (skip_jsonc_space(plain, 0) == plain.size()) return Json();
  bool follows_value = false;
  for (std::size_t at = skip_jsonc_space(plain, 0); at < plain.size();) {
    const char letter = plain[at];
    const std::size_t next = skip_jsonc_space(plain, letter == '"' ? end_of_json_string(plain, at) : at + 1);
    if (letter == ',' && follows_value && (plain[next] == '}' || plain[next] == ']')) plain[at] = ' ';
    follows_value = !std::string_view("{[,:").contains(letter);
    at = next;
  }
  std::ranges::replace(plain, commented_line_end, '\n');
  if (plain.contains('\0')) return fail(Fault::bad_input, "{} is not UTF-8 text; save it as that", name);
  return parse_json(plain, name);
}

Result<std::string> with_jsonc_member(std::string text, const Strings& path, const Json& value, std::string_view name) {
  TRY(parse_jsonc(text, name));
  if (skip_jsonc_space(without_json_comments(text), 0) == text.size()) {
    const std::string line_end = text.contains("\r\n") ? "\r\n" : "\n";
    text += (without_bom(text).empty() || text.ends_with('\n') ? "" : line_end) + "{}" + line_end;
  }
  const JsoncLayout layout(text);
  std::size_t object = layout.root();
  for (auto key = path.begin();; ++key) {
    if (!layout.is_object(object)) {
      return fail(Fault::bad_input, "{}: {} must be an object, in braces", name,
                  key == path.begin() ? "the whole text" : *(key - 1));
    }
    const auto found = layout.member(object, *key);
    if (found && key + 1 == path.end()) return layout.replaced(*found, value);
    if (!found) {
      Json nested = value;
      for (auto inner = path.end() - 1; inner != key; --inner) nested = Json::object({{*inner, nested}});
      return layout.inserted(object, *key, nested);
    }
    object = found->value;
  }
}

Result<std::string> without_jsonc_member(std::string text, const Strings& path, std::string_view name) {
  if (!TRY(parse_jsonc(text, name)).is_object()) return text;
  // An earlier member of the same key would come to count.
  for (;;) {
    const JsoncLayout layout(text);
    std::optional<JsoncMember> found = JsoncMember{.value = layout.root()};
    for (const auto& key : path) found = found ? layout.member(found->value, key) : std::nullopt;
    if (!found) return text;
    text = layout.removed(*found);
  }
}

}  // namespace korun
