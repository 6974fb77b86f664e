#include "tickets/store/value_merge.hpp"

#include "util/core/text.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::tickets {
namespace {

// An item may stand twice, as when two answers are "Yes". One that both sides have added counts once.
Json merge_lists(const Json& base, const Json& ours, const Json& theirs) {
  Json merged = Json::array();
  for (const Json* side : {&ours, &theirs}) {
    for (const auto& item : *side) {
      const auto count_in = [&](const Json& list) { return std::count(list.begin(), list.end(), item); };
      const auto old = count_in(base);
      const auto wanted =
          std::max({old, count_in(ours), count_in(theirs)}) + std::min({old, count_in(ours), count_in(theirs)}) - old;
      if (count_in(merged) < wanted) merged.push_back(item);
    }
  }
  return merged;
}

Json merge_maps(const Json& base, const Json& ours, const Json& theirs, bool& clashes) {
  Json merged = Json::object();
  for (const Json* side : {&theirs, &ours}) {
    for (const auto& [key, unused] : side->items()) {
      if (merged.contains(key)) continue;
      const Json &our = field(ours, key), &their = field(theirs, key);
      const bool takes_later = key == "next_id" || (key == "updated_at" && !our.is_null() && !their.is_null());
      Json value = takes_later ? std::max(our, their) : merge_values(field(base, key), our, their, clashes);
      if (!value.is_null() || (theirs.contains(key) && their.is_null())) merged[key] = std::move(value);
    }
  }
  return merged;
}

}  // namespace

Json merge_values(const Json& base, const Json& ours, const Json& theirs, bool& clashes) {
  if (ours.is_object() && theirs.is_object()) return merge_maps(base, ours, theirs, clashes);
  if (same_yaml_value(ours, base) || same_yaml_value(ours, theirs)) return theirs;
  if (same_yaml_value(theirs, base)) return ours;
  if (ours.is_object() && theirs.is_null()) return merge_maps(base, ours, Json::object(), clashes);
  if (ours.is_array() && theirs.is_array()) return merge_lists(base.is_array() ? base : Json::array(), ours, theirs);
  clashes = true;
  return theirs;
}

}  // namespace korun::tickets
