#include <utf8proc.h>

#include <cmath>

#include "util/formats/yaml.hpp"
#include "util/formats/yaml_scalar.hpp"

namespace korun {
namespace {

enum class YamlContext { block, flow };

// Parsers look no further than 1,024 characters for the colon of a key that has no '?' before it.
constexpr std::size_t longest_simple_key = 1000;

struct YamlText {
  std::string valid;           // UTF-8
  std::string escaped;         // what goes between double quotes
  bool needs_escapes = false;  // for more than line ends and tabs
};

YamlText examine_text(std::string_view bytes) {
  YamlText text;
  while (!bytes.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                                         static_cast<utf8proc_ssize_t>(bytes.size()), &code);
    const std::string_view letter = length > 0 ? bytes.substr(0, static_cast<std::size_t>(length)) : "\uFFFD";
    bytes.remove_prefix(length > 0 ? letter.size() : 1);
    text.valid += letter;
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    // Line separators and marks that YAML treats specially, and those that reorder text on a screen.
    const bool reserved = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) || code == 0xFEFF ||
                          code == 0xFFFE || code == 0xFFFF;
    if (letter == "\n" || letter == "\t") {
      text.escaped += letter == "\n" ? "\\n" : "\\t";
    } else if (length > 0 && (control || reserved)) {
      text.escaped += fmt::format("\\u{:04X}", code);
      text.needs_escapes = true;
    } else {
      if (letter == "\"" || letter == "\\") text.escaped += '\\';
      text.escaped += letter;
    }
  }
  return text;
}

// Stricter than YAML: whatever starts like a number or a date is quoted, so readers of any YAML version agree.
bool can_go_unquoted(std::string_view text, YamlContext context) {
  if (text.empty() || text.ends_with(' ') || text.ends_with(':')) return false;
  const auto first = static_cast<unsigned char>(text[0]);
  if (std::isalpha(first) == 0 && first != '_' && first != '/' && first < 0x80) return false;
  if (context == YamlContext::flow && text.find_first_of(",[]{}:?") != std::string_view::npos) return false;
  return !text.contains(": ") && !text.contains(" #") && !resolve_plain_scalar(text);
}

std::string one_line_text(const YamlText& text, YamlContext context) {
  if (text.needs_escapes || text.valid.find_first_of("\n\t") != std::string::npos) return '"' + text.escaped + '"';
  return can_go_unquoted(text.valid, context) ? text.valid : "'" + replace_all(text.valid, "'", "''") + "'";
}

std::string float_text(double number) {
  if (std::isnan(number)) return ".nan";
  if (std::isinf(number)) return number < 0 ? "-.inf" : ".inf";
  std::string text = fmt::format("{}", number);
  if (!text.contains('.')) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

// Text that ends in blank lines is left out: its block would take in any blank line added after it.
bool suits_literal_block(const YamlText& text) {
  return !text.needs_escapes && text.valid.contains('\n') && !trim(text.valid).empty() && !text.valid.ends_with("\n\n");
}

void emit_collection(std::string& out, const Json& value, std::size_t indent);

// Continues a line that so far ends in "key:" or "-", either of which stands at `indent`.
void emit_member(std::string& out, const Json& value, std::size_t indent) {
  if (!value.is_string()) {
    out += ' ' + emit_flow_yaml(value) + '\n';
    return;
  }
  const YamlText text = examine_text(value.get_ref<const std::string&>());
  if (!suits_literal_block(text)) {
    out += ' ' + one_line_text(text, YamlContext::block) + '\n';
    return;
  }
  const bool starts_blank = std::string_view(" \t\n").contains(text.valid[0]);
  out += fmt::format(" |{}{}\n", starts_blank ? "2" : "", text.valid.ends_with('\n') ? "" : "-");
  for (const auto line : split(text.valid, '\n')) out.append(line.empty() ? 0 : indent + 2, ' ').append(line) += '\n';
}

bool takes_lines(const Json& value) { return value.is_structured() && !value.empty(); }

void emit_collection(std::string& out, const Json& value, std::size_t indent) {
  if (value.is_array()) {
    for (const auto& each : value) {
      if (takes_lines(each)) {
        const std::size_t dash = out.size() + indent;
        emit_collection(out, each, indent + 2);
        out[dash] = '-';
      } else {
        emit_member(out.append(indent, ' ') += '-', each, indent);
      }
    }
    return;
  }
  for (const auto& [key, each] : value.get_ref<const Json::object_t&>()) {
    std::string name = one_line_text(examine_text(key), YamlContext::block);
    if (name.size() > longest_simple_key) name = fmt::format("? {}\n{:{}}", name, "", indent);
    out.append(indent, ' ').append(name) += ':';
    if (takes_lines(each)) {
      emit_collection(out += '\n', each, each.is_array() ? indent : indent + 2);
    } else {
      emit_member(out, each, indent);
    }
  }
}

}  // namespace

std::string emit_flow_yaml(const Json& value) {
  if (value.is_string()) return one_line_text(examine_text(value.get_ref<const std::string&>()), YamlContext::flow);
  if (value.is_number_float()) return float_text(value.get<double>());
  if (!takes_lines(value)) return dump_json(value);
  Strings parts;
  if (value.is_array()) {
    for (const auto& each : value) parts.push_back(emit_flow_yaml(each));
    return '[' + join(parts, ", ") + ']';
  }
  for (const auto& [key, each] : value.get_ref<const Json::object_t&>()) {
    const std::string name = one_line_text(examine_text(key), YamlContext::flow);
    parts.push_back(fmt::format("{}{}: {}", name.size() > longest_simple_key ? "? " : "", name, emit_flow_yaml(each)));
  }
  return '{' + join(parts, ", ") + '}';
}

std::string emit_yaml(const Json& value, int indent) {
  if (!takes_lines(value)) return fmt::format("{:{}}{}\n", "", indent, emit_flow_yaml(value));
  std::string out;
  emit_collection(out, value, static_cast<std::size_t>(indent));
  return out;
}

}  // namespace korun
