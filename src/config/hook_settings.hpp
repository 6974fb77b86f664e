#pragma once

#include "config/sections/hooks.hpp"
#include "util/core/pattern.hpp"
#include "util/core/time.hpp"

namespace korun::config {

// A script that runs in the agent's sandbox at a point of its work.
struct Hook {
  std::string name;
  HookPoint point = HookPoint::before_tool;
  Pattern tools;  // matches the whole name
  std::string run;
  Duration timeout = HookSection::timeout.default_value();
};

// `merged` is Settings::merged.
Result<std::vector<Hook>> read_hooks(const Json& merged);
// The hooks in one of Koder's settings.json files, as a layer of our settings. All else in it is added to `unused`.
Result<Json> read_koders_hooks(const Path& file, Strings& unused);

}  // namespace korun::config
