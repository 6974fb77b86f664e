#include "lang/regions.hpp"

#include "lang/cmake_commands.hpp"
#include "lang/manifest.hpp"
#include "lang/syntax/syntax.hpp"

namespace korun::lang {
namespace {

using Finds = RegionRule::Finds;

struct Region {
  std::string_view text;
  std::string key;  // by which it is known in another version of the file
};

std::vector<Region> regions_of_lines(const RegionRule& rule, std::string_view text) {
  std::vector<Region> regions;
  bool is_open = false;
  for (const auto line : split_lines(without_bom(text))) {
    const bool starts = rule.pattern.found_in(line);
    is_open = starts || (is_open && !rule.end.found_in(line));
    if (starts) regions.push_back({line, std::string(trim(line))});
    if (is_open && !trim(line).empty()) regions.back().text = {regions.back().text.begin(), line.end()};
  }
  return regions;
}

std::vector<Region> regions_of_source(const RegionRule& rule, std::string_view path, std::string_view text) {
  const auto syntax = rule.pattern.found_in(text) ? Syntax::parse(path, std::string(text)) : std::nullopt;
  if (!syntax) return {};
  std::vector<Region> regions;
  const auto add = [&](std::string_view part, std::string_view key) {
    regions.push_back({text.substr(part.data() - syntax->text().data(), part.size()), std::string(key)});
  };
  if (rule.finds == Finds::test_code) {
    for (const SyntaxNode* node : syntax->root().find(Role::test_code)) add(node->text, node->name);
    return regions;
  }
  for (const auto prose : syntax->prose()) {
    for (const auto& example : rule.pattern.find_all(prose)) add(example[0], first_line(example[0]));
  }
  return regions;
}

// In the order of the text.
std::vector<Region> find_regions(const RegionRule& rule, std::string_view path, std::string_view text) {
  if (rule.finds == Finds::lines) return regions_of_lines(rule, text);
  if (rule.finds == Finds::test_code || rule.finds == Finds::prose) return regions_of_source(rule, path, text);
  if (rule.finds != Finds::commands) return text.empty() ? std::vector<Region>() : std::vector<Region>{{text}};
  std::vector<Region> regions;
  for (const auto command : cmake_commands(text)) {
    if (rule.pattern.found_in(command)) regions.push_back({command, std::string(first_line(command))});
  }
  return regions;
}

void add_members(const Pattern& keys, const Json& object, const std::string& above, const Json::json_pointer& place,
                 std::vector<Json::json_pointer>& members) {
  for (const auto& [key, value] : object.items()) {
    if (keys.found_in(above + key)) {
      members.push_back(place / key);
    } else if (value.is_object()) {
      add_members(keys, value, fmt::format("{}{}.", above, key), place / key, members);
    }
  }
}

std::vector<Json::json_pointer> members_in(const Pattern& keys, const Json& document) {
  std::vector<Json::json_pointer> members;
  add_members(keys, document, "", Json::json_pointer(), members);
  return members;
}

std::string transplant_members(const Pattern& keys, std::string_view path, std::string_view from,
                               std::string_view into) {
  const auto source = parse_manifest(path, from);
  auto target = parse_manifest(path, into);
  if (!source || !target || into.empty()) return std::string(from);
  for (const auto& member : members_in(keys, *target)) (*target)[member.parent_pointer()].erase(member.back());
  for (const auto& member : members_in(keys, *source)) {
    Json* place = &*target;
    // A table on the way to it may have become something else.
    Strings steps;
    for (auto rest = member; !rest.empty(); rest.pop_back()) steps.insert(steps.begin(), rest.back());
    for (const auto& step : steps) {
      if (!place->is_object()) *place = Json::object();
      place = &(*place)[step];
    }
    *place = (*source)[member];
  }
  return dump_manifest(path, *target);
}

}  // namespace

std::span<const std::string_view> names_of(RegionRule::Holds) {
  static constexpr auto names = std::to_array<std::string_view>({"settings", "tests", "examples"});
  return names;
}

Strings RegionRule::regions_in(std::string_view path, std::string_view text) const {
  Strings regions;
  if (finds != Finds::keys) {
    for (const auto& region : find_regions(*this, path, text))
      regions.push_back(replace_all(region.text, "\r\n", "\n"));
    return regions;
  }
  const auto document = parse_manifest(path, text);
  if (!document) return {std::string(text)};
  const Json sorted = with_sorted_keys(*document);
  for (const auto& member : members_in(pattern, sorted))
    regions.push_back(member.to_string() + dump_json(sorted[member]));
  return regions;
}

std::string RegionRule::transplant(std::string_view path, std::string_view from, std::string_view into) const {
  if (finds == Finds::keys) return transplant_members(pattern, path, from, into);
  std::vector<Region> incoming = find_regions(*this, path, from);
  const std::vector<Region> outgoing = find_regions(*this, path, into);
  const bool pair_in_order = incoming.size() == outgoing.size();
  std::string text;
  const char* copied = into.begin();
  for (const Region& region : outgoing) {
    text.append(std::exchange(copied, region.text.end()), region.text.begin());
    const auto partner = pair_in_order ? incoming.begin() : std::ranges::find(incoming, region.key, &Region::key);
    if (partner == incoming.end()) continue;
    text += partner->text;
    incoming.erase(partner);
  }
  text.append(copied, into.end());
  // An example means nothing outside the comment that it stood in.
  if (holds == Holds::examples) return text;
  for (const Region& region : incoming) text += fmt::format("\n{}\n", region.text);
  return text;
}

std::string RegionRule::without_regions(std::string_view path, std::string_view text) const {
  return finds == Finds::keys ? std::string(text) : transplant(path, "", text);
}

}  // namespace korun::lang
