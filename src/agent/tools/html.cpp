#include "agent/tools/html.hpp"

#include <gumbo.h>

#include <map>
#include <span>

#include "util/core/pattern.hpp"

namespace korun::tools {
namespace {

constexpr int deepest_html = 1000;
constexpr int most_html_elements = 100'000;

// The parser takes time by the square of the depth, and frees its tree by recursion.
Result<> check_html_size(std::string_view html) {
  static const Pattern tag(R"(<(/?)([a-zA-Z][\w-]*))");
  static const Pattern needs_no_end(
      "^(p|li|dt|dd|t[drh]|option|br|hr|img|input|meta|link|source|wbr|col|area|path|use|circle|rect|line)$");
  std::map<std::string, int> open;
  int depth = 0;
  int elements = 0;
  for (std::size_t at = 0; const auto found = tag.find(html, at);) {
    at = (*found)[0].end() - html.begin();
    const std::string name = lower((*found)[2]);
    if ((*found)[1].empty() && ++elements > most_html_elements)
      return fail("The page has more than {} elements.", most_html_elements);
    if (needs_no_end.found_in(name)) continue;
    const int step = (*found)[1].empty() ? 1 : open[name] > 0 ? -1 : 0;
    open[name] += step;
    depth += step;
    if (depth > deepest_html) return fail("The page nests deeper than {} elements.", deepest_html);
  }
  return {};
}

std::span<void*> nodes_under(const GumboNode& node) {
  return {node.v.element.children.data, node.v.element.children.length};
}

std::string attribute_of(const GumboNode& node, const char* name) {
  const GumboAttribute* found = gumbo_get_attribute(&node.v.element.attributes, name);
  return found == nullptr ? "" : found->value;
}

std::string on_one_line(std::string_view text) {
  static const Pattern blanks(R"(\s+)");
  return blanks.replace_all(text, " ");
}

class MarkdownWriter {
 public:
  explicit MarkdownWriter(const Url& address) : address_(address) {}

  std::string write(const GumboNode& node) {
    if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE)
      return verbatim_ ? node.v.text.text : on_one_line(node.v.text.text);
    if (node.type != GUMBO_NODE_ELEMENT || depth_ > deepest_html / 4) return "";
    ++depth_;
    std::string text = write_element(node, gumbo_normalized_tagname(node.v.element.tag));
    --depth_;
    return text;
  }

 private:
  std::string write_children(const GumboNode& node) {
    std::string text;
    for (const void* child : nodes_under(node)) {
      const std::string more = write(*static_cast<const GumboNode*>(child));
      const bool drops_blank = !verbatim_ && more.starts_with(' ') && (text.ends_with('\n') || text.ends_with(' '));
      text.append(more, drops_blank ? 1 : 0);
    }
    return text;
  }

  std::string write_element(const GumboNode& node, std::string_view tag) {
    static const Pattern unread("^(head|script|style|noscript|svg|nav|footer|iframe|button|select)$");
    if (unread.found_in(tag)) return "";
    if (tag == "br") return "\n";
    if (verbatim_) return write_children(node);
    if (tag == "img") return attribute_of(node, "alt");
    if (tag == "pre") {
      verbatim_ = true;
      const std::string code = write_children(node);
      verbatim_ = false;
      return fmt::format("\n\n```\n{}{}```\n\n", code, code.ends_with('\n') ? "" : "\n");
    }
    return decorated(node, tag, write_children(node));
  }

  std::string decorated(const GumboNode& node, std::string_view tag, const std::string& inner) const {
    static const Pattern block(
        "^(p|div|section|article|main|header|aside|ul|ol|dl|dt|dd|table|figure|hr|details|summary)$");
    const std::string_view core = trim(inner);
    if (block.found_in(tag)) return fmt::format("\n\n{}\n\n", core);
    if (tag == "td" || tag == "th") return fmt::format("{} | ", on_one_line(core));
    if (core.empty()) return inner;
    if (tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6')
      return fmt::format("\n\n{} {}\n\n", std::string(tag[1] - '0', '#'), on_one_line(core));
    if (tag == "li") {
      return fmt::format("{} {}\n", node.parent->v.element.tag == GUMBO_TAG_OL ? "1." : "-",
                         replace_all(replace_all(core, "\n\n", "\n"), "\n", "\n   "));
    }
    if (tag == "tr") return fmt::format("| {}\n", core);
    if (tag == "blockquote") return fmt::format("\n\n> {}\n\n", replace_all(core, "\n", "\n> "));
    if (tag == "code") return fmt::format("`{}`", inner);
    if (tag == "b" || tag == "strong") return fmt::format("**{}**", inner);
    if (tag == "i" || tag == "em") return fmt::format("*{}*", inner);
    const std::string link = tag == "a" ? attribute_of(node, "href") : "";
    if (link.empty() || link.starts_with('#')) return inner;
    const auto target = address_.follow(link);
    return target ? fmt::format("[{}]({})", on_one_line(core), target->shown()) : inner;
  }

  const Url& address_;
  bool verbatim_ = false;
  int depth_ = 0;
};

}  // namespace

Result<std::string> html_to_markdown(const std::string& html, const Url& address) {
  static const Pattern gaps(R"( *\n(?: *\n)+)");
  TRY(check_html_size(html));
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  const auto destroy = [&](GumboOutput* output) { gumbo_destroy_output(&options, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> page(
      gumbo_parse_with_options(&options, html.data(), html.size()), destroy);
  return std::string(trim(gaps.replace_all(MarkdownWriter(address).write(*page->root), "\n\n")));
}

}  // namespace korun::tools
