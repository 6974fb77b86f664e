#include "verify/text_edit.hpp"

#include <map>

#include "util/formats/json.hpp"

namespace korun::verify {
namespace {

bool is_in_order_among(const auto& earlier, const auto& later) {
  auto next = earlier.begin();
  for (const auto& each : later) {
    if (next != earlier.end() && *next == each) ++next;
  }
  return next == earlier.end();
}

bool only_adds_values(const Json& before, const Json& after) {
  if (before.is_array() && after.is_array()) return is_in_order_among(before, after);
  if (!before.is_object() || !after.is_object()) return before == after;
  return std::ranges::all_of(before.items(), [&](const auto& each) {
    return after.contains(each.key()) && only_adds_values(each.value(), after[each.key()]);
  });
}

}  // namespace

std::optional<SourceEdit> SourceEdit::parse(const TextEdit& edit) {
  auto before = lang::Syntax::parse(edit.path, edit.before);
  if (!before) return std::nullopt;
  return SourceEdit{edit.path, *std::move(before), *lang::Syntax::parse(edit.path, edit.after)};
}

std::optional<std::string> gained(const Pattern& pattern, const TextEdit& edit) {
  const auto line_of = [](std::string_view text, std::string_view match) {
    const std::size_t at = match.data() - text.data();
    const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    return trim(text.substr(start, text.find('\n', at) - start));
  };
  const auto earlier = pattern.find_all(edit.before);
  const auto later = pattern.find_all(edit.after);
  if (later.size() <= earlier.size()) return std::nullopt;
  std::map<std::string_view, int> counts;
  for (const auto& found : earlier) ++counts[line_of(edit.before, found[0])];
  const auto added =
      std::ranges::find_if(later, [&](const auto& found) { return --counts[line_of(edit.after, found[0])] < 0; });
  return shorten(line_of(edit.after, added->front()), 80);
}

bool only_adds_data(const TextEdit& edit) {
  if (edit.before.contains('\0') || edit.after.contains('\0')) return edit.before.empty() || edit.before == edit.after;
  if (const auto before = parse_json(without_bom(edit.before), ""); before && edit.path.ends_with(".json"))
    return only_adds_values(*before, parse_json(without_bom(edit.after), "").value_or(Json()));
  return is_in_order_among(split_lines(edit.before), split_lines(edit.after));
}

}  // namespace korun::verify
