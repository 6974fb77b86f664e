#include "domain/target.hpp"

#include "util/os/files.hpp"

namespace korun {
namespace {

constexpr std::array<std::string_view, 4> kind_names = {"test", "unit", "finding", "breakage"};

// What kept the aim from being looked at: its file or package did not load, or the gate as a whole gave no results.
std::vector<const Item*> obstacles_to(const Aim& aim, const Report& before, const Report& after) {
  std::set<std::string> units = {""};
  for (const auto& item : before.items) {
    if (aim.covers(item)) units.insert(item.unit);
  }
  std::vector<const Item*> obstacles;
  for (const auto& item : after.items) {
    const bool unit_broken = item.kind == Item::Kind::unit && item.red() && units.contains(item.unit);
    if (unit_broken ||
        (item.kind == Item::Kind::breakage && aim.kind == Item::Kind::finding && item.file == aim.name)) {
      obstacles.push_back(&item);
    }
  }
  return obstacles;
}

bool is_present(const Aim& aim, const Report& before, const Report& after, const Flaky& flaky) {
  const auto ran = [&](const Report& report) {
    return std::ranges::count_if(report.items, [&](const Item& item) {
      return aim.covers(item) && item.outcome != Outcome::skipped && !flaky.contains({aim.gate, item.id});
    });
  };
  if (aim.kind == Item::Kind::test) return ran(after) > 0 && ran(after) >= ran(before);
  return ran(after) > 0 || std::ranges::any_of(after.items, [&](const Item& item) {
           return item.outcome != Outcome::skipped && !item.is_whole_gate() &&
                  (aim.name.empty() || is_inside(item.unit, aim.name));
         });
}

}  // namespace

std::string Aim::describe() const {
  if (kind == Item::Kind::finding || kind == Item::Kind::breakage) return fmt::format("{} of {}", gate, name);
  if (kind == Item::Kind::unit && name == ".") return "the root package";
  if (!name.empty()) return name;
  return gate == "verify" ? "the verify command" : fmt::format("the {} gate", gate);
}

Json target_to_json(const Target& target) {
  Json json = Json::array();
  for (const auto& aim : target) {
    json.push_back({{"gate", aim.gate}, {kind_names.at(static_cast<std::size_t>(aim.kind)), aim.name}});
  }
  return json;
}

Target target_from_json(const Json& json) {
  Target target;
  for (const auto& each : json) {
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
      const Json& name = field(each, kind_names.at(kind));
      if (name.is_string()) target.push_back({text_at(each, "gate"), static_cast<Item::Kind>(kind), name});
    }
  }
  return target;
}

std::string describe(const Target& target) {
  if (target.empty()) return "nothing";
  return target.front().describe() + (target.size() > 1 ? fmt::format(" and {} more", target.size() - 1) : "");
}

std::vector<const Item*> red_items(const Aim& aim, const Report& report, const Flaky& flaky) {
  std::vector<const Item*> red;
  for (const auto& item : report.items) {
    if (item.red() && aim.covers(item) && !flaky.contains({aim.gate, item.id})) red.push_back(&item);
  }
  return red;
}

Standing standing_of(const Aim& aim, const Report& before, const Report& after, const Flaky& flaky,
                     const Renames& renames) {
  using enum Standing::State;
  const bool of_findings = aim.kind == Item::Kind::finding || aim.kind == Item::Kind::breakage;
  Aim moved = aim;
  if (of_findings && renames.contains(aim.name)) moved.name = renames.at(aim.name);
  Standing standing{red, red_items(moved, after, flaky)};
  if (!standing.evidence.empty()) return standing;
  if (!of_findings && is_present(aim, before, after, flaky)) return {green};
  standing.evidence = obstacles_to(moved, before, after);
  if (!standing.evidence.empty()) return standing;
  return {of_findings ? green : gone};
}

}  // namespace korun
