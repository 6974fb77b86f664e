#include "util/formats/yaml_patch.hpp"

#include <cmath>
#include <unordered_map>

#include "util/formats/yaml_document.hpp"

namespace korun {
namespace {

using MemberIndex = std::unordered_map<std::string_view, const Json*>;

MemberIndex index_members(const Json& object) {
  MemberIndex index;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) index[key] = &value;
  return index;
}

// Collects the replacements that turn one document into another. The edit_ functions return false, having collected
// nothing, when the value must be written afresh.
class YamlPatch {
 public:
  enum class Style { readable, one_line };

  YamlPatch(std::string_view text, Style style) : text_(text), style_(style) {}

  std::string apply(const YamlDocument& document, const Json& wanted) {
    if (!edit(document.place, document.value, wanted)) replace_root(document.place, wanted);
    write_out_stale_aliases(document.aliases);
    std::ranges::stable_sort(splices_, {}, [](const Splice& each) { return std::pair(each.begin, each.end); });
    std::string result;
    std::size_t copied = 0;
    for (const auto& splice : splices_) {
      result.append(text_.substr(copied, std::max(copied, splice.begin) - copied));
      result += with_line_ends_of(text_, splice.text);
      copied = std::max(copied, splice.end);
    }
    return result.append(text_.substr(copied));
  }

 private:
  using Form = YamlPlace::Form;
  struct Splice {
    std::size_t begin;
    std::size_t end;
    std::string text;
  };

  int column(std::size_t offset) const { return static_cast<int>(offset - line_start_at(text_, offset)); }
  // What stands before `offset` on its line, without spaces around it.
  std::string_view lead(std::size_t offset) const {
    const std::size_t start = line_start_at(text_, offset);
    return trim(text_.substr(start, offset - start));
  }

  bool edit(const YamlPlace& place, const Json& old, const Json& wanted) {
    if (same_yaml_value(old, wanted)) return true;
    if (old.type() != wanted.type() || wanted.empty() || place.children.empty()) return false;
    const bool edited = old.is_object() ? edit_map(place, old, wanted) : edit_list(place, old, wanted);
    if (edited) changed_.push_back(place.begin);
    return edited;
  }

  bool edit_map(const YamlPlace& place, const Json& old, const Json& wanted) {
    const bool flow = place.form == Form::flow_map;
    MemberIndex pending = index_members(wanted);
    const auto& members = old.get_ref<const Json::object_t&>();
    for (std::size_t at = 0; const auto& [key, value] : members) {
      const YamlPlace* own = at < place.children.size() ? &place.children[at++] : nullptr;
      const bool removable = !flow && !place.merges && own != nullptr && lead(own->key_begin).empty();
      if (!pending.contains(key) && !removable) return false;
      if (own != nullptr && !flow && text_[text_.find_first_not_of(' ', own->key_end)] != ':') return false;
    }
    for (std::size_t at = 0; const auto& [key, value] : members) {
      const YamlPlace* own = at < place.children.size() ? &place.children[at++] : nullptr;
      const auto found = pending.find(key);
      if (found == pending.end()) {
        remove_lines(own->key_begin, own->end);
      } else if (own != nullptr || same_yaml_value(value, *found->second)) {
        if (own != nullptr && !edit(*own, value, *found->second)) replace_member(*own, *found->second, flow);
        pending.erase(found);
      }
    }
    for (const auto& [key, value] : wanted.get_ref<const Json::object_t&>()) {
      if (pending.contains(key)) add(place, Json::object({{key, value}}), column(place.children[0].key_begin));
    }
    return true;
  }

  // Keeps the items that stay in order at the front, removes the others, and adds the rest at the end.
  bool edit_list(const YamlPlace& place, const Json& old, const Json& wanted) {
    const bool flow = place.form == Form::flow_list;
    std::vector<const YamlPlace*> removed;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < old.size(); ++at) {
      if (!flow && lead(place.children[at].begin) != "-") return false;
      if (kept < wanted.size() && same_yaml_value(old[at], wanted[kept])) {
        ++kept;
      } else {
        removed.push_back(&place.children[at]);
      }
    }
    if (flow && !removed.empty()) return false;
    for (const auto* item : removed) remove_lines(item->begin, item->end);
    const int indent = flow ? 0 : column(text_.find('-', line_start_at(text_, place.children[0].begin)));
    for (; kept < wanted.size(); ++kept) add(place, Json::array({wanted[kept]}), indent);
    return true;
  }

  void remove_lines(std::size_t begin, std::size_t end) {
    splices_.push_back({line_start_at(text_, begin), line_start_from(text_, end), ""});
  }

  // `member` is a list or a map of one.
  void add(const YamlPlace& place, const Json& member, int indent) {
    const bool flow = place.form == Form::flow_map || place.form == Form::flow_list;
    const std::size_t at = flow ? place.children.back().end : line_start_from(text_, place.end);
    if (!flow && style_ == Style::readable) return splices_.push_back({at, at, emit_yaml(member, indent)});
    const std::string bracketed = emit_flow_yaml(member);
    const std::string bare = bracketed.substr(1, bracketed.size() - 2);
    splices_.push_back(
        {at, at, flow ? ", " + bare : fmt::format("{:{}}{}{}\n", "", indent, member.is_array() ? "- " : "", bare)});
  }

  // The comment, with the spaces before it, in "key: # comment" or "key: | # comment" when the value follows below.
  std::string heading_comment(std::size_t key_end, std::size_t value_end) const {
    const std::size_t hash = text_.find_first_not_of(":|>+-123456789 \t", key_end);
    if (hash >= value_end || text_[hash] != '#' || !std::string_view(" \t").contains(text_[hash - 1])) return "";
    const std::size_t start = text_.find_last_not_of(" \t", hash - 1) + 1;
    return std::string(text_.substr(start, text_.find_first_of("\r\n", hash) - start));
  }

  // A comment on the key's line, or after the old value, ends up on the key's line.
  void replace_member(const YamlPlace& place, const Json& wanted, bool in_flow) {
    const std::size_t end = std::max(place.key_end, text_.find_last_not_of(" \r\n", place.end - 1) + 1);
    const bool was_flow = (place.form == Form::flow_list || place.form == Form::flow_map) && !place.children.empty();
    const std::string comment = in_flow ? "" : heading_comment(place.key_end, end);
    if (in_flow || was_flow || style_ == Style::one_line) {
      return splices_.push_back({place.key_end, end, ": " + emit_flow_yaml(wanted) + comment});
    }
    const std::string lines = emit_yaml(Json::object({{"k", wanted}}), column(place.key_begin));
    const std::size_t colon = lines.find(':');
    const std::size_t line_end = lines.find('\n');
    splices_.push_back({place.key_end, end, lines.substr(colon, line_end - colon) + comment});
    const std::size_t next_line = line_start_from(text_, end);
    splices_.push_back({next_line, next_line, lines.substr(line_end + 1)});
  }

  void replace_root(const YamlPlace& place, const Json& wanted) {
    if (place.begin == place.end) return splices_.push_back({text_.size(), text_.size(), emit_yaml(wanted)});
    splices_.push_back({line_start_at(text_, place.begin), line_start_from(text_, place.end), emit_yaml(wanted)});
  }

  void write_out_stale_aliases(const std::vector<YamlAlias>& aliases) {
    const std::vector<Splice> planned = splices_;
    const auto replaced = [&](std::size_t offset) {
      return std::ranges::any_of(planned,
                                 [&](const Splice& each) { return each.begin <= offset && offset < each.end; });
    };
    for (const auto& alias : aliases) {
      if (replaced(alias.begin) || !(replaced(alias.target_begin) || has(changed_, alias.target_begin))) continue;
      splices_.push_back({alias.begin, alias.end, emit_flow_yaml(*alias.value)});
    }
  }

  std::string_view text_;
  Style style_;
  std::vector<Splice> splices_;
  std::vector<std::size_t> changed_;  // where the lists and maps that were edited in place begin
};

}  // namespace

bool same_yaml_value(const Json& a, const Json& b) {
  if (a.is_number_float() != b.is_number_float()) return false;
  if (a.is_number_float() && std::isnan(a.get<double>())) return std::isnan(b.get<double>());
  if (!a.is_structured() || a.type() != b.type()) return a == b;
  if (a.size() != b.size()) return false;
  if (a.is_array()) return std::equal(a.begin(), a.end(), b.begin(), same_yaml_value);
  MemberIndex reordered;
  auto other = b.get_ref<const Json::object_t&>().begin();
  for (const auto& [key, value] : a.get_ref<const Json::object_t&>()) {
    if (other->first != key && reordered.empty()) reordered = index_members(b);
    const Json* match = other->first == key ? &other->second : reordered[key];
    if (match == nullptr || !same_yaml_value(value, *match)) return false;
    ++other;
  }
  return true;
}

std::string with_line_ends_of(std::string_view text, std::string_view addition) {
  const bool crlf = text.substr(0, text.find('\n')).ends_with('\r');
  return crlf ? replace_all(addition, "\n", "\r\n") : std::string(addition);
}

Result<std::string> patch_yaml(std::string_view text, std::string_view name, const Json& wanted) {
  std::string whole_lines(text);
  if (!without_bom(text).empty() && !text.ends_with('\n')) whole_lines += with_line_ends_of(text, "\n");
  const YamlDocument document = TRY(parse_yaml_document(whole_lines, name));
  // A literal block would take in an indented comment that follows it; text on one line cannot.
  for (const auto style : {YamlPatch::Style::readable, YamlPatch::Style::one_line}) {
    std::string patched = YamlPatch(whole_lines, style).apply(document, wanted);
    const auto read_back = parse_yaml(patched, name);
    if (read_back && same_yaml_value(*read_back, wanted)) return patched;
  }
  return fail(Fault::bad_input, "{} cannot be changed without changing its meaning; rewrite it in block style", name);
}

}  // namespace korun
