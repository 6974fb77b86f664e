#include "util/formats/yaml_document.hpp"

#include <yaml.h>

#include <map>
#include <unordered_set>

#include "util/formats/yaml_scalar.hpp"

namespace korun {
namespace {

std::string_view yaml_chars(const yaml_char_t* chars) {
  return chars == nullptr ? "" : reinterpret_cast<const char*>(chars);
}

// The likely cause of a syntax error on this line, counted from 0, if it is one that is hard to see.
std::string_view yaml_syntax_hint(std::string_view text, std::size_t line) {
  const auto lines = split_lines(without_bom(text));
  if (line >= lines.size()) return "";
  if (lines[line].starts_with("```")) return "; remove the Markdown fence";
  if (lines[line].substr(0, lines[line].find_first_not_of(" \t")).contains('\t'))
    return "; indent with spaces, not tabs";
  const bool no_break = lines[line].contains("\u00A0") || (line > 0 && lines[line - 1].contains("\u00A0"));
  return no_break ? "; replace the no-break space on this line or the one above with a plain space" : "";
}

// Builds values from libyaml's events, one event ahead: each read_ function starts on its node's first event and
// stops on the last.
class YamlReader {
 public:
  YamlReader(std::string_view text, std::string_view name, std::size_t levels)
      : text_(text), name_(name), levels_(levels), bom_(text.size() - without_bom(text).size()), byte_(bom_) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text.data() + bom_),
                                 text.size() - bom_);
  }
  YamlReader(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Result<YamlDocument> read_document() {
    TRY(advance());
    Node root;
    for (bool first = true;; first = false) {
      TRY(advance());
      if (event_.type == YAML_STREAM_END_EVENT) break;
      TRY(advance());
      if (first) {
        TRY(read_node(root, 0));
      } else if (event_.type != YAML_SCALAR_EVENT || !scalar_text().empty()) {
        return refuse("a second document starts here; remove the '---' above it");
      }
      TRY(advance());
    }
    return YamlDocument{std::move(root.value), std::move(root.place), std::move(aliases_)};
  }

 private:
  struct Node {
    Json value;
    YamlPlace place;
    std::size_t weight = 1;  // in the unit of max_yaml_copies
    std::size_t height = 0;
  };
  struct Anchor {
    YamlAlias alias;
    std::size_t weight = 0;
    std::size_t height = 0;
  };
  using Members = std::vector<std::pair<std::string, Json>>;

  std::unexpected<Error> refuse_at(std::size_t line, std::string_view problem) const {
    return fail(Fault::bad_input, "{}:{}: {}", name_, line, problem);
  }
  std::unexpected<Error> refuse(std::string_view problem) const {
    return refuse_at(event_.start_mark.line + 1, problem);
  }
  std::unexpected<Error> refuse_depth() const {
    return refuse(fmt::format("nesting is deeper than the limit of {} levels", max_yaml_depth));
  }

  Result<> advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return {};
    const std::string_view problem = parser_.problem == nullptr ? "out of memory" : parser_.problem;
    if (parser_.error == YAML_READER_ERROR) {
      return refuse_at(line_number_at(text_, bom_ + parser_.problem_offset),
                       fmt::format("{}; save the file as UTF-8 text", problem));
    }
    const std::string context = parser_.context == nullptr ? ""
                                                           : fmt::format(" {} that starts on line {}", parser_.context,
                                                                         parser_.context_mark.line + 1);
    return refuse_at(parser_.problem_mark.line + 1, fmt::format("not valid YAML: {}{}{}", problem, context,
                                                                yaml_syntax_hint(text_, parser_.problem_mark.line)));
  }

  // libyaml counts characters. Marks come nearly in order, so one cursor converts them all in linear time.
  std::size_t offset_of(const yaml_mark_t& mark) {
    const auto continues = [&] { return byte_ < text_.size() && (text_[byte_] & 0xC0) == 0x80; };
    for (; character_ < mark.index && byte_ < text_.size(); ++character_) {
      for (++byte_; continues();) ++byte_;
    }
    for (; character_ > mark.index; --character_) {
      for (--byte_; continues();) --byte_;
    }
    return byte_;
  }

  std::string_view scalar_text() const {
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }

  Result<> count_copies(std::size_t weight) {
    copies_ += weight;
    if (copies_ <= max_yaml_copies) return {};
    return refuse(fmt::format("aliases expand to more than the limit of {} values", max_yaml_copies));
  }

  Result<> read_node(Node& node, std::size_t depth) {
    node.place.begin = offset_of(event_.start_mark);
    node.place.end = offset_of(event_.end_mark);
    if (event_.type == YAML_ALIAS_EVENT) return read_alias(node, depth);
    // Scalars, lists and maps all begin with these two members.
    const std::string anchor(yaml_chars(event_.data.scalar.anchor));
    const std::string_view tag = yaml_chars(event_.data.scalar.tag);
    const std::string_view type = tag.starts_with("tag:yaml.org,2002:") ? tag.substr(18) : tag;
    static const Strings known = {"", "!", "str", "int", "float", "bool", "null", "timestamp", "binary", "seq", "map"};
    if (!has(known, type)) return refuse(fmt::format("the tag {} is not supported; remove it", tag));
    if (event_.type == YAML_SCALAR_EVENT) {
      TRY(read_scalar(node, type));
    } else {
      if (depth >= max_yaml_depth) return refuse_depth();
      node.height = 1;
      TRY(event_.type == YAML_MAPPING_START_EVENT ? read_map(node, depth) : read_list(node, depth));
    }
    if (anchor.empty()) return {};
    TRY(count_copies(node.weight));
    auto value = std::make_shared<const Json>(node.value);
    anchors_[anchor] = {{0, 0, node.place.begin, std::move(value)}, node.weight, node.height};
    return {};
  }

  Result<> read_alias(Node& node, std::size_t depth) {
    const std::string name(yaml_chars(event_.data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end())
      return refuse(fmt::format("*{} names no finished anchor; quote it if it is text", name));
    const Anchor& anchor = found->second;
    if (depth + anchor.height > max_yaml_depth) return refuse_depth();
    TRY(count_copies(anchor.weight));
    node.value = *anchor.alias.value;
    node.weight = anchor.weight;
    node.height = anchor.height;
    node.place.form = YamlPlace::Form::alias;
    aliases_.push_back(anchor.alias);
    aliases_.back().begin = node.place.begin;
    aliases_.back().end = node.place.end;
    return {};
  }

  Result<> read_scalar(Node& node, std::string_view type) {
    const std::string_view text = scalar_text();
    node.weight += text.size() / 64;
    const bool typed = type == "int" || type == "float" || type == "bool" || type == "null";
    auto meaning = typed || event_.data.scalar.plain_implicit != 0 ? resolve_plain_scalar(text) : std::nullopt;
    if (typed && !meaning) return refuse(fmt::format("'{}' is not a valid {}", shorten(text, 60), type));
    node.value = meaning ? *std::move(meaning) : Json(text);
    if (type == "float" && node.value.is_number()) node.value = node.value.get<double>();
    return {};
  }

  Result<> read_child(Node& parent, Node& child, std::size_t depth) {
    TRY(read_node(child, depth + 1));
    parent.weight += child.weight;
    parent.height = std::max(parent.height, child.height + 1);
    parent.place.end = child.place.end;
    return {};
  }

  Result<> read_list(Node& node, std::size_t depth) {
    const bool flow = event_.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    node.place.form = flow ? YamlPlace::Form::flow_list : YamlPlace::Form::block_list;
    node.value = Json::array();
    for (;;) {
      TRY(advance());
      if (event_.type == YAML_SEQUENCE_END_EVENT) break;
      Node child;
      TRY(read_child(node, child, depth));
      node.value.push_back(std::move(child.value));
      if (depth < levels_) node.place.children.push_back(std::move(child.place));
    }
    if (flow) node.place.end = offset_of(event_.end_mark);
    return {};
  }

  Result<> read_map(Node& node, std::size_t depth) {
    const bool flow = event_.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    node.place.form = flow ? YamlPlace::Form::flow_map : YamlPlace::Form::block_map;
    Members members;
    std::vector<std::size_t> lines;
    Json merged = Json::array();
    for (;;) {
      TRY(advance());
      if (event_.type == YAML_MAPPING_END_EVENT) break;
      if (event_.type != YAML_SCALAR_EVENT) return refuse("a key must be text; put quotes around it");
      const std::size_t line = event_.start_mark.line + 1;
      Node child;
      child.place.key = scalar_text();
      child.place.key_begin = offset_of(event_.start_mark);
      child.place.key_end = offset_of(event_.end_mark);
      const bool merges = child.place.key == "<<" && event_.data.scalar.plain_implicit != 0;
      node.weight += child.place.key.size() / 64;
      TRY(advance());
      TRY(read_child(node, child, depth));
      if (merges) {
        node.place.merges = true;
        for (auto& each : child.value.is_array() ? child.value : child.value = Json::array({child.value})) {
          if (!each.is_object()) return refuse_at(line, "only maps can be merged with <<");
          merged.push_back(std::move(each));
        }
        continue;
      }
      lines.push_back(line);
      members.emplace_back(child.place.key, std::move(child.value));
      if (depth < levels_) node.place.children.push_back(std::move(child.place));
    }
    if (flow) node.place.end = offset_of(event_.end_mark);
    node.value = TRY(build_object(members, lines, merged));
    return {};
  }

  // Json's own insertion searches all earlier keys, and its growth copies every value.
  Result<Json> build_object(Members& members, const std::vector<std::size_t>& lines, Json& merged) const {
    std::unordered_set<std::string_view> seen(members.size());
    std::size_t most = members.size();
    for (const auto& each : merged) most += each.size();
    Json result = Json::object();
    auto& object = result.get_ref<Json::object_t&>();
    object.reserve(most);
    for (auto& [key, value] : members) {
      if (!seen.insert(key).second) {
        const auto first = std::ranges::find(members, key, &Members::value_type::first) - members.begin();
        return refuse_at(lines[object.size()], fmt::format("the key '{}' is already on line {}; rename or remove one",
                                                           shorten(key, 60), lines[static_cast<std::size_t>(first)]));
      }
      object.emplace_back(key, std::move(value));
    }
    for (auto& each : merged) {
      for (auto& [key, value] : each.get_ref<Json::object_t&>()) {
        if (seen.insert(key).second) object.emplace_back(key, std::move(value));
      }
    }
    return result;
  }

  std::string_view text_;
  std::string_view name_;
  std::size_t levels_;
  std::size_t bom_;
  std::size_t byte_;
  std::size_t character_ = 0;
  std::size_t copies_ = 0;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Anchor> anchors_;
  std::vector<YamlAlias> aliases_;
};

}  // namespace

Result<YamlDocument> parse_yaml_document(std::string_view text, std::string_view name, std::size_t levels) {
  if (text.size() > max_yaml_bytes) {
    return fail(Fault::bad_input, "{}:1: the file is larger than the limit of {} MiB", name, max_yaml_bytes >> 20U);
  }
  if (text.empty()) return YamlDocument{};
  // Looked for first, because inside quoted text a conflict is valid YAML.
  for (auto at = text.find("<<<<<<< "); at != std::string_view::npos; at = text.find("<<<<<<< ", at + 1)) {
    if (at > 0 && text[at - 1] != '\n') continue;
    return fail(Fault::bad_input, "{}:{}: a merge conflict starts here; resolve it and remove its markers", name,
                line_number_at(text, at));
  }
  return YamlReader(text, name, levels).read_document();
}

Result<Json> parse_yaml(std::string_view text, std::string_view name) {
  return TRY(parse_yaml_document(text, name, 0)).value;
}

std::size_t line_number_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

std::size_t line_start_at(std::string_view text, std::size_t offset) {
  const auto line_end = text.substr(0, offset).rfind('\n');
  return line_end == std::string_view::npos ? std::min(offset, text.size() - without_bom(text).size()) : line_end + 1;
}

std::size_t line_start_from(std::string_view text, std::size_t offset) {
  if (offset == 0) return 0;
  const auto line_end = text.find('\n', offset - 1);
  return line_end == std::string_view::npos ? text.size() : line_end + 1;
}

}  // namespace korun
