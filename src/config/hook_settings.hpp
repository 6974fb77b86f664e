#pragma once

#include "config/schema.hpp"
#include "util/core/pattern.hpp"
#include "util/core/time.hpp"

namespace korun {

// A script that runs in the agent's sandbox at a point of its work.
struct Hook {
  enum class Point { before_tool, after_tool, stop };

  std::string name;
  Point point = Point::before_tool;
  Pattern tools;  // matches the whole name
  std::string run;
  Duration timeout = std::chrono::minutes(1);
};

std::span<const KeyRule> hook_setting_rules();
// `merged` is Settings::merged.
Result<std::vector<Hook>> read_hooks(const Json& merged);
// The hooks in one of Koder's settings.json files, as a layer of our settings. All else in it is added to `unused`.
Result<Json> read_koders_hooks(const Path& file, Strings& unused);

}  // namespace korun
