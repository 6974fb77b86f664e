#pragma once

#include <map>

#include "domain/report.hpp"
#include "util/formats/json.hpp"

namespace korun {

// The items of one gate that share a kind and a name: a test's cases, a unit, or a file's findings.
struct Aim {
  std::string gate;
  Item::Kind kind = Item::Kind::unit;
  std::string name;

  static Aim at(const std::string& gate, const Item& item) { return {gate, item.kind, item.name}; }
  bool covers(const Item& item) const { return item.kind == kind && item.name == name; }
  std::string describe() const;
  auto operator<=>(const Aim&) const = default;
};

// What a ticket must turn green.
using Target = std::vector<Aim>;

Json target_to_json(const Target& target);
Target target_from_json(const Json& json);
// "test_a", "test_a and 2 more".
std::string describe(const Target& target);

// The tests that have both passed and failed on one tree, by gate and id. They decide nothing.
using Flaky = std::set<std::pair<std::string, std::string>>;

std::vector<const Item*> red_items(const Aim& aim, const Report& report, const Flaky& flaky = {});

using Renames = std::map<std::string, std::string>;

struct Standing {
  enum class State { green, red, gone };
  State state = State::green;
  std::vector<const Item*> evidence;  // the red items, in `after`
};

// Whether what was red in `before` is there and green in `after`.
Standing standing_of(const Aim& aim, const Report& before, const Report& after, const Flaky& flaky,
                     const Renames& renames = {});

}  // namespace korun
